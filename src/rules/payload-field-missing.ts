import type { FieldFacts } from '../chains/worker/facts';
import { message } from '../model/message';
import type { SentPayload } from '../model/worker';
import { type Fault, type Rule, jobName, relatedAt } from './rule';

/** The field's own object is there and fully known, and does not hold it. */
function lacks({ fields, open }: SentPayload, name: string): boolean {
  const parent = name.slice(0, Math.max(0, name.lastIndexOf('.')));
  const isWrittenOut = parent === '' || fields.some((field) => field.name === parent && field.type === 'object');
  return isWrittenOut && !open.some((path) => path === '' || path === parent || parent.startsWith(`${path}.`)) && !fields.some((field) => field.name === name);
}

export const payloadFieldMissing: Rule = {
  id: 'payload-field-missing',
  check({ chain, handlers }) {
    const needed = handlers.flatMap(({ facts }) => facts.fields).filter(({ field }) => field.required);
    // A value that is only handed on may be optional by nature. It is a fault where it is an id, or where no producer sends it.
    const isFault = ({ field: { name }, throws }: FieldFacts): boolean => throws || /(^|\.)id$|Id$|_id$/.test(name) || chain.producers.every(({ payload }) => payload && lacks(payload, name));
    return chain.producers.flatMap((producer) => needed.filter((facts) => producer.payload && lacks(producer.payload, facts.field.name) && isFault(facts)).map(({ field, throws }): Fault => ({
      at: producer,
      severity: throws ? 'error' : 'warning',
      subject: field.name,
      message: message(throws ? 'rules.fieldMissing.throws' : 'rules.fieldMissing.undefined', { job: jobName(chain), field: field.name }),
      related: relatedAt(field, message('rules.related.fieldRead', { field: field.name })),
    })));
  },
};
