import ms from 'ms';
import type { NumberAt } from '../deployment/yaml';
import { isAbsent, isNullish, slotsOf, stringOf, type ApiCall, type ApiValue, type Slot } from '../flow';
import type { Place } from '../model/place';
import type { Backoff, Origin, Retention, RetryPolicy, Schedule, Setting, Wait } from '../model/retry';
import { uncast } from '../syntax/names';
import { placeOf } from '../syntax/place';
import type { ConsumerSpec, ModelContext } from './library';

const MAX_WAITS = 25;

/** An object of options, and who gives it. */
export interface Layer {
  origin: Origin['origin'];
  root?: boolean;
  options: ApiValue | undefined;
}

export interface Option extends Omit<Layer, 'options'> {
  term: ApiValue;
  /** It is written only on some paths. */
  conditional?: boolean;
  /** Where its key is written. */
  keyPlace?(): Place | undefined;
  /** It counts retries, and each place that writes it has a literal. */
  isLiteralCount?(): boolean;
}

/** The places that write a key: in the object, in what is spread into it, or afterwards. */
function slotsAt(options: ApiValue | undefined, path: string): Slot[] {
  const names = path.split('.');
  const name = names.pop();
  const holder = names.length > 0 ? options?.get(names.join('.')) : options;
  return holder?.values.flatMap((object) => slotsOf(holder.flow, object)).filter(({ key }) => stringOf(key) === name) ?? [];
}

function placeOfKey(options: ApiValue | undefined, path: string): Place | undefined {
  const at = slotsAt(options, path).at(-1)?.at;
  return at && placeOf(at.module, at.span);
}

function isLiteralCount(options: ApiValue | undefined, path: string): boolean {
  const slots = /^(retryLimit|retries)$/.test(path) ? slotsAt(options, path) : [];
  return slots.length > 0 && slots.every(({ value }) => 'expr' in value && uncast(value.expr).kind === 'literal');
}

/** `...(isUrgent && { delay })`, `if (key) options.jobId = key`, or `delay: isUrgent ? undefined : 500`. */
function isConditional(options: ApiValue | undefined, path: string, term: ApiValue): boolean {
  if (!term.isGiven || !term.values.some(isNullish)) return false;
  const slots = slotsAt(options, path);
  const isChoice = ({ value }: Slot): boolean => 'expr' in value && uncast(value.expr).kind === 'conditional';
  return slots.some(isChoice) || (term.values.some(isAbsent) && slots.length > 0 && !slots.some(({ alwaysIn }) => alwaysIn));
}

/** `delay: parseInt(input.wait) || 1000` is 1 s only where the caller gives nothing. */
const isFallbackDelay = (key: string, term: ApiValue): true | undefined =>
  (/^(delay|DelaySeconds|startAfter)$/.test(key) && !!term.number && term.values.some(({ kind }) => kind === 'unknown')) || undefined;

/** The first layer that sets a key. With `undefinedWins`, a key that is written as `undefined` wipes the later layers. */
export function optionIn(layers: readonly Layer[], key: string, undefinedWins = false): Option | undefined {
  for (const { options, ...origin } of layers) {
    const term = options?.get(key);
    const conditional = (term && isConditional(options, key, term)) || undefined;
    if (!term || (term.isDoubtful && !conditional)) continue;
    if (term.isGiven)
      return {
        ...origin,
        term,
        conditional: conditional ?? isFallbackDelay(key, term),
        keyPlace: () => placeOfKey(options, key),
        isLiteralCount: () => isLiteralCount(options, key),
      };
    if (undefinedWins && term.isWritten) return undefined;
  }
  return undefined;
}

export function settingOf<T>({ term, origin, root, conditional, keyPlace }: Option, value: T | undefined): Setting<T> {
  // A value that is known only at run time comes from a type or a query, neither of which says what it is set for.
  const isRunTime = term.values.some(({ kind }) => kind === 'external') && value === undefined;
  const { file, line, column } = (origin === 'library' ? undefined : ((isRunTime ? keyPlace?.() : undefined) ?? term.place)) ?? {};
  return { value: value ?? null, origin, file, line, column, root, env: term.env, conditional };
}

export const byLibrary = <T>(value: T | null): Setting<T> => ({ value, origin: 'library' });
export const UNLIMITED: RetryPolicy['attempts'] = { value: null, origin: 'library', unlimited: true };

/** A number option, converted; `fallback` is the library's default. */
export function numberSetting(
  option: Option | undefined,
  convert: (value: number) => number = (value) => value,
): Setting<number> | undefined {
  // Zero beside what is not known is only where a sum starts, or a fallback.
  const isOpen = option?.term.number === 0 && option.term.values.some(({ kind }) => kind === 'unknown') && !option.isLiteralCount?.();
  const value = isOpen ? undefined : option?.term.number;
  return option && settingOf(option, value === undefined ? undefined : convert(value));
}

export function dedupeSetting(option: Option | undefined, name: string): RetryPolicy['dedupeKey'] {
  if (!option) return undefined;
  const { literal, template, values } = option.term;
  const constant = literal !== undefined && values.every(({ kind }) => kind === 'constant');
  return { ...settingOf(option, template), option: name, constant, numeric: typeof literal === 'number' || undefined };
}

/** The waits before each retry. `wait` gives the nth, from 1, as a time or a range, or undefined where it cannot be told. */
export function waitsOf(
  { value, unlimited }: RetryPolicy['attempts'],
  wait: (n: number) => number | [number, number] | undefined,
): Wait[] | undefined {
  if (value === null && !unlimited) return undefined;
  const waits: Wait[] = [];
  for (let n = 1; n <= Math.min((value ?? Infinity) - 1, MAX_WAITS); n += 1) {
    const range = wait(n);
    if (range === undefined) return undefined;
    const [min, max] = typeof range === 'number' ? [range, range] : range;
    waits.push({ minMs: Math.round(min), maxMs: Math.round(max) });
  }
  return waits;
}

export const NO_BACKOFF: Backoff = { type: 'none' };
export const FOREVER: Retention = { keep: 'forever' };
export const NEVER: Retention = { keep: 'never' };

/** A number of milliseconds, or amounts with units, such as `10 minutes` and `1h30m`. */
export function durationOf(term: ApiValue): number | undefined {
  const text = term.string ?? '';
  if (text.length > 60 || !/^(\d[\d.]* ?[a-z]+ ?)+$/i.test(text)) return term.number;
  const total = (text.match(/[\d.]+ ?[a-z]+/gi) ?? []).reduce((sum, part) => sum + ms(part as ms.StringValue), 0);
  return Number.isNaN(total) ? undefined : total;
}

export const isCron = (text: string): boolean => /^(\S+\s+){4,6}\S+$/.test(text.trim()) && /[*\d]/.test(text) && !/[a-z]{4}/i.test(text);

/** What may take the place of a schedule's known time: a variable, or a value known only at run time. */
export function overridesOf(time: ApiValue): Pick<Schedule, 'env' | 'isFallback'> {
  if (time.string === undefined && time.number === undefined) return {};
  if (time.env?.length) return { env: time.env };
  return time.values.some(({ kind }) => kind !== 'constant') ? { isFallback: true } : {};
}

export function cronSchedule(cron: ApiValue, timeZone?: ApiValue): Schedule {
  // NestJS's `CronExpression.EVERY_DAY_AT_MIDNIGHT` is in a package that is not read, but its name says what it is.
  const [member] = cron.values.flatMap((value) =>
    value.kind === 'external' ? (/^CronExpression\.(?:EVERY_)?(\w+)$/.exec(value.path)?.[1] ?? []) : [],
  );
  if (member) return { every: member.toLowerCase().replaceAll('_', ' '), timeZone: timeZone?.string };
  return { cron: cron.string, timeZone: timeZone?.string, ...overridesOf(cron) };
}

/** The major version, or `latest` where the workspace does not say. */
export function majorOf(version: string | undefined, latest: number): number {
  const major = Number.parseInt(version ?? '', 10);
  return Number.isNaN(major) ? latest : major;
}

/** An argument of a builder's step, such as `.retries(3)`. */
export function builderOption(call: ApiCall, step: string, index = 0): Option | undefined {
  const term = call.later(step).at(-1)?.arg(index);
  return term?.isGiven ? { origin: 'call', term } : undefined;
}

/** Whether a name fits a pattern in which `*` is any text. */
export function fitsWildcard(pattern: string, name: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return pattern === name;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of parts) at = at < 0 || !name.includes(part, at) ? -1 : name.indexOf(part, at) + part.length;
  return at >= 0 && name.length - last.length >= at && name.endsWith(last);
}

/** A number that a configuration file sets for a queue. */
export const setAt = ({ value, at }: NumberAt, convert = (number: number): number => number): Setting<number> => ({
  ...at,
  value: convert(value),
  origin: 'queue',
});

/** A managed queue's policy: some number of deliveries, the same time apart. */
export function queuePolicy(attempts: RetryPolicy['attempts'], waitMs: Setting<number> | undefined): RetryPolicy {
  const delayMs = waitMs?.value;
  return {
    attempts,
    backoff: waitMs && { ...waitMs, value: delayMs === 0 ? NO_BACKOFF : { type: 'fixed', delayMs } },
    waits: typeof delayMs === 'number' ? waitsOf(attempts, () => delayMs) : undefined,
  };
}

/** Each subscription tries for itself. The producer is shown the one that tries most often. */
export function consumersPolicy(around: ModelContext, consumers: readonly ConsumerSpec[]): RetryPolicy | undefined {
  const tries = ({ attempts }: RetryPolicy): number => (attempts.unlimited ? Number.MAX_SAFE_INTEGER : (attempts.value ?? 0));
  return consumers.flatMap((consumer) => consumer.retry?.(around) ?? []).sort((a, b) => tries(b) - tries(a))[0];
}
