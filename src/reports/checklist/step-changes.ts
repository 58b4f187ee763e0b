import type { Chain } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Effect, Exit, Throw } from '../../model/worker';
import type { CodeComparison, Side } from './edited-code';

/** An effect that a change adds or takes away, at the call in the diff that does so. */
export interface ChangedEffect {
  effect: Effect;
  site: NamedPlace;
  /** Words written out in the call that tell it from its like: a subject, or the head of an SQL statement. */
  gist?: string;
}

interface Delta<T> {
  gained: T[];
  lost: T[];
  kept: { from: T; to: T }[];
}

/** What a change does to the steps of a worker. */
export interface StepChanges {
  effects: Omit<Delta<ChangedEffect>, 'kept'> & Pick<Delta<Effect>, 'kept'>;
  /** The waits from the first that differs to the last, each named by its code. */
  waits: Record<Side, NamedPlace[]>;
  throws: Delta<Throw>;
  exits: Delta<Exit>;
}

type Step = Place & { path: NamedPlace[] };

/** Steps of different names are still one step, edited, if this share of their words is the same. */
const ALIKE = 0.6;

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared || 1);
}

/** Pairs the steps of two versions, the most alike first. So of five emails sent by the same call, the right two are found to be gone. */
function pair<T>(
  from: readonly T[],
  to: readonly T[],
  wordsOf: (side: Side, step: T) => string[],
  leastLikeness: (from: T, to: T) => number,
): Delta<T> {
  const [oldWords, newWords] = [from.map((step) => wordsOf('before', step)), to.map((step) => wordsOf('after', step))].map((all) =>
    all.map((words) => new Set(words)),
  );
  const candidates = from.flatMap((old, i) =>
    to.map((now, j) => ({ from: old, to: now, score: likeness(oldWords?.[i] ?? new Set(), newWords?.[j] ?? new Set()) })),
  );
  const [lost, gained] = [new Set(from), new Set(to)];
  const kept = candidates
    .filter((candidate) => candidate.score >= leastLikeness(candidate.from, candidate.to))
    .sort((a, b) => b.score - a.score)
    .filter((candidate) => lost.has(candidate.from) && gained.delete(candidate.to) && lost.delete(candidate.from));
  return { gained: [...gained], lost: [...lost], kept };
}

/**
 * A step counts as gained or lost only where the diff shows it: the code of it, or of a call on the way to it, is in one version alone.
 * The two reports may also differ because one scan saw further, or because a list was cut elsewhere, and that is not the change's doing.
 */
export function stepChanges(before: Chain | undefined, after: Chain | undefined, code: CodeComparison): StepChanges {
  const versions = [before, after].flatMap((chain) => chain ?? []);
  const files = distinct(
    versions.flatMap(({ reach = {}, consumers }) => [...Object.keys(reach), ...consumers.map(({ body }) => body.file)]),
  );
  const isInDiff = (side: Side, place: Place): boolean => code.isOnlyIn(side, files, place);
  const wordsOf = (side: Side, step: Step): string[] =>
    [...step.path, step].flatMap((place) => code.tokensAt(side, place).filter((token) => /[\p{L}\p{N}]/u.test(token)));

  const writes = (chain?: Chain): Effect[] => chain?.effects.filter((effect) => effect.writes) ?? [];
  const method = ({ name }: Effect): string | undefined => name.split(/[.…]/).at(-1);
  const effects = pair(writes(before), writes(after), wordsOf, (a, b) =>
    a.kind !== b.kind ? Infinity : a.name === b.name && a.file === b.file ? 0 : method(a) === method(b) ? ALIKE / 2 : ALIKE,
  );
  const isWholeChain = versions.length === 1;
  const inDiff = (side: Side, all: readonly Effect[]): ChangedEffect[] => {
    const changed = all.flatMap((effect) => {
      const site = [...effect.path, effect].findLast((place) => place.name && isInDiff(side, place)) ?? (isWholeChain ? effect : undefined);
      return site ? [{ effect, site, gist: code.gistAt(side, site) ?? (site === effect ? undefined : effect.target) }] : [];
    });
    return uniqueBy(changed, ({ effect, site }) => `${effect.kind} ${site.file}:${site.line}`);
  };

  const throws = pair(before?.throws ?? [], after?.throws ?? [], wordsOf, (a, b) => (a.name === b.name ? 0 : ALIKE));
  const exits = pair(
    before?.exits ?? [],
    after?.exits ?? [],
    (_side, { condition }) => condition.split(/\W+/),
    (a, b) => (a.condition === b.condition ? 0 : a.file === b.file ? ALIKE / 2 : Infinity),
  );
  // An exit under a call that came or went is part of that call, and changes nothing for the rest of the work.
  const isNewExit = (side: Side, exit: Exit): boolean =>
    code.isOnlyIn(side, files, exit.condition) && !exit.path.some((call) => isInDiff(side, call));
  return {
    effects: { gained: inDiff('after', effects.gained), lost: inDiff('before', effects.lost), kept: effects.kept },
    waits: changedWaits(before, after, code, isInDiff),
    throws: {
      gained: throws.gained.filter((thrown) => isInDiff('after', thrown)),
      lost: throws.lost.filter((thrown) => isInDiff('before', thrown)),
      kept: throws.kept,
    },
    exits: {
      gained: exits.gained.filter((exit) => isNewExit('after', exit)),
      lost: exits.lost.filter((exit) => isNewExit('before', exit)),
      kept: exits.kept.filter(({ from, to }) => from.condition !== to.condition && isNewExit('after', to)),
    },
  };
}

/** Waits add up, so their order is compared, and not just which there are. */
function changedWaits(
  before: Chain | undefined,
  after: Chain | undefined,
  code: CodeComparison,
  isInDiff: (side: Side, place: Place) => boolean,
): StepChanges['waits'] {
  const waitsOf = (side: Side, chain?: Chain): { wait: Effect; key: string }[] =>
    (chain?.effects ?? []).filter(({ kind }) => kind === 'wait').map((wait) => ({ wait, key: code.tokensAt(side, wait).join(' ') }));
  const [old, now] = [waitsOf('before', before), waitsOf('after', after)];
  for (const end of [0, -1]) {
    while (old.length > 0 && old.at(end)?.key === now.at(end)?.key) for (const waits of [old, now]) waits.splice(end, 1);
  }
  const shows = (side: Side, waits: typeof old): boolean =>
    waits.some(({ wait }) => [...wait.path, wait].some((place) => isInDiff(side, place)));
  const quoted = (side: Side, waits: typeof old): NamedPlace[] => waits.map(({ wait }) => ({ ...wait, name: code.quoteAt(side, wait) }));
  return shows('before', old) || shows('after', now)
    ? { before: quoted('before', old), after: quoted('after', now) }
    : { before: [], after: [] };
}
