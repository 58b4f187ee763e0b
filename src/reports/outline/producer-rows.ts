import { libraryTitle } from '../../libraries/titles';
import type { Chain, Producer, Trigger } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { titleOfId } from '../wording/chain';
import { conditionText } from '../wording/condition';
import { duration } from '../wording/duration';
import { scheduleInWords } from '../wording/schedule';
import { prefixFacts } from './consumer-rows';
import { guessMark, guessRows } from './guess-rows';
import { childrenIfAny, facts, firstFew, pathRows, placeRow, titled, type Row, type Voice } from './row';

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
      trigger.path[0]?.name,
      at(trigger),
      trigger.prefixUnknown && t('worker.prefixUnknown'),
      trigger.kind === 'call' && !trigger.uncalled && t('worker.outermost'),
      trigger.uncalled && t('worker.uncalled'),
      trigger.conditions && t('worker.onlyThisWayIf', { condition: conditionText(trigger.conditions) }),
      trigger.notAwaited && t('tree.notAwaited'),
      trigger.transaction && t('tree.inTransaction'),
    ),
    icon: TRIGGER_ICONS[trigger.kind],
    place: trigger,
    children: childrenIfAny(pathRows(trigger.path, voice)),
  };
}

/** The libraries that each enqueuing call may go through. A wrapper with an adapter for each of several has more than one. */
export type LibrariesAt = ReadonlyMap<string, readonly { library: string }[]>;

const spanKey = ({ file, line, column }: Place): string => `${file}:${line}:${column}`;

export function librariesAt(chains: readonly Chain[]): LibrariesAt {
  const calls = chains.flatMap(({ library, producers }) => producers.map((producer) => ({ library, key: spanKey(producer) })));
  return groupBy(calls, ({ key }) => key);
}

/** The tests around an enqueue. More than two are folded. */
function guardRows({ guards = [] }: Producer, voice: Voice): Row[] {
  const { t, at } = voice;
  const rows = guards.map(({ otherwise, ...guard }): Row => ({
    ...placeRow(t('worker.onlyIf', { condition: conditionText([guard]) }), 'symbol-boolean', guard, voice),
    description: facts(at(guard), otherwise && t('worker.otherwise', { name: otherwise.name ?? '', at: at(otherwise) })),
  }));
  return rows.length > 2 ? [{ label: t('worker.guards', { n: rows.length }), icon: 'symbol-boolean', children: () => rows }] : rows;
}

function producerRow(producer: Producer, chain: Chain, voice: Voice, libraries?: LibrariesAt): Row {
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
  const more: Row[] = producer.moreTriggers ? [{ label: t('tree.moreTriggers'), icon: 'ellipsis' }] : [];
  const others = distinct((libraries?.get(spanKey(producer)) ?? []).map(({ library }) => library)).filter((one) => one !== chain.library);
  const open = chain.producers.length === 1 && sources.length <= MOST_UNFOLDED;
  return {
    label: titled(t(producer.kind === 'schedule' ? 'tree.schedule' : 'tree.producer'), producer.name),
    description: facts(
      guessMark({ producers: [producer] }, voice),
      schedule && say(scheduleInWords(schedule)),
      at(producer),
      producer.uncalled && t('worker.holderUncalled'),
      producer.conditions && t('worker.onlyIf', { condition: conditionText(producer.conditions) }),
      !open && triggers.length > 1 && t('tree.triggers', { n: triggers.length }),
      delayMs &&
        delayMs.value !== 0 &&
        (delayMs.conditional ? t('worker.mayBeDelayed') : t('tree.delayed', { delay: duration(delayMs.value) })),
      others.length > 0 && t('worker.otherLibraries', { libraries: others.map(libraryTitle) }),
      ...prefixFacts(producer.prefix, voice),
    ),
    icon: producer.kind === 'schedule' ? 'calendar' : 'call-outgoing',
    kind: 'end',
    place: producer,
    open,
    children: childrenIfAny([...guessRows(chain, { producers: [producer] }, voice), ...sources, ...more, ...guardRows(producer, voice)]),
  };
}

export function producerRows(chain: Chain, voice: Voice, libraries?: LibrariesAt): Row[] {
  const { producers } = chain;
  const rows = (): Row[] => producers.map((producer) => producerRow(producer, chain, voice, libraries));
  if (producers.length <= MOST_UNFOLDED) return rows();
  const names = firstFew(distinct(producers.flatMap(({ name }) => name ?? [])), 3, voice);
  const description = facts(String(producers.length), guessMark({ producers }, voice), names.join(', '));
  return [{ label: voice.t('tree.producers'), description, icon: 'call-outgoing', kind: 'sites', children: rows }];
}
