import { hiddenEnds } from './producer-pairs';
import { ask, type Edit, type Question } from './question';
import { readFields, sends, sentFields } from './subject';

/** The worker has begun to read a field that no producer sends. It does not fail on that, or there would be a finding. */
export function unsentFields({ before, after, subject, steps }: Edit): Question[] {
  const knowsProducers = !after.elsewhere && hiddenEnds(subject.report, after, 'producer') === 0;
  // A job that is given nothing reads its payload only for a run by hand.
  if (!knowsProducers || sentFields(after).length === 0 || before.consumers.length === 0) return [];
  const isReported = (name: string): boolean =>
    subject.findings.some(
      ({ rule, severity, message }) => rule === 'payload-field-missing' && severity !== 'info' && message.values?.field === name,
    );
  const unsent = readFields(after).filter(
    ({ name }) => after.producers.every(({ payload }) => sends(payload, name) === 'no') && !before.reads?.some((old) => old.name === name),
  );
  const asked = unsent.filter(
    ({ name }) => !unsent.some((outer) => name.startsWith(`${outer.name}.`)) && !isReported(name) && steps.evidence.showsNewName(name),
  );
  const facts = { names: asked.map(({ name }) => name), n: asked.length, producers: after.producers };
  return asked[0] ? [ask('effect', 'review.field.unsent', { ...facts, at: asked[0] })] : [];
}
