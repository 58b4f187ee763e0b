import { isCredential } from '../chains/worker/credentials';
import type { Chain, Producer } from '../model/chain';
import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt, relatedHandlers } from './rule';

/** One record that is passed along from many places is one fault. */
const MAX_UNSEEN = 3;

function sentBy(producer: Producer, chain: Chain): Fault[] {
  return (producer.payload?.fields ?? []).flatMap((field): Fault[] => {
    if (field.secret === undefined) return [];
    const related = [...relatedAt(field, message('rules.related.fieldSent', { field: field.name })), ...relatedHandlers(chain)];
    const text = message('rules.secret', { job: jobName(chain), field: field.name, source: field.secret });
    return [{ at: producer, severity: 'warning', subject: field.name, message: text, related }];
  });
}

/** A producer sends a whole record, and the handler shows what is in it. */
function shownByHandler(chain: Chain): Fault[] {
  const read = chain.reads?.find(
    ({ name, required, possible }) => required && !possible && isCredential(name.slice(name.lastIndexOf('.') + 1)),
  );
  if (!read) return [];
  const { name: field } = read;
  const parent = field.slice(0, Math.max(0, field.lastIndexOf('.')));
  const sendsUnseen = ({ payload }: Producer): boolean => {
    const isWrittenOut = (name: string): boolean =>
      payload?.fields.some((sent) => sent.name === name && (name === field || sent.type === 'object')) === true;
    return payload !== undefined && !isWrittenOut(field) && (payload.open.includes(parent) || (parent !== '' && !isWrittenOut(parent)));
  };
  return chain.producers
    .filter(sendsUnseen)
    .slice(0, MAX_UNSEEN)
    .map((producer) => ({
      at: producer,
      severity: 'warning',
      subject: field,
      message: message('rules.secret.read', { job: jobName(chain), field }),
      related: relatedAt(read, message('rules.related.fieldRead', { field })),
    }));
}

export const secretInPayload: Rule = {
  id: 'secret-in-payload',
  check: ({ chain }) => [...chain.producers.flatMap((producer) => sentBy(producer, chain)), ...shownByHandler(chain)],
};
