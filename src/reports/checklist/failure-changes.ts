import { looksLikeLogging } from '../../heuristics/log-method';
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Effect } from '../../model/worker';
import { parameterAt } from '../../syntax/expressions';
import { functionName, regionsOf, rootOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { alwaysThrows, callsTo, handlersOver, throwsIn, type Handler, type Site } from './catches';
import { quote } from './code-tree';
import type { CodeComparison } from './edited-code';
import { isOneMore } from './evidence';
import type { Delta } from './pair';
import { sameWork } from './same-work';

/** What a change does to the handling of a worker's errors. */
export interface FailureChanges {
  /** The calls whose errors are now caught, each at the `try` that takes them. `isHandedOn`: the job may fail, or come again, all the same. */
  caught: (NamedPlace & { isHandedOn: boolean })[];
  /** `wasDetached`: nothing waited for the call, so no code had chosen to keep its error. */
  uncaught: (NamedPlace & { wasDetached: boolean })[];
  /** The writes whose error a new `catch` throws again only while tries are left. */
  caughtAtLast: { site: NamedPlace; condition: string }[];
  /** New calls with a write, in a `catch` that throws again. */
  beforeRethrow: { site: NamedPlace; effect: Effect; condition?: string }[];
}

const isDetached = ({ use }: Call): boolean => ['dropped', 'void', 'chained'].includes(use);
const isSameCall = (a: Call, b: Call): boolean => a.name === b.name && functionName(a.fn) === functionName(b.fn);
const keepers = (call: Call): Handler[] => handlersOver(call).filter((handler) => throwsIn(handler).length === 0);
const keepsError = (call: Call): boolean => isDetached(call) || keepers(call).length > 0;

/** Whether one of the chain's throws stands in the `catch`, or under a call in it. */
function throwsUnder({ fn: { module }, block }: Handler, { throws = [] }: Chain, isFinal = false): boolean {
  const { file, line, endLine } = placeOf(module, block);
  return throws
    .filter(({ final }) => final === true || !isFinal)
    .some((thrown) => [...thrown.path, thrown].some((at) => at.file === file && line <= at.line && at.line <= endLine));
}

/**
 * Whether the `catch` passes the failure to something that may act on it: a list of failed items, an enqueue, or what the function
 * was given, as in `done(error)`, `message.nack()` and `channel.nack(message)`.
 */
function handsOn({ fn, block }: Handler, { effects }: Chain): boolean {
  const { file, line, endLine } = placeOf(fn.module, block);
  const isInside = (at: Place): boolean => at.file === file && line <= at.line && at.line <= endLine;
  const isKnownStep = (call: Call): boolean =>
    effects.some(({ path, ...effect }) => [...path, effect].some((at) => at.file === file && at.line === placeOf(fn.module, call).line));
  const usesGiven = (call: Call): boolean =>
    !looksLikeLogging(call) && !isKnownStep(call) && [rootOf(call.callee), ...call.args].some(parameterAt);
  return (
    fn.module.writes.some((write) => write.fn === fn && write.how === 'push' && contains(block, write)) ||
    fn.calls.some((call) => contains(block, call) && usesGiven(call)) ||
    effects.some((effect) => effect.kind === 'enqueue' && [...effect.path, effect].some(isInside))
  );
}

/** `kept` are the effects that both versions have, reads included. */
export function failureChanges(
  kept: Delta<Effect>['kept'],
  before: Chain | undefined,
  after: Chain | undefined,
  code: CodeComparison,
): FailureChanges {
  if (!before || !after) return { caught: [], uncaught: [], caughtAtLast: [], beforeRethrow: [] };
  const { trees, differs } = code;
  const writes = after.effects.filter(({ writes, kind }) => writes && kind !== 'cache');
  const turned = (isCaught: boolean): (Site & { effect: Effect; wasDetached: boolean })[] =>
    kept
      .filter(({ from, to }) => from.file === to.file && from.path.at(-1)?.name === to.path.at(-1)?.name && to.kind !== 'cache')
      .filter(({ from, to }) => Boolean(to.contained) === isCaught && Boolean(from.contained) !== isCaught && !to.possible && !to.onFailure)
      .flatMap(({ from, to }) => {
        const [old, now] = [callsTo(from, trees.before, differs), callsTo(to, trees.after, differs)];
        // The call that the diff handles in another way. Without one, the two scans only saw it differently.
        const found = now.find(
          ({ call }) => keepsError(call) === isCaught && old.some((was) => isSameCall(was.call, call) && keepsError(was.call) !== isCaught),
        );
        return found && !isOneMore(found.call, 'after', code)
          ? [{ ...found, effect: to, wasDetached: old.some(({ call }) => isSameCall(call, found.call) && isDetached(call)) }]
          : [];
      });

  const holdsWrite = ({ fn, guarded }: Handler): boolean =>
    writes.some((write) => callsTo(write, trees.after, (file) => file === fn.module.file).some(({ call }) => contains(guarded, call)));
  // A catch may note the error for a later throw, or call something that throws.
  const mayStillFail = (handler: Handler): boolean =>
    throwsUnder(handler, after) || handler.fn.throws.some(({ start }) => start >= handler.block.end);
  const caught = turned(true)
    // A read with a fallback loses no work. One whose failure skips a write does.
    .filter(({ effect, call }) => effect.writes || keepers(call).some(holdsWrite))
    .filter(({ call }) => !keepers(call).some(mayStillFail));
  const uncaught = turned(false).filter(
    ({ effect }) =>
      effect.writes &&
      callsTo(effect, trees.after)
        .flatMap(({ call }) => handlersOver(call))
        .every((handler) => alwaysThrows(handler) && !throwsUnder(handler, after, true)),
  );
  const isNewOnFailure = (write: Effect): boolean =>
    !write.onFailure || !sameWork('after', write, write, before, code).some(({ onFailure }) => onFailure);
  return {
    caught: uniqueBy(caught, ({ site }) => site.name).map(({ site, call }) => ({
      ...site,
      isHandedOn: keepers(call).some((handler) => handsOn(handler, after)),
    })),
    uncaught: uniqueBy(uncaught, ({ site }) => site.name).map(({ site, wasDetached }) => ({ ...site, wasDetached })),
    caughtAtLast: caughtAtLast(kept, code),
    beforeRethrow: beforeRethrow(writes.filter(isNewOnFailure), after, code),
  };
}

const COUNTS_TRIES = /attempt|retryCount|retried/i;

/** The test of a `catch` that does nothing but log and `if (attemptsMade < most) throw error`. */
function whileTriesLast(handler: Handler): string | undefined {
  const { fn, block } = handler;
  const [thrown, ...others] = throwsIn(handler);
  const region = thrown?.region;
  if (others.length > 0 || region?.kind !== 'if' || !region.holds || region.parent !== block) return undefined;
  const { test } = region;
  const isCount = test.kind === 'binary' && ['<', '<='].includes(test.operator) && COUNTS_TRIES.test(quote(fn.module, test.left));
  const doesMore =
    fn.calls.some((call) => contains(block, call) && !contains(region, call) && !looksLikeLogging(call)) ||
    fn.throws.some(({ start }) => start >= block.end);
  // A loop counts its own tries, and not the job's.
  const isInLoop = regionsOf(block).some(({ kind }) => kind === 'loop');
  return isCount && !doesMore && !isInLoop ? quote(fn.module, test) : undefined;
}

function caughtAtLast(kept: Delta<Effect>['kept'], { trees, differs }: CodeComparison): FailureChanges['caughtAtLast'] {
  const found = kept
    .filter(({ from, to }) => to.writes && to.kind !== 'cache' && !to.possible && !to.onFailure && !from.contained)
    .flatMap(({ from, to }) =>
      callsTo(to, trees.after, differs).flatMap(({ site, call }) => {
        const [condition] = handlersOver(call).flatMap((handler) => whileTriesLast(handler) ?? []);
        const wasOpen = (was: Site): boolean => isSameCall(was.call, call) && handlersOver(was.call).every(alwaysThrows);
        return condition && callsTo(from, trees.before, differs).some(wasOpen) ? [{ site, condition }] : [];
      }),
    );
  return uniqueBy(found, ({ site, condition }) => `${site.file} ${condition}`);
}

function beforeRethrow(writes: readonly Effect[], after: Chain, { trees, differs }: CodeComparison): FailureChanges['beforeRethrow'] {
  const found = writes
    .filter(({ kind, possible }) => kind !== 'file' && !possible)
    .flatMap((effect) =>
      callsTo(effect, trees.after, differs).flatMap(({ site, call }) => {
        const { fn } = call;
        const regions = regionsOf(call.region);
        const block = regions.find(({ kind }) => kind === 'catch');
        const isNew = trees.before.callsIn(fn).length > 0 && !trees.before.hasLike(call);
        const thrown = fn.throws.find(({ region, start }) => region === block && start > call.start);
        if (!block || !isNew || !thrown || fn.returns.some(({ start }) => call.start < start && start < thrown.start)) return [];
        const above = callsTo(effect, trees.after).map((step) => step.call);
        const outer = [...above.slice(0, above.indexOf(call)), thrown].flatMap(handlersOver);
        if (!outer.every(alwaysThrows) || throwsUnder({ fn, block, guarded: block }, after, true)) return [];
        const [test] = regions.slice(0, regions.indexOf(block));
        return [{ site, effect, condition: test?.kind === 'if' && test.holds ? quote(fn.module, test.test) : undefined }];
      }),
    );
  return uniqueBy(found, ({ site }) => `${site.file}:${site.line}`);
}
