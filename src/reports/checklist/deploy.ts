import { libraryNamed } from '../../libraries';
import type { Chain } from '../../model/chain';
import type { Report } from '../../model/report';
import type { ReadField } from '../../model/worker';
import { chainTitle } from '../wording/chain';
import { retypedFields, workerConfig } from './differences';
import type { Side } from './edited-code';
import { namedAt, phrase, type Phrase } from './phrase';
import { mayHaveHidden } from './producer-pairs';
import { isReported, readFields, sends, sentFields, surelyLacks, type Subject } from './subject';

/** What goes wrong while old and new code run side by side, in either direction. With `base`, a variable that any worker needed before is not new. */
export function deployChecks(subject: Subject, base?: Report): Phrase[] {
  const { before, after, unanalysed } = subject.change ?? {};
  if (unanalysed) return [phrase('cli.incomplete.compare', { files: unanalysed })];
  if (before && !after) return base && mayHaveHidden(base, subject.report, before, 'consumer') ? [] : unhandled(before, subject);
  if (!after) return [];
  const isHidden = base && mayHaveHidden(base, subject.report, after, 'consumer');
  const inFlight = before
    ? [...(isHidden ? [] : stranded(before, after, subject)), ...payloads(before, after, subject)]
    : newChain(after, subject);
  return [...inFlight, ...newVariables(subject, after, base)];
}

/** The fields that `reader`'s worker newly needs, and that jobs from `writer`'s producers lack. */
export function unreadableFields(writer: Chain, reader: Chain): ReadField[] {
  const wasNeeded = (name: string): boolean => readFields(writer).some((read) => read.name === name && read.required);
  const lacking = readFields(reader).filter(({ name, required }) => required && surelyLacks(writer, name) && !wasNeeded(name));
  return lacking.filter(({ name }) => !lacking.some((outer) => name.startsWith(`${outer.name}.`)));
}

/** A worker that takes every job of the queue still takes those with the old name. So may one whose queue is not known. */
export function isStillTaken(old: Chain, { report }: Pick<Subject, 'report'>): boolean {
  const { unnamedJob, jobIs } = libraryNamed(old.library);
  const takesAll = (chain: Chain): boolean =>
    chain.job === '*' || (unnamedJob === undefined && chain.consumers.some(({ dispatch }) => !dispatch));
  return report.chains.some(
    (chain) =>
      chain.library === old.library &&
      (chain.queue === old.queue || (chain.queue === '*' && chain.job === old.job)) &&
      chain.consumers.length > 0 &&
      (chain.job === old.job || (!jobIs && takesAll(chain))),
  );
}

function unhandled(before: Chain, subject: Subject): Phrase[] {
  if (before.consumers.length === 0 || isStillTaken(before, subject) || subject.change?.handlerStays) return [];
  // What only a schedule starts has no backlog to lose.
  if (before.producers.length > 0 && before.producers.every(({ kind }) => kind === 'schedule')) return oldSchedule(before);
  return [phrase('checklist.deploy.unhandled', { name: chainTitle(before) }), ...oldSchedule(before)];
}

/** A schedule that the library stores outlives the code that made it. */
function oldSchedule(before: Chain): Phrase[] {
  const isStored = libraryNamed(before.library).storesSchedules && before.producers.some(({ kind }) => kind === 'schedule');
  return isStored ? [phrase('checklist.deploy.oldSchedule', { name: chainTitle(before) })] : [];
}

function stranded(before: Chain, after: Chain, subject: Subject): Phrase[] {
  const [consumer] = after.consumers;
  const hasBacklog = before.consumers.length > 0 && before.producers.some(({ kind }) => kind !== 'schedule');
  if (consumer && hasBacklog && before.library !== after.library)
    return [phrase('review.otherLibrary', { from: before.library, to: after.library }), ...oldSchedule(before)];
  if (before.id !== after.id || !consumer) return unhandled(before, subject);
  const prefix = before.consumers[0]?.prefix;
  const isMoved = prefix !== undefined && after.consumers.every((other) => other.prefix !== undefined && other.prefix !== prefix);
  return isMoved ? [phrase('checklist.deploy.prefix', { prefix, at: consumer })] : [];
}

/** Whether a producer leaves the field out in this version alone. One that does so in both is no matter of the deploy. */
function lacksAlone(own: Chain, other: Chain, field: string): boolean {
  const lacking = ({ producers }: Chain): string[] =>
    producers.filter(({ payload }) => sends(payload, field) === 'no').map(({ file, name = '' }) => `${file}#${name}`);
  return lacking(own).some((producer) => !lacking(other).includes(producer));
}

const names = (fields: readonly { name: string }[]): string[] => fields.map(({ name }) => name);

/** The fields that `reader`'s worker needs, and that only `writer`'s jobs lack. One that both versions' jobs lack is a finding. */
function lackedFields(writer: Chain, reader: Chain): ReadField[] {
  const isSent = (name: string): boolean => reader.producers.some(({ payload }) => sends(payload, name) !== 'no');
  return unreadableFields(writer, reader).filter(({ name }) => isSent(name) && lacksAlone(writer, reader, name));
}

/** The box for fields that the worker of one `side` would miss. A failure is claimed only where its handler is seen to throw without them. */
function missingFields(side: Side, lacked: readonly ReadField[], { change }: Subject): Phrase[] {
  const fields = lacked.filter(({ name }) => !change?.incidentalFields?.[side].includes(name));
  const enforced = fields.filter((field) => field.enforced);
  const factsOf = (all: readonly ReadField[]): Phrase['facts'] => ({ names: names(all), n: all.length, at: all[0] ?? '' });
  const failure = (all: readonly ReadField[]): Phrase =>
    side === 'after' ? phrase('checklist.deploy.field', factsOf(all)) : phrase('checklist.rollback.needs', { names: names(all) });
  const text =
    enforced.length > 0
      ? failure(side === 'after' ? fields : enforced)
      : phrase(side === 'after' ? 'review.field.undefined' : 'review.field.undefinedBefore', factsOf(fields));
  // Version 0.1.0 had one wording for all the fields, and its ticks go by that.
  return fields.length > 0 ? [{ ...text, standsFor: failure(lacked) }] : [];
}

function payloads(before: Chain, after: Chain, subject: Subject): Phrase[] {
  const checks = missingFields('after', lackedFields(before, after), subject);

  for (const field of retypedFields(before, after)) {
    const at = readFields(after).find(({ name }) => name === field.name);
    if (at) checks.push(phrase('checklist.deploy.type', { ...field, at }));
  }

  const breaking = missingFields('before', lackedFields(after, before), subject);
  const ignored = names(sentFields(after)).filter(
    (name) => surelyLacks(before, name) && names(readFields(after)).includes(name) && !names(before.reads ?? []).includes(name),
  );
  if (breaking.length > 0) checks.push(...breaking);
  else if (ignored.length > 0 && before.consumers.length > 0) {
    checks.push(phrase('checklist.rollback.ignores', { names: ignored, n: ignored.length }));
  }
  return checks;
}

function newChain(chain: Chain, { report }: Subject): Phrase[] {
  const [producer, consumer] = [chain.producers[0], chain.consumers[0]];
  if (!producer || !consumer) return [];
  // On a queue of its own, a job only waits for its worker. On a shared one, an old worker takes it.
  const isShared =
    consumer.dispatch !== undefined &&
    report.chains.some(({ id, library, queue }) => id !== chain.id && library === chain.library && queue === chain.queue);
  const facts = { name: chainTitle(chain), producer, handler: namedAt(consumer.handler) };
  return [phrase(isShared ? 'checklist.deploy.workerFirst' : 'checklist.rollback.newQueue', facts)];
}

function newVariables(subject: Subject, after: Chain, base?: Report): Phrase[] {
  const earlier = base?.chains ?? (subject.change?.before ? [subject.change.before] : []);
  const known = new Set(earlier.flatMap(workerConfig).map((read) => read.name));
  const isGiven = ({ deployments = [] }: Chain['config'][number]): boolean =>
    deployments.length > 0 && deployments.every(({ given }) => given === 'yes');
  const added = workerConfig(after).filter((read) => !known.has(read.name) && read.required && !read.shared && !isGiven(read));
  // One that the application had before is taken to be set, unless a deployment shows that the worker lacks it.
  const fresh = base && subject.change?.steps?.settings;
  const unreported = added
    .filter((read) => !isReported(subject, 'worker-env-missing', read))
    .flatMap((read) =>
      !fresh || (read.missing && subject.change?.steps?.evidence.namesVariableAnew(read))
        ? read
        : (fresh.find(({ name, required }) => required && name === read.name) ?? []),
    );
  if (unreported.length === 0) return [];
  const grants = unreported.flatMap(({ deployments = [] }) => deployments);
  const lacking = grants.filter(({ given }) => given === 'no').map(({ deployment }) => deployment);
  const facts = { reads: unreported.map(namedAt), n: unreported.length };
  const isUngiven = unreported.every(({ missing }) => missing) && lacking.length > 0;
  return [isUngiven ? phrase('checklist.deploy.ungiven', { ...facts, lacking }) : phrase('checklist.deploy.variable', facts)];
}
