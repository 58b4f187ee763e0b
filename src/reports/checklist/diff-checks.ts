import { libraryNamed } from '../../libraries';
import type { Chain, Producer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import { chainTitle, titleOfId } from '../wording/chain';
import { duration } from '../wording/duration';
import { tries } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { idempotency, newPolicy } from './checks';
import { conditionChecks, evidentSkips } from './condition-checks';
import { deployChecks } from './deploy';
import { doings, isWork } from './doings';
import { failureChecks } from './failure-checks';
import { newJob } from './new-job';
import { namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import { alsoEnqueues, hiddenEnds, isRenamedKey, mayHaveHidden, producerPairs } from './producer-pairs';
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
    hiddenEnds(base, before, 'producer') === 0;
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
  const topics = [effects, conditionChecks, nextJobs, selfEnqueue, waits, schedules, policy, failureChecks, settings];
  return [...deploy, ...topics.flatMap((topic) => topic(edit)), ...retainedIds(subject)];
}

const isTold = ({ effect }: ChangedEffect): boolean => effect.kind !== 'cache';

/** For the line that says what changed. */
export function stepSummary({ effects, conditions, failures, waits: { before, after } }: StepChanges): Phrase[] {
  const [gained, lost] = [effects.gained.filter(isTold), effects.lost.filter(isTold)];
  const names = (all: readonly ChangedEffect[]): string[] => distinct(all.map(({ site, effect }) => site.name ?? effect.name));
  const sites = (all: readonly ChangedEffect[]): number =>
    distinct(all.map(({ site }) => [site.file, site.line, site.column].join())).length;
  return [
    ...(gained.length > 0 ? [phrase('review.changed.calls', { names: names(gained), n: sites(gained) })] : []),
    ...(lost.length > 0 ? [phrase('review.changed.callsNoMore', { names: names(lost), n: sites(lost) })] : []),
    ...(before.length + after.length > 0 ? [phrase('review.changed.waits')] : []),
    ...(failures.caught.length > 0 ? [phrase('review.changed.caught', { calls: failures.caught.map(({ name = '' }) => name) })] : []),
    ...(failures.uncaught.length > 0 ? [phrase('review.changed.uncaught', { calls: failures.uncaught.map(({ name = '' }) => name) })] : []),
    ...evidentSkips(conditions),
  ];
}

/** Whether some chain has begun to make the call. */
function isTakenOver(one: ChangedEffect, report: Report, base: Report): boolean {
  const makes = (chain?: Chain): boolean =>
    chain?.effects.some((other) => other.name === one.effect.name && [...other.path, other].some(({ name }) => name === one.site.name)) ??
    false;
  return report.chains.some((chain) => makes(chain) && !makes(base.chains.find(({ id }) => id === chain.id)));
}

function removedJob(subject: Subject, before: Chain, { effects: { lost } }: StepChanges, base: Report): Question[] {
  const { report } = subject;
  const work = lost.filter(isWork).filter((one) => !isTakenOver(one, report, base));
  const wasRun = before.producers.length > 0 && before.consumers.length > 0;
  const isGone = !subject.change?.handlerStays && !mayHaveHidden(base, report, before, 'consumer');
  return wasRun && isGone && work.length > 0 ? [ask('effect', 'review.removedJob', { did: { each: doings(work, true) } })] : [];
}

/** The work that is gone, with the new calls in the same file that may do it now. */
function lostWork(gone: readonly ChangedEffect[], { effects: { gained }, unknown }: StepChanges): Question[] {
  const isBeside = ({ file }: Place): boolean => gone.some(({ site }) => site.file === file);
  const instead = gained.filter((one) => !isWork(one) && [...one.effect.path, one.effect].some(isBeside));
  const calls = unknown.filter(isBeside).map(namedAt);
  const once = uniqueBy(gone, ({ site }) => `${site.file}:${site.line}`);
  return doings(once, true).map((did) => {
    if (instead.length > 0) return ask('effect', 'review.effect.replaced', { does: { each: doings(instead) }, did });
    return calls.length > 0 ? ask('effect', 'review.effect.unsure', { did, calls }) : ask('effect', 'review.effect.lost', { did });
  });
}

function effects({ after, steps, subject, base }: Edit): Question[] {
  const widest = widestPolicy(after);
  const [gained, lost] = [steps.effects.gained.filter(isWork), steps.effects.lost.filter(isWork)];
  const ofKinds = (these: readonly ChangedEffect[], those: readonly ChangedEffect[], isShared: boolean): ChangedEffect[] =>
    these.filter(({ effect }) => those.some((other) => other.effect.kind === effect.kind) === isShared);
  // One more write to the application's own data, or one in the place of another, asks nothing that the diff does not show.
  const isOutside = ({ effect, deletes }: ChangedEffect): boolean => !deletes && !['database', 'file'].includes(effect.kind);
  const [replaced, gone] = [
    ofKinds(lost, gained, true).filter(isOutside),
    ofKinds(lost, gained, false).filter((one) => !isTakenOver(one, subject.report, base)),
  ];
  const added = ofKinds(gained, lost, false).filter(isOutside);
  const isPrivilege = ({ effect }: ChangedEffect): boolean => effect.kind === 'privilege';
  const retried = { retried: isRetried(widest), once: widest?.attempts.value === 1, tries: widest ? tries(widest) : '' };
  return [
    ...doings(gained.filter(({ deletes }) => deletes)).map((does) => ask('data', 'review.effect.deletes', { does })),
    ...lostWork(gone, steps),
    ...doings(added.filter(isPrivilege)).map((does) => ask('effect', 'review.effect.privilege', { does })),
    ...doings(added.filter((one) => !isPrivilege(one))).map((does) => ask('effect', 'review.effect.gained', { does, ...retried })),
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

/** The functions that enqueued the job, and no longer do in any way. */
function formerSenders(id: string, base: Report, report: Report): string[] {
  const [old, now] = [base, report].map(({ chains }) => chains.find((chain) => chain.id === id));
  if (!old || !now || mayHaveHidden(base, report, now, 'producer')) return [];
  return distinct(old.producers.filter((one) => !alsoEnqueues(one, now)).map(({ name, file }) => name ?? file));
}

/** The worker has begun to enqueue its own job. */
function selfEnqueue({ before, after, steps }: Edit): Question[] {
  const edge = after.edges.find(({ kind, chain }) => kind === 'next' && chain === after.id);
  if (!edge || before.edges.some(({ chain }) => chain === before.id)) return [];
  const isEdge = ({ file, line }: Place): boolean => file === edge.file && line === edge.line;
  const enqueue = steps.effects.gained.find(({ effect }) => !effect.possible && [...effect.path, effect].some(isEdge));
  return enqueue ? [ask('effect', 'review.next.self', { call: namedAt(enqueue.site) })] : [];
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
      .filter((edge) => stays(edge) && steps.unknown.length === 0 && subject.report.unresolved.length <= base.unresolved.length)
      .map(({ chain }) => ask('effect', 'review.next.lost', { job: titleOfId(chain) })),
    ...only(after, before, steps.effects.gained)
      .filter((edge) => stays(edge) && edge.kind === 'next' && edge.chain !== after.id)
      .map((edge) => {
        const was = formerSenders(edge.chain, base, subject.report);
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

function schedules({ before, after, steps, subject, base }: Edit): Question[] {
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
  if (mayHaveHidden(base, subject.report, after, 'producer')) return [];
  if (lost.length > 0) return [ask('effect', 'review.schedule.lost', facts)];
  const isUnfed = before.producers.length > 0 && after.producers.length === 0 && after.consumers.length > 0;
  return isUnfed
    ? [ask('effect', 'review.unfed', { name: chainTitle(after), was: distinct(before.producers.map(({ name, file }) => name ?? file)) })]
    : [];
}

function policy({ subject, before, after }: Edit): Question[] {
  const none = message('checklist.none');
  const options = producerPairs(before, after).kept.flatMap(({ from: { retry: from }, to: at }): Question[] => {
    const to = at.retry;
    const placeOf = ({ file, line }: { file?: string; line?: number } = {}): Fact => (file && line ? { file, line } : at);
    const times = (['delayMs', 'timeoutMs'] as const).flatMap((option) => {
      const [old, now] = [from[option], to[option]];
      // A job that is given nothing has no input that could be late or stale.
      const isEmpty = at.payload?.fields.length === 0 && at.payload.open.length === 0;
      if (old?.value === now?.value || (option === 'delayMs' && isEmpty)) return [];
      const facts = { from: old ? duration(old.value) : none, to: now ? duration(now.value) : none, at: placeOf(now) };
      return [ask('timing', option === 'delayMs' ? 'review.policy.delay' : 'review.policy.timeout', facts)];
    });
    const [oldKey, key] = [from, to].map(({ dedupeKey }) => dedupeKey && (dedupeKey.value ?? message('retry.atRunTime')));
    const isSameKey = from.dedupeKey?.value === to.dedupeKey?.value && from.dedupeKey?.option === to.dedupeKey?.option;
    if (isSameKey || isRenamedKey(from, to)) return times;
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

function settings({ subject, steps }: Edit): Question[] {
  const changed = (subject.change?.differences ?? []).filter(({ says }) =>
    ['checklist.changed.grant', 'checklist.changed.default'].includes(says),
  );
  return [...(changed.length > 0 ? [ask('config', 'review.config.changed', { changes: { each: changed } })] : []), ...newSettings(steps)];
}

/** Credentials and switches that are new to the application. One that is required is a matter for the deploy. */
function newSettings({ settings }: StepChanges): Question[] {
  const reads = settings.filter(({ kind, required }) => kind !== 'variable' && !required);
  return reads.length > 0 ? [ask('config', 'review.config.gained', { reads: reads.map(namedAt), n: reads.length })] : [];
}
