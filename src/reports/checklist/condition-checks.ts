import { groupBy, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import { weightOf } from './chain-criteria';
import type { Condition, ConditionChange } from './condition-changes';
import { changedParts } from './condition-parts';
import { deed, shortened } from './doings';
import { keyOf, namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import { ask, type Edit, type Question } from './question';

const MOST_BOXES = 2;
const MOST_CHANGES = 4;
const LEAD = 30;
const LONG = 120;

/** How a message words each kind of condition, where it must not hold and where it must. */
const FORMS: Record<Condition['kind'], string[]> = { test: ['skip', 'only'], filter: ['drop', 'keep'], rows: [], choice: [] };
const formOf = ({ kind, holds }: Condition): Fact => ({ text: FORMS[kind][Number(holds)] ?? kind });

/** Two long quotes, each from a little before where they part. */
function contrasted(old: string, now: string): [string, string] {
  const parting = [...old].findIndex((character, index) => character !== now[index]);
  const start = Math.max(old.length, now.length) > LONG ? old.lastIndexOf(' ', (parting < 0 ? old.length : parting) - LEAD) + 1 : 0;
  const cut = (code: string): string => shortened(start > 0 ? `…${code.slice(start)}` : code);
  return [cut(old), cut(now)];
}

function toldByParts(test: Fact, old: string, now: string): Phrase[] | undefined {
  const { gained = [], lost = [] } = changedParts(old, now) ?? {};
  const facts = {
    test,
    gains: gained.length > 0,
    gained: shortened(gained.join(' ')),
    loses: lost.length > 0,
    lost: shortened(lost.join(' ')),
  };
  return facts.gains || facts.loses ? [phrase('review.condition.parts', facts)] : undefined;
}

function told({ from, to, value, isPicked }: ConditionChange): Phrase[] {
  if (from && to && isPicked)
    return [phrase('review.condition.picked', { now: namedAt({ ...to, name: shortened(to.name) }), old: shortened(from.name) })];
  if (to && value?.from !== undefined) {
    const byParts = toldByParts(namedAt({ ...value.to, name: value.name }), value.from, value.to.name);
    if (byParts) return byParts;
    const [old, now] = contrasted(value.from, value.to.name);
    return [
      phrase('review.condition.value', { name: value.name, test: shortened(to.name), old, now: namedAt({ ...value.to, name: now }) }),
    ];
  }
  if (from && to) {
    const isSameForm = from.kind === to.kind && from.holds === to.holds && !value;
    const test = phrase('review.condition.test', { form: formOf(to), at: to });
    const byParts = isSameForm ? toldByParts(test, from.name, to.name) : undefined;
    if (byParts) return byParts;
    const [old, now] = contrasted(from.name, to.name);
    const change = phrase('review.condition.changed', { to: formOf(to), now: namedAt({ ...to, name: now }), from: formOf(from), old });
    return [value ? phrase('review.condition.named', { change, name: value.name, value: shortened(value.to.name) }) : change];
  }
  if (to) return [phrase('review.condition.gained', { to: formOf(to), now: namedAt({ ...to, name: shortened(to.name) }) })];
  return from ? [phrase('review.condition.lost', { from: formOf(from), old: namedAt(past({ ...from, name: shortened(from.name) })) })] : [];
}

/** Calls of one name in one function are told apart by their effects, since their lines differ between the versions. */
const aimOf = ({ guarded: { site, effect } }: ConditionChange): string => [site.file, site.name, effect?.order].join();

/** The changes of each call's conditions, where any of them is more than an evident skip. */
function asked(changes: readonly ConditionChange[]): [ConditionChange, ...ConditionChange[]][] {
  // A query that is asked about is told whole: what one part loses, another may have taken over.
  const shown = changes.filter(({ isRewritten, from, to }) => !isRewritten || (from && to?.kind === 'rows'));
  return [...groupBy(shown, aimOf).values()].filter((group) => group.some(({ isEvident, isRewritten }) => !isEvident && !isRewritten));
}

/** One box for each call whose conditions changed, the weightiest calls first. */
export function conditionChecks({ steps }: Edit): Question[] {
  const groups = asked(steps.conditions).sort(([a], [b]) => weightOf(b.guarded) - weightOf(a.guarded));
  return groups.slice(0, MOST_BOXES).map((group) => {
    const { effect, deletes, site, startsWorker, more: others } = (group.find(({ to }) => to) ?? group[0]).guarded;
    // One constant may decide in several tests.
    const once = uniqueBy(group, (change) => (change.value?.from === undefined ? change : change.value.name));
    // And one test may stand in several places.
    const all = uniqueBy(once.flatMap(told), keyOf);
    const more = all.length > MOST_CHANGES ? [message('checklist.more', { n: all.length - MOST_CHANGES })] : [];
    const changes = [...all.slice(0, MOST_CHANGES), ...more].reduceRight<Fact | undefined>(
      (rest, first) => (rest ? phrase('review.condition.both', { first, rest }) : first),
      undefined,
    );
    const question = ask(deletes ? 'data' : 'effect', 'review.condition', {
      others,
      call: group.some(({ to }) => to) ? namedAt(site) : (site.name ?? ''),
      does: effect ? deed({ effect, deletes }) : message(startsWorker ? 'review.condition.starts' : 'review.condition.enqueues'),
      changes: changes ?? [],
      question: message('review.condition.question', {
        topic: deletes ? (others > 1 ? 'other' : 'deletes') : (effect?.kind ?? (startsWorker ? 'worker' : 'other')),
      }),
    });
    return { ...question, cause: all };
  });
}

/** The new skips and the rewritten tests, which have no box, for the line that says what changed. */
export function unaskedConditions(changes: readonly ConditionChange[]): Phrase[] {
  const boxed = asked(changes).flat();
  const rewritten = changes
    .filter((change) => !boxed.includes(change))
    .flatMap(({ to, value, isRewritten }) => (isRewritten && to ? [value?.from === undefined ? to : value.to] : []));
  const skips = changes.flatMap((change) => {
    const { to, guarded } = change;
    if (change.isRewritten || boxed.includes(change)) return [];
    if (!to) return told(change).map((lost) => phrase('review.changed.condition', { call: guarded.site.name ?? '', lost }));
    return [
      phrase('review.changed.skips', {
        call: guarded.site.name ?? '',
        holds: to.holds,
        test: namedAt({ ...to, name: shortened(to.name) }),
      }),
    ];
  });
  const tests = rewritten.map((test) => namedAt({ ...test, name: shortened(test.name) }));
  return [...skips, ...(tests.length > 0 ? [phrase('review.changed.rewritten', { tests })] : [])];
}
