import type { Flow } from '../../flow';
import { distinct, uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { assignedTo } from '../../syntax/expressions';
import { rootOf, uncast, withNested } from '../../syntax/names';
import type { Call, Expr, Module, Operation } from '../../syntax/tree';
import { asked } from './budget';
import { makingOf } from './callees';
import { setUpByCall } from './config-steps';
import { within } from './control';
import { is, lineTo, stepsOf, type Reach, type TraceStep } from './reach';
import type { CallStep, ConfigStep } from './step';
import { summaryOf } from './summary';

const SETS_UP =
  /^(set(ApiKey|VapidDetails|Config|Credentials|\w*Token|Base\w+|Agent|Proxy)|config|configure|init|initializeApp|authenticate)$/;

/** The variable, or the field of `this`, that a chain of members starts at. */
function holderOf(written: Expr): string | undefined {
  const expr = uncast(written);
  if (expr.kind === 'member') return expr.object.kind === 'this' ? expr.name : holderOf(expr.object);
  return expr.kind === 'call' ? holderOf(expr.callee) : expr.kind === 'ref' ? expr.name : undefined;
}

/** What a variable stands for, where it only names a part of something else: `const key = client.authentications.main`. */
function aliasedBy(expr: Expr): Expr | undefined {
  const [only, other] = expr.kind === 'ref' ? assignedTo(expr).map(uncast) : [];
  return only?.kind === 'member' && !other && rootOf(only).kind === 'ref' && only.end <= expr.start ? only : undefined;
}

function passesThrough(written: Expr, name: RegExp): boolean {
  const expr = aliasedBy(written) ?? written;
  return expr.kind === 'member' && (name.test(expr.name ?? '') || passesThrough(expr.object, name));
}

/** The holder that an expression starts at, and those of which that one is a part. */
function holdersOf(expr: Expr): (string | undefined)[] {
  const whole = aliasedBy(rootOf(expr));
  return [holderOf(expr), ...(whole ? holdersOf(whole) : [])];
}

/** The reads of variables by which a file sets up the package or client that it holds under a name. */
const setUpIn = defineQuery({ onCycle: [] }, (flow: Flow, module: Module, holder: string): readonly ConfigStep[] => {
  const setUps: Operation[] = [
    ...module.calls.filter(
      ({ name, callee }) =>
        callee.kind === 'member' &&
        (SETS_UP.test(name) || passesThrough(callee, /^(interceptors|config)$/)) &&
        holdersOf(callee).includes(holder),
    ),
    ...module.writes.filter(({ target }) => passesThrough(target, /^(defaults|authentications)$/) && holdersOf(target).includes(holder)),
  ];
  return setUps.flatMap((setUp) =>
    withNested(setUp.fn)
      .filter((fn) => fn === setUp.fn || within(fn, setUp))
      .flatMap((fn) => summaryOf(flow, flow.open(fn)))
      .flatMap((step) =>
        step.kind === 'config' && within(step.op, setUp)
          ? [{ ...step, at: step.at ?? { module, span: step.op }, tested: step.tested || (setUp.region ?? step.op.region) !== undefined }]
          : [],
      ),
  );
});

/** Under the name that it has where it is used, and where it is made. */
function setUpsOf(flow: Flow, { op, external }: CallStep): ConfigStep[] {
  const used = holderOf(op.callee);
  const making = external && makingOf(external);
  // The classes of a generated client share the settings of their package: `new Sdk.MailApi()` those of `Sdk.ApiClient.instance`.
  const maker = making?.isNew && making.callee.kind === 'member' ? holderOf(making.callee) : undefined;
  return distinct([
    ...(making && maker !== undefined ? setUpIn(flow, making.fn.module, maker) : []),
    ...(used === undefined ? [] : setUpIn(flow, op.fn.module, used)),
    ...(making?.home ? setUpIn(flow, making.fn.module, making.home.name) : []),
  ]);
}

/** The `new` that makes the object which a call starts at, where the top of a file gives it options: `new Billing({ token })`. */
function clientBehind(flow: Flow, { op, frame, runs }: CallStep): Call | undefined {
  const root = rootOf(op.callee);
  if (runs.length === 0 || op.callee.kind !== 'member' || root.kind !== 'ref' || !root.binding?.topLevel) return undefined;
  const [client, other] = asked(flow, root, frame);
  const [options] = client?.kind === 'instance' && !other ? (client.args ?? []) : [];
  if (!options || !('expr' in options) || options.expr.kind !== 'object' || options.frame.fn.parent) return undefined;
  return options.frame.fn.calls.find(({ isNew, args }) => isNew && args[0] === options.expr);
}

/** What the application's own client of a service is made with. A generated one hands its options on too far to follow each. */
export function ownClientReads(flow: Flow, reach: Reach): TraceStep<ConfigStep>[] {
  const requests = stepsOf(reach, 'call').filter(({ step }) => step.effect?.kind === 'http');
  const callers = uniqueBy(
    requests.flatMap((request) => lineTo(request).filter((at) => is(at, 'call'))),
    ({ step }) => step.op,
  );
  return callers.flatMap((caller) => {
    const { op, frame } = caller.step;
    const making = clientBehind(flow, caller.step);
    return (making ? setUpByCall(flow, making) : []).map((variable) => ({
      ...caller,
      possible: true,
      step: { kind: 'config' as const, op, frame, tested: false, ...variable, bare: false },
    }));
  });
}

/** The variables that a package or its client is set up with after it is made: `mail.setApiKey(process.env.MAIL_KEY)`. */
export function setUpReads(flow: Flow, reach: Reach): TraceStep<ConfigStep>[] {
  const effects = uniqueBy(
    stepsOf(reach, 'call').filter(({ step: { effect, unfollowed } }) =>
      effect ? effect.kind !== 'database' : unfollowed?.package !== undefined,
    ),
    ({ step }) => step.op,
  );
  return effects.flatMap((effect) => {
    const { op, frame } = effect.step;
    return setUpsOf(flow, effect.step).map((step) => ({ ...effect, step: { ...step, op, frame } }));
  });
}
