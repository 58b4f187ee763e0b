import type { Schedule } from '../../model/retry';

const DAYS_IN_EVERY_MONTH = 28;

/** A cron pattern with its fixed times counted from the first, so that it stays the same when they all move alike. */
function rhythmOf(cron: string): string {
  const fields = cron.trim().split(/\s+/);
  const gaps = (field: string, index: number): string => {
    if (/^[a-z]{3}$/i.test(field)) return '0';
    if (!/^\d+(,\d+)*$/.test(field)) return field;
    const times = field.split(',').map(Number);
    const skipsMonths = index === fields.length - 3 && Math.max(...times) > DAYS_IN_EVERY_MONTH;
    return skipsMonths ? field : times.map((time) => time - Math.min(...times)).join();
  };
  return fields.map(gaps).join(' ');
}

/** The milliseconds between runs, where a pattern steps through the seconds, the minutes or the hours. */
function periodOf({ cron, everyMs }: Schedule): number | undefined {
  if (cron === undefined) return everyMs;
  const fields = cron.trim().split(/\s+/);
  const timed = fields.length === 5 ? ['0', ...fields] : fields;
  const unit = timed.findIndex((field) => !/^\d+$/.test(field));
  const step = /^\*(?:\/(\d+))?$/.exec(timed[unit] ?? '');
  const isSimple = step && unit <= 2 && timed.slice(unit + 1).every((field) => field === '*');
  return isSimple ? Number(step[1] ?? 1) * 1000 * 60 ** unit : undefined;
}

/** A pattern gives way to an interval of the same length, or the other way round. */
export function isRestated(from?: Schedule, to?: Schedule): boolean {
  if (!from || !to || (from.cron === undefined) === (to.cron === undefined)) return false;
  return periodOf(from) !== undefined && periodOf(from) === periodOf(to);
}

/** Whether two schedules run equally often, though perhaps at other times or in another zone. */
export function hasSameInterval(from: Schedule, to: Schedule): boolean {
  return from.cron !== undefined && to.cron !== undefined ? rhythmOf(from.cron) === rhythmOf(to.cron) : isRestated(from, to);
}
