import type { ApiCall, ApiValue } from '../../flow';
import type { Schedule } from '../../model/retry';
import type { Library, SiteRule } from '../library';
import { byLibrary, cronSchedule } from '../policy';

interface Timer {
  name: ApiValue;
  handler: ApiValue;
  schedule: Schedule;
  listed?: ApiValue;
}

/** `CronExpression.EVERY_DAY_AT_MIDNIGHT` is in a package that is not read, but its name says what it is. */
function scheduleOf(time: ApiValue, timeZone: ApiValue): Schedule {
  const [member] = time.values.flatMap((value) =>
    value.kind === 'external' ? (/^CronExpression\.(\w+)$/.exec(value.path)?.[1] ?? []) : [],
  );
  return member
    ? {
        every: member
          .toLowerCase()
          .replace(/^every_/, '')
          .replaceAll('_', ' '),
        timeZone: timeZone.string,
      }
    : cronSchedule(time, timeZone);
}

/** A timer with no name goes by its handler's, or else by its file. */
function timer(call: ApiCall, time: ApiValue, handler: ApiValue, timeZone: ApiValue, name: ApiValue): Timer {
  const own = name.or(
    handler.values.some((value) => value.kind === 'function' && value.fn.home?.kind === 'variable') ? handler.functionName() : undefined,
  );
  return { name: own.or(call.node.home?.name ?? call.label), handler, schedule: scheduleOf(time, timeZone) };
}

/** Timers that are kept under one name are still several timers. */
const apart = (call: ApiCall, found: Timer): Timer =>
  call.sharesName && found.name.string === call.node.home?.name ? { ...found, name: call.term(call.label) } : found;

function decorated(call: ApiCall): Timer {
  const { owner, method, name } = call.decorated;
  const isCron = call.name === 'Cron';
  const given = isCron ? call.arg(1).get('name') : call.count > 1 ? call.arg(0) : call.term(undefined);
  const schedule = isCron ? scheduleOf(call.arg(0), call.arg(1).get('timeZone')) : { everyMs: call.arg(-1).number };
  return { name: given.or(owner.joined([owner.get('name'), name], '.')), handler: method, schedule, listed: owner };
}

/** node-cron 4 also takes the path of a file that exports `task`. */
const taskIn = (call: ApiCall, given: ApiValue): ApiValue => (given.isText ? given.module(call.file).get('task') : given);

const TIMERS: readonly SiteRule<Timer>[] = [
  {
    at: '{schedule,createTask,nodeCron.schedule,nodeCron.createTask}',
    from: 'node-cron',
    read: (call) => timer(call, call.arg(0), taskIn(call, call.arg(1)), call.arg(2).get('timezone'), call.arg(2).get('name')),
  },
  {
    at: '{CronJob,CronJob.from,job}',
    from: 'cron',
    read: (call) =>
      call.arg(0).isObject
        ? timer(call, call.arg(0).get('cronTime'), call.arg(0).get('onTick'), call.arg(0).get('timeZone'), call.arg(0).get('name'))
        : timer(call, call.arg(0), call.arg(1), call.arg(4), call.term(undefined)),
  },
  {
    at: '{Cron,}',
    from: 'croner',
    read: (call) => {
      const options = [call.arg(1), call.arg(2)].find(({ isObject }) => isObject) ?? call.term(undefined);
      const handler = [call.arg(1), call.arg(2), ...call.later('schedule').map((step) => step.arg(0))].find(
        ({ isCallable, isOpen, isObject }) => isCallable || (isOpen && !isObject),
      );
      return handler && apart(call, timer(call, call.arg(0), handler, options.get('timezone'), options.get('name')));
    },
  },
  {
    at: 'scheduleJob',
    from: 'node-schedule',
    read: (call) => {
      const isNamed = call.count > 2 && !call.arg(1).isFunction;
      const time = call.arg(isNamed ? 1 : 0);
      const [rule, timeZone] = time.isObject ? [time.get('rule'), time.get('tz')] : [time, call.term(undefined)];
      return apart(call, timer(call, rule, call.arg(isNamed ? 2 : 1), timeZone, isNamed ? call.arg(0) : call.term(undefined)));
    },
  },
  { at: '{Cron,Interval}', from: '@nestjs/schedule', read: decorated },
];

const as = <Spec>(convert: (found: Timer) => Spec): SiteRule<Spec>[] =>
  TIMERS.map((rule) => ({ ...rule, read: (call) => [rule.read(call) ?? []].flat().map(convert) }));

/** In-process timers. Each is its own producer and consumer. */
export const cron: Library = {
  name: 'cron',
  packages: ['node-cron', 'cron', '@nestjs/schedule', 'croner', 'node-schedule'],
  shape: { payload: [] },
  dispatchesOnPayload: false,
  isTimer: true,
  reproduction: { arguments: '[]' },
  producers: as(({ name, schedule }) => ({ queue: name, schedule, retry: () => ({ attempts: byLibrary(1) }) })),
  consumers: as(({ name, handler, listed }) => ({ queue: name, handler, listed })),
};
