// A step that a retry never reaches, because the first try has already set the state that the job's guard asks for.
import type { Chain } from '../../model/chain';
import type { Effect } from '../../model/worker';
import { assignedTo } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Call, Member } from '../../syntax/tree';
import { canFailJob } from '../digest/steps';
import { effectPhrase } from '../wording/effect';
import { tries } from '../wording/retry';
import { callsTo } from './catches';
import type { CodeTree } from './code-tree';
import { quoted } from './condition-inputs';
import { testsBefore, type Criterion } from './criteria';
import { isAnalytics, shortened } from './doings';
import type { CodeComparison } from './edited-code';
import { clausesOf, spelling } from './expression-keys';
import type { Delta } from './pair';
import { namedAt } from './phrase';
import { ask, type Question } from './question';
import { fieldsSetBy, readBrokenBy } from './state-writes';
import { canFollow, forkOf } from './step-order';
import { isRetried, widestPolicy } from './subject';
import { transactionOver } from './transactions';

/** The record was loaded by the job, so a retry sees its new state. The write is a method of it, or goes to its table. */
function isWrittenBy(read: Member, write: Effect, { effects }: Chain, tree: CodeTree): boolean {
  const record = uncast(read.object);
  const loads = assignedTo(record).map(uncast);
  const load = effects.find((one) => one.kind === 'database' && !one.writes && callsTo(one, tree).some(({ call }) => loads.includes(call)));
  const call = tree.callAt(write);
  if (!load || !call || record.kind !== 'ref') return false;
  const receiver = rootOf(call.callee);
  return (receiver.kind === 'ref' && receiver.binding === record.binding) || (load.target !== undefined && load.target === write.target);
}

/** The test over a write that the write itself turns, and the field by which it does. */
function turnedTest(write: Effect, chain: Chain, tree: CodeTree): { test: Criterion; field: string } | undefined {
  const fields = fieldsSetBy(write, tree);
  const tests = fields.length > 0 ? callsTo(write, tree).flatMap(({ call }) => testsBefore(call, tree)) : [];
  // A `catch` that sets the field again has the failure in mind.
  const isReset = (field: string): boolean =>
    chain.effects.some((one) => one.onFailure && fieldsSetBy(one, tree).some(({ name }) => name === field));
  for (const test of tests.filter(({ kind }) => kind === 'test')) {
    const reads = clausesOf(test.expr, test.holds).flatMap((clause) => fields.flatMap((field) => readBrokenBy(clause, field) ?? []));
    const field = reads.find((read) => isWrittenBy(read, write, chain, tree))?.name;
    if (field && !isReset(field)) return { test, field };
  }
  return undefined;
}

/** Asked where the diff adds the step or the write to a function that both versions have, or swaps the two. */
export function skippedOnRetry(after: Chain, { kept }: Delta<Effect>, code: CodeComparison): Question[] {
  const { before: old, after: tree } = code.trees;
  const policy = widestPolicy(after);
  if (!isRetried(policy)) return [];
  const formerOrder = (effect: Effect): number | undefined => kept.find(({ to }) => to === effect)?.from.order;
  const isAdded = (effect: Effect, call: Call): boolean =>
    formerOrder(effect) === undefined &&
    old.functionsLike(call.fn).length > 0 &&
    !old.callsIn(call.fn).some(({ callee }) => spelling(callee) === spelling(call.callee));
  const steps = after.effects.filter((one) => one.writes && canFailJob(one) && !isAnalytics(one));
  const isEdited = ({ path, file }: Effect): boolean => code.differs(file) || path.some((site) => code.differs(site.file));
  for (const write of steps.filter(isEdited)) {
    const turned = transactionOver(write, tree) ? undefined : turnedTest(write, after, tree);
    if (!turned) continue;
    for (const step of steps.filter((one) => one.order > write.order && canFollow(write, one, tree))) {
      const fork = forkOf(write, step, tree);
      const isGuarded = callsTo(step, tree).some(({ call }) => testsBefore(call, tree).some(({ expr }) => expr === turned.test.expr));
      const isSwapped = (formerOrder(step) ?? Infinity) < (formerOrder(write) ?? -Infinity);
      if (!fork || !isGuarded || !(isSwapped || isAdded(write, fork[0].call) || isAdded(step, fork[1].call))) continue;
      const test = quoted(turned.test);
      return [
        ask('effect', 'review.skippedOnRetry', {
          call: namedAt(fork[1].site),
          does: effectPhrase(step),
          write: namedAt(fork[0].site),
          field: turned.field,
          tries: tries(policy),
          test: namedAt({ ...test, name: shortened(test.name) }),
        }),
      ];
    }
  }
  return [];
}
