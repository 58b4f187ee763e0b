import { targetsOf, type Flow } from '../../flow';
import { takesLock } from '../../heuristics/function-role';
import { looksLikeLogging } from '../../heuristics/log-method';
import { namesTransaction } from '../../heuristics/transaction-name';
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
import { defineQuery } from '../../query/define';
import { assignedTo, childrenOf, presenceTest, subexpressionsOf } from '../../syntax/expressions';
import { calledName, encloses, nameOf, regionsOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAlong, namesAmong, publicCallName, stringsAmong } from '../../syntax/public-names';
import type { Call, Expr } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { hopsAround, type Hop } from './incoming-calls';
import { hookTransaction } from './model-hooks';
import { memberOfClass } from './routes';

function isOneOf({ name, args }: Call, { method, sql }: typeof BEGIN): boolean {
  const [first] = args;
  const text = first?.kind === 'literal' ? first.value : undefined;
  return typeof text === 'string' ? sql.test(text) : method.test(name) && !args.some(({ kind }) => kind === 'function');
}

const isOnDatabase = ({ callee }: Call): boolean => !namesAlong(callee).some((name) => NOT_A_DATABASE.test(name));

function runsInTransaction(call: Call): boolean {
  // Kysely: `db.transaction().execute(callback)`
  const isBuilt =
    call.name === 'execute' &&
    call.callee.kind === 'member' &&
    call.callee.object.kind === 'call' &&
    namesAlong(call.callee).includes('transaction');
  return isBuilt || (RUNS_IN_TRANSACTION.test(publicCallName(call)) && isOnDatabase(call));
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

/** Whether an expression is, or holds, the handle of a transaction. `hops` are the calls that lead down to it. */
function holdsTransaction(flow: Flow, expr: Expr, hops: readonly Hop[], seen = new Set<Expr>()): boolean {
  const any = (parts: readonly Expr[]): boolean =>
    parts.some((part) => seen.size < seen.add(part).size && holdsTransaction(flow, part, hops, seen));
  switch (expr.kind) {
    case 'ref':
      return expr.binding ? any(assignedTo(expr)) : namesTransaction(expr.name);
    case 'member':
      return namesTransaction(expr.name ?? '');
    case 'object':
      return namesAmong([expr]).some(namesTransaction) || any(childrenOf(expr));
    case 'call':
      return isOneOf(expr, BEGIN) || namesTransaction(publicCallName(expr)) || (expr.use !== 'awaited' && any(expr.args));
    case 'parameter': {
      const opener = expr.fn.passedTo?.call;
      if (opener && (runsInTransaction(opener) || wrapsInTransaction(flow, opener))) return true;
      const caller = hops[hops.findIndex(({ call }) => encloses(expr.fn, call.fn)) - 1];
      return (
        namesAlong(expr).some(namesTransaction) || (caller?.isCallback === false && any(caller.call.args.slice(expr.index, expr.index + 1)))
      );
    }
    default:
      return any(childrenOf(expr));
  }
}

/** The code asks whether there is a transaction, and takes this way if there is none. */
function isWithoutTransaction(flow: Flow, { region }: Call, hops: readonly Hop[]): boolean {
  return regionsOf(region).some((one) => {
    const test = one.kind === 'if' && presenceTest(one.test);
    return test && one.holds !== test.ifPresent && holdsTransaction(flow, test.subject, hops);
  });
}

/** Whether the job is, or may be, written by the caller's own transaction. */
export function joinsTransaction(
  flow: Flow,
  { behaviour: { joinsTransaction: joins }, site: { spec }, calls }: ProducerEndpoint,
  hops: readonly Hop[],
): boolean {
  const call = calls.at(-1);
  if (!call || !joins) return false;
  if (joins === 'as SQL' && !/addJob/i.test(call.name)) return true;
  return (
    spec.options?.get('db').isGiven === true ||
    call.args.some((arg) => arg.kind === 'object' && arg.properties.some(({ name }) => name === 'db')) ||
    (joins === 'by argument' ? calls : calls.slice(0, -1)).some(({ args, callee }) =>
      [...args, ...childrenOf(callee)].some((given) => holdsTransaction(flow, given, hops)),
    )
  );
}

/** Whether the application's own function, under whatever name, runs the callback that it is given in a transaction. */
const wrapsInTransaction = defineQuery({ onCycle: false }, (flow: Flow, call: Call): boolean =>
  flow
    .withoutCallerSearch(() => targetsOf(flow, call, flow.open(call.fn)))
    .some(({ callee }) => {
      if (callee.kind !== 'function') return false;
      const calls = withNested(callee.fn).flatMap((inner) => inner.calls);
      if ([publicCallName(call), ...stringsAmong(subexpressionsOf(...calls.filter((inner) => !looksLikeLogging(inner))))].some(takesLock))
        return false;
      const isGiven = (expr: Expr): boolean =>
        expr.kind === 'ref' && expr.binding?.fn === callee.fn && expr.binding.definitions[0]?.value.kind === 'parameter';
      return calls.some((inner) =>
        isGiven(inner.callee) ? transactionOn(flow, hopsAround(inner)) !== undefined : runsInTransaction(inner) && inner.args.some(isGiven),
      );
    }),
);

/** The function has committed by the time of this call. */
const isCommitted = (call: Call): boolean =>
  call.fn.calls.some((other) => other.end <= call.start && !other.region && isOneOf(other, COMMIT));

/** The application's own function puts the callback that it is given on a list, to be run later. */
const keepsCallback = defineQuery({ onCycle: false }, (flow: Flow, call: Call): boolean =>
  flow
    .withoutCallerSearch(() => targetsOf(flow, call, flow.open(call.fn)))
    .some(({ callee }) => {
      const isGiven = (expr: Expr): boolean =>
        callee.kind === 'function' &&
        expr.kind === 'ref' &&
        expr.binding?.fn === callee.fn &&
        expr.binding.definitions[0]?.value.kind === 'parameter' &&
        call.args[expr.binding.definitions[0].value.index]?.kind === 'function';
      return callee.kind === 'function' && callee.fn.calls.some(({ name, args }) => name === 'push' && args.some(isGiven));
    }),
);

const runsLater = (call: Call): boolean =>
  RUNS_LATER.test(publicCallName(call)) ||
  (call.name === 'then' && namesAlong(call.callee).some((name) => /executionPromise|commit/i.test(name)));

/** The transaction that is open when the last hop runs. `outer` is one that the route has opened. */
export function transactionOn(flow: Flow, hops: readonly Hop[], outer?: Place): Place | undefined {
  for (const { call, isCallback } of hops.toReversed()) {
    const { module } = call.fn;
    if (isCallback && (runsInTransaction(call) || wrapsInTransaction(flow, call))) return placeOf(module, calledName(call));
    if ((isCallback && (runsLater(call) || keepsCallback(flow, call))) || isWithoutTransaction(flow, call, hops)) return undefined;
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
