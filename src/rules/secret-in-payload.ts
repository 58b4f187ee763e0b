import { placeKey } from '../chains/order';
import { isCredential } from '../heuristics/credential-name';
import type { Chain } from '../model/chain';
import { message } from '../model/message';
import { jobName, relatedAt, relatedHandlers, type Fault, type Rule } from './rule';
import { mayHoldUnseen, sendsOn, type PlacedSend } from './sends';

/** One record that is passed along from many places is one fault. */
const MAX_UNSEEN = 3;

function sentBy({ at, payload }: PlacedSend, chain: Chain): Fault[] {
  return payload.fields.flatMap((field): Fault[] => {
    if (field.secret === undefined) return [];
    const related = [...relatedAt(field, message('rules.related.fieldSent', { field: field.name })), ...relatedHandlers(chain)];
    const text = message('rules.secret', { job: jobName(chain), field: field.name, source: field.secret });
    return [{ at, severity: 'warning', subject: field.name, cause: `${chain.id} ${field.name}`, message: text, related }];
  });
}

/** A producer sends a whole record, and the handler shows what is in it. */
function shownByHandler(sends: readonly PlacedSend[], chain: Chain): Fault[] {
  const read = chain.reads?.find(
    ({ name, required, possible }) => required && !possible && isCredential(name.slice(name.lastIndexOf('.') + 1)),
  );
  if (!read) return [];
  const { name: field } = read;
  return sends
    .filter(({ payload }) => mayHoldUnseen(payload, field))
    .slice(0, MAX_UNSEEN)
    .map(({ at }) => ({
      at,
      severity: 'warning',
      subject: field,
      cause: placeKey(read),
      message: message('rules.secret.read', { job: jobName(chain), field }),
      related: relatedAt(read, message('rules.related.fieldRead', { field })),
    }));
}

export const secretInPayload: Rule = {
  id: 'secret-in-payload',
  side: 'producer',
  check(facts) {
    const sends = sendsOn(facts);
    return [...sends.flatMap((send) => sentBy(send, facts.chain)), ...shownByHandler(sends, facts.chain)];
  },
};
