// Old steps that now run in another order, or side by side.
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { Effect } from '../../model/worker';
import { functionName, regionsOf } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { canFailJob, isOutward } from '../digest/steps';
import { titleOfId } from '../wording/chain';
import { effectPhrase } from '../wording/effect';
import { callsTo, type Site } from './catches';
import { quote, type CodeTree } from './code-tree';
import { sourcesOf, surroundingsOf } from './criteria';
import { isDeletion } from './deletions';
import type { CodeComparison } from './edited-code';
import type { Delta } from './pair';
import { namedAt } from './phrase';
import { ask, type Question } from './question';
import type { ChangedEffect } from './step-changes';
import { canFollow, forkOf } from './step-order';

type Kept = Delta<Effect>['kept'];

const holderOf = ({ fn }: Call): string => `${fn.module.file}#${functionName(fn) ?? ''}`;
const isSameCall = (a: Call, b: Call): boolean => a.name === b.name && holderOf(a) === holderOf(b);

/** The two calls of one function at which the ways to two effects part, where one run waits for the first and then makes the second. */
function inTurn(first: Effect, second: Effect, tree: CodeTree): [Site, Site] | undefined {
  const [left, right] = forkOf(first, second, tree) ?? [];
  if (!left || !right || left.call.fn !== right.call.fn || left.call.use !== 'awaited' || left.call.end > right.call.start)
    return undefined;
  return canFollow(first, second, tree) ? [left, right] : undefined;
}

/** The same code, which its function has once in each version. Else two like calls may only have been paired the wrong way round. */
function isMoved(old: Call, now: Call): boolean {
  const codeOf = (call: Call): string => quote(call.fn.module, call);
  const isSole = (call: Call): boolean => call.fn.calls.filter((other) => codeOf(other) === codeOf(call)).length === 1;
  return isSameCall(old, now) && codeOf(old) === codeOf(now) && isSole(old) && isSole(now);
}

/** A write to the database and a step that others see have changed places. */
function swapped(kept: Kept, { trees }: CodeComparison): Question[] {
  const isSeen = (effect: Effect): boolean => isOutward(effect) || effect.kind === 'enqueue';
  const matter = (a: Effect, b: Effect): boolean => isSeen(a) && b.kind === 'database';
  for (const first of kept) {
    for (const second of kept) {
      const isSwapped = first.to.order < second.to.order && first.from.order > second.from.order;
      if (!isSwapped || !(matter(first.to, second.to) || matter(second.to, first.to))) continue;
      const [now, old] = [inTurn(first.to, second.to, trees.after), inTurn(second.from, first.from, trees.before)];
      if (!now || !old || !isMoved(old[1].call, now[0].call) || !isMoved(old[0].call, now[1].call)) continue;
      const question = ask('effect', 'review.order', {
        first: namedAt(now[0].site),
        firstDoes: effectPhrase(first.to),
        second: namedAt(now[1].site),
        secondDoes: effectPhrase(second.to),
      });
      return [{ ...question, cause: question.text }];
    }
  }
  return [];
}

const isInLoop = (call: Call): boolean => surroundingsOf(call).some(({ region }) => regionsOf(region).some(({ kind }) => kind === 'loop'));

/** It stands right in the callback of `Promise.all(list.map(…))`. A limiter's callback or a loop over batches would bound it. */
function runsForAllAtOnce(call: Call): boolean {
  const mapping = call.fn.passedTo?.call;
  if (mapping?.name !== 'map' || isInLoop(call)) return false;
  const isGivenResult = ({ args: [list] }: Call): boolean =>
    list === mapping || (list?.kind === 'ref' && list.binding?.definitions.some(({ value }) => value === mapping) === true);
  return mapping.fn.calls.some((one) => ['all', 'allSettled'].includes(one.name) && isGivenResult(one));
}

/** A call that was awaited for one item after the other is now made for all of them at once. */
function madeParallel(kept: Kept, { trees, differs }: CodeComparison): Question[] {
  const found = kept
    .filter(({ to }) => !['cache', 'enqueue', 'file'].includes(to.kind))
    .flatMap(({ from, to }) => {
      const old = callsTo(from, trees.before, differs).map(({ call }) => call);
      const wasInTurn = (call: Call): boolean =>
        old.some((was) => isSameCall(was, call) && was.use === 'awaited' && regionsOf(was.region).some(({ kind }) => kind === 'loop'));
      const site = callsTo(to, trees.after, differs).find(({ call }) => runsForAllAtOnce(call) && wasInTurn(call));
      return site ? [{ ...site, effect: to }] : [];
    })
    .sort((a, b) => Number(isOutward(b.effect)) - Number(isOutward(a.effect)));
  return uniqueBy(found, ({ call }) => call.fn).map(({ site, effect }) => ({
    ...ask('timing', 'review.parallel', { call: namedAt(site), does: effectPhrase(effect) }),
    cause: `parallel ${site.file}:${site.line}`,
  }));
}

/** A new enqueue is made for rows that were read before a deletion from their table, so a retry may no longer find them. */
export function enqueuedAfterDeletion(gained: readonly ChangedEffect[], { effects }: Chain, tree: CodeTree): Question[] {
  const found = gained.flatMap(({ effect, site, starts, isShown, isInBoth, inTransaction }) => {
    const call = starts.length > 0 && isShown && !isInBoth && !inTransaction && canFailJob(effect) ? tree.callAt(site) : undefined;
    const sources = call ? sourcesOf(call, false) : [];
    const read = effects.find((one) => one.kind === 'database' && !one.writes && sources.some((source) => source === tree.callAt(one)));
    if (!read?.target) return [];
    const isBetween = ({ order }: Effect): boolean => read.order < order && order < effect.order;
    const deletion = effects.find(
      (one) => one.target === read.target && isBetween(one) && isDeletion(one, tree) && inTurn(one, effect, tree) !== undefined,
    );
    if (!deletion) return [];
    const facts = { jobs: starts.map(titleOfId), at: site, read: namedAt(read), deletion: namedAt(deletion) };
    return ask('effect', 'review.next.afterDeletion', facts);
  });
  return found.slice(0, 1);
}

/** `kept` are the writes that both versions have. */
export function sequenceChecks(kept: Kept, code: CodeComparison): Question[] {
  const edited = kept.filter(({ to }) => !to.possible && !to.onFailure && [...to.path, to].some(({ file }) => code.differs(file)));
  return [...swapped(edited, code), ...madeParallel(edited, code)];
}
