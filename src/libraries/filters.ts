import type { ApiValue } from '../flow';
import { distinct } from '../model/lists';
import { isFields } from '../workspace/json';
import type { Destination, Name, ProducerSpec } from './library';
import { fitsWildcard } from './policy';
import { sameName } from './queues/amqp-routing';

// The filter policies of SNS and the event patterns of EventBridge, which are one language. Pub/Sub's and Inngest's are turned into it.

export interface Condition {
  /** A dotted path. */
  field: string;
  /** One of these must hold. */
  tests: readonly unknown[];
}

/** `$or` and what is not understood rule nothing out. */
export function conditionsOf(filter: unknown, prefix = ''): Condition[] {
  return Object.entries(isFields(filter) ? filter : {}).flatMap(([key, value]) => {
    if (key === '$or') return [];
    return isFields(value) ? conditionsOf(value, `${prefix}${key}.`) : [{ field: prefix + key, tests: [value].flat() }];
  });
}

/** Whether two texts, each with `*` for what is not known, may be the same. */
function mayEqual(a: string, b: string): boolean {
  if (!a.includes('*') || !b.includes('*')) return fitsWildcard(a, b) || fitsWildcard(b, a);
  const [[startA = '', ...restA], [startB = '', ...restB]] = [a.split('*'), b.split('*')];
  const [endA, endB] = [restA.at(-1) ?? '', restB.at(-1) ?? ''];
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
}

/** A test as the text that passes it, where it is one of those. */
function patternIn(test: unknown): string | undefined {
  if (!isFields(test)) return test === undefined || test === null ? undefined : String(test);
  return typeof test.prefix === 'string'
    ? `${test.prefix}*`
    : typeof test.suffix === 'string'
      ? `*${test.suffix}`
      : typeof test.wildcard === 'string'
        ? test.wildcard
        : undefined;
}

function mayPass(test: unknown, sent: string | undefined): boolean {
  if (isFields(test) && 'exists' in test) return sent === '*' || (String(test.exists) === 'true') === (sent !== undefined);
  if (sent === undefined) return false;
  if (isFields(test) && 'anything-but' in test)
    return sent.includes('*') || ![test['anything-but']].flat().some((one) => fitsWildcard(patternIn(one) ?? '', sent));
  return mayEqual(patternIn(test) ?? '*', sent);
}

/** Only what is sure to fail a condition is ruled out. */
export const admitting =
  (conditions: readonly Condition[]) =>
  ({ field }: ProducerSpec): boolean =>
    conditions.every(({ field: path, tests }) => {
      const value = field?.(path);
      const sent = !value ? ['*'] : value.isGiven ? value.patterns : [undefined];
      return sent.some((one) => tests.some((test) => mayPass(test, one)));
    });

/** Where a subscription listens. With a filter and nothing that passes it, it goes by what the filter asks for. */
export function behindFilter(queue: Name, conditions: readonly Condition[]): Pick<Destination, 'queue' | 'job' | 'accepts' | 'admits'> {
  if (conditions.length === 0) return { queue, job: null };
  const job = conditions.map(({ field, tests }) => tests.map((test) => patternIn(test) ?? field).join('|')).join(',');
  return { queue, job, accepts: (other) => sameName(other, queue), admits: admitting(conditions) };
}

/** The fields that a topic's subscriptions filter on name its jobs, so that each chain has the same consumers for all of its producers. */
export function jobByFilters(conditions: readonly Condition[], field: (path: string) => ApiValue): ApiValue | undefined {
  const values = distinct(conditions.map((condition) => condition.field))
    .sort()
    .map(field)
    .filter(({ isGiven }) => isGiven);
  const [first] = values;
  return values.length > 1 ? first?.joined(values, ',') : first;
}

/** A filter of Pub/Sub that is a conjunction of tests on attributes. Any other rules nothing out. */
export function attributeFilter(filter: string | undefined): unknown {
  if (filter === undefined || /\b(OR|NOT)\b|(^|\s)-/.test(filter.replace(/"[^"]*"/g, ''))) return undefined;
  const tests = filter.matchAll(/attributes\.(\w+)\s*(!?=)\s*"([^"]*)"|hasPrefix\(\s*attributes\.(\w+)\s*,\s*"([^"]*)"/g);
  return Object.fromEntries(
    [...tests].map(([, name, sign, value, prefixed, prefix]) => [
      name ?? prefixed,
      sign === '=' ? [value] : sign ? [{ 'anything-but': value }, { exists: false }] : [{ prefix }],
    ]),
  );
}

/** The `if` of an Inngest trigger that is a conjunction. Its comparisons of a payload field with a text count, and the rest rules nothing out. */
export function eventFilter(expression: string | undefined): Condition[] {
  if (expression === undefined || /\|\||[?()]/.test(expression)) return [];
  return expression.split('&&').flatMap((test) => {
    const [, field, sign, , value] = /^\s*event\.data\.([\w.]+)\s*([!=])=\s*(['"])([^'"*]*)\3\s*$/.exec(test) ?? [];
    return field === undefined ? [] : { field, tests: sign === '=' ? [value] : [{ 'anything-but': value }, { exists: false }] };
  });
}
