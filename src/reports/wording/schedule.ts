import cronstrue from 'cronstrue';
import 'cronstrue/locales/zh_CN';
import { message, type Message } from '../../model/message';
import type { Schedule } from '../../model/retry';
import { duration } from './duration';

/** A fixed time of day with no limit on the days, which cronstrue words as just "At 03:00". */
const DAILY = /^(\d+ )?\d+ \d+ [*?] \* [*?]$/;

const WHOLE_UNITS = new Map([
  [60_000, 'minute'],
  [3_600_000, 'hour'],
  [86_400_000, 'day'],
]);

function cronInWords(cron: string): Message {
  const describe = (locale: string): string => cronstrue.toString(cron, { locale, use24HourTimeFormat: true });
  try {
    const english = describe('en').replace(/^./, (letter) => letter.toLowerCase());
    const chinese = describe('zh_CN').replaceAll(', ', '，');
    const daily = DAILY.test(cron.trim().replace(/\s+/g, ' '));
    // A message has no language of its own, so it carries both wordings.
    return message('schedule.cron', daily ? { english: `every day ${english}`, chinese: `每天${chinese}` } : { english, chinese });
  } catch {
    return message('schedule.rawCron', { cron });
  }
}

/** "every day at 03:00 UTC", "every 5 min". */
export function scheduleInWords(schedule: Schedule): Message {
  const when = repeatInWords(schedule);
  return schedule.atStart ? message('worker.schedule.atStart', { when }) : when;
}

function repeatInWords(schedule: Schedule): Message {
  const when = timeInWords(schedule);
  if (schedule.env) return message('worker.schedule.default', { when, env: schedule.env });
  return schedule.isFallback ? message('worker.schedule.fallback', { when }) : when;
}

function timeInWords({ cron, everyMs, every, timeZone }: Schedule): Message {
  if (cron) return timeZone ? message('schedule.inZone', { when: cronInWords(cron), zone: timeZone }) : cronInWords(cron);
  const unit = everyMs === undefined ? undefined : WHOLE_UNITS.get(everyMs);
  if (unit) return message('schedule.everyUnit', { unit });
  if (everyMs !== undefined) return message('schedule.every', { interval: duration(everyMs) });
  return every ? message('schedule.every', { interval: every }) : message('schedule.unknown');
}
