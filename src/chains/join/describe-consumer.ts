import { callersOf, decideRegion, parameterValues, targetsOf, type Flow, type Frame, type Source } from '../../flow';
import type { Library } from '../../libraries/library';
import type { Consumer } from '../../model/chain';
import type { NamedPlace } from '../../model/place';
import { encloses, functionName, regionsOf, rootOf, thisOwner } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module, Operation, Region } from '../../syntax/tree';
import { callsWithin, isWaitedFor } from '../../syntax/uses';
import { workTest } from '../handlers/does-work';
import type { ConsumerSite, JobHandler } from '../sites/consumers';
import { placeAt } from '../sites/placing';

/** The one call of a branch that does its work. */
function mainCall({ module, span }: Source, isWork: (call: Call) => boolean): Call | undefined {
  const [main, ...others] = callsWithin(module, span).filter((call) => isWaitedFor(call) && call.name !== 'all' && isWork(call));
  return others.length === 0 ? main : undefined;
}

const headOf = (fn: Fn): NamedPlace => ({ ...placeOf(fn.module, fn.head), name: functionName(fn) });

/** It has a name, or is what a constant of the top level is made of, such as a task's `run`. */
const hasOwnName = (fn: Fn): boolean =>
  fn.home !== undefined ||
  (fn.isReturned === true && fn.parent?.home !== undefined) ||
  (!fn.parent?.parent && fn.passedTo?.call.home !== undefined && !fn.passedTo.call.isNew);

/** The name of the one function of the application that a handler hands its work to. */
function soleCallee(flow: Flow, frame: Frame, library: Library): string | undefined {
  const { fn } = frame;
  const doesWork = workTest(flow, library.packages);
  const frameOf = (call: Call): Frame => frame.descend(call.fn);
  const call = mainCall({ module: fn.module, span: fn }, (inner) => doesWork(inner, frameOf(inner)));
  const [target, other] = call ? flow.withoutCallerSearch(() => targetsOf(flow, call, frameOf(call))) : [];
  return target?.callee.kind === 'function' && !other && target.callee.fn.home ? functionName(target.callee.fn) : undefined;
}

/** Where the jump lands, and the whole function or branch. A branch goes by the function that does its work. */
export function landingOf(
  flow: Flow,
  { handler, branch, picked }: JobHandler,
  library: Library,
): Pick<Consumer, 'handler' | 'main' | 'body'> {
  const { fn } = (picked ?? handler).callee;
  if (!branch && hasOwnName(fn)) return { handler: headOf(fn), body: placeOf(fn.module, fn) };
  if (!branch)
    return { handler: { ...headOf(fn), name: soleCallee(flow, (picked ?? handler).frame, library) }, body: placeOf(fn.module, fn) };
  const body = placeAt(branch);
  const { file, line, column } = body;
  const frameOf = (inner: Call): Frame => (encloses(fn, inner.fn) ? handler.frame.descend(inner.fn) : flow.open(inner.fn));
  const doesWork = workTest(flow, library.packages);
  const call = mainCall(branch, (inner) => doesWork(inner, frameOf(inner)));
  const frame = call && frameOf(call);
  const [target, ...others] = call && frame ? flow.withoutCallerSearch(() => targetsOf(flow, call, frame)) : [];
  const main = target?.callee.kind === 'function' && others.length === 0 ? headOf(target.callee.fn) : undefined;
  return { handler: { file, line, column, name: call?.name ?? (hasOwnName(fn) ? functionName(fn) : undefined) }, main, body };
}

function exportName(module: Module, target: Expr): string | undefined {
  const isTarget = (expr: Expr): boolean =>
    expr === target || (expr.kind === 'ref' && (expr.binding?.definitions.some(({ value }) => value === target) ?? false));
  const assigned = module.assigned.flatMap((expr) =>
    isTarget(expr)
      ? ['default']
      : expr.kind === 'object'
        ? expr.properties.flatMap(({ name, value }) => (name && isTarget(value) ? [name] : []))
        : [],
  );
  return [...module.exports].find(([, expr]) => isTarget(expr))?.[0] ?? assigned[0];
}

/** How a reproduction gets at a handler. */
export function accessOf(flow: Flow, { handler, picked }: JobHandler): Consumer['access'] {
  const {
    callee: { fn },
    frame,
  } = picked ?? handler;
  const { owner } = thisOwner(fn);
  const member = owner && fn.home?.kind === 'property' ? fn.home.name : undefined;
  const isStatic = owner?.kind === 'object' || thisOwner(fn).isStatic;
  const outer = owner?.kind === 'class' ? (isStatic ? undefined : owner.construct) : fn.parent;
  return {
    export: exportName(fn.module, member && owner ? owner : fn),
    method: member,
    static: (member && isStatic) || undefined,
    needs: outer?.parameters.map(({ name }, index) => name || `#${index + 1}`) ?? [],
    parameters: fn.parameters.map(({ name }, index) => {
      const from = parameterValues(flow, frame, index).find((value) => value.kind === 'job')?.path;
      return { name, from: from || undefined };
    }),
  };
}

/** Next.js sets these itself in each process that it starts, so nobody has to switch them on. */
const SET_BY_FRAMEWORK = new Set(['NEXT_RUNTIME', 'NEXT_PHASE']);

/** Whether setting a variable, to one of the words that turn a switch on, keeps a region from running. */
function isTurnedOff(flow: Flow, region: Region, fn: Fn, name: string): boolean {
  const [byWord, byDigit] = ['true', '1'].map((value) => {
    const other = flow.assuming(new Map([[name, value]]));
    return other.query(() => decideRegion(other, region, other.open(fn))).holds;
  });
  // `=== 'true'` with a default of `true` is off for `1` as well, and is still a switch that turns on.
  const isOffByWord = (): boolean => {
    const other = flow.assuming(new Map([[name, 'false']]));
    return other.query(() => decideRegion(other, region, other.open(fn))).holds === false;
  };
  return byWord === false || (byDigit === false && !isOffByWord());
}

function flagsOver(flow: Flow, operation: Operation | Fn, frame: Frame | undefined): NonNullable<Consumer['flags']> {
  if (!frame) return [];
  const own = regionsOf(operation.region).flatMap((region) => {
    const { env = [], holds } = decideRegion(flow, region, frame);
    const test = region.kind === 'if' ? region.test : region.kind === 'case' ? region.subject : region;
    // A check that something was built is no switch, even where a variable went into it.
    const isCheck =
      region.kind === 'if' && rootOf(region.test.kind === 'unary' ? region.test.operand : region.test).kind === 'ref' && env.length > 2;
    const names = isCheck ? [] : env.filter((name) => !SET_BY_FRAMEWORK.has(name));
    return names.map((name) => ({
      ...placeOf(frame.fn.module, test),
      name,
      onByDefault: holds ?? null,
      turnsOff: (holds === true && isTurnedOff(flow, region, frame.fn, name)) || undefined,
    }));
  });
  return frame.fn.passedTo ? [...own, ...flagsOver(flow, frame.fn, frame.parent)] : own;
}

/** The variables that decide whether a registration runs, on its route and at the calls that start it. */
export function flagsOf(flow: Flow, { run }: ConsumerSite): Consumer['flags'] {
  if (!run) return undefined;
  const outermost = run.context.edges[0]?.call ?? run.call;
  const calls = outermost === run.call ? [outermost] : [outermost, run.call];
  for (let call: Call | undefined = outermost; call && calls.length < 5;) {
    const callers: readonly Call[] = call.fn.parent && !call.fn.passedTo && !call.fn.owner ? callersOf(flow, call.fn) : [];
    call = callers.length === 1 ? callers[0] : undefined;
    if (call) calls.push(call);
  }
  const flags = calls.flatMap((call) => flagsOver(flow, call, flow.open(call.fn)));
  return flags.length > 0 ? [...new Map(flags.map((flag) => [flag.name, flag])).values()] : undefined;
}
