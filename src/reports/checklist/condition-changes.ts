import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Effect } from '../../model/worker';

import { functionName } from '../../syntax/names';

import { placeOf, startOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { criteriaOf, type Found, type Guarded } from './chain-criteria';
import { quote, type Written } from './code-tree';
import { asksNewCall, changedInputs, newInput, quoted, type Input, type Quoted } from './condition-inputs';
import type { Criterion } from './criteria';
import { isIncidental } from './deletions';
import { isMessageOrPayment } from './doings';
import { otherSide, type CodeComparison, type Side } from './edited-code';
import { Evidence, isOneMore } from './evidence';
import { asksForPresence, clauseKey, guardsRead, isRespelt, isRoutine, meaning, spelling, unfolded } from './expression-keys';
import { pair, type Delta } from './pair';
import { restsOnOtherValues } from './rewrites';
import { isSideBranch } from './side-branches';

export type Condition = Quoted & Pick<Criterion, 'kind' | 'holds'>;

/** With both `from` and `to` a condition was rewritten. With `value`, it reads as before, and a name in it stands for something else. */
export interface ConditionChange {
  /** Its effect is the new version's. `more` counts the further calls that the condition decides on. */
  guarded: Guarded & { more: number };
  from?: Condition;
  to?: Condition;
  value?: Input;
  /** A new skip that is evidently meant: it says why, has nothing to work on, or holds back nothing weighty. Before a deletion, or on a variable, saying why is not enough. */
  isEvident?: boolean;
  /** It gave way to a test of other values, or took the place of one. The outcome may be the same. */
  isRewritten?: boolean;
  /** `from` and `to` are whole queries, which find the rows for a deletion that has moved. */
  isPicked?: boolean;
}

const ALIKE = 0.3;

const conditionOf = (found: Found): Condition => ({ ...quoted(found, found.span), kind: found.kind, holds: found.holds });
const holderOf = ({ fn }: Found): string => `${fn.module.file}#${functionName(fn) ?? ''}`;

/**
 * How a change alters what decides on a chain's effects and enqueues. Renaming, moving, merging or inverting an `if` alters nothing.
 * `kept` are the writes that both versions have: the conditions of a new or removed effect are left to the box about that effect.
 */
export function conditionChanges(before: Chain, after: Chain, code: CodeComparison, kept: Delta<Effect>['kept']): ConditionChange[] {
  const { trees } = code;
  const evidence = new Evidence({ before, after }, code);
  const all = { before: criteriaOf(before, trees.before), after: criteriaOf(after, trees.after) };
  const clausesIn = (side: Side, found: Found): { keys: string[]; isPlain: boolean; isRoutine: boolean; code: string }[] => {
    const meant = (expr: Written['expr']): string => meaning({ expr, fn: found.fn }, trees[side]);
    // A test may ask a call itself, or a variable that holds its answer.
    const held = (expr: Written['expr']): string => spelling(trees[side].definitionOf({ expr, fn: found.fn })?.expr ?? expr);
    const forms = [spelling, meant, held];
    return (found.kind === 'rows' ? [found] : unfolded(found, found.holds, trees[side])).map((clause, _index, clauses) => {
      // Of a choice it is not known which way it decides.
      const ways = found.kind === 'choice' ? [clause, { ...clause, holds: !clause.holds }] : [clause];
      return {
        keys: ways.flatMap((way) => forms.map((form) => `${found.column ?? ''} ${clauseKey(way, form)}`)),
        isPlain: found.kind !== 'rows' && (guardsRead(clause, clauses) || ways.some((way) => asksForPresence(way, found, trees[side]))),
        isRoutine: found.kind !== 'rows' && isRoutine(clause, found, trees[side]),
        code: quote(found.fn.module, found.kind === 'rows' ? found.span : clause.expr),
      };
    });
  };
  const guardedBy = (side: Side, found: Found, guards = found.guards): ConditionChange['guarded'] | undefined => {
    const standing = guards.flatMap(({ site, deletes, effect, startsWorker }): Guarded[] => {
      if (!effect) return [{ site, deletes, startsWorker }];
      const now = kept.find(({ from, to }) => (side === 'before' ? from : to) === effect)?.to;
      return now ? [{ site, deletes, effect: now }] : [];
    });
    const isAside = ({ effect, site }: Guarded): boolean => side === 'after' && !!effect && isSideBranch(side, effect, site, after, code);
    const first = standing.find((one) => !isIncidental(one, after) && !isAside(one));
    return first && { ...first, more: distinct(standing.map(({ site }) => `${site.file}:${site.line}`)).length - 1 };
  };
  // Many queries have the same `where: { id }`, so each part goes with its table.
  const spelt = (found: Found): string =>
    `${found.kind} ${found.query ? headOf(found.query) : ''} ${found.column ?? ''} ${found.holds} ${spelling(found.expr)}`;
  const same = pairAlike(all.before, all.after, (found) => `${holderOf(found)} ${spelt(found)}`);
  const isEdited = ({ fn }: Found): boolean => code.differs(fn.module.file);
  const respelt = pair(
    same.lost.filter(isEdited),
    same.gained.filter(isEdited),
    () => [],
    (a, b) => (a.holds === b.holds && a.column === b.column && isRespelt(a.expr, b.expr) ? 0 : Infinity),
  );
  const left = { before: respelt.lost, after: respelt.gained };
  const files = distinct([
    ...[...all.before, ...all.after].map(({ fn }) => fn.module.file),
    ...Object.keys({ ...before.reach, ...after.reach }),
  ]);

  const keys = (side: Side): Set<string> => new Set(left[side].flatMap((found) => clausesIn(side, found).flatMap((clause) => clause.keys)));
  const known = { before: keys('before'), after: keys('after') };
  const ownClauses = (side: Side, found: Found): ReturnType<typeof clausesIn> =>
    clausesIn(side, found).filter((clause) => !clause.keys.some((key) => known[otherSide(side)].has(key)));
  const isTelling = (side: Side, found: Found): boolean => ownClauses(side, found).some(({ isPlain }) => !isPlain);
  const isPrinted = (side: Side, { fn: { module }, span }: Found): boolean =>
    !code.hasText(otherSide(side), module.file, module.text.slice(startOf(module, span), span.end));

  const wordsOf = (_side: Side, found: Found): string[] => conditionOf(found).name.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  const rewritten = pair(left.before, left.after, wordsOf, (a, b) => {
    if (holderOf(a) !== holderOf(b) || (a.kind === 'rows') !== (b.kind === 'rows')) return Infinity;
    return a.kind !== 'rows'
      ? ALIKE
      : a.column === b.column && a.query?.name === b.query?.name
        ? Number(a.column === undefined) * ALIKE
        : Infinity;
  });

  /** The other version of its function decides by something that this one does not: a test, a `switch`, or a new call that may hold the old test. */
  const hasCounterpart = (side: Side, found: Found): boolean => {
    const other = otherSide(side);
    const unpaired = other === 'before' ? rewritten.lost : rewritten.gained;
    const cases = (one: Side): number =>
      trees[one].functionsLike(found.fn).flatMap(({ regions }) => regions.filter(({ kind }) => kind === 'case')).length;
    const sharesEffect = ({ guards }: Found): boolean =>
      guards.some(({ effect }) => effect && found.guards.some((own) => own.effect?.name === effect.name));
    // Of an early exit and a plain `if` that come for one plain `if`, the exit is the new one.
    const own = (side === 'before' ? rewritten.lost : rewritten.gained).filter((one) => holderOf(one) === holderOf(found));
    const isTaken = (one: Found): boolean =>
      !one.exit !== !found.exit && own.some(({ kind, exit }) => kind === one.kind && !exit === !one.exit);
    const isLike = (one: Found): boolean => (holderOf(one) === holderOf(found) || sharesEffect(one)) && !isTaken(one);
    return (
      cases(other) > cases(side) ||
      (side === 'before' && found.kind === 'test' && evidence.standIns(side, found.fn).length > 0) ||
      unpaired.some((one) => isLike(one) && isTelling(other, one) && guardedBy(other, one))
    );
  };

  /** A condition that came or went counts where the call that it decides on is in both versions. Else it is part of a new or removed step. */
  const alone = (side: Side, found: Found): ConditionChange[] => {
    const guarded = guardedBy(
      side,
      found,
      found.guards.filter(({ call }) => trees[otherSide(side)].hasLike(call) && !isOneMore(call, side, code)),
    );
    // A throw has a box of its own, and a route's early answers are its own affair.
    if (!guarded || found.kind === 'choice' || found.exit === 'throws' || (found.exit && !guarded.effect)) return [];
    const { query } = found;
    // A query that stands as it did has only come into the chain, or left it.
    if (query && (!isInBoth(query, side, trees) || !isPrinted(side, { ...found, fn: query.fn, span: query }))) return [];
    const written = ownClauses(side, found).filter((clause) => code.isOnlyIn(side, files, clause.code));
    const isAsked = written.some((clause) => !clause.isPlain && !clause.isRoutine);
    const isRewritten = hasCounterpart(side, found);
    if (side === 'before')
      return isAsked ? [{ guarded, from: conditionOf(found), isRewritten, isEvident: isMinor(found, guarded, before) }] : [];
    const isNoted = isAsked || (written.length > 0 && found.exit !== undefined && asksNewCall(found, code));
    // Whom a new look-up keeps from an email or a payment depends on data, which no comment shows.
    const looksUp = isWeighty(guarded) && asksNewCall(found, code);
    const isExplained =
      (found.exit === 'explained' && !guarded.deletes && !looksUp && !readsVariable(found, after)) || isRoutineSkip(found, guarded, after);
    return isNoted ? [{ guarded, to: conditionOf(found), isRewritten, isEvident: !isAsked || isExplained }] : [];
  };

  return [
    ...rewritten.kept.flatMap(({ from, to }): ConditionChange[] => {
      const shared = to.guards.filter(({ call }) => to.kind === 'rows' || from.guards.some((old) => isSameCall(old.call, call, trees)));
      const guarded = guardedBy('after', to, shared);
      const differs = (isTelling('before', from) || isTelling('after', to)) && (isPrinted('before', from) || isPrinted('after', to));
      if (!guarded || !differs) return [];
      const isRewritten = restsOnOtherValues(from, to, trees);
      // A test that keeps all its parts and gains one is a new skip.
      const isEvident = ownClauses('before', from).length === 0 && isRoutineSkip(to, guarded, after);
      return [{ guarded, from: conditionOf(from), to: conditionOf(to), value: newInput(from, to, code), isRewritten, isEvident }];
    }),
    ...same.kept.flatMap(({ from, to }) =>
      changedInputs(from, to, code).flatMap((value) => {
        const guarded = guardedBy('after', to);
        // What a route's helpers work out, such as who is signed in, is far from the job.
        const isFar = to.kind === 'choice' && !guarded?.effect;
        // Two values that are both masked as secrets show no change.
        return guarded && !isFar && value.from !== value.to.name && clausesIn('after', to).some(({ isPlain }) => !isPlain)
          ? [{ guarded, to: conditionOf(to), value, isRewritten: value.isRewritten }]
          : [];
      }),
    ),
    ...rewritten.gained.flatMap((found) => alone('after', found)),
    ...rewritten.lost.flatMap((found) => alone('before', found)),
  ];
}

/** They have one name, and either the same code or the same turn among as many calls of their like. */
function isSameCall(old: Call, now: Call, trees: CodeComparison['trees']): boolean {
  if (old.name !== now.name) return false;
  const hasSameTurn = (keyOf: (call: Call) => string): boolean => {
    const like = (side: Side, own: Call): Call[] => trees[side].callsIn(own.fn).filter((call) => keyOf(call) === keyOf(own));
    const [from, to] = [like('before', old), like('after', now)];
    return keyOf(old) === keyOf(now) && from.length === to.length && from.indexOf(old) === to.indexOf(now);
  };
  const hasOtherReceiver = !trees.after.callsIn(old.fn).some(({ callee }) => spelling(callee) === spelling(old.callee));
  return (
    quote(old.fn.module, old) === quote(now.fn.module, now) ||
    hasSameTurn(({ callee }) => spelling(callee)) ||
    (hasOtherReceiver && hasSameTurn(({ name }) => name))
  );
}

const isWeighty = ({ effect, deletes }: Guarded): boolean => deletes || (effect !== undefined && isMessageOrPayment(effect));

/** A new test that holds back no deletion, email, payment or worker is what its commit is for, and the diff shows all of it. */
function isRoutineSkip(found: Found, guarded: Guarded, chain: Chain): boolean {
  return found.kind === 'test' && !isWeighty(guarded) && !guarded.startsWorker && !readsVariable(found, chain);
}

/** A test that goes, and that only held back a write to the application's own data. */
const isMinor = (found: Found, guarded: Guarded, chain: Chain): boolean =>
  guarded.effect?.kind === 'database' && isRoutineSkip(found, guarded, chain);

/** A skip that rests on the environment may hold in production alone, whatever its log says. */
function readsVariable({ fn: { module }, span }: Found, { config }: Chain): boolean {
  const { file, line, endLine } = placeOf(module, span);
  return config.some((read) => read.file === file && line <= read.line && read.line <= endLine);
}

/** The first call of a query, which names its table: `db.selectFrom('cards')`, `db.card.findMany`. */
function headOf(query: Call): string {
  const inner = query.callee.kind === 'member' ? query.callee.object : undefined;
  if (inner?.kind === 'call') return headOf(inner);
  const [table] = query.args;
  const isName = table?.kind === 'ref' || table?.kind === 'member' || (table?.kind === 'literal' && /^\S+$/.test(String(table.value)));
  return `${spelling(query.callee)} ${isName ? spelling(table) : ''}`;
}

/** What a query builder's chain of calls does. An insert that takes the place of an update has lost no part of its `where`. */
function verbOf({ name, callee }: Call): string {
  if (/^(insert|update|delete|select)$/.test(name)) return name;
  return callee.kind === 'member' && callee.object.kind === 'call' ? verbOf(callee.object) : '';
}

/** Whether both versions of its function make as many queries of that table. The parts of a new or removed query are no change of one. */
function isInBoth(query: Call, side: Side, trees: CodeComparison['trees']): boolean {
  const count = (one: Side): number =>
    trees[one]
      .callsIn(query.fn)
      .filter((call) => call.name === query.name && headOf(call) === headOf(query) && verbOf(call) === verbOf(query)).length;
  return count(side) === count(otherSide(side));
}

function pairAlike(before: readonly Found[], after: readonly Found[], keyOf: (found: Found) => string): Delta<Found> {
  const waiting = new Map<string, Found[]>();
  for (const found of before) remember(waiting, keyOf(found), () => []).push(found);
  const pairs = after.map((to) => ({ from: waiting.get(keyOf(to))?.shift(), to }));
  return {
    kept: pairs.flatMap(({ from, to }) => (from ? [{ from, to }] : [])),
    gained: pairs.flatMap(({ from, to }) => (from ? [] : [to])),
    lost: [...waiting.values()].flat(),
  };
}
