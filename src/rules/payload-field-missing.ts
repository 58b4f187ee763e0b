import { placeKey } from '../chains/order';
import type { FieldFacts } from '../chains/worker/facts';
import type { Chain } from '../model/chain';
import { message } from '../model/message';
import type { Severity } from '../model/rule-ids';
import type { SentPayload } from '../model/worker';
import { type Fault, type Rule, jobName, relatedAt } from './rule';
import { type PlacedSend, parentOf, sendsOn } from './sends';

/** Where more producers than this leave out a field that is only handed on, they mean to. */
const MAX_SLIPS = 2;
const ID = /(^|\.)id$|Id$|_id$/;
const ADDRESS = /(^|\.)(to|email|(to|recipient|receiver)_?(email|address)?)$/i;

/** The field's own object is there and fully known, and does not hold it. */
function lacks({ fields, open }: SentPayload, name: string): boolean {
  const parent = parentOf(name);
  const isWrittenOut = parent === '' || fields.some((field) => field.name === parent && field.type === 'object');
  return (
    isWrittenOut &&
    !open.some((path) => path === '' || path === parent || parent.startsWith(`${path}.`)) &&
    !fields.some((field) => field.name === name)
  );
}

/** A value that is only handed on may be optional by nature, unless it is an id or a mail's address, or no producer sends it. */
function severityOf(
  { field: { name }, throws, isDropped, feedsEffect }: FieldFacts,
  { effects }: Chain,
  sends: readonly PlacedSend[],
): Severity {
  if (throws || isDropped) return 'error';
  const isAddress = ADDRESS.test(name) && effects.some(({ kind }) => kind === 'email');
  const lacking = sends.filter(({ payload }) => lacks(payload, name)).length;
  const isEssential = isAddress || ((ID.test(name) || lacking === sends.length) && lacking <= MAX_SLIPS);
  return feedsEffect && isEssential ? 'warning' : 'info';
}

/** A flag that other producers send is off where it is left out. */
const isOptionalFlag = ({ field, throws, isDropped }: FieldFacts, sends: readonly PlacedSend[]): boolean =>
  !throws && !isDropped && sends.some(({ payload }) => payload.fields.some(({ name, type }) => name === field.name && type === 'boolean'));

export const payloadFieldMissing: Rule = {
  id: 'payload-field-missing',
  check(chainFacts) {
    const { chain, handlers } = chainFacts;
    const sends = sendsOn(chainFacts);
    // Where one registration stands for several handlers, it is not known which of them gets this job.
    const isSure = (index: number): boolean =>
      chain.consumers.filter((other) => placeKey(other) === placeKey(chain.consumers[index] ?? other)).length === 1;
    const needed = handlers.map(({ facts: { fields } }, index) =>
      isSure(index) ? fields.filter((facts) => facts.field.required && !isOptionalFlag(facts, sends)) : [],
    );
    return sends.flatMap(({ at, payload, reaches }) =>
      needed
        .flatMap((fields, index) => (reaches(index) ? fields : []))
        .filter(({ field }) => lacks(payload, field.name))
        .map((facts): Fault => ({
          at,
          severity: severityOf(facts, chain, sends),
          subject: facts.field.name,
          message: message(`rules.fieldMissing.${facts.throws ? 'throws' : facts.isDropped ? 'dropped' : 'undefined'}`, {
            job: jobName(chain),
            field: facts.field.name,
          }),
          related: relatedAt(facts.field, message('rules.related.fieldRead', { field: facts.field.name })),
        })),
    );
  },
};
