import { message, type Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';

interface Unit {
  key: MessageKey;
  ms: number;
}

const MILLISECONDS: Unit = { key: 'retry.ms', ms: 1 };
const SECONDS: Unit = { key: 'retry.seconds', ms: 1000 };
const LARGE_UNITS: Unit[] = [
  { key: 'retry.days', ms: 86_400_000 },
  { key: 'retry.hours', ms: 3_600_000 },
  { key: 'retry.minutes', ms: 60_000 },
];

/** A larger unit is taken once there are two of it, or exactly one: 60 s is "1 min", 70 s stays "70 s". */
function unitOf(ms: number): Unit {
  return LARGE_UNITS.find((unit) => ms >= 2 * unit.ms || ms === unit.ms) ?? (ms >= 1000 || ms === 0 ? SECONDS : MILLISECONDS);
}

function amount(ms: number, unit: Unit): string {
  const exact = ms / unit.ms;
  return String(exact >= 100 ? Math.round(exact) : Math.round(exact * 10) / 10);
}

/** "500 ms", "70 s", "7 days". Null is a duration known only at run time. */
export function duration(ms: number | null): Message {
  if (ms === null) return message('retry.atRunTime');
  const unit = unitOf(ms);
  return message(unit.key, { n: amount(ms, unit) });
}

/** Items for a list that names a shared unit only once: "10, 20 and 40 s". */
export function durations(all: readonly number[]): (string | Message)[] {
  const shared = new Set(all.map(unitOf)).size === 1;
  return all.map((ms, index) => (shared && index < all.length - 1 ? amount(ms, unitOf(ms)) : duration(ms)));
}

/** "5 to 10 s", or one duration where both ends are the same. */
export function durationRange(minMs: number, maxMs: number): Message {
  if (minMs === maxMs) return duration(minMs);
  const [from = '', to = ''] = durations([minMs, maxMs]);
  return message('retry.range', { from, to });
}
