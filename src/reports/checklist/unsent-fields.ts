import type { Chain } from '../../model/chain';
import { groupBy } from '../../model/lists';
import { unreadableFields } from './deploy';
import type { CodeComparison } from './edited-code';
import { past } from './phrase';
import { hiddenEnds, producerPairs } from './producer-pairs';
import { ask, type Edit, type Question } from './question';
import { readFields, sends, sentFields, surelyLacks, type Subject } from './subject';

const isReported = ({ findings }: Subject, name: string): boolean =>
  findings.some(({ rule, severity, message }) => rule === 'payload-field-missing' && severity !== 'info' && message.values?.field === name);

/** The worker has begun to read a field that no producer sends. It does not fail on that, or there would be a finding. */
export function unsentFields({ before, after, subject, steps }: Edit): Question[] {
  const knowsProducers = !after.elsewhere && hiddenEnds(subject.report, after, 'producer') === 0;
  // A job that is given nothing reads its payload only for a run by hand.
  if (!knowsProducers || sentFields(after).length === 0 || before.consumers.length === 0) return [];
  const unsent = readFields(after).filter(
    ({ name }) =>
      after.producers.every(({ payload }) => sends(payload, name) === 'no') &&
      !before.reads?.some((old) => `.${name}`.endsWith(`.${old.name}`)),
  );
  const asked = unsent.filter(
    (read) =>
      !unsent.some((outer) => read.name.startsWith(`${outer.name}.`)) &&
      !isReported(subject, read.name) &&
      steps.evidence.showsNewRead(read),
  );
  const facts = { names: asked.map(({ name }) => name), n: asked.length, producers: after.producers };
  return asked[0] ? [ask('effect', 'review.field.unsent', { ...facts, at: asked[0] })] : [];
}

/** A schema requires a field that it let jobs go without. Where an old enqueue surely lacks it, the box about the deploy says so. */
export function requiredFields(before: Chain, after: Chain, code: CodeComparison): Question[] {
  const wasOptional = (name: string): boolean => readFields(before).some((old) => old.name === name && old.validated && !old.required);
  const mayLack = (name: string): boolean =>
    before.producers.length === 0 || before.producers.some(({ payload }) => sends(payload, name) === 'unknown');
  const fields = readFields(after)
    .filter(({ name, validated, enforced }) => validated && enforced && wasOptional(name) && mayLack(name) && !surelyLacks(before, name))
    .filter(({ name }) => code.editsFileWith(name.split('.').slice(-1)));
  const names = fields.map(({ name }) => name);
  return fields[0] ? [ask('deploy', 'review.field.required', { names, n: names.length, at: fields[0] })] : [];
}

/** A producer has stopped sending a field that the worker reads as before, and no warning says so. */
export function droppedFields({ before, after, subject, steps }: Edit): Question[] {
  const dropped = producerPairs(before, after).kept.flatMap(({ from, to }) => {
    // A worker that reads what is sent instead keeps the old read for queued jobs, or for other producers.
    const isTakenInstead = ({ name }: { name: string }): boolean =>
      sends(from.payload, name) === 'no' &&
      (steps.evidence.namesOnlyIn('after', name) || readFields(after).some((read) => read.name === name));
    if (to.payload?.fields.some(isTakenInstead)) return [];
    const gone = readFields(after).filter(({ name }) => sends(from.payload, name) === 'yes' && sends(to.payload, name) === 'no');
    return gone
      .filter(({ name }) => !gone.some((outer) => name.startsWith(`${outer.name}.`)))
      .filter(({ name }) => !isReported(subject, name) && steps.evidence.showsFieldDropped(from, name))
      .map((read) => ({ read, producer: to }));
  });
  return [...groupBy(dropped, ({ read }) => read.name).values()].map((all) =>
    ask('deploy', 'review.field.dropped', { producers: all.map(({ producer }) => producer), name: all[0].read.name, at: all[0].read }),
  );
}

/** Both ends trade one field for another. The worker guards its read, so a queued job does not fail: it goes without the value. */
export function tradedFields({ before, after, steps }: Edit): Question[] {
  const outermostOnlyIn = (own: Chain, other: Chain): string[] => {
    const names = sentFields(own).flatMap(({ name }) =>
      other.producers.every(({ payload }) => sends(payload, name) === 'no') ? name : [],
    );
    return names.filter((name) => !names.some((outer) => name.startsWith(`${outer}.`)));
  };
  if ([before, after].some(({ producers, consumers }) => producers.length === 0 || consumers.length === 0)) return [];
  const from = outermostOnlyIn(before, after).filter((name) => steps.evidence.namesOnlyIn('before', name));
  const to = outermostOnlyIn(after, before).filter((name) => steps.evidence.namesOnlyIn('after', name));
  const hasBox = unreadableFields(before, after).length + unreadableFields(after, before).length > 0;
  if (hasBox) return [];
  if (from.length > 0 && to.length > 0) return [ask('deploy', 'review.field.traded', { from, to })];

  // Where a payload is not fully followed, the worker's reads tell of the trade, and the box says nothing of what queued jobs hold.
  const isOpen = (name: string): boolean => before.producers.every(({ payload }) => sends(payload, name) === 'unknown');
  const [lost, gained] = [steps.evidence.readOnlyIn('before'), steps.evidence.readOnlyIn('after')];
  const fresh = gained.filter(({ name }) => isOpen(name) && steps.evidence.showsFieldSent(name));
  const facts = { from: lost.map(({ name }) => name), to: fresh.map(({ name }) => name) };
  return lost.length > 0 && fresh[0] ? [ask('deploy', 'review.field.readInstead', { ...facts, at: fresh[0] })] : [];
}

/** The worker has stopped passing on a field that is sent as before, and reads no other in its stead. */
export function ignoredFields({ before, after, steps: { evidence } }: Edit): Question[] {
  if (evidence.readOnlyIn('after').length > 0) return [];
  const sendersOf = (chain: Chain, name: string): Chain['producers'] =>
    chain.producers.filter(({ payload }) => sends(payload, name) === 'yes');
  return evidence.readOnlyIn('before').flatMap((read) => {
    const producers = sendersOf(after, read.name);
    const isSentAsBefore = producers.length > 0 && producers.length >= sendersOf(before, read.name).length;
    return isSentAsBefore && evidence.showsFieldWithheld(read)
      ? ask('effect', 'review.field.ignored', { name: read.name, at: past(read), producers })
      : [];
  });
}
