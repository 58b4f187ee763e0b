import type { ChainFacts } from '../chains/analyse';
import type { FieldFacts } from '../chains/worker/facts';
import { callOnPayload } from '../chains/worker/fields';
import { methodsOfPayload } from '../chains/worker/sent-payload';
import { givesBigIntJson } from '../index/side-searches';
import { message } from '../model/message';
import type { Place } from '../model/place';
import type { SentField, SentPayload, ValueType } from '../model/worker';
import { type Fault, type Rule, jobName, relatedAt } from './rule';
import { mayHoldUnseen, sendsOn } from './sends';

const MEMBERS: Partial<Record<ValueType, RegExp>> = {
  Date: /^(get|set)[A-Z]|^valueOf$|^to(ISO|UTC|Date|Time|LocaleDate|LocaleTime)String$/,
  Map: /^(get|set|has|size|keys|values|entries|forEach|delete|\*)$/,
  Set: /^(add|has|size|keys|values|entries|forEach|delete|\*)$/,
  Buffer: /^(toString|length|byteLength|slice|subarray|read\w+|copy|equals)$/,
};

type Sent = Pick<SentField, 'name' | 'type' | 'methods'>;

/** The fields that the handler needs as dates, and that come inside an object which is not written out. */
const unseenDates = (payload: SentPayload, read: readonly FieldFacts[]): Sent[] =>
  read
    .filter(({ field }) => field.type === 'Date' && field.required && !field.validated && mayHoldUnseen(payload, field.name))
    .map(({ field: { name } }) => ({ name, type: 'Date' }));

/** Where the handler uses a field as what it was before it became JSON. */
function misuse(sent: Sent, type: ValueType, { field, members, isRaw }: FieldFacts): Place | undefined {
  if (type === 'instance') return members.find(({ name }) => sent.methods?.includes(name));
  if (field.validated) return field.type === type && type in MEMBERS ? field : undefined;
  // Bytes that are handed on as they are reach a file or a package as a plain object.
  return (
    members.find(({ name }) => MEMBERS[type]?.test(name)) ??
    (type === 'Buffer' && isRaw && field.required && members.length === 0 ? field : undefined)
  );
}

/** The payload itself is an instance, and the handler calls a method of it. */
function lostMethods({ chain, linked, handlers }: ChainFacts): Fault[] {
  return linked.producers.flatMap((producer): Fault[] => {
    const methods = methodsOfPayload(producer);
    const consumers = methods.length > 0 ? linked.consumers : [];
    const [use] = consumers.flatMap((end, index) => (handlers[index] && callOnPayload(handlers[index].reach, end, methods)) ?? []);
    if (!use) return [];
    const text = message('rules.notSerializable.instance', { job: jobName(chain), method: use.name });
    return [
      {
        at: producer.place,
        severity: 'error',
        subject: use.name,
        message: text,
        related: relatedAt(use, message('rules.related.fieldRead', { field: use.name })),
      },
    ];
  });
}

export const payloadNotSerializable: Rule = {
  id: 'payload-not-serializable',
  check(chainFacts, { flow }) {
    const { chain, handlers } = chainFacts;
    const read = handlers.flatMap(({ facts }) => facts.fields);
    const misused = sendsOn(chainFacts).flatMap(({ at, payload }) =>
      [...payload.fields, ...unseenDates(payload, read)].flatMap((sent): Fault[] => {
        const facts = read.find(({ field }) => field.name === sent.name);
        // No JSON value has a Date's methods, so such a use tells what was sent.
        const type = sent.type === 'unknown' && facts?.field.type === 'Date' ? 'Date' : sent.type;
        const use = facts && misuse(sent, type, facts);
        if (chainFacts.linked.behaviour.keeps?.includes(type) || (!use && (type !== 'BigInt' || givesBigIntJson(flow)))) return [];
        const values = { job: jobName(chain), field: sent.name, type };
        return [
          {
            at,
            severity: 'error',
            subject: sent.name,
            message: message(type === 'BigInt' ? 'rules.notSerializable.bigint' : 'rules.notSerializable.used', values),
            related: relatedAt(use, message('rules.related.fieldRead', { field: sent.name })),
          },
        ];
      }),
    );
    return [...misused, ...lostMethods(chainFacts)];
  },
};
