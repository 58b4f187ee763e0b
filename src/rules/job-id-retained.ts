import type { ChainFacts } from '../chains/analyse';
import { placeKey } from '../chains/order';
import type { ProducerFacts } from '../chains/request';
import { isOnFailure, stepsOf, type TraceStep } from '../chains/worker/reach';
import type { CallStep } from '../chains/worker/step';
import { writes } from '../chains/worker/work';
import { changesEachTime, happensAgain, happensOnce, namesRecord } from '../heuristics/record-key';
import type { Producer, Trigger } from '../model/chain';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import { isKept } from '../model/retry';
import { childrenOf } from '../syntax/expressions';
import type { Expr } from '../syntax/tree';
import { relatedAt, type Fault, type Rule } from './rule';

const holesOf = ({ producer, key }: ProducerFacts): string[] =>
  key?.parts.length ? key.parts : (producer.retry.dedupeKey?.value?.match(/(?<=\{)[^}]*/g) ?? []);
const patternOf = ({ producer }: ProducerFacts): string | undefined => producer.retry.dedupeKey?.value?.replace(/\{[^}]*\}/g, '*');
const plainlyRepeats = ({ kind, name }: Trigger): boolean => kind === 'schedule' || (kind === 'route' && happensAgain(name));

/** Producers that take their key from one line share its fault. */
const keyPlaceOf = ({ retry: { dedupeKey } }: Producer, chain: string): string | undefined =>
  dedupeKey?.file === undefined ? undefined : `${chain} ${dedupeKey.file}:${dedupeKey.line}`;

function keptOf({ producer: { retry } }: ProducerFacts): 'completed' | 'failed' | undefined {
  return isKept(retry.keepCompleted) ? 'completed' : isKept(retry.keepFailed) ? 'failed' : undefined;
}

const setsField = (expr: Expr, field: string): boolean =>
  (expr.kind === 'object' && expr.properties.some(({ name }) => name === field)) || childrenOf(expr).some((part) => setsField(part, field));

/** The parts of the key that change, where each is a field that the handler itself saves: so only success gives another key. */
function cursorsOf(facts: ProducerFacts, { handlers }: ChainFacts): string[] {
  const changing = holesOf(facts).filter(changesEachTime);
  const fields = changing.filter((part) => !/^(getTime|toISOString)\(\)$/.test(part));
  const saves = (): TraceStep<CallStep>[] =>
    handlers
      .flatMap(({ reach }) => stepsOf(reach, 'call'))
      .filter((call) => call.step.effect?.kind === 'database' && writes(call) && !isOnFailure(call));
  const isSaved = (field: string): boolean => saves().some(({ step }) => step.op.args.some((arg) => setsField(arg, field)));
  return fields.length > 0 && fields.every(isSaved) ? changing : [];
}

function isRecordKey(facts: ProducerFacts, cursors: readonly string[] = []): boolean {
  const holes = holesOf(facts).filter((hole) => !cursors.includes(hole));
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
  side: 'producer',
  check(chainFacts, { analysis: { requests } }) {
    const { chain } = chainFacts;
    const { producers, queue } = requests.of(chain);
    return producers.flatMap((facts): Fault[] => {
      const { producer } = facts;
      const cursors = cursorsOf(facts, chainFacts);
      const kept = isRecordKey(facts, cursors) ? keptOf(facts) : undefined;
      if (!kept) return [];
      if (cursors.length > 0) {
        const text = message('request.jobIdRetained', { id: producer.retry.dedupeKey?.value ?? '', kept: 'failed' });
        return isKept(producer.retry.keepFailed) ? [{ at: producer, severity: 'warning', message: text }] : [];
      }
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
          cause: keyPlaceOf(producer, chain.id),
          severity: again.length > 0 ? ('warning' as const) : ('info' as const),
          message: message('request.jobIdRetained', { id: producer.retry.dedupeKey?.value ?? '', kept }),
          related: again.flatMap((trigger) => relatedAt(trigger, message('request.related.trigger', { name: trigger.name }))),
        },
      ];
    });
  },
};
