import type { Chain, Producer, Trigger } from '../../model/chain';
import { titleOfId } from '../wording/chain';
import { duration } from '../wording/duration';
import { scheduleInWords } from '../wording/schedule';
import { prefixFacts } from './consumer-rows';
import { childrenIfAny, facts, pathRows, placeRow, titled, type Row, type Voice } from './row';

const MOST_UNFOLDED = 4;
const TRIGGER_ICONS = { route: 'globe', schedule: 'calendar', job: 'run-below', call: 'symbol-method' };

export function triggerName(trigger: Trigger, { say, t }: Voice): string {
  if (trigger.schedule) return say(scheduleInWords(trigger.schedule));
  return trigger.kind === 'job' ? t('tree.afterJob', { chain: titleOfId(trigger.name) }) : trigger.name;
}

function triggerRow(trigger: Trigger, voice: Voice): Row {
  const { t, at } = voice;
  return {
    label: triggerName(trigger, voice),
    description: facts(
      trigger.schedule && trigger.name,
      trigger.path[0]?.name ?? at(trigger),
      trigger.notAwaited && t('tree.notAwaited'),
      trigger.transaction && t('tree.inTransaction'),
    ),
    icon: TRIGGER_ICONS[trigger.kind],
    place: trigger,
    children: childrenIfAny(pathRows(trigger.path, voice)),
  };
}

function producerRow(producer: Producer, alone: boolean, voice: Voice): Row {
  const { say, t, at } = voice;
  const {
    schedule,
    retry: { delayMs },
    triggers = [],
    callers = [],
  } = producer;
  const sources =
    triggers.length > 0
      ? triggers.map((trigger) => triggerRow(trigger, voice))
      : callers.map((caller) => placeRow(caller.name ?? t('tree.call'), TRIGGER_ICONS.call, caller, voice));
  return {
    label: titled(t(producer.kind === 'schedule' ? 'tree.schedule' : 'tree.producer'), producer.name),
    description: facts(
      schedule && say(scheduleInWords(schedule)),
      at(producer),
      delayMs && delayMs.value !== 0 && t('tree.delayed', { delay: duration(delayMs.value) }),
      ...prefixFacts(producer.prefix, voice),
    ),
    icon: producer.kind === 'schedule' ? 'calendar' : 'call-outgoing',
    place: producer,
    open: alone && sources.length <= MOST_UNFOLDED,
    children: childrenIfAny(sources),
  };
}

export function producerRows({ producers }: Chain, voice: Voice): Row[] {
  const rows = (): Row[] => producers.map((producer) => producerRow(producer, producers.length === 1, voice));
  if (producers.length <= MOST_UNFOLDED) return rows();
  return [
    { label: voice.t('tree.producers'), description: String(producers.length), icon: 'call-outgoing', kind: 'sites', children: rows },
  ];
}
