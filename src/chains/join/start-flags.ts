// The variables that decide whether a consumer is registered.
import { callersOf, decide, decideRegion, type Flow, type Frame, type Verdict } from '../../flow';
import type { Consumer } from '../../model/chain';
import { isEquality } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Fn, Operation, Region } from '../../syntax/tree';
import type { ConsumerSite } from '../sites/consumers';
import { conditionOf } from '../worker/control';

/** Next.js sets these itself in each process that it starts, so nobody has to switch them on. */
const SET_BY_FRAMEWORK = new Set(['NEXT_RUNTIME', 'NEXT_PHASE']);

/** The conditions that must all hold for a region to run, each as a region of its own. */
function partsOf(region: Region): Region[] {
  if (region.kind !== 'if') return [region];
  const { test, holds } = region;
  if (test.kind === 'unary' && test.operator === '!') return partsOf({ ...region, test: test.operand, holds: !holds });
  const isJoint = test.kind === 'binary' && test.operator === (holds ? '&&' : '||');
  return isJoint ? [test.left, test.right].flatMap((part) => partsOf({ ...region, test: part })) : [region];
}

function verdictOn(flow: Flow, part: Region, frame: Frame): Verdict {
  if (part.kind !== 'if') return decideRegion(flow, part, frame);
  const { env, holds } = decide(flow, part.test, frame);
  return { env, holds: holds === undefined ? undefined : holds === part.holds };
}

/** It compares with a word that is neither on nor off, so the variable is no switch. */
function asksForWord(part: Region): boolean {
  if (part.kind !== 'if') return part.kind === 'case';
  const sides = isEquality(part.test) ? [part.test.left, part.test.right].map(uncast) : [];
  return sides.some((side) => side.kind === 'literal' && typeof side.value === 'string' && !/^(true|false|1|0|)$/i.test(side.value));
}

/** Whether setting a variable, to one of the words that turn a switch on, keeps a region from running. */
function isTurnedOff(flow: Flow, region: Region, fn: Fn, name: string): boolean {
  const [byWord, byDigit] = ['true', '1'].map((value) => {
    const other = flow.assuming(new Map([[name, value]]));
    return other.query(() => verdictOn(other, region, other.open(fn))).holds;
  });
  // `=== 'true'` with a default of `true` is off for `1` as well, and is still a switch that turns on.
  const isOffByWord = (): boolean => {
    const other = flow.assuming(new Map([[name, 'false']]));
    return other.query(() => verdictOn(other, region, other.open(fn))).holds === false;
  };
  return byWord === false || (byDigit === false && !isOffByWord());
}

function flagsOver(flow: Flow, operation: Operation | Fn, frame: Frame | undefined): NonNullable<Consumer['flags']> {
  if (!frame) return [];
  const own = regionsOf(operation.region).flatMap((region) => {
    const { env = [] } = decideRegion(flow, region, frame);
    const test = region.kind === 'if' ? region.test : region.kind === 'case' ? region.subject : region;
    // A check that something was built is no switch, even where a variable went into it.
    const isCheck =
      region.kind === 'if' && rootOf(region.test.kind === 'unary' ? region.test.operand : region.test).kind === 'ref' && env.length > 2;
    return (isCheck || env.length === 0 ? [] : partsOf(region)).flatMap((part) => {
      const { env: names = [], holds } = verdictOn(flow, part, frame);
      return names
        .filter((name) => !SET_BY_FRAMEWORK.has(name))
        .map((name) => ({
          ...placeOf(frame.fn.module, test),
          name,
          onByDefault: holds ?? null,
          turnsOff: (holds === true && !asksForWord(part) && isTurnedOff(flow, part, frame.fn, name)) || undefined,
          condition: asksForWord(part) ? conditionOf(frame.fn, part) : undefined,
        }));
    });
  });
  return frame.fn.passedTo ? [...own, ...flagsOver(flow, frame.fn, frame.parent)] : own;
}

/** A registration, and the calls that start it. */
function startingCalls(flow: Flow, { run }: ConsumerSite): Call[] {
  if (!run) return [];
  const outermost = run.context.edges[0]?.call ?? run.call;
  const calls = outermost === run.call ? [outermost] : [outermost, run.call];
  for (let call: Call | undefined = outermost; call && calls.length < 5;) {
    const callers: readonly Call[] = call.fn.parent && !call.fn.passedTo && !call.fn.owner ? callersOf(flow, call.fn) : [];
    call = callers.length === 1 ? callers[0] : undefined;
    if (call) calls.push(call);
  }
  return calls;
}

/** The variables that decide whether a registration runs, on its route and at the calls that start it. */
export function flagsOf(flow: Flow, site: ConsumerSite): Consumer['flags'] {
  const flags = startingCalls(flow, site).flatMap((call) => flagsOver(flow, call, flow.open(call.fn)));
  return flags.length > 0 ? [...new Map(flags.map((flag) => [flag.name, flag])).values()] : undefined;
}

/** Whether a registration surely does not run where these variables have these values, and those in `unset` have none. */
export function isSwitchedOff(flow: Flow, site: ConsumerSite, values: ReadonlyMap<string, string>, unset: ReadonlySet<string>): boolean {
  const other = values.size > 0 ? flow.assuming(values) : flow;
  const isClosed = (part: Region, fn: Fn): boolean => {
    if (!verdictOn(flow, part, flow.open(fn)).env) return false;
    const { env = [], holds } = other.query(() => verdictOn(other, part, other.open(fn)));
    return holds === false && env.every((name) => unset.has(name));
  };
  const isBarred = (region: Region | undefined, fn: Fn): boolean =>
    regionsOf(region)
      .flatMap(partsOf)
      .some((part) => isClosed(part, fn)) ||
    (fn.passedTo !== undefined && fn.parent !== undefined && isBarred(fn.region, fn.parent));
  return startingCalls(flow, site).some(({ region, fn }) => isBarred(region, fn));
}
