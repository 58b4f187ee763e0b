// What a review says of a field that one version's jobs lack. A failure is claimed only where the handler is seen to throw without it.
import type { Chain } from '../../model/chain';
import type { ReadField } from '../../model/worker';
import { phrase, type Phrase } from './phrase';
import type { Question } from './question';
import { readFields, type ChainChange } from './subject';

function fieldsIn({ facts: { names } }: Phrase, reader: Chain | undefined): ReadField[] {
  const reads = reader ? readFields(reader) : [];
  return [names].flat().flatMap((name) => reads.find((read) => read.name === name) ?? []);
}

const namesOf = (fields: readonly ReadField[]): string[] => fields.map(({ name }) => name);

/** The Deploy or Rollback box as far as the code bears it out. Any other question stays as it is. */
export function withProvenFields(question: Question, change: ChainChange | undefined): Question[] {
  const { text } = question;
  const side = text.says === 'checklist.deploy.field' ? 'after' : text.says === 'checklist.rollback.needs' ? 'before' : undefined;
  if (!side || !change) return [question];
  const all = fieldsIn(text, change[side]);
  const fields = all.filter(({ name }) => !change.incidentalFields?.[side].includes(name));
  const [at] = fields;
  if (!at) return [];
  const enforced = fields.filter((field) => field.enforced);
  const facts = { names: namesOf(fields), n: fields.length, at };
  const reworded = (): Phrase => {
    if (enforced.length === 0) return phrase(side === 'after' ? 'review.field.undefined' : 'review.field.undefinedBefore', facts);
    return phrase(text.says, side === 'after' ? facts : { names: namesOf(enforced) });
  };
  return [{ ...question, text: { ...reworded(), standsFor: text } }];
}

/** For the line that says what changed: a field that is not enforced is read, and not needed. */
export function withProvenNeeds(difference: Phrase, after: Chain | undefined): Phrase[] {
  if (difference.says !== 'checklist.changed.needs') return [difference];
  const fields = fieldsIn(difference, after);
  const [needed, read] = [fields.filter(({ enforced }) => enforced), fields.filter(({ enforced }) => !enforced)];
  return [
    ...(needed.length > 0 ? [phrase(difference.says, { names: namesOf(needed) })] : []),
    ...(read.length > 0 ? [phrase('review.changed.readsField', { names: namesOf(read), n: read.length })] : []),
  ];
}
