import type { ApiCall, ApiValue } from '../../flow';
import type { Schedule } from '../../model/retry';
import type { Library, SiteRule } from '../library';
import { byLibrary, cronSchedule } from '../policy';

const PACKAGES = ['node-cron', 'cron', '@nestjs/schedule', 'croner', 'node-schedule'];

interface Timer {
  name: ApiValue;
  formerName?: string;
  handler: ApiValue;
  schedule: Schedule;
  listed?: ApiValue;
}

/** A timer with no name goes by its handler's, or else by its file. */
function timer(call: ApiCall, time: ApiValue, handler: ApiValue, timeZone: ApiValue, name: ApiValue): Timer {
  const own = name.or(
    handler.values.some((value) => value.kind === 'function' && value.fn.home?.kind === 'variable') ? handler.functionName() : undefined,
  );
  const found = { name: own.or(call.node.home?.name ?? call.label), handler, schedule: cronSchedule(time, timeZone) };
  return own.string === undefined ? apart(call, found) : found;
}

/** Timers that are kept under one name are still several timers. */
function apart(call: ApiCall, found: Timer): Timer {
  const formerName = found.name.string;
  const label = formerName === call.node.home?.name ? call.labelAmongNamesakes(PACKAGES) : undefined;
  return label === undefined ? found : { ...found, name: call.term(label), formerName };
}

const runningAtStart = (found: Timer, runOnInit: ApiValue): Timer =>
  runOnInit.literal === true ? { ...found, schedule: { ...found.schedule, atStart: true } } : found;

function decorated(call: ApiCall): Timer {
  const { owner, method, name } = call.decorated;
  const isCron = call.name === 'Cron';
  const given = isCron ? call.arg(1).get('name') : call.count > 1 ? call.arg(0) : call.term(undefined);
  const schedule = isCron ? cronSchedule(call.arg(0), call.arg(1).get('timeZone')) : { everyMs: call.arg(-1).number };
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
        ? runningAtStart(
            timer(call, call.arg(0).get('cronTime'), call.arg(0).get('onTick'), call.arg(0).get('timeZone'), call.arg(0).get('name')),
            call.arg(0).get('runOnInit'),
          )
        : runningAtStart(timer(call, call.arg(0), call.arg(1), call.arg(4), call.term(undefined)), call.arg(6)),
  },
  {
    at: '{Cron,}',
    from: 'croner',
    read: (call) => {
      const options = [call.arg(1), call.arg(2)].find(({ isObject }) => isObject) ?? call.term(undefined);
      const handler = [call.arg(1), call.arg(2), ...call.later('schedule').map((step) => step.arg(0))].find(
        ({ isCallable, isOpen, isObject }) => isCallable || (isOpen && !isObject),
      );
      return handler && timer(call, call.arg(0), handler, options.get('timezone'), options.get('name'));
    },
  },
  {
    at: 'scheduleJob',
    from: 'node-schedule',
    read: (call) => {
      const isNamed = call.count > 2 && !call.arg(1).isFunction;
      const time = call.arg(isNamed ? 1 : 0);
      const [rule, timeZone] = time.isObject ? [time.get('rule'), time.get('tz')] : [time, call.term(undefined)];
      return timer(call, rule, call.arg(isNamed ? 2 : 1), timeZone, isNamed ? call.arg(0) : call.term(undefined));
    },
  },
  { at: '{Cron,Interval}', from: '@nestjs/schedule', read: decorated },
];

const as = <Spec>(convert: (found: Timer) => Spec): SiteRule<Spec>[] =>
  TIMERS.map((rule) => ({ ...rule, read: (call) => [rule.read(call) ?? []].flat().map(convert) }));

/** In-process timers. Each is its own producer and consumer. */
export const cron: Library = {
  name: 'cron',
  packages: PACKAGES,
  shape: { payload: [] },
  dispatchesOnPayload: false,
  isTimer: true,
  reproduction: { arguments: '[]' },
  producers: as(({ name, schedule }) => ({ queue: name, schedule, retry: () => ({ attempts: byLibrary(1) }) })),
  consumers: as(({ name, formerName, handler, listed }) => ({ queue: name, formerQueue: formerName, handler, listed })),
};
