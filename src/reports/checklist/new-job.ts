import type { Chain, Producer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import { canFailJob, isOutward } from '../digest/steps';
import { titleOfId } from '../wording/chain';
import { duration } from '../wording/duration';
import { triesOver } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { ADDS_ROWS, isIncidental } from './deletions';
import { doings, isMessageOrPayment, isWork, overwritesMany } from './doings';
import { isHandedOver } from './old-work';
import { identityOf, namedAt, phrase, type Phrase } from './phrase';
import { ask, type Question } from './question';
import { UPDATES_ROWS } from './state-writes';
import type { ChangedEffect, StepChanges } from './step-changes';
import { isReported, isRetried, widestPolicy, type Subject } from './subject';
import { whenItRuns } from './when-it-runs';

function startOf(producer: Producer): Phrase[] {
  const triggers = producer.triggers?.filter(({ kind }) => kind !== 'call') ?? [];
  if (producer.schedule) return [phrase('review.start.schedule', { when: whenItRuns(producer.schedule, producer), at: producer })];
  if (triggers.length === 0) return [phrase('review.start.from', { from: namedAt(producer) })];
  return triggers.map(({ kind, name, schedule, file, line }) =>
    schedule
      ? phrase('review.start.schedule', { when: scheduleInWords(schedule), at: { file, line } })
      : phrase('review.start.from', { from: namedAt({ file, line, name: kind === 'job' ? titleOfId(name) : name }) }),
  );
}

/** What starts a job, and what it does. */
function description(chain: Chain, { effects: { gained } }: StepChanges): Phrase | undefined {
  const [consumer] = chain.consumers;
  const widest = widestPolicy(chain);
  if (!consumer || !widest) return undefined;
  const next = distinct(gained.flatMap(({ starts }) => starts)).map(titleOfId);
  const does = [...doings(gained.filter(isWork)), ...(next.length > 0 ? [phrase('review.enqueues', { jobs: next })] : [])];
  return phrase('review.job', {
    starts: uniqueBy(chain.producers.flatMap(startOf), ({ says, facts }) =>
      JSON.stringify([says, identityOf(facts.when ?? facts.from ?? '')]),
    ),
    delayed: Boolean(widest.delayMs?.value),
    delay: duration(widest.delayMs?.value ?? null),
    tries: widest.attempts.env
      ? message('retry.originWithEnv', { origin: triesOver(widest), env: widest.attempts.env.join(', ') })
      : triesOver(widest),
    // A branch, or a function with no name, goes by its job or queue.
    handler:
      !consumer.main && (consumer.handler.name === chain.job || consumer.handler.name === chain.queue)
        ? phrase('review.handlerAt', { at: consumer.handler })
        : namedAt(consumer.main ?? consumer.handler),
    known: does.length > 0,
    does: { each: does },
  });
}

/** For the line that says what changed, where the job raises no question of its own. */
export function newJobSummary(subject: Subject, steps: StepChanges): Phrase | undefined {
  if (isUnfed(subject)) return phrase('review.changed.unfed');
  const job = description(subject.chain, steps);
  return job && phrase('review.changed.job', { job });
}

/** A new job gets a box only where its code shows a risk. */
export function newJob(subject: Subject, steps: StepChanges, base: Report): Question[] {
  // The work of a job that it replaces has had its first run.
  if (subject.change?.predecessors?.length) return [];
  const job = description(subject.chain, steps);
  const work = steps.effects.gained.filter(isWork);
  const fresh = work.filter(({ effect }) => !isHandedOver(effect, base, subject.report));
  const [first, again] = [firstRun(subject.chain, fresh), repeated(subject, work)];
  // A schedule's first run meets all that has piled up. A job that is sent for one thing is more likely to do that twice.
  const question =
    (isScheduled(subject.chain) ? (first ?? again) : (again ?? first)) ??
    lost(subject.chain, work) ??
    enqueuedTwice(subject, steps) ??
    removesRows(subject.chain, fresh);
  return job && question ? [ask(work.some(({ deletes }) => deletes) ? 'data' : 'effect', 'review.newJob', { job, question })] : [];
}

/** One worker offers all its jobs on several queues, and this one is enqueued on another of them. */
export function isFedOnAnotherQueue({ chain, report }: Subject): boolean {
  const handlers = ({ consumers }: Chain): string[] => consumers.map(({ handler }) => `${handler.file}:${handler.line}`);
  const isFedTwin = (other: Chain): boolean =>
    other.job === chain.job && other.producers.length > 0 && handlers(other).some((handler) => handlers(chain).includes(handler));
  return chain.producers.length === 0 && chain.job !== null && chain.job !== '*' && report.chains.some(isFedTwin);
}

function isUnfed({ chain, report, findings }: Subject): boolean {
  if (chain.producers.length > 0 || chain.consumers.length === 0 || chain.elsewhere) return false;
  if (findings.some(({ rule }) => rule === 'no-producer')) return true;
  // The rule is silent where a platform may feed the queue. One whose other jobs the code enqueues is fed by the code.
  const siblings = report.chains.filter(({ library, queue }) => library === chain.library && queue === chain.queue);
  const fed = siblings.filter(({ producers }) => producers.length > 0);
  const isDeadLetter = report.chains.some(({ edges }) => edges.some((edge) => edge.chain === chain.id));
  return fed.length > 0 && !isDeadLetter && !fed.some(({ job }) => job === null || job.includes('*'));
}

const nameOf = ({ site, effect }: ChangedEffect): string => site.name ?? effect.name;

export const isScheduled = ({ producers }: Chain): boolean =>
  producers.some(({ schedule, triggers = [] }) => schedule ?? triggers.some((trigger) => trigger.schedule));

function firstRun(chain: Chain, work: readonly ChangedEffect[]): Phrase | undefined {
  // The records that a job is sent for are no surprise in production.
  const isSweep = ({ deletes, refill, rows, effect }: ChangedEffect): boolean =>
    deletes && !refill && !effect.onFailure && (isScheduled(chain) || (rows?.isOwn === true && !rows.isById));
  if (work.some(isSweep)) return phrase('review.newJob.deletes', { scheduled: isScheduled(chain) });
  if (!isScheduled(chain)) return undefined;
  const refill = work.find((one) => one.refill && !one.inTransaction)?.refill;
  if (refill) return phrase('review.refill', { call: namedAt(refill) });
  const toEach = work.find(({ effect }) => isMessageOrPayment(effect) && effect.inLoop && !effect.onFailure);
  if (toEach) return phrase('review.newJob.backlog', { call: nameOf(toEach) });
  if (work.some(overwritesMany)) return phrase('review.newJob.overwrites');
  return work.some(({ erases }) => erases) ? phrase('review.newJob.erases') : undefined;
}

/** A write that adds to what is there, with something after it that can fail. An upsert, an update and a lone last write are safe. */
function repeated(subject: Subject, work: readonly ChangedEffect[]): Phrase | undefined {
  const { chain } = subject;
  const signs = chain.idempotency ?? [];
  const isThoughtOf = isReported(subject, 'retry-without-idempotency') || signs.some(({ kind }) => kind !== 'upsert');
  if (!isRetried(widestPolicy(chain)) || isThoughtOf) return undefined;
  // A second message or payment is noticed first, then a second row. Another request may well be harmless, and is not asked about.
  const rank = ({ effect }: ChangedEffect): number => (isMessageOrPayment(effect) ? 0 : 1);
  for (const one of work.toSorted((a, b) => rank(a) - rank(b))) {
    const { effect, gist = '' } = one;
    const isUpsert = signs.some(({ file, line }) => file === effect.file && line === effect.line);
    const adds =
      effect.kind === 'database' &&
      !one.inTransaction &&
      !isUpsert &&
      !one.skipsDuplicates &&
      [effect.name, gist].some((text) => ADDS_ROWS.test(text));
    // Rows that each try clears before it adds them do not pile up.
    const isCleared = work.some(
      ({ deletes, effect: other }) => deletes && other.order < effect.order && other.target !== undefined && other.target === effect.target,
    );
    if (effect.possible || effect.onFailure || !((adds && !isCleared) || isMessageOrPayment(effect))) continue;
    const looped = Boolean(effect.inLoop && !effect.contained);
    const later = one.repeatedBy;
    if (looped || later) return phrase('review.newJob.repeats', { call: nameOf(one), looped, later: later ? namedAt(later) : '' });
  }
  return undefined;
}

/** The job hands work on and only then updates its row. No id tells the next job, which sends or inserts, from its twin. */
function enqueuedTwice({ chain, report }: Subject, { effects: { gained } }: StepChanges): Phrase | undefined {
  if (!isRetried(widestPolicy(chain))) return undefined;
  const guards = chain.idempotency?.filter(({ kind }) => kind !== 'upsert') ?? [];
  for (const one of gained) {
    const { effect, repeatedBy: later } = one;
    if (effect.kind !== 'enqueue' || effect.possible || effect.onFailure) continue;
    if (later?.kind !== 'database' || !UPDATES_ROWS.test(later.name)) continue;
    // A guard that asks for what only the later update sets lets the retry through, and shows that the work is meant to be done once.
    const isFirstWrite = !gained.some((other) => other.effect.kind === 'database' && other.effect.order < effect.order);
    const marks = isFirstWrite ? (gained.find((other) => other.effect === later)?.sets ?? []) : [];
    if (!guards.every(({ kind, name = '' }) => kind === 'check' && name.split(/\W+/).some((word) => marks.includes(word)))) continue;
    const isOnTheWay = ({ file, line }: Place): boolean => [...effect.path, effect].some((at) => at.file === file && at.line === line);
    const doesItTwice = ({ producers, effects, idempotency = [] }: Chain): boolean =>
      producers.some((producer) => isOnTheWay(producer) && !producer.retry.dedupeKey && !producer.retry.open) &&
      (guards.length > 0 || idempotency.length === 0) &&
      effects.some((step) => step.writes && !step.possible && !step.onFailure && (isOutward(step) || ADDS_ROWS.test(step.name)));
    const next = report.chains.find(doesItTwice);
    if (next) return phrase('review.newJob.enqueuesTwice', { later: namedAt(later), job: titleOfId(next.id), at: one.site });
  }
  return undefined;
}

/** A job that is sent to delete rows cannot be taken back, and what it does after that may never happen. */
function removesRows(chain: Chain, work: readonly ChangedEffect[]): Phrase | undefined {
  // Rows that the job itself adds, such as a lock, are its own to remove.
  const isOwn = ({ effect: { target } }: ChangedEffect): boolean =>
    work.some(({ effect }) => effect.target === target && (ADDS_ROWS.test(effect.name) || /upsert/i.test(effect.name)));
  const deletion = work.find(
    (one) =>
      one.deletes && !isOwn(one) && one.effect.kind === 'database' && !one.refill && !one.effect.onFailure && !isIncidental(one, chain),
  );
  const later = deletion?.inTransaction ? undefined : deletion?.repeatedBy;
  return deletion && phrase('review.newJob.removes', { followed: later !== undefined, later: later ? namedAt(later) : '' });
}

/** The next run of a schedule makes up for one that failed. */
function lost(chain: Chain, work: readonly ChangedEffect[]): Phrase | undefined {
  const outward = work.find(({ effect }) => isMessageOrPayment(effect) && canFailJob(effect));
  const isOnce = widestPolicy(chain)?.attempts.value === 1 && !isScheduled(chain);
  return outward && isOnce ? phrase('review.newJob.once', { call: nameOf(outward) }) : undefined;
}
