import {
  constant,
  force,
  isNullish,
  known,
  lineageOf,
  memberOf,
  patternOf,
  slotsOf,
  stringOf,
  type ApiValue,
  type Flow,
  type Instance,
  type Lazy,
  type Slot,
  type Value,
  type Values,
} from '../../flow';
import { hasWord } from '../../heuristics/words';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { looksSecret } from '../../model/secrets';
import type { SentField, SentPayload } from '../../model/worker';
import { defineQuery } from '../../query/define';
import { placeOf } from '../../syntax/place';
import { namesAlong } from '../../syntax/public-names';
import type { ProducerEndpoint } from '../join';
import { secretIn, secretsSpreadFrom } from './credentials';
import { folderOf, uploadFolder } from './folders';
import { payloadsByCaller } from './payload-callers';
import { isWorkingData } from './plain-data';
import { methodsOf, typeOf } from './sent-types';
import { specialCasesAmong } from './special-cases';

const MAX_FIELDS = 60;
const MAX_NESTING = 2;

function folderIn(flow: Flow, lazy: Lazy, values: Values): string | undefined {
  if (!('expr' in lazy)) return undefined;
  const { module } = lazy.frame.fn;
  const [holder = '', last] = namesAlong(lazy.expr).slice(-2);
  if (last === 'path' && hasWord(holder, ['file', 'upload', 'image', 'photo', 'video', 'attachment']))
    return uploadFolder(flow, lazy.frame);
  return folderOf(
    flow,
    values.filter((value) => value.kind === 'text' && patternOf(value).startsWith('/')),
    module.file,
  );
}

const hasSlots = (value: Value): boolean =>
  value.kind === 'object' || value.kind === 'rest' || (value.kind === 'table' && !value.isMap && value.slots.length > 0 && !value.node);

/** The fields of a class that only holds what its constructor is given: `new OrderPaid(id, total)`. */
function slotsOfInstance(flow: Flow, instance: Instance): Slot[] | undefined {
  const { node } = instance.of;
  const isPlain =
    instance.args?.length &&
    !node.extends &&
    node.construct?.calls.every(({ name }) => name !== 'assign') &&
    !lineageOf(flow, instance.of).classes.some((one) => one.node.members.some(({ name }) => name === 'toJSON'));
  if (!isPlain) return undefined;
  const written = node.module.writes.flatMap(({ fn, target, key }) =>
    fn.owner === node && target.kind === 'this' && key?.kind === 'literal' ? [String(key.value)] : [],
  );
  const declared = node.members.filter(({ kind, isStatic }) => kind === 'field' && !isStatic).map(({ name }) => name);
  // A `#field` is not serialised.
  return [...new Set([...declared, ...written])]
    .filter((name) => !name.startsWith('#'))
    .map((name) => ({ key: constant(name), value: known(memberOf(flow, instance, name)) }));
}

function spreadSecrets(flow: Flow, value: Value, prefix: string): SentField[] {
  if (value.kind !== 'object') return [];
  const { node, frame } = value;
  return node.properties
    .filter(({ key }) => !key)
    .flatMap((spread) =>
      secretsSpreadFrom(flow, spread.value, frame).map((secret): SentField => ({
        ...placeOf(frame.fn.module, spread),
        name: prefix ? `${prefix}.${secret}` : secret,
        type: 'string',
        secret,
      })),
    );
}

function collect(flow: Flow, all: Values, prefix: string, end: ProducerEndpoint, into: SentPayload): void {
  const special = specialCasesAmong(all);
  const values = all.filter((value) => !special.includes(value));
  const [whole, other] = values;
  const ofInstance = whole?.kind === 'instance' && !other && prefix === '' ? slotsOfInstance(flow, whole) : undefined;
  const branches = ofInstance
    ? [ofInstance]
    : values.filter(hasSlots).map((value) => flow.query(() => slotsOf(flow, value), prefix ? 'near' : 'far'));
  const slots = branches.flat();
  const isInEvery = (name: string): boolean => branches.every((branch) => branch.some(({ key }) => (stringOf(key) ?? name) === name));
  const isMissing = (value: Value): boolean => isNullish(value) && prefix === '';
  if (
    values.length === 0 ||
    special.length > 0 ||
    (!ofInstance && values.some((value) => !hasSlots(value) && !isMissing(value))) ||
    slots.some(({ key }) => key.kind !== 'constant')
  )
    into.open.push(prefix);
  for (const { key, value: lazy, at } of slots) {
    const own = stringOf(key);
    if (own === undefined) continue;
    const name = prefix ? `${prefix}.${own}` : own;
    const found =
      'expr' in lazy && lazy.expr.kind !== 'object' && lazy.expr.kind !== 'template' && isWorkingData(lazy.expr, lazy.frame)
        ? []
        : flow.withoutCallerSearch(() => force(flow, lazy));
    const [only] = found;
    const secret = secretIn(own, lazy, found);
    const literal = found.length === 1 && only?.kind === 'constant' && !only.env ? (only.value ?? undefined) : undefined;
    const isShown = literal !== undefined && !secret && !looksSecret(own, String(literal)) && String(literal).length <= 80;
    into.fields.push({
      ...(at ? placeOf(at.module, at.span) : end.place),
      name,
      type: typeOf(lazy, found),
      constant: isShown ? literal : undefined,
      conditional: !isInEvery(own) || undefined,
      secret,
      folder: /path|file|dir|folder|location|source|input/i.test(own) ? folderIn(flow, lazy, found) : undefined,
      methods: methodsOf(flow, found),
    });
    if (!found.some(hasSlots)) continue;
    if (name.split('.').length <= MAX_NESTING) collect(flow, found, name, end, into);
    else into.open.push(name);
  }
  into.fields.push(...values.flatMap((value) => spreadSecrets(flow, value, prefix)));
}

function payloadFrom(flow: Flow, values: Values, end: ProducerEndpoint): SentPayload {
  const sent: SentPayload = { fields: [], open: [] };
  collect(flow, values, '', end, sent);
  const fields = uniqueBy(sent.fields, ({ name }) => name);
  return { fields: fields.slice(0, MAX_FIELDS), open: [...new Set(fields.length > MAX_FIELDS ? ['', ...sent.open] : sent.open)] };
}

/** A payload, and the call that gives it where that is not the producer itself. */
export interface Send {
  caller?: Place;
  payload: SentPayload;
}

function findSends(flow: Flow, end: ProducerEndpoint, given: ApiValue): Send[] {
  // Where a wrapper hands a whole message on, the payload is one field of it.
  const { message } = end.behaviour;
  const keys = message ? given.entries().flatMap(({ key }) => key.string ?? []) : [];
  const needed = message ? [message.payload, message.key] : [];
  const isMessage =
    message && needed.every((key) => keys.includes(key)) && keys.every((key) => [...needed, ...message.others].includes(key));
  const { values } = isMessage ? given.get(message.payload) : given;
  const own = payloadFrom(flow, values, end);
  const [enqueue] = end.calls;
  const callers = enqueue && own.open.includes('') ? payloadsByCaller(flow, enqueue, values) : [];
  const sends = callers.map(({ call, values: passed }) => ({
    caller: placeOf(call.fn.module, call),
    payload: payloadFrom(flow, passed, end),
  }));
  const tellMore = sends.some(({ payload }) => payload.fields.length > own.fields.length);
  return tellMore ? sends : [{ payload: own }];
}

/** What a producer puts in its job: by itself, or for each of its callers. */
export function sendsOf(flow: Flow, end: ProducerEndpoint): readonly Send[] {
  const { payload } = end.site.spec;
  return payload ? sendsIn(flow, end, payload) : [];
}

const sendsIn = defineQuery({ onCycle: [] }, (flow: Flow, end: ProducerEndpoint, payload: ApiValue): readonly Send[] =>
  flow.query(() => findSends(flow, end, payload)),
);

const methodsSent = defineQuery({ onCycle: [] }, (flow: Flow, payload: ApiValue): readonly string[] =>
  flow.query(() => methodsOf(flow, payload.values) ?? []),
);

/** The fields that a producer may put in its job. */
export function sentPayload(flow: Flow, end: ProducerEndpoint): SentPayload | undefined {
  const sends = sendsOf(flow, end);
  const [first] = sends;
  if (!first?.caller) return first?.payload;
  const fields = uniqueBy(
    sends.flatMap(({ payload }) => payload.fields),
    ({ name }) => name,
  );
  const isUniform = sends.every(({ payload }) => payload.fields.length === fields.length);
  const open = [...new Set([...(isUniform ? [] : ['']), ...sends.flatMap(({ payload }) => payload.open)])];
  const isAlwaysSame = (field: SentField): boolean =>
    sends.every(({ payload }) => payload.fields.some(({ name, constant: value }) => name === field.name && value === field.constant));
  return { fields: fields.slice(0, MAX_FIELDS).map((field) => (isAlwaysSame(field) ? field : { ...field, constant: undefined })), open };
}

/** Where the whole payload is an instance, the methods that it loses. */
export function methodsOfPayload({ site: { spec }, around: { flow } }: ProducerEndpoint): readonly string[] {
  const { payload } = spec;
  const methods = payload ? methodsSent(flow, payload) : [];
  // With `toJSON`, the class says itself what arrives.
  return methods.includes('toJSON') ? [] : methods;
}
