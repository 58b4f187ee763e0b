// A deletion that stays, in a form in which its conditions cannot be compared one by one: it is inlined, drawn out into a function, goes from one row to all, or gets another table.
import { distinct } from '../../model/lists';
import type { Effect } from '../../model/worker';
import { subexpressionsOf } from '../../syntax/expressions';
import { calledName, functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { callsTo } from './catches';
import { quote, type CodeTree } from './code-tree';
import type { Condition, ConditionChange } from './condition-changes';
import { collectorsOf, rowsOf, sourcesOf, type Criterion } from './criteria';
import { isDeletion } from './deletions';
import { otherSide, type CodeComparison, type Side } from './edited-code';
import { spelling } from './expression-keys';
import type { Delta } from './pair';

/** What tells one deletion from another, whatever it is given: the method with its receiver, and the words of its SQL. */
function statementOf(call: Call): string {
  const texts = subexpressionsOf(...call.args).filter((part) => part.kind === 'literal' && /^\s*delete\s/i.test(String(part.value)));
  return [call.callee, ...texts].map(spelling).join();
}

/** The call that makes the deletion in the other version: the same statement, written out in a function that here only leads to it. */
export function inlinedAs(side: Side, effect: Effect, { trees, differs }: CodeComparison): Call | undefined {
  const [ours, theirs] = [trees[side], trees[otherSide(side)]];
  const own = differs(effect.file) && isDeletion(effect, ours) ? ours.callAt(effect) : undefined;
  if (!own) return undefined;
  const like = (calls: readonly Call[]): Call[] => calls.filter((call) => statementOf(call) === statementOf(own));
  return callsTo(effect, ours)
    .filter(({ call }) => like(ours.callsIn(call.fn)).length === 0)
    .flatMap(({ call }) => like(theirs.callsIn(call.fn)))[0];
}

/** The parts of the queries that pick what the calls work on. One that only passes ids along picks nothing. */
function pickedBy(calls: readonly Call[], tree: CodeTree): Criterion[] {
  const sources = calls.flatMap((call) => [...sourcesOf(call, true), ...collectorsOf(call).flatMap((push) => sourcesOf(push, false))]);
  return distinct([...sources, ...calls])
    .flatMap((query) => rowsOf(query, tree))
    .filter(({ column, fn, span }) => !/^_?id$/.test(column ?? '') && !/^id (in\b|=)[^ ]* ?[^ ]*$/i.test(quote(fn.module, span)));
}

const rowsAt = (call: Call, name: string): Condition => ({ ...placeOf(call.fn.module, call), name, kind: 'rows', holds: true });

function moved(side: Side, effect: Effect, code: CodeComparison): ConditionChange[] {
  const twin = inlinedAs(side, effect, code);
  if (!twin) return [];
  const path = callsTo(effect, code.trees[side]).map(({ call }) => call);
  const below = path.slice(
    path.findLastIndex(({ fn }) => fn.module.file === twin.fn.module.file && functionName(fn) === functionName(twin.fn)),
  );
  const picked = (one: Side): Criterion[] => pickedBy(one === side ? below : [twin], code.trees[one]);
  const codeOf = ({ fn, span }: Criterion): string => quote(fn.module, span);
  // A value may only have another name in its new function, so it takes another column, or other SQL.
  const keyOf = (part: Criterion): string => (part.column === 'WHERE' ? codeOf(part) : (part.column ?? ''));
  const keys = (one: Side): string => distinct(picked(one).map(keyOf)).sort().join();
  const conditionOf = (one: Side): Condition | undefined => {
    const [first] = picked(one);
    return (
      first && { ...placeOf(first.fn.module, first.span), name: distinct(picked(one).map(codeOf)).join(', '), kind: 'rows', holds: true }
    );
  };
  const [from, to] = [conditionOf('before'), conditionOf('after')];
  if (!from || !to || keys('before') === keys('after')) return [];
  const site = side === 'after' ? effect : { ...placeOf(twin.fn.module, twin), name: effect.name };
  return [{ guarded: { site, effect, deletes: true, more: 0 }, from, to, isPicked: true }];
}

function widened({ from, to }: Delta<Effect>['kept'][number], { trees }: CodeComparison): ConditionChange[] {
  const [old, now] = [trees.before.callAt(from), trees.after.callAt(to)];
  if (!old || !now || [old.name, now.name].sort().join() !== 'deleteMany,deleteOne' || functionName(old.fn) !== functionName(now.fn))
    return [];
  const receiverOf = ({ callee }: Call): string => (callee.kind === 'member' ? spelling(callee.object) : '');
  if (receiverOf(old) !== receiverOf(now)) return [];
  const methodOf = (call: Call): Condition => rowsAt(call, quote(call.fn.module, { start: calledName(call).start, end: call.end }));
  return [{ guarded: { site: to, effect: to, deletes: true, more: 0 }, from: methodOf(old), to: methodOf(now) }];
}

/** The same code deletes from another table, since a constant that names the table has changed. Tables that only trade places are no change. */
function retargeted(kept: Delta<Effect>['kept'], { trees }: CodeComparison): ConditionChange[] {
  return kept.flatMap(({ from, to }) => {
    if (!from.target || !to.target || kept.some((one) => one.to.target === from.target || one.from.target === to.target)) return [];
    const [old, now] = [trees.before.callAt(from), trees.after.callAt(to)];
    if (!old || !now || !isDeletion(to, trees.after) || spelling(old) !== spelling(now)) return [];
    const guarded = { site: to, effect: to, deletes: true, more: 0 };
    return [{ guarded, from: rowsAt(old, from.target), to: rowsAt(now, to.target) }];
  });
}

/** `known` are the changes that were found condition by condition. A deletion that has one is not told again. */
export function deletionChanges(
  { kept, lost, gained }: Delta<Effect>,
  known: readonly ConditionChange[],
  code: CodeComparison,
): ConditionChange[] {
  const isUntold = (effect: Effect): boolean => !known.some(({ guarded }) => guarded.effect === effect);
  const edited = kept.filter(({ from, to }) => code.differs(from.file) && isUntold(to));
  return [
    ...[...edited.map(({ from }) => from), ...lost].flatMap((effect) => moved('before', effect, code)),
    ...[...edited.map(({ to }) => to), ...gained.filter(isUntold)].flatMap((effect) => moved('after', effect, code)),
    ...edited.flatMap((one) => widened(one, code)),
    ...retargeted(kept, code).slice(0, 1),
  ];
}
