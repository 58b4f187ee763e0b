import { targetsOf, type Flow } from '../../flow';
import {
  BEGIN,
  COMMIT,
  DECLARES_TRANSACTION,
  NOT_A_DATABASE,
  ROLLBACK,
  RUNS_IN_TRANSACTION,
  RUNS_LATER,
} from '../../libraries/transactions';
import type { Place } from '../../model/place';
import { calledName, nameOf, regionsOf, withNested } from '../../syntax/names';
import { codeOf, placeOf } from '../../syntax/place';
import type { Call, Expr, Region } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { hopsAround, type Hop } from './incoming-calls';
import { hookTransaction } from './model-hooks';
import { memberOfClass } from './routes';

const TRANSACTION_WORD = /\b(tx|trx|txn|tnx|transaction|(is)?inTransaction|isTransaction\w*)\b/i;

function isOneOf({ name, args }: Call, { method, sql }: typeof BEGIN): boolean {
  const [first] = args;
  const text = first?.kind === 'literal' ? first.value : undefined;
  return typeof text === 'string' ? sql.test(text) : method.test(name) && !args.some(({ kind }) => kind === 'function');
}

const isOnDatabase = ({ fn, callee }: Call): boolean => !NOT_A_DATABASE.test(codeOf(fn.module, callee, 100));

function runsInTransaction(call: Call): boolean {
  // Kysely: `db.transaction().execute(callback)`
  const isBuilt = call.name === 'execute' && /\.transaction\(\)/.test(codeOf(call.fn.module, call.callee, 200));
  return isBuilt || (RUNS_IN_TRANSACTION.test(call.name) && isOnDatabase(call));
}

/** The call that began a transaction earlier in the function, if only a later one commits it. */
function begunBefore(call: Call): Call | undefined {
  const { calls } = call.fn;
  const around = regionsOf(call.region);
  const isOnTheWay = (other: Call): boolean =>
    other.end <= call.start && regionsOf(other.region).every((region) => region.kind === 'try' || around.includes(region));
  if (!calls.some((other) => other.start >= call.end && isOneOf(other, COMMIT))) return undefined;
  const last = calls.findLast((other) => isOnTheWay(other) && [BEGIN, COMMIT, ROLLBACK].some((kind) => isOneOf(other, kind)));
  return last && isOneOf(last, BEGIN) && isOnDatabase(last) ? last : undefined;
}

/** The code asks whether there is a transaction, and takes this way if there is none. */
function isWithoutTransaction({ fn, region }: Call): boolean {
  const asks = (one: Region): boolean => {
    const code = one.kind === 'if' ? codeOf(fn.module, one.test, 200) : '';
    return one.kind === 'if' && TRANSACTION_WORD.test(code) && one.holds === /^!|===?\s*(undefined|null)/.test(code);
  };
  return regionsOf(region).some(asks);
}

/** Whether the job is, or may be, written by the caller's own transaction. */
export function joinsTransaction({ behaviour: { joinsTransaction: joins }, site: { spec }, calls }: ProducerEndpoint): boolean {
  const call = calls.at(-1);
  if (!call || !joins) return false;
  if (joins === 'as SQL' && !/addJob/i.test(call.name)) return true;
  return (
    spec.options?.get('db').isGiven === true ||
    call.args.some((arg) => arg.kind === 'object' && arg.properties.some(({ name }) => name === 'db')) ||
    (joins === 'by argument' ? calls : calls.slice(0, -1)).some((one) =>
      TRANSACTION_WORD.test(codeOf(one.fn.module, one, 2000).replace(/[\w$]+\.[\w$]+\.\w+\(/g, '')),
    )
  );
}

/** Whether the application's own function, under whatever name, runs the callback that it is given in a transaction. */
function wrapsInTransaction(flow: Flow, call: Call): boolean {
  return flow.remember(
    'wraps in transaction',
    call,
    () =>
      flow
        .withoutCallerSearch(() => targetsOf(flow, call, flow.open(call.fn)))
        .some(({ callee }) => {
          // A transaction that is there to hold a lock has no rows for the job to miss.
          if (callee.kind !== 'function' || /Lock|^lock/.test(call.name) || /advisory/i.test(codeOf(callee.fn.module, callee.fn, 4000)))
            return false;
          const isGiven = (expr: Expr): boolean =>
            expr.kind === 'ref' && expr.binding?.fn === callee.fn && expr.binding.definitions[0]?.value.kind === 'parameter';
          return withNested(callee.fn)
            .flatMap(({ calls }) => calls)
            .some((inner) =>
              isGiven(inner.callee)
                ? transactionOn(flow, hopsAround(inner)) !== undefined
                : runsInTransaction(inner) && inner.args.some(isGiven),
            );
        }),
    false,
  );
}

/** The function has committed by the time of this call. */
const isCommitted = (call: Call): boolean =>
  call.fn.calls.some((other) => other.end <= call.start && !other.region && isOneOf(other, COMMIT));

const runsLater = ({ name, fn, callee }: Call): boolean =>
  RUNS_LATER.test(name) || (name === 'then' && /executionPromise|commit/i.test(codeOf(fn.module, callee)));

/** The transaction that is open when the last hop runs. `outer` is one that the route has opened. */
export function transactionOn(flow: Flow, hops: readonly Hop[], outer?: Place): Place | undefined {
  for (const { call, isCallback } of hops.toReversed()) {
    const { module } = call.fn;
    if (isCallback && (runsInTransaction(call) || wrapsInTransaction(flow, call))) return placeOf(module, calledName(call));
    if ((isCallback && runsLater(call)) || isWithoutTransaction(call)) return undefined;
    const decorator = memberOfClass(call.fn)?.decorators.find((expr) =>
      DECLARES_TRANSACTION.test(expr.kind === 'call' ? expr.name : (nameOf(expr) ?? '')),
    );
    const opener = begunBefore(call) ?? decorator;
    if (opener) return placeOf(module, opener);
    if (isCommitted(call)) return undefined;
    const hook = hookTransaction(flow, call.fn);
    if (hook) return hook;
  }
  return outer;
}
