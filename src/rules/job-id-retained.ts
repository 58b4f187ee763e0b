import { placeKey } from '../chains/order';
import type { ProducerFacts } from '../chains/request';
import { changesEachTime, happensAgain, happensOnce, namesRecord } from '../heuristics/record-key';
import type { Trigger } from '../model/chain';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import { relatedAt, type Rule } from './rule';

const holesOf = ({ producer, key }: ProducerFacts): string[] =>
  key?.parts.length ? key.parts : (producer.retry.dedupeKey?.value?.match(/(?<=\{)[^}]*/g) ?? []);
const patternOf = ({ producer }: ProducerFacts): string | undefined => producer.retry.dedupeKey?.value?.replace(/\{[^}]*\}/g, '*');
const plainlyRepeats = ({ kind, name }: Trigger): boolean => kind === 'schedule' || (kind === 'route' && happensAgain(name));

function keptOf({ producer: { retry } }: ProducerFacts): 'completed' | 'failed' | undefined {
  const isKept = (setting: typeof retry.keepFailed): boolean => setting?.value != null && setting.value.keep !== 'never';
  return isKept(retry.keepCompleted) ? 'completed' : isKept(retry.keepFailed) ? 'failed' : undefined;
}

function isRecordKey(facts: ProducerFacts): boolean {
  const holes = holesOf(facts);
  const isSent = (hole: string): boolean => facts.producer.payload?.fields.some(({ name }) => name === hole) === true;
  const isBlocking =
    facts.key?.outlivesJob === true &&
    !facts.key.isCleared &&
    facts.producer.kind === 'enqueue' &&
    !facts.producer.retry.dedupeKey?.constant;
  return (
    isBlocking &&
    holes.some((hole) => (namesRecord(hole) || isSent(hole)) && !/^job(Id|Name|\.id)$/.test(hole)) &&
    !holes.some(changesEachTime)
  );
}

export const jobIdRetained: Rule = {
  id: 'job-id-retained',
  check({ chain }, { analysis: { requests } }) {
    const { producers, queue } = requests.of(chain);
    return producers.filter(isRecordKey).flatMap((facts) => {
      const kept = keptOf(facts);
      if (!kept) return [];
      const { producer } = facts;
      const near = patternOf(facts) === '*' ? producers : queue.flatMap((other) => requests.of(other.chain).producers);
      const twins = near.filter((other) => isRecordKey(other) && patternOf(other) === patternOf(facts));
      const all = twins.flatMap((other) =>
        other.ways.map((way) => ({ trigger: way.trigger, isNewRecord: other.key?.fresh.includes(way) === true })),
      );
      const ways = uniqueBy(
        all.filter(({ trigger }) => trigger.kind !== 'call'),
        ({ trigger, isNewRecord }) => `${placeKey(trigger)} ${isNewRecord}`,
      );
      const known = happensOnce(`${chain.job ?? ''} ${chain.queue}`)
        ? []
        : ways.filter(({ isNewRecord }) => !isNewRecord).map(({ trigger }) => trigger);
      const again = known.filter((trigger) => ways.length > 1 || plainlyRepeats(trigger)).slice(0, 3);
      return [
        {
          at: producer,
          severity: again.length > 0 ? ('warning' as const) : ('info' as const),
          message: message('request.jobIdRetained', { id: producer.retry.dedupeKey?.value ?? '', kept }),
          related: again.flatMap((trigger) => relatedAt(trigger, message('request.related.trigger', { name: trigger.name }))),
        },
      ];
    });
  },
};
