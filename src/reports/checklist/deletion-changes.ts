// A deletion that stays, in a form in which its conditions cannot be compared one by one: it is inlined, or goes from one row to all.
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
import type { CodeComparison, Side } from './edited-code';
import { spelling } from './expression-keys';
import type { Delta } from './pair';

/** What tells one deletion from another, whatever it is given: the method with its receiver, and the words of its SQL. */
function statementOf(call: Call): string {
  const texts = subexpressionsOf(...call.args).filter((part) => part.kind === 'literal' && /^\s*delete\s/i.test(String(part.value)));
  return [call.callee, ...texts].map(spelling).join();
}

/** The call that makes a lost deletion in the new version: the same statement, new to a function that used to lead to it. */
export function inlinedAs(effect: Effect, { trees }: CodeComparison): Call | undefined {
  const own = isDeletion(effect, trees.before) ? trees.before.callAt(effect) : undefined;
  if (!own) return undefined;
  const like = (calls: readonly Call[]): Call[] => calls.filter((call) => statementOf(call) === statementOf(own));
  return callsTo(effect, trees.before)
    .filter(({ call }) => like(trees.before.callsIn(call.fn)).length === 0)
    .flatMap(({ call }) => like(trees.after.callsIn(call.fn)))[0];
}

/** The parts of the queries that pick what the calls work on. One that only passes ids along picks nothing. */
function pickedBy(calls: readonly Call[], tree: CodeTree): Criterion[] {
  const sources = calls.flatMap((call) => [...sourcesOf(call, true), ...collectorsOf(call).flatMap((push) => sourcesOf(push, false))]);
  return distinct([...sources, ...calls])
    .flatMap((query) => rowsOf(query, tree))
    .filter(({ column, fn, span }) => !/^_?id$/.test(column ?? '') && !/^id (in\b|=)[^ ]* ?[^ ]*$/i.test(quote(fn.module, span)));
}

const rowsAt = (call: Call, name: string): Condition => ({ ...placeOf(call.fn.module, call), name, kind: 'rows', holds: true });

function inlined(effect: Effect, now: Call, code: CodeComparison): ConditionChange[] {
  const old = callsTo(effect, code.trees.before).map(({ call }) => call);
  const below = old.slice(
    old.findLastIndex(({ fn }) => fn.module.file === now.fn.module.file && functionName(fn) === functionName(now.fn)),
  );
  const picked = { before: pickedBy(below, code.trees.before), after: pickedBy([now], code.trees.after) };
  const codeOf = ({ fn, span }: Criterion): string => quote(fn.module, span);
  // A value may only have another name in its new function, so it takes another column, or other SQL.
  const keyOf = (part: Criterion): string => (part.column === 'WHERE' ? codeOf(part) : (part.column ?? ''));
  const keys = (side: Side): string => distinct(picked[side].map(keyOf)).sort().join();
  const conditionOf = (side: Side): Condition | undefined => {
    const [first] = picked[side];
    return (
      first && { ...placeOf(first.fn.module, first.span), name: distinct(picked[side].map(codeOf)).join(', '), kind: 'rows', holds: true }
    );
  };
  const [from, to] = [conditionOf('before'), conditionOf('after')];
  if (!from || !to || keys('before') === keys('after')) return [];
  const site = { ...placeOf(now.fn.module, now), name: effect.name };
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

/** `known` are the changes that were found condition by condition. A deletion that has one is not told again. */
export function deletionChanges({ kept, lost }: Delta<Effect>, known: readonly ConditionChange[], code: CodeComparison): ConditionChange[] {
  const edited = kept.filter(({ from, to }) => code.differs(from.file) && !known.some(({ guarded }) => guarded.effect === to));
  const moved = [...edited.map(({ from }) => from), ...lost.filter(({ file }) => code.differs(file))].flatMap((effect) => {
    const now = inlinedAs(effect, code);
    return now ? inlined(effect, now, code) : [];
  });
  return [...moved, ...edited.flatMap((one) => widened(one, code))];
}
