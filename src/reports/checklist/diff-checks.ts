import { libraryNamed } from '../../libraries';
import type { Chain, Producer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import type { Schedule } from '../../model/retry';
import { sureEffects } from '../digest/steps';
import { chainTitle, titleOfId } from '../wording/chain';
import { tries } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { hasSameInterval } from './cadence';
import { isRemoval } from './checks';
import { conditionChecks, unaskedConditions } from './condition-checks';
import { isIncidental } from './deletions';
import { deployChecks, isStillTaken } from './deploy';
import { doings, isMessageOrPayment, isWork } from './doings';
import { failureChecks } from './failure-checks';
import { isScheduled, newJob } from './new-job';
import { namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import { LONG_DELAY_MS, policyChecks } from './policy-checks';
import { alsoEnqueues, hiddenEnds, mayHaveHidden } from './producer-pairs';
import { ask, staked, type Edit, type Question } from './question';
import { retainedIds } from './retained-ids';
import { setUpChecks, setUpSummary } from './set-up-options';
import { UPDATES_ROWS } from './state-writes';
import type { ChangedEffect, StepChanges } from './step-changes';
import { isRetried, widestPolicy, type Subject } from './subject';
import { droppedFields, ignoredFields, tradedFields, unsentFields } from './unsent-fields';
import { whenItRuns } from './when-it-runs';

/** True of every new field and every new job, so they tell a reviewer nothing about this one. */
const COMMONPLACES: readonly Phrase['says'][] = [
  'checklist.rollback.ignores',
  'checklist.rollback.newQueue',
  'checklist.deploy.workerFirst',
];

/** The questions that the diff itself raises for a chain. `base` is the report from before it. */
export function diffChecks(subject: Subject, base: Report): Question[] {
  const { before, after, steps, waysIn = [], unanalysed, isOnlySeen } = subject.change ?? {};
  if (isOnlySeen || outlivedChain(subject, base)?.says === 'review.changed.unfollowed') return [];
  // Where the code enqueues this library's other jobs and never did this one, none is waiting.
  const wasIdle =
    before?.producers.length === 0 &&
    !before.elsewhere &&
    base.chains.some(({ library, producers }) => library === before.library && producers.length > 0) &&
    hiddenEnds(base, before, 'producer') === 0;
  // Where the work ends with the job, its last jobs are no loss. The line that says what changed tells of them.
  const isRetired =
    !after &&
    !subject.change?.successors?.length &&
    !before?.producers.some(({ retry }) => retry.delayMs && (retry.delayMs.value ?? 0) >= LONG_DELAY_MS);
  const isSettled = ({ says }: Phrase): boolean =>
    (says === 'checklist.deploy.unhandled' && (wasIdle || isRetired)) ||
    (says === 'checklist.deploy.oldSchedule' && steps?.removesSchedules === true);
  const deploy = staked(
    'deploy',
    deployChecks(subject, base).filter((text) => !COMMONPLACES.includes(text.says) && !isSettled(text)),
  );
  if (unanalysed) return [...deploy, ...analysedSchedules(subject, base)];
  if (!steps || !after) return deploy;
  if (!before) return [...deploy, ...newJob(subject, steps, base), ...steps.rearranged, ...retainedIds(subject), ...newSettings(steps)];
  const edit = { subject, before, after, steps, base };
  const topics = [effects, conditionChecks, nextJobs, selfEnqueue, waits, schedules, scheduleIds, policyChecks, failureChecks, settings];
  return [
    ...deploy,
    ...steps.required,
    ...unsentFields(edit),
    ...droppedFields(edit),
    ...tradedFields(edit),
    ...ignoredFields(edit),
    ...topics.flatMap((topic) => topic(edit)),
    ...steps.rearranged,
    ...setUpChecks(steps.setUp),
    ...waysIn,
    ...retainedIds(subject),
  ];
}

const isTold = ({ effect }: ChangedEffect): boolean => effect.kind !== 'cache';

/** For the line that says what changed. */
export function stepSummary({ effects, conditions, failures, setUp, waits: { before, after } }: StepChanges): Phrase[] {
  // A call whose name or work both comes and goes was edited.
  const isEdited = (a: ChangedEffect, b: ChangedEffect): boolean =>
    a.site.name === b.site.name || (a.isInBoth && b.isInBoth && a.effect.kind === b.effect.kind);
  const only = (these: readonly ChangedEffect[], those: readonly ChangedEffect[]): ChangedEffect[] =>
    these.filter((one) => isTold(one) && !those.some((other) => isEdited(one, other)));
  const gained = only(effects.gained, effects.lost);
  // A call that gives way to one whose work is not known may only have been renamed.
  const lost = only(effects.lost, effects.gained).filter(({ isShown }) => isShown || gained.length > 0);
  const names = (all: readonly ChangedEffect[]): string[] => distinct(all.map(({ site, effect }) => site.name ?? effect.name));
  const sites = (all: readonly ChangedEffect[]): number =>
    distinct(all.map(({ site }) => [site.file, site.line, site.column].join())).length;
  const calls = phrase('review.changed.calls', { names: names(gained), n: sites(gained) });
  const jobs = distinct(gained.flatMap(({ starts }) => starts)).map(titleOfId);
  return [
    ...(gained.length > 0 ? [jobs.length > 0 ? phrase('review.changed.starting', { calls, jobs }) : calls] : []),
    ...(lost.length > 0 ? [phrase('review.changed.callsNoMore', { names: names(lost), n: sites(lost) })] : []),
    ...(before.length + after.length > 0 ? [phrase('review.changed.waits')] : []),
    ...(failures.caught.length > 0 ? [phrase('review.changed.caught', { calls: failures.caught.map(({ name = '' }) => name) })] : []),
    ...(failures.uncaught.length > 0 ? [phrase('review.changed.uncaught', { calls: failures.uncaught.map(({ name = '' }) => name) })] : []),
    ...unaskedConditions(conditions),
    ...setUpSummary(setUp),
  ];
}

/** Whether some chain has begun to make the call. */
function isTakenOver(one: ChangedEffect, report: Report, base: Report): boolean {
  const makes = (chain?: Chain): boolean =>
    chain?.effects.some((other) => other.name === one.effect.name && [...other.path, other].some(({ name }) => name === one.site.name)) ??
    false;
  return report.chains.some((chain) => makes(chain) && !makes(base.chains.find(({ id }) => id === chain.id)));
}

/** For a chain that only the old version has, though its job may live on: what is known of it, for the line that says what changed. */
export function outlivedChain({ change, report }: Subject, base: Report): Phrase | undefined {
  const old = change?.after || change?.unanalysed ? undefined : change?.before;
  if (!old) return undefined;
  const isNew = ({ package: name }: { package: string }): boolean =>
    !libraryNamed(old.library).packages.includes(name) && !base.notFollowed?.some((library) => library.package === name);
  if (report.notFollowed?.some(isNew)) return phrase('review.changed.unfollowed');
  return old.producers.length > 0 && isStillTaken(old, { report }) ? phrase('review.changed.nameUnused') : undefined;
}

/** What a removed job did and no other has taken over, for the line that says what changed. */
export function removedJob({ change, report }: Subject, base: Report): Phrase | undefined {
  const work = change?.steps?.effects.lost.filter(isWork).filter((one) => !isTakenOver(one, report, base)) ?? [];
  const isRetired =
    change?.before && !change.after && !change.successors?.length && !mayHaveHidden(base, report, change.before, 'consumer');
  return isRetired && work.length > 0 ? phrase('review.changed.removedJob', { did: { each: doings(work, true) } }) : undefined;
}

/** The work that is gone. Where a new call beside a send is not followed, the box asks whether that does it now. */
function lostWork(gone: readonly ChangedEffect[], { unknown, effects: { gained } }: StepChanges): Question[] {
  const once = uniqueBy(gone, ({ site }) => `${site.file}:${site.line}`);
  const unsure = once.filter(({ isShown, effect }) => !isShown && isMessageOrPayment(effect));
  const calls = unknown.filter(({ file }) => unsure.some(({ site }) => site.file === file)).map(namedAt);
  const updateFor = ({ effect: { target }, deletes }: ChangedEffect): ChangedEffect | undefined =>
    deletes && target ? gained.find(({ effect }) => effect.target === target && UPDATES_ROWS.test(effect.name)) : undefined;
  const shown = once.filter((one) => one.isShown && !updateFor(one));
  const replaced = once.flatMap((one) => {
    const update = one.isShown ? updateFor(one) : undefined;
    return update ? doings([one], true).map((did) => ask('effect', 'review.effect.inPlace', { did, call: namedAt(update.site) })) : [];
  });
  // Steps that go together are one decision, whatever their kinds.
  const [did, ...more] = doings(shown, true);
  return [
    ...(did ? [ask('effect', 'review.effect.lost', { did: more.length > 0 ? { each: [did, ...more] } : did })] : []),
    ...replaced.slice(0, 1),
    ...doings(calls.length > 0 ? unsure : [], true).map((did) => ask('effect', 'review.effect.unsure', { did, calls })),
  ];
}

/** Between a deletion and the insert that makes up for it, the rows are missing. */
function refilled(deletion: ChangedEffect): Question[] {
  if (!deletion.refill || deletion.inTransaction) return [];
  const question = phrase('review.refill', { call: namedAt(deletion.refill) });
  return doings([deletion]).map((does) => ask('data', 'review.effect.refills', { does, question }));
}

function effects({ after, steps, subject, base }: Edit): Question[] {
  const widest = widestPolicy(after);
  const ownWork = (all: readonly ChangedEffect[]): ChangedEffect[] => all.filter((one) => isWork(one) && !one.isInBoth);
  const [gained, lost] = [ownWork(steps.effects.gained), ownWork(steps.effects.lost)];
  const isUnmatched = (one: ChangedEffect, others: readonly ChangedEffect[]): boolean =>
    !others.some(({ effect, deletes }) => effect.kind === one.effect.kind && (deletes || !one.deletes));
  // An insert or an update that goes has mostly been merged into another, or its data is kept elsewhere now.
  const isMissed = ({ effect: { kind }, deletes }: ChangedEffect): boolean => kind !== 'file' && (kind !== 'database' || deletes);
  const gone = lost.filter((one) => isUnmatched(one, gained) && isMissed(one) && !isTakenOver(one, subject.report, base));
  const added = gained.filter((one) => one.isShown && isUnmatched(one, lost));
  const isPrivilege = ({ effect }: ChangedEffect): boolean => effect.kind === 'privilege';
  // One more write or request asks nothing that the diff does not show, and many a POST only reads. An alert matters where each try sends one.
  const isAtRisk = ({ effect, deletes }: ChangedEffect): boolean =>
    !deletes && isMessageOrPayment(effect) && (!effect.onFailure || isRetried(widest));
  const deletions = added.filter((one) => one.deletes && !one.refill && !isIncidental(one, after));
  const isById = deletions.every(({ rows }) => rows?.isOwn && rows.isById);
  // The job's tries do nothing for a send whose error is caught.
  const isKept = added.filter(isAtRisk).every(({ effect }) => effect.contained);
  const retried = { retried: isRetried(widest) && !isKept, once: widest?.attempts.value === 1, tries: widest ? tries(widest) : '' };
  return [
    ...doings(deletions).map((does) => ask('data', isById ? 'review.effect.deletesOne' : 'review.effect.deletes', { does })),
    ...added.flatMap(refilled).slice(0, 1),
    ...lostWork(gone, steps),
    ...doings(added.filter(isPrivilege)).map((does) => ask('effect', 'review.effect.privilege', { does })),
    ...doings(added.filter(isAtRisk)).map((does) => ask('effect', 'review.effect.gained', { does, ...retried })),
  ];
}

/** The functions that enqueued the job, and no longer do in any way. */
function formerSenders(id: string, { base, subject: { report }, steps: { evidence } }: Edit): string[] {
  const [old, now] = [base, report].map(({ chains }) => chains.find((chain) => chain.id === id));
  if (!old || !now || mayHaveHidden(base, report, now, 'producer')) return [];
  const stopped = old.producers.filter(
    (one) => !alsoEnqueues(one, now) && evidence.keepsFunctionAt('before', one) && evidence.standsAlone('before', one),
  );
  return distinct(stopped.map(({ name, file }) => name ?? file));
}

/** The worker has begun to enqueue its own job. */
function selfEnqueue({ before, after, steps }: Edit): Question[] {
  const edge = after.edges.find(({ kind, chain, possible }) => kind === 'next' && !possible && chain === after.id);
  if (!edge || before.edges.some(({ chain }) => chain === before.id)) return [];
  const isEdge = ({ file, line }: Place): boolean => file === edge.file && line === edge.line;
  const enqueue = steps.effects.gained.find(({ effect, isShown }) => isShown && !effect.possible && [...effect.path, effect].some(isEdge));
  // A workflow that continues as new is the same run, with a shorter history.
  return enqueue && !enqueue.effect.name.endsWith('continueAsNew')
    ? [ask('effect', 'review.next.self', { call: namedAt(enqueue.site) })]
    : [];
}

function nextJobs(edit: Edit): Question[] {
  const { before, after, base, subject, steps } = edit;
  const only = (these: Chain, those: Chain, changed: readonly ChangedEffect[]): Chain['edges'] =>
    uniqueBy(
      these.edges.filter(
        (edge) =>
          !edge.possible &&
          changed.some(({ site, isShown }) => (isShown || these === after) && site.file === edge.file && site.line === edge.line),
      ),
      ({ chain }) => chain,
    ).filter((edge) => !those.edges.some(({ chain }) => chain === edge.chain));
  // A job that is new or gone has a section of its own.
  const stays = ({ chain }: Chain['edges'][number]): boolean =>
    [base, subject.report].every(({ chains }) => chains.some(({ id }) => id === chain));
  return [
    ...only(before, after, steps.effects.lost)
      .filter((edge) => stays(edge) && steps.unknown.length === 0 && subject.report.unresolved.length <= base.unresolved.length)
      .map(({ chain }) =>
        chain === before.id ? ask('effect', 'review.next.selfNoMore', {}) : ask('effect', 'review.next.lost', { job: titleOfId(chain) }),
      ),
    ...only(after, before, steps.effects.gained)
      .filter((edge) => stays(edge) && edge.kind === 'next' && edge.chain !== after.id)
      .flatMap((edge) => {
        const was = formerSenders(edge.chain, edit);
        return was.length > 0 ? [ask('effect', 'review.next.moved', { job: titleOfId(edge.chain), at: edge, was })] : [];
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

interface RunTime {
  schedule: Schedule;
  when: Fact;
  key: string;
  isKnown: boolean;
  at: Producer;
}

/** The times that only one version runs at. With `isMoved`, each gives way to one of the same interval. */
function changedTimes(before: Chain, after: Chain): { lost: RunTime[]; gained: RunTime[]; isMoved: boolean } {
  const timesOf = ({ producers }: Chain): RunTime[] =>
    producers.flatMap((at) =>
      (at.schedule ? [at.schedule] : (at.triggers ?? []).flatMap(({ schedule }) => schedule ?? [])).map((schedule) => ({
        schedule,
        when: scheduleInWords(schedule),
        key: JSON.stringify(scheduleInWords(schedule)),
        isKnown: (schedule.cron ?? schedule.everyMs ?? schedule.every) !== undefined,
        at,
      })),
    );
  const [old, now] = [timesOf(before), timesOf(after)];
  const lost = old.filter(({ key }) => !now.some((time) => time.key === key));
  const gained = now.filter(({ key }) => !old.some((time) => time.key === key));
  const isMoved =
    lost.length > 0 &&
    old.length === now.length &&
    lost.length === gained.length &&
    lost.every(({ schedule }, index) => hasSameInterval(schedule, gained[index]?.schedule ?? {}));
  return { lost, gained, isMoved };
}

/** For the line that says what changed: the job gains a timer, or one that leads to the enqueue fires at another time. A job's own schedule is among its differences. */
export function movedTimer(before: Chain, after: Chain, steps: StepChanges | undefined): Phrase[] {
  const { lost, gained } = changedTimes(before, after);
  const added = lost.length === 0 ? gained.filter(({ at }) => steps?.evidence.showsCode('after', at)) : [];
  if (added.length > 0) return [phrase('review.changed.runs', { to: added.map(({ schedule, at }) => whenItRuns(schedule, at)) })];
  const facts = { from: lost.map(({ when }) => when), to: gained.map(({ when }) => when) };
  const isChanged = lost.length > 0 && gained.length > 0 && [...lost, ...gained].every(({ isKnown }) => isKnown);
  return isChanged && gained.every(({ at }) => !at.schedule) ? [phrase('checklist.changed.schedule', facts)] : [];
}

/** How many chains have a schedule of their own for this time. */
function chainsAt({ chains }: Report, { schedule: { cron, everyMs, every } }: RunTime): number {
  const isThen = ({ schedule }: Producer): boolean =>
    schedule !== undefined && schedule.cron === cron && schedule.everyMs === everyMs && schedule.every === every;
  return chains.filter(({ producers }) => producers.some(isThen)).length;
}

function schedules({ before, after, steps, subject, base }: Edit): Question[] {
  const { lost, gained, isMoved } = changedTimes(before, after);
  // A timer that leads to the enqueue may skip it, and has a section of its own.
  const hasSection = (time: RunTime, report: Report): boolean => !time.at.schedule && chainsAt(report, time) > 0;
  if (
    lost.length + gained.length > 0 &&
    lost.every((time) => hasSection(time, base)) &&
    gained.every((time) => hasSection(time, subject.report))
  )
    return [];
  const stored =
    libraryNamed(after.library).storesSchedules === true && !steps.removesSchedules && lost.some(({ at }) => at.kind === 'schedule');
  const facts = { from: lost.map(({ when }) => when), to: gained.map(({ schedule, at }) => whenItRuns(schedule, at)), stored };
  if (isMoved && (!stored || steps.replacesSchedules)) return [];
  // A time that is now worked out at run time may be the same, and an enqueue that was there may only have been traced to its timer.
  if (
    gained[0] &&
    (lost.length > 0 ? [...lost, ...gained].some(({ isKnown }) => !isKnown) : !steps.evidence.showsCode('after', gained[0].at))
  )
    return [];
  const isFurther = lost.length === 0 && isScheduled(before);
  if (gained[0] && isFurther) return [ask('timing', 'review.schedule.further', { to: facts.to, at: gained[0].at })];
  // How often a job runs is what its commit is for. It is worth a box where each run sends or deletes something, or the old schedule may stay.
  const isWeighty = sureEffects(after).some((one) => one.writes && (isMessageOrPayment(one) || (one.kind !== 'cache' && isRemoval(one))));
  if (gained[0] && !isWeighty && (!stored || steps.replacesSchedules)) return [];
  if (gained[0])
    return [
      ask('timing', lost.length > 0 ? 'review.schedule.changed' : 'review.schedule.gained', {
        ...facts,
        stored: stored && !steps.replacesSchedules,
        at: gained[0].at,
      }),
    ];
  if (mayHaveHidden(base, subject.report, after, 'producer')) return [];
  const isRemoved = (producer: Producer): boolean => steps.evidence.showsCall('before', producer);
  // Where as many jobs run at that time as did, the timer has most likely got another name.
  const isGone = (time: RunTime): boolean =>
    isRemoved(time.at) && (stored || !time.at.schedule || chainsAt(subject.report, time) < chainsAt(base, time));
  if (lost.length > 0) return lost.some(isGone) ? [ask('effect', 'review.schedule.lost', facts)] : [];
  const isUnfed = before.producers.length > 0 && after.producers.length === 0 && after.consumers.length > 0;
  return isUnfed && before.producers.some(isRemoved)
    ? [ask('effect', 'review.unfed', { name: chainTitle(after), was: distinct(before.producers.map(({ name, file }) => name ?? file)) })]
    : [];
}

/** A file that was not analysed leaves the schedules in other files to be compared. */
function analysedSchedules(subject: Subject, base: Report): Question[] {
  const { before, after, partialSteps: steps, unanalysed = [] } = subject.change ?? {};
  if (!before || !after || !steps) return [];
  const { lost, gained } = changedTimes(before, after);
  const places = [...lost, ...gained].flatMap(({ at }) => [at, ...at.via, ...(at.triggers ?? []).flatMap((one) => [one, ...one.path])]);
  const isAnalysed = places.length > 0 && !places.some(({ file }) => unanalysed.includes(file));
  return isAnalysed ? schedules({ subject, before, after, steps, base }) : [];
}

/** One wrapper may make the schedules of many chains, and is asked about once. */
function scheduleIds({ before, after, steps }: Edit): Question[] {
  // A chain under a new name is asked about its old schedule anyway.
  if (steps.removesSchedules || before.id !== after.id) return [];
  return steps.rekeyed.map(({ from, to, at }) => {
    const question = ask('deploy', 'review.schedule.rekeyed', { had: from !== '', from, has: to !== '', to, at });
    return { ...question, cause: question.text };
  });
}

/** A value is asked about once, however many workers read it, and only where both versions show it. */
function settings({ subject, steps }: Edit): Question[] {
  const isTelling = ({ says, facts: { from, to } }: Phrase): boolean =>
    (says === 'checklist.changed.grant' || says === 'checklist.changed.default') &&
    ((typeof from === 'string' && typeof to === 'string') || JSON.stringify(to) === JSON.stringify(message('checklist.notGiven')));
  const changed = (subject.change?.differences ?? []).filter(isTelling);
  return [
    ...changed.map((change) => ({ ...ask('config', 'review.config.changed', { changes: { each: [change] } }), cause: change })),
    ...newSettings(steps),
  ];
}

/** Credentials that are new to the application. One that is required is a matter for the deploy. */
function newSettings({ settings }: StepChanges): Question[] {
  const reads = settings.filter(({ kind, required }) => kind === 'credential' && !required);
  const question = ask('config', 'review.config.gained', { reads: reads.map(namedAt), n: reads.length });
  return reads.length > 0 ? [{ ...question, cause: reads.map(({ name }) => name) }] : [];
}
