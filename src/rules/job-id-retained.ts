import { placeKey } from '../chains/order';
import type { ProducerFacts } from '../chains/request';
import { IS_FRESH } from '../chains/request/keys';
import type { Trigger } from '../model/chain';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import { type Rule, relatedAt } from './rule';

const NAMES_RECORD = /(id|slug|name|number|email|sku|code|ref|reference|identifier)(\(\))?$/i;
/** With such a part, the same record gets another key each time that it matters. */
const CHANGES =
  /version|revision|\brev\b|hash|digest|checksum|etag|updated|modified|time|(?<!up|candi|vali|man)date|\bday\b|month|week|period|attempt|seq|(?<!ac|dis)count|nonce|event_?Id|request_?Id|message_?Id|delivery|ISOString/i;
const MOMENT = /[a-z]At$|_at$/;
/** A record is deleted only once, however many ways there are to do it. */
const ONCE = /delete|purge|erase|destroy/i;
const REPEATS =
  /^(PUT|PATCH) |retry|resend|re-?run|re-?process|re-?generate|re-?index|re-?build|re-?calculate|re-?compute|refresh|sync|update|edit/i;

const holesOf = ({ producer, key }: ProducerFacts): string[] =>
  key?.parts.length ? key.parts : (producer.retry.dedupeKey?.value?.match(/(?<=\{)[^}]*/g) ?? []);
const patternOf = ({ producer }: ProducerFacts): string | undefined => producer.retry.dedupeKey?.value?.replace(/\{[^}]*\}/g, '*');
const plainlyRepeats = ({ kind, name }: Trigger): boolean => kind === 'schedule' || (kind === 'route' && REPEATS.test(name));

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
    holes.some((hole) => (NAMES_RECORD.test(hole) || isSent(hole)) && !/^job(Id|Name|\.id)$/.test(hole)) &&
    !holes.some((hole) => IS_FRESH.test(hole) || CHANGES.test(hole) || MOMENT.test(hole))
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
      const known = ONCE.test(`${chain.job ?? ''} ${chain.queue}`)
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
