// The database transaction that is open during a step, and the steps that a change moves into one or out of one.
import { BEGIN, COMMIT, DECLARES_TRANSACTION, NOT_A_DATABASE, RUNS_IN_TRANSACTION, RUNS_LATER } from '../../libraries/transactions';
import type { Chain } from '../../model/chain';
import { groupBy, uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { Effect, UnfollowedCall } from '../../model/worker';
import { nameOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { knownAs } from '../digest/steps';
import { effectPhrase } from '../wording/effect';
import { callsTo } from './catches';
import { quote, type CodeTree, type Written } from './code-tree';
import { surroundingsOf } from './criteria';
import type { CodeComparison, Side } from './edited-code';
import type { Delta } from './pair';
import { namedAt, past, phrase } from './phrase';
import { ask, type Question } from './question';

type Step = Effect | UnfollowedCall;

/** What a rollback leaves as it is. An enqueue has a rule of its own. */
const LASTING: readonly Effect['kind'][] = ['email', 'payment', 'http', 'storage', 'file', 'process'];

const calledBy = (expr: Expr): string => (expr.kind === 'call' ? expr.name : (nameOf(expr) ?? ''));

function isCallOf(call: Call, { method, sql }: typeof BEGIN): boolean {
  const [first] = call.args;
  if (first?.kind === 'literal' && sql.test(String(first.value))) return true;
  return method.test(call.name) && !call.args.some(({ kind }) => kind === 'function');
}

const isOfDatabase = ({ fn, callee }: Call): boolean => !NOT_A_DATABASE.test(quote(fn.module, callee));

/** What opens a transaction around the call, in this one function: the call that it is passed to, a decorator, or an earlier `begin`. */
function openerIn(fn: Fn, call: Call): Expr | undefined {
  const runner = fn.passedTo?.call;
  if (runner && RUNS_IN_TRANSACTION.test(runner.name) && isOfDatabase(runner)) return runner;
  // Prisma also takes a list of queries.
  const batch = fn.calls.find((one) => RUNS_IN_TRANSACTION.test(one.name) && one.callee.end <= call.start && call.end <= one.end);
  if (batch && isOfDatabase(batch)) return batch;
  const member = fn.owner?.kind === 'class' ? fn.owner.members.find((one) => one.fn === fn) : undefined;
  const decorator = member?.decorators.find((expr) => DECLARES_TRANSACTION.test(calledBy(expr)));
  if (decorator) return decorator;
  const begin = fn.calls.findLast((one) => one.end <= call.start && isCallOf(one, BEGIN) && isOfDatabase(one));
  const commit = begin && fn.calls.find((one) => one.start >= begin.end && isCallOf(one, COMMIT));
  return commit && commit.start >= call.end ? begin : undefined;
}

/** What opens the innermost transaction that the step runs in. */
export function transactionOver(step: Step, tree: CodeTree): Written | undefined {
  for (const { call } of callsTo(step, tree).reverse()) {
    for (const { fn } of surroundingsOf(call)) {
      const expr = openerIn(fn, call);
      if (expr) return { expr, fn };
      if (RUNS_LATER.test(fn.passedTo?.call.name ?? '')) return undefined;
    }
  }
  return undefined;
}

/** A query that is kept as a value, in a function that opens a transaction, is most likely handed to that. */
export function isKeptForBatch(effect: Effect, tree: CodeTree): boolean {
  const call = tree.callAt(effect);
  return call?.use === 'value' && call.fn.calls.some(({ name }) => RUNS_IN_TRANSACTION.test(name));
}

/** The transactions that only this version opens, each with the old steps that it holds. */
function transactionsOnlyIn<T extends Step>(side: Side, kept: Delta<T>['kept'], code: CodeComparison): { at: NamedPlace; steps: T[] }[] {
  const held = kept.flatMap(({ from, to }) => {
    if (to.possible || ![from, to].some((step) => [...step.path, step].some(({ file }) => code.differs(file)))) return [];
    const [old, now] = [transactionOver(from, code.trees.before), transactionOver(to, code.trees.after)];
    const opener = side === 'before' ? !now && old : !old && now;
    return opener ? [{ opener, step: to }] : [];
  });
  return [...groupBy(held, ({ opener }) => opener.expr).values()].flatMap((all) => {
    const { expr, fn } = all[0].opener;
    const at = { ...placeOf(fn.module, expr), name: calledBy(expr) };
    return code.differs(at.file) && code.isOnlyInWorkspace(side, at.name) ? [{ at, steps: all.map(({ step }) => step) }] : [];
  });
}

const callsOf = (effects: readonly Effect[]): NamedPlace[] => uniqueBy(effects.map(knownAs), ({ file, line }) => `${file}:${line}`);

/** The old calls into unknown packages that the worker waits for. What takes that long is seldom mere computing. */
function awaitedUnknowns(before: Chain, after: Chain, tree: CodeTree): Delta<UnfollowedCall>['kept'] {
  return (after.notFollowed ?? []).flatMap((to) => {
    const from = before.notFollowed?.find(({ name, file }) => name === to.name && file === to.file);
    return from && to.package && tree.callAt(to)?.use === 'awaited' ? [{ from, to }] : [];
  });
}

function opened(before: Chain, after: Chain, kept: Delta<Effect>['kept'], code: CodeComparison): Question[] {
  const lasting = kept.filter(({ to }) => LASTING.includes(to.kind) && !to.onFailure);
  const known = transactionsOnlyIn('after', lasting, code).map(({ at, steps }) => ({
    at,
    does: [...groupBy(steps, ({ kind }) => kind).values()].map((all) =>
      phrase('review.doesIn', { does: effectPhrase(all[0]), calls: callsOf(all).map(namedAt) }),
    ),
  }));
  const unknown = transactionsOnlyIn('after', awaitedUnknowns(before, after, code.trees.after), code).map(({ at, steps }) => ({
    at,
    does: [phrase('review.transaction.waits', { calls: steps.map(namedAt) })],
  }));
  // One edit may give each handler of a file its transaction.
  return uniqueBy([...known, ...unknown], ({ at }) => at.file).map(({ at, does }) => ({
    ...ask('effect', 'review.transaction.opened', { at, does: { each: does } }),
    cause: `transaction ${at.file}`,
  }));
}

function removed(kept: Delta<Effect>['kept'], code: CodeComparison): Question[] {
  const rowWrites = kept.filter(({ to }) => to.kind === 'database');
  return transactionsOnlyIn('before', rowWrites, code).flatMap(({ at, steps }) => {
    // A helper of another file that is given nothing is not given the transaction either.
    const isOutside = ({ file, path }: Effect): boolean => {
      const lead = file === at.file ? undefined : path.findLast((call) => call.file === at.file);
      return lead !== undefined && code.trees.after.callAt(lead)?.args.length === 0;
    };
    const calls = callsOf(steps.filter((step) => !isOutside(step)));
    if (calls.length < 2) return [];
    const question = ask('data', 'review.transaction.removed', { at: past(at), calls: calls.map(namedAt) });
    return [{ ...question, cause: `no transaction ${at.file}:${at.line}` }];
  });
}

/** `kept` are the writes that both versions have. */
export function transactionChecks(before: Chain, after: Chain, kept: Delta<Effect>['kept'], code: CodeComparison): Question[] {
  return [...opened(before, after, kept, code), ...removed(kept, code)];
}
