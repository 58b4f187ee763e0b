import { libraryNamed } from '../../libraries';
import type { Chain, Producer } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Report } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import type { Exit, Throw } from '../../model/worker';
import { isOutward } from '../digest/steps';
import { chainTitle, titleOfId } from '../wording/chain';
import { duration } from '../wording/duration';
import { effectPhrase } from '../wording/effect';
import { tries, triesOver } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { idempotency, isRemoval, nearHandler, newPolicy, NOTHING_TO_DO } from './checks';
import { deployChecks } from './deploy';
import { regranted, workerConfig } from './differences';
import { identityOf, namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import type { ChangedEffect, StepChanges } from './step-changes';
import { isReported, isRetried, widestPolicy, type Subject } from './subject';

/** How much is at stake, the most first. */
export const STAKES = ['finding', 'deploy', 'data', 'effect', 'timing', 'failure', 'config', 'verify'] as const;

export interface Question {
  text: Phrase;
  stake: (typeof STAKES)[number];
}

interface Edit {
  subject: Subject;
  before: Chain;
  after: Chain;
  steps: StepChanges;
  base: Report;
}

const ask = (stake: Question['stake'], says: Phrase['says'], facts: Phrase['facts']): Question => ({ stake, text: phrase(says, facts) });
const staked = (stake: Question['stake'], texts: readonly (Phrase | undefined)[]): Question[] =>
  texts.flatMap((text) => (text ? [{ stake, text }] : []));

/** True of every new field and every new job, so they tell a reviewer nothing about this one. */
const COMMONPLACES: readonly Phrase['says'][] = [
  'checklist.rollback.ignores',
  'checklist.rollback.newQueue',
  'checklist.deploy.workerFirst',
];

/** The questions that the diff itself raises for a chain. `base` is the report from before it. */
export function diffChecks(subject: Subject, base: Report): Question[] {
  const { before, after, steps, unanalysed } = subject.change ?? {};
  const deploy = staked(
    'deploy',
    deployChecks(subject, base).filter(({ says }) => !COMMONPLACES.includes(says)),
  );
  if (unanalysed || !steps) return deploy;
  if (!after) return [...deploy, ...(before ? removedJob(before, steps) : [])];
  if (!before) return [...deploy, ...newJob(subject, steps), ...newSettings(after, base)];
  const edit = { subject, before, after, steps, base };
  return [...deploy, ...[effects, nextJobs, waits, schedules, policy, catches, throws, exits, settings].flatMap((topic) => topic(edit))];
}

const deletes = ({ effect, gist = '' }: ChangedEffect): boolean =>
  effect.kind !== 'cache' && effect.kind !== 'file' && (isRemoval(effect) || /^(delete|truncate|drop) /i.test(gist));

function callOf({ effect, site, gist }: ChangedEffect): Fact {
  const call = gist ? phrase('review.callWithGist', { name: site.name ?? effect.name, gist: { text: gist }, at: site }) : namedAt(site);
  return effect.guess ? phrase('review.guessed', { call }) : call;
}

/** "sends an email in `a` (…) and `b` (…)", for each sort of effect, those that cannot be taken back first. */
function doings(changed: readonly ChangedEffect[], isPast = false): Phrase[] {
  const rank = (one: ChangedEffect): number => (deletes(one) ? 0 : isOutward(one.effect) ? 1 : 2);
  const sorts = groupBy(
    changed.toSorted((a, b) => rank(a) - rank(b)),
    (one) => `${one.effect.kind} ${deletes(one)}`,
  );
  return [...sorts.values()].map((all) => {
    const [{ effect }] = all;
    const does = deletes(all[0]) ? message('review.deletes', { kind: effect.kind }) : effectPhrase(effect);
    const calls = all.map((one) => callOf(isPast ? { ...one, site: past(one.site) } : one));
    return phrase('review.doesIn', { does, calls });
  });
}

const isWork = ({ effect }: ChangedEffect): boolean => effect.kind !== 'cache' && effect.kind !== 'enqueue';

const isTold = ({ effect }: ChangedEffect): boolean => effect.kind !== 'cache';

/** For the line that says what changed. */
export function stepSummary({ effects, waits: { before, after } }: StepChanges): Phrase[] {
  const [gained, lost] = [effects.gained.filter(isTold), effects.lost.filter(isTold)];
  const names = (all: readonly ChangedEffect[]): string[] => distinct(all.map(({ site, effect }) => site.name ?? effect.name));
  return [
    ...(gained.length > 0 ? [phrase('review.changed.calls', { names: names(gained), n: gained.length })] : []),
    ...(lost.length > 0 ? [phrase('review.changed.callsNoMore', { names: names(lost), n: lost.length })] : []),
    ...(before.length + after.length > 0 ? [phrase('review.changed.waits')] : []),
  ];
}

function startOf(producer: Producer): Phrase[] {
  const triggers = producer.triggers?.filter(({ kind }) => kind !== 'call') ?? [];
  if (producer.schedule) return [phrase('review.start.schedule', { when: scheduleInWords(producer.schedule), at: producer })];
  if (triggers.length === 0) return [phrase('review.start.from', { from: namedAt(producer) })];
  return triggers.map(({ kind, name, schedule, file, line }) =>
    schedule
      ? phrase('review.start.schedule', { when: scheduleInWords(schedule), at: { file, line } })
      : phrase('review.start.from', { from: namedAt({ file, line, name: kind === 'job' ? titleOfId(name) : name }) }),
  );
}

function newJob(subject: Subject, { effects: { gained } }: StepChanges): Question[] {
  const { chain } = subject;
  const [consumer] = chain.consumers;
  const widest = widestPolicy(chain);
  if (!consumer || !widest) return [];
  const next = distinct(chain.edges.filter(({ kind }) => kind === 'next').map((edge) => titleOfId(edge.chain)));
  const work = gained.filter(isWork);
  const does = [...doings(work), ...(next.length > 0 ? [phrase('review.enqueues', { jobs: next })] : [])];
  const isScheduled = chain.producers.some(({ schedule }) => schedule);
  const mayRepeat = isRetried(widest) && !isReported(subject, 'retry-without-idempotency');
  const topics = {
    deletes: work.some(deletes),
    scheduled: isScheduled,
    repeats: mayRepeat,
    outward: work.some(({ effect }) => isOutward(effect)),
  };
  const [topic = 'other'] = Object.entries(topics).find(([, holds]) => holds) ?? [];
  const facts = {
    starts: uniqueBy(chain.producers.flatMap(startOf), ({ says, facts }) =>
      JSON.stringify([says, identityOf(facts.when ?? facts.from ?? '')]),
    ),
    delayed: Boolean(widest.delayMs?.value),
    delay: duration(widest.delayMs?.value ?? null),
    tries: triesOver(widest),
    handler: namedAt(consumer.main ?? consumer.handler),
    known: does.length > 0,
    does: { each: does },
    question: message('review.newJob.question', { topic }),
  };
  return [ask(topic === 'deletes' ? 'data' : 'effect', 'review.newJob', facts)];
}

function removedJob(before: Chain, { effects: { lost } }: StepChanges): Question[] {
  const work = lost.filter(isWork);
  const wasRun = before.producers.length > 0 && before.consumers.length > 0;
  return wasRun && work.length > 0 ? [ask('effect', 'review.removedJob', { did: { each: doings(work, true) } })] : [];
}

function effects({ after, steps }: Edit): Question[] {
  const widest = widestPolicy(after);
  const [gained, lost] = [steps.effects.gained.filter(isWork), steps.effects.lost.filter(isWork)];
  const ofKinds = (these: readonly ChangedEffect[], those: readonly ChangedEffect[], isShared: boolean): ChangedEffect[] =>
    these.filter(({ effect }) => those.some((other) => other.effect.kind === effect.kind) === isShared);
  const added = ofKinds(gained, lost, false);
  const [replaced, gone] = [ofKinds(lost, gained, true), ofKinds(lost, gained, false)];
  const removals = added.filter(deletes);
  // One more write to the application's own data shows in the diff, and asks nothing that the diff does not.
  const outward = added.filter((one) => !deletes(one) && !['database', 'file'].includes(one.effect.kind));
  const retried = { retried: isRetried(widest), tries: widest ? tries(widest) : '' };
  return [
    ...doings(removals).map((does) => ask('data', 'review.effect.deletes', { does })),
    ...doings(gone, true).map((did) => ask('effect', 'review.effect.lost', { did })),
    ...doings(outward).map((does) => ask('effect', 'review.effect.gained', { does, ...retried })),
    ...(replaced.length > 0
      ? [
          ask('effect', 'review.effect.replaced', {
            does: { each: doings(ofKinds(gained, lost, true)) },
            did: { each: doings(replaced, true) },
          }),
        ]
      : []),
  ];
}

function nextJobs({ before, after, base, subject, steps }: Edit): Question[] {
  const only = (these: Chain, those: Chain, changed: readonly ChangedEffect[]): Chain['edges'] =>
    uniqueBy(
      these.edges.filter((edge) => changed.some(({ site }) => site.file === edge.file && site.line === edge.line)),
      ({ chain }) => chain,
    ).filter((edge) => !those.edges.some(({ chain }) => chain === edge.chain));
  // A job that is new or gone has a section of its own.
  const stays = ({ chain }: Chain['edges'][number]): boolean =>
    [base, subject.report].every(({ chains }) => chains.some(({ id }) => id === chain));
  return [
    ...only(before, after, steps.effects.lost)
      .filter(stays)
      .map(({ chain }) => ask('effect', 'review.next.lost', { job: titleOfId(chain) })),
    ...only(after, before, steps.effects.gained)
      .filter((edge) => stays(edge) && edge.kind === 'next')
      .map((edge) => ask('effect', 'review.next.gained', { job: titleOfId(edge.chain), at: edge })),
  ];
}

function waits({
  steps: {
    waits: { before, after },
  },
}: Edit): Question[] {
  const facts = {
    gains: after.length > 0,
    loses: before.length > 0,
    to: after.map(namedAt),
    from: before.map((wait) => namedAt(past(wait))),
  };
  return facts.gains || facts.loses ? [ask('timing', 'review.waits', facts)] : [];
}

function schedules({ before, after }: Edit): Question[] {
  const timesOf = ({ producers }: Chain): { when: Fact; key: string; at: Producer }[] =>
    producers.flatMap((at) =>
      (at.schedule ? [at.schedule] : (at.triggers ?? []).flatMap(({ schedule }) => schedule ?? [])).map((schedule) => ({
        when: scheduleInWords(schedule),
        key: JSON.stringify(scheduleInWords(schedule)),
        at,
      })),
    );
  const [old, now] = [timesOf(before), timesOf(after)];
  const lost = old.filter(({ key }) => !now.some((time) => time.key === key));
  const gained = now.filter(({ key }) => !old.some((time) => time.key === key));
  const stored = libraryNamed(after.library).storesSchedules === true && lost.some(({ at }) => at.kind === 'schedule');
  const facts = { from: lost.map(({ when }) => when), to: gained.map(({ when }) => when), stored };
  if (gained[0])
    return [ask('timing', lost.length > 0 ? 'review.schedule.changed' : 'review.schedule.gained', { ...facts, at: gained[0].at })];
  if (lost.length > 0) return [ask('effect', 'review.schedule.lost', facts)];
  const isUnfed = before.producers.length > 0 && after.producers.length === 0 && after.consumers.length > 0;
  return isUnfed
    ? [ask('effect', 'review.unfed', { name: chainTitle(after), was: distinct(before.producers.map(({ name, file }) => name ?? file)) })]
    : [];
}

/** The policies of the producers that both versions have. A new producer's options change nothing for the others' jobs. */
function policyPairs({ before, after }: Edit): { from: RetryPolicy; to: RetryPolicy; at: Producer }[] {
  const placed = ({ producers }: Chain): Map<string, Producer[]> => groupBy(producers, ({ file, name }) => `${file}#${name ?? ''}`);
  const old = placed(before);
  return [...placed(after)].flatMap(([key, all]) =>
    all.flatMap((at, index) => {
      const from = old.get(key)?.length === all.length ? old.get(key)?.[index] : undefined;
      return from ? [{ from: from.retry, to: at.retry, at }] : [];
    }),
  );
}

function policy(edit: Edit): Question[] {
  const { subject, before, after } = edit;
  const none = message('checklist.none');
  const options = policyPairs(edit).flatMap(({ from, to, at }): Question[] => {
    const placeOf = ({ file, line }: { file?: string; line?: number } = {}): Fact => (file && line ? { file, line } : at);
    const times = (['delayMs', 'timeoutMs'] as const).flatMap((option) => {
      const [old, now] = [from[option], to[option]];
      if (old?.value === now?.value) return [];
      const facts = { from: old ? duration(old.value) : none, to: now ? duration(now.value) : none, at: placeOf(now) };
      return [ask('timing', option === 'delayMs' ? 'review.policy.delay' : 'review.policy.timeout', facts)];
    });
    const [oldKey, key] = [from, to].map(({ dedupeKey }) => dedupeKey && (dedupeKey.value ?? message('retry.atRunTime')));
    const isSameKey = from.dedupeKey?.value === to.dedupeKey?.value && from.dedupeKey?.option === to.dedupeKey?.option;
    if (isSameKey) return times;
    const named = (value: Fact | undefined, { dedupeKey }: RetryPolicy): Fact =>
      value && dedupeKey ? phrase('review.policy.key', { option: dedupeKey.option, value }) : none;
    const facts = { from: named(oldKey, from), to: named(key, to), at: placeOf(to.dedupeKey), keyed: key !== undefined };
    return [...times, ask('effect', 'review.policy.dedupe', facts)];
  });
  const [was, is] = [before, after].map(({ consumers }) => consumers.find(({ concurrency }) => concurrency !== undefined));
  const parallel =
    was?.concurrency && is?.concurrency && was.concurrency !== is.concurrency
      ? [
          ask('timing', 'review.policy.concurrency', {
            from: was.concurrency,
            to: is.concurrency,
            more: is.concurrency > was.concurrency,
            at: is,
          }),
        ]
      : [];
  const isNewlyRetried = widestPolicy(before)?.attempts.value === 1 && isRetried(widestPolicy(after));
  return [
    ...staked('effect', [isNewlyRetried ? idempotency(subject) : undefined]),
    ...staked('timing', [newPolicy(subject)]),
    ...uniqueBy(options, ({ text }) => JSON.stringify({ ...text.facts, at: text.says })),
    ...parallel,
  ];
}

function catches({ after, steps, subject }: Edit): Question[] {
  const widest = widestPolicy(after);
  const turned = (isCaught: boolean): Fact[] =>
    uniqueBy(
      steps.effects.kept
        .filter(({ from, to }) => from.file === to.file && from.path.at(-1)?.name === to.path.at(-1)?.name)
        .filter(({ from, to }) => Boolean(to.contained) === isCaught && Boolean(from.contained) !== isCaught && !to.possible),
      ({ to }) => to.name,
    ).map(({ to }) => namedAt(to));
  const [caught, uncaught] = subject.change?.edited.length ? [turned(true), turned(false)] : [[], []];
  return [
    ...(caught.length > 0 ? [ask('effect', 'review.caught', { calls: caught })] : []),
    ...(uncaught.length > 0 && widest
      ? [ask('failure', 'review.uncaught', { calls: uncaught, tries: tries(widest), retried: isRetried(widest) })]
      : []),
  ];
}

function throws({ before, after, steps: { throws: changed } }: Edit): Question[] {
  const widest = widestPolicy(after);
  const told = (thrown: Throw): Fact =>
    thrown.condition ? phrase('review.thrownIf', { thrown: namedAt(thrown), condition: thrown.condition }) : namedAt(thrown);
  const gained = nearHandler(changed.gained, after);
  const turnedFinal = changed.kept.filter(({ from, to }) => to.final && !from.final).map(({ to }) => to);
  const isLast = ({ final }: Throw): boolean => Boolean(final) || !isRetried(widest);
  const [last, again] = [[...gained.filter(isLast), ...turnedFinal], gained.filter((thrown) => !isLast(thrown))];
  const lost = gained.length > 0 ? [] : nearHandler(changed.lost, before);
  return [
    ...(again.length > 0 && widest ? [ask('failure', 'review.throw.retried', { thrown: again.map(told), tries: triesOver(widest) })] : []),
    ...(last.length > 0 ? [ask('failure', 'review.throw.final', { thrown: last.map(told) })] : []),
    ...(lost.length > 0 ? [ask('failure', 'review.throw.lost', { thrown: lost.map((thrown) => told(past(thrown))) })] : []),
  ];
}

/** That work is left out where its record is missing is no news. */
const NULL_CHECK = /^!\w+$/;

function exits({ steps }: Edit): Question[] {
  const matters = ({ kind, possible, condition }: Exit): boolean =>
    kind !== 'failure' && !possible && !NOTHING_TO_DO.test(condition) && !NULL_CHECK.test(condition);
  const told = (exit: Exit): Fact => namedAt({ ...exit, name: exit.condition });
  const { gained, lost, kept } = steps.exits;
  const added = uniqueBy(gained.filter(matters), ({ condition }) => condition);
  // A guard that went with its effect, or that another stands in for, is told with those.
  const dropped = steps.effects.lost.length + added.length > 0 ? [] : lost.filter(matters);
  return [
    ...(added.length > 0 ? [ask('failure', 'review.exit.gained', { conditions: added.map(told) })] : []),
    ...(dropped.length > 0 ? [ask('effect', 'review.exit.lost', { conditions: dropped.map(({ condition }) => condition) })] : []),
    ...kept
      .filter(({ to }) => matters(to))
      .slice(0, 1)
      .map(({ from, to }) => ask('failure', 'review.exit.changed', { from: from.condition, to: told(to) })),
  ];
}

function settings({ before, after, base }: Edit): Question[] {
  const changed = regranted(before, after);
  return [
    ...(changed.length > 0 ? [ask('config', 'review.config.changed', { changes: { each: changed } })] : []),
    ...newSettings(after, base),
  ];
}

/** Credentials and switches that no worker has read so far. One that is required is a matter for the deploy. */
function newSettings(chain: Chain, base: Report): Question[] {
  const known = new Set(base.chains.flatMap(({ config }) => config.map(({ name }) => name)));
  const reads = workerConfig(chain).filter(
    ({ name, kind, required, shared }) => !known.has(name) && kind !== 'variable' && !required && !shared,
  );
  return reads.length > 0 ? [ask('config', 'review.config.gained', { reads: reads.map(namedAt), n: reads.length })] : [];
}
