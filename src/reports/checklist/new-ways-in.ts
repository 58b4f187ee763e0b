// An old job with effects that others see, and code that has begun to start it.
import type { Chain, Producer, Trigger } from '../../model/chain';
import { groupBy, uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { Report } from '../../model/report';
import type { Effect } from '../../model/worker';
import { knownAs, sureEffects } from '../digest/steps';
import { effectPhrase } from '../wording/effect';
import { isMessageOrPayment } from './doings';
import type { Evidence } from './evidence';
import { isScheduled } from './new-job';
import { namedAt, phrase } from './phrase';
import { alsoEnqueues } from './producer-pairs';
import { ask, type Edit, type Question } from './question';
import { madeForSure } from './step-changes';

type Versions = Pick<Edit, 'before' | 'after'>;

interface Way {
  from: NamedPlace;
  scheduled: boolean;
}

const routesOf = ({ producers }: Chain): string[] =>
  producers.flatMap(({ triggers = [] }) => triggers.flatMap(({ kind, name }) => (kind === 'route' ? name : [])));

const recurs = ({ kind, name }: Trigger, { chains }: Report): boolean =>
  kind === 'schedule' || (kind === 'job' && chains.some((chain) => chain.id === name && isScheduled(chain)));

/** A new route, or a function that both versions have and that gains its first call towards the enqueue. */
function newStart(producer: Producer, trigger: Trigger, { before, after }: Versions, evidence: Evidence): NamedPlace | undefined {
  const calls = [...trigger.path, producer];
  const [old, now] = [routesOf(before), routesOf(after)];
  // A route that is gone may be this one under its old name.
  const isNewRoute = trigger.kind === 'route' && !old.includes(trigger.name) && old.every((name) => now.includes(name));
  if (isNewRoute && evidence.showsCode('after', trigger) && evidence.showsCode('after', calls[0])) return trigger;
  const depth = calls.findIndex(
    (call) => evidence.standsAlone('after', call) && evidence.keepsFunctionAt('after', call) && evidence.showsCode('after', call),
  );
  const call = calls[depth];
  if (!call || evidence.ledThereBefore(call)) return undefined;
  const name = depth === 0 && trigger.kind === 'route' ? trigger.name : call === producer ? producer.name : calls[depth - 1]?.name;
  return { file: call.file, line: call.line, name };
}

/** A job that leads to its own enqueue has a box for that. */
const isInWorker = ({ file, line }: NamedPlace, { effects }: Chain): boolean =>
  effects.some((effect) => [...effect.path, effect].some((at) => at.file === file && at.line === line));

/** The job's own alone: whether a job further down is reached depends on too much. */
function sendsOf(chain: Chain): Effect[] {
  const usual = (effect: Effect): boolean => effect.writes && isMessageOrPayment(effect) && !effect.onFailure && !effect.guess;
  const sure = sureEffects(chain).filter(usual);
  return sure.length > 0 ? sure : madeForSure(chain).filter(usual);
}

/** A new start of an email or a payment. */
export function newWaysIn(versions: Versions, report: Report, evidence: Evidence): Question[] {
  const { before, after } = versions;
  const told = sendsOf(after);
  // Where a producer is gone, the enqueue has most likely moved.
  if (told.length === 0 || before.consumers.length === 0 || !before.producers.every((one) => alsoEnqueues(one, after))) return [];
  const ways = after.producers.flatMap((producer) =>
    (producer.guess ? [] : (producer.triggers ?? [])).flatMap((trigger): Way[] => {
      const from = trigger.name === after.id ? undefined : newStart(producer, trigger, versions, evidence);
      return from && !isInWorker(from, after) ? [{ from, scheduled: recurs(trigger, report) }] : [];
    }),
  );
  const scheduled = ways.some((way) => way.scheduled);
  if (ways.length === 0) return [];
  const starts = uniqueBy(scheduled ? ways.filter((way) => way.scheduled) : ways, ({ from }) => `${from.file}:${from.line}`);
  const does = [...groupBy(told, ({ kind }) => kind).values()].map((all) =>
    phrase('review.doesIn', { does: effectPhrase(all[0]), calls: all.map((effect) => namedAt(knownAs(effect))) }),
  );
  const question = ask('effect', 'review.newWayIn', { from: starts.map(({ from }) => namedAt(from)), scheduled, does: { each: does } });
  // One new route may start several jobs.
  return [{ ...question, cause: starts.map(({ from }) => `start ${from.file}:${from.line}`) }];
}
