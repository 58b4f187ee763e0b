import { isNullish, isSubstantial, patternOf, type Value, type Values } from '../values/value';
import type { Outcome, Reading } from './lifting';

// Whether the readings in a caller's context say more than those of the site itself.

/** The environment variable that a value is. An empty default says nothing, so it stands for its variable too. */
const variableOf = (value: Value): string | undefined =>
  value.kind === 'env' ? value.name : value.kind === 'constant' && value.value === '' ? value.env?.[0] : undefined;

const isMade = (value: Value): boolean => value.kind === 'external' && value.last?.call?.isNew === true;

/** 0 for a name that is wholly known, up to 3 for one of which nothing is. */
function imprecision(value: Value): number {
  // A setting that cannot be followed still links the ends that read it.
  if (value.origin && !value.dependsOn && !value.ambiguous && !isMade(value)) return 2.9;
  if (value.kind === 'unknown' || value.kind === 'job') return 3;
  if (value.kind === 'text')
    return (
      1 +
      1 /
        (1 +
          patternOf(value).replaceAll('*', '').length +
          value.parts.filter((part) => typeof part !== 'string' && part.kind === 'env').length)
    );
  if (value.ambiguous) return 2.5;
  if (value.kind === 'typed' || (value.kind === 'external' && (value.dependsOn || !isMade(value)))) return 3;
  return (value.kind === 'env' ? 0.5 : 0) + (value.dependsOn ? 0.1 : 0);
}

export const imprecisionOf = ({ fields }: Reading): number =>
  fields.reduce(
    (sum, values) => sum + (values.some((value) => !isNullish(value) || value.dependsOn) ? Math.max(...values.map(imprecision)) : 0),
    0,
  );

const nameOf = (value: Value): unknown =>
  value.kind === 'function' ? value.fn : value.kind === 'regexp' ? value.source : spellingOf(value);

const spellingOf = (value: Value): string => variableOf(value) ?? value.origin ?? patternOf(value);

export function agree(contexts: readonly (readonly Outcome<Reading>[] | undefined)[]): boolean {
  const names = contexts.map((outcomes = []) =>
    [...new Set(outcomes.map(({ reading }) => reading.fields.map((values) => values.map(spellingOf).join()).join('/')))].sort().join('\n'),
  );
  return new Set(names).size === 1;
}

/** Whether a caller's readings have a name that the site's own lack, or pick among those that a key selects from. */
export function bringsNames(before: readonly Outcome<Reading>[], after: Reading, ofCaller: readonly Outcome<Reading>[]): boolean {
  const valuesAt = (outcomes: readonly Outcome<Reading>[], index: number): Values =>
    outcomes.flatMap(({ reading }) => reading.fields[index] ?? []).filter((value) => !isNullish(value));
  return after.fields.some((values, index) => {
    const inner = valuesAt(before, index);
    const names = new Set(inner.map(nameOf));
    const fresh = values.filter((value) => !isNullish(value) && nameOf(value) !== '*');
    // A parameter's type may allow several names too, as a list of some base class does.
    const allowed = inner.filter(({ kind, dependsOn }) => kind === 'constant' && dependsOn);
    const isChoice =
      new Set(allowed.map(nameOf)).size > 1 || (names.size > 1 && inner.some(({ ambiguous, dependsOn }) => ambiguous && dependsOn));
    // A caller that leaves every branch open, one at a time, has picked none.
    const picks =
      isChoice &&
      fresh.length > 0 &&
      fresh.every(({ ambiguous }) => !ambiguous) &&
      new Set(valuesAt(ofCaller, index).map(nameOf)).size < names.size;
    return picks || fresh.some((value) => !names.has(nameOf(value)));
  });
}

/** Up to this many queues are all shown at the site itself. */
export const FEW_QUEUES = 4;

/** A site with more than `few` names in a field belongs to its callers, where each of them means fewer. */
export function narrows(
  before: readonly Outcome<Reading>[],
  contexts: readonly (readonly Outcome<Reading>[] | undefined)[],
  field: number,
  few: number,
): boolean {
  const count = (outcomes: readonly Outcome<Reading>[] = []): number =>
    new Set(outcomes.flatMap(({ reading }) => reading.fields[field]?.filter(isSubstantial).map(spellingOf) ?? [])).size;
  const all = count(before);
  const bySite = new Map<unknown, Outcome<Reading>[]>();
  for (const outcome of contexts.flatMap((outcomes) => outcomes ?? []))
    bySite.set(outcome.context.edges, [...(bySite.get(outcome.context.edges) ?? []), outcome]);
  return all > few && bySite.size > 0 && [...bySite.values()].every((outcomes) => count(outcomes) > 0 && count(outcomes) < all);
}
