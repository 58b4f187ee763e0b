import { libraryNamed } from '../../libraries';
import type { Chain, Producer } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Report } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import type { Throw } from '../../model/worker';
import { couldBe } from '../gaps';
import { chainTitle, titleOfId } from '../wording/chain';
import { duration } from '../wording/duration';
import { effectPhrase } from '../wording/effect';
import { tries, triesOver } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { idempotency, nearHandler, newPolicy } from './checks';
import { conditionChecks, evidentSkips } from './condition-checks';
import { deployChecks } from './deploy';
import { regranted } from './differences';
import { doings, isWork } from './doings';
import { newJob } from './new-job';
import { namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import { ask, staked, type Edit, type Question } from './question';
import { isJobId, retainedIds } from './retained-ids';
import type { ChangedEffect, StepChanges } from './step-changes';
import { isRetried, widestPolicy, type Subject } from './subject';

/** True of every new field and every new job, so they tell a reviewer nothing about this one. */
const COMMONPLACES: readonly Phrase['says'][] = [
  'checklist.rollback.ignores',
  'checklist.rollback.newQueue',
  'checklist.deploy.workerFirst',
];

/** The questions that the diff itself raises for a chain. `base` is the report from before it. */
export function diffChecks(subject: Subject, base: Report): Question[] {
  const { before, after, steps, unanalysed } = subject.change ?? {};
  // Where the code enqueues this library's other jobs and never did this one, none is waiting.
  const wasIdle =
    before?.producers.length === 0 &&
    !before.elsewhere &&
    base.chains.some(({ library, producers }) => library === before.library && producers.length > 0) &&
    !base.unresolved.some(({ role, library, queue }) => role === 'producer' && library === before.library && couldBe(queue, before.queue));
  const isSettled = ({ says }: Phrase): boolean =>
    (says === 'checklist.deploy.unhandled' && wasIdle) || (says === 'checklist.deploy.oldSchedule' && steps?.removesSchedules === true);
  const deploy = staked(
    'deploy',
    deployChecks(subject, base).filter((text) => !COMMONPLACES.includes(text.says) && !isSettled(text)),
  );
  if (unanalysed || !steps) return deploy;
  if (!after) return [...deploy, ...(before ? removedJob(subject, before, steps, base) : [])];
  if (!before) return [...deploy, ...newJob(subject, steps), ...retainedIds(subject), ...newSettings(steps)];
  const edit = { subject, before, after, steps, base };
  const topics = [effects, conditionChecks, nextJobs, waits, schedules, policy, catches, throws, settings];
  return [...deploy, ...topics.flatMap((topic) => topic(edit)), ...retainedIds(subject)];
}

const isTold = ({ effect }: ChangedEffect): boolean => effect.kind !== 'cache';

/** For the line that says what changed. */
export function stepSummary({ effects, conditions, waits: { before, after } }: StepChanges): Phrase[] {
  const [gained, lost] = [effects.gained.filter(isTold), effects.lost.filter(isTold)];
  const names = (all: readonly ChangedEffect[]): string[] => distinct(all.map(({ site, effect }) => site.name ?? effect.name));
  return [
    ...(gained.length > 0 ? [phrase('review.changed.calls', { names: names(gained), n: gained.length })] : []),
    ...(lost.length > 0 ? [phrase('review.changed.callsNoMore', { names: names(lost), n: lost.length })] : []),
    ...(before.length + after.length > 0 ? [phrase('review.changed.waits')] : []),
    ...evidentSkips(conditions),
  ];
}

function removedJob(subject: Subject, before: Chain, { effects: { lost } }: StepChanges, base: Report): Question[] {
  const makes = (chain: Chain | undefined, { effect, site }: ChangedEffect): boolean =>
    chain?.effects.some((other) => other.name === effect.name && [...other.path, other].some(({ name }) => name === site.name)) ?? false;
  const isTakenOver = (one: ChangedEffect): boolean =>
    subject.report.chains.some(
      (chain) =>
        makes(chain, one) &&
        !makes(
          base.chains.find(({ id }) => id === chain.id),
          one,
        ),
    );
  const work = lost.filter(isWork).filter((one) => !isTakenOver(one));
  const wasRun = before.producers.length > 0 && before.consumers.length > 0;
  return wasRun && work.length > 0 ? [ask('effect', 'review.removedJob', { did: { each: doings(work, true) } })] : [];
}

function effects({ after, steps }: Edit): Question[] {
  const widest = widestPolicy(after);
  const [gained, lost] = [steps.effects.gained.filter(isWork), steps.effects.lost.filter(isWork)];
  const ofKinds = (these: readonly ChangedEffect[], those: readonly ChangedEffect[], isShared: boolean): ChangedEffect[] =>
    these.filter(({ effect }) => those.some((other) => other.effect.kind === effect.kind) === isShared);
  // One more write to the application's own data, or one in the place of another, asks nothing that the diff does not show.
  const isOutside = ({ effect, deletes }: ChangedEffect): boolean => !deletes && !['database', 'file'].includes(effect.kind);
  const [replaced, gone] = [ofKinds(lost, gained, true).filter(isOutside), ofKinds(lost, gained, false)];
  const retried = { retried: isRetried(widest), tries: widest ? tries(widest) : '' };
  return [
    ...doings(gained.filter(({ deletes }) => deletes)).map((does) => ask('data', 'review.effect.deletes', { does })),
    ...doings(gone, true).map((did) => ask('effect', 'review.effect.lost', { did })),
    ...doings(ofKinds(gained, lost, false).filter(isOutside)).map((does) => ask('effect', 'review.effect.gained', { does, ...retried })),
    ...(replaced.length > 0
      ? [
          ask('effect', 'review.effect.replaced', {
            does: { each: doings(ofKinds(gained, replaced, true)) },
            did: { each: doings(replaced, true) },
          }),
        ]
      : []),
  ];
}

const sendersOf = ({ chains }: Report, id: string): string[] =>
  chains.find((chain) => chain.id === id)?.producers.map(({ name, file }) => name ?? file) ?? [];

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
      .map((edge) => {
        const [old = [], now = []] = [base, subject.report].map((report) => sendersOf(report, edge.chain));
        const was = old.filter((name) => !now.includes(name));
        return ask('effect', was.length > 0 ? 'review.next.moved' : 'review.next.gained', { job: titleOfId(edge.chain), at: edge, was });
      }),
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

function schedules({ before, after, steps }: Edit): Question[] {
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
  const stored =
    libraryNamed(after.library).storesSchedules === true && !steps.removesSchedules && lost.some(({ at }) => at.kind === 'schedule');
  const facts = { from: lost.map(({ when }) => when), to: gained.map(({ when }) => when), stored };
  if (gained[0])
    return [
      ask('timing', lost.length > 0 ? 'review.schedule.changed' : 'review.schedule.gained', {
        ...facts,
        stored: stored && !steps.replacesSchedules,
        at: gained[0].at,
      }),
    ];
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
    const wasKept = [from.keepCompleted, from.keepFailed].some((kept) => kept?.value?.keep !== 'never');
    const isFreed = wasKept && isJobId(from) && !isJobId(to) && from.dedupeKey?.value === to.dedupeKey?.value;
    return [...times, ask('effect', isFreed ? 'review.policy.freed' : 'review.policy.dedupe', facts)];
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

function catches({ after, steps: { failures } }: Edit): Question[] {
  const widest = widestPolicy(after);
  const { caught, uncaught, beforeRethrow } = failures;
  const policy = { tries: widest ? tries(widest) : '', retried: isRetried(widest) };
  return [
    ...(caught.length > 0 ? [ask('effect', 'review.caught', { calls: caught.map(namedAt), ...policy })] : []),
    ...(uncaught.length > 0 && widest ? [ask('failure', 'review.uncaught', { calls: uncaught.map(namedAt), ...policy })] : []),
    ...(policy.retried ? beforeRethrow : []).map(({ site, effect, condition = '' }) =>
      ask('failure', 'review.beforeRethrow', {
        call: namedAt(site),
        does: effectPhrase(effect),
        guarded: condition !== '',
        condition,
        ...policy,
      }),
    ),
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

function settings({ before, after, steps }: Edit): Question[] {
  const changed = regranted(before, after);
  return [...(changed.length > 0 ? [ask('config', 'review.config.changed', { changes: { each: changed } })] : []), ...newSettings(steps)];
}

/** Credentials and switches that are new to the application. One that is required is a matter for the deploy. */
function newSettings({ settings }: StepChanges): Question[] {
  const reads = settings.filter(({ kind, required }) => kind !== 'variable' && !required);
  return reads.length > 0 ? [ask('config', 'review.config.gained', { reads: reads.map(namedAt), n: reads.length })] : [];
}
