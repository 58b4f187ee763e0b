import { looksSecret } from '../../deployment/secrets';
import { lineageOf } from '../../flow/classes';
import { slotsOf } from '../../flow/collections';
import { force } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import type { Frame } from '../../flow/frame';
import { type Lazy, type Value, type Values, isNullish, patternOf, stringOf } from '../../flow/value';
import type { SentPayload, ValueType } from '../../model/worker';
import { nameOf, uncast } from '../../syntax/names';
import { codeOf, placeOf } from '../../syntax/place';
import type { Expr, Type } from '../../syntax/tree';
import type { ProducerEnd } from '../links';
import { uniqueBy } from '../order';
import { folderOf, uploadFolder } from './folders';
import { isWorkingData } from './plain-data';

const MAX_FIELDS = 60;
const MAX_NESTING = 2;
const CREDENTIAL =
  /(password|passwd|passphrase|(access|refresh|auth|bearer|oauth|api|bot|session)_?token|^api_?key|secret(_?(access_?)?key)?|private_?key)$/i;
const NO_CREDENTIAL =
  /encrypt(?!ion)|hash|sealed|cipher|masked|^(has|is|needs|requires?|with|use|reset|forgot|include)(?![a-z])|reset|verif|invit|confirm|magic|unsubscribe|page|cursor/i;
const BUILT_IN_TYPES: Readonly<Record<string, ValueType>> = { Date: 'Date', Map: 'Map', Set: 'Set', Buffer: 'Buffer', BigInt: 'BigInt' };

/** The expressions that a value comes from by other names: variables, and the arguments of wrappers. */
function originsOf(written: Expr, frame: Frame, depth = 0): { expr: Expr; frame: Frame }[] {
  const expr = uncast(written);
  const arg = expr.kind === 'parameter' ? frame.of(expr.fn)?.args?.[expr.index] : undefined;
  const defined = expr.kind === 'ref' && !expr.binding?.topLevel ? (expr.binding?.definitions ?? []).map(({ value }) => value) : [];
  const parts =
    expr.kind === 'default'
      ? [expr.value]
      : expr.kind === 'binary' && /^(\?\?|\|\|)$/.test(expr.operator)
        ? [expr.left]
        : expr.kind === 'template'
          ? expr.parts
          : defined;
  const further = arg && 'expr' in arg ? [arg] : parts.map((part) => ({ expr: part, frame }));
  return [{ expr, frame }, ...(depth < 6 ? further.flatMap((origin) => originsOf(origin.expr, origin.frame, depth + 1)) : [])];
}

/** What says that a field holds a credential: a secret variable, a call that decrypts, or the name of what is read. */
function secretIn(key: string, lazy: Lazy, values: Values): string | undefined {
  const isSecretVariable = (name: string): boolean =>
    looksSecret(name, '') && /(SECRET|PASSWORD|PASS|TOKEN|KEY)$/.test(name) && !/PUBLI/.test(name);
  const variables = (value: Value): readonly string[] =>
    value.kind === 'env' || value.kind === 'text' || typeof stringOf(value) === 'string' ? (value.env ?? []) : [];
  const variable = values.flatMap(variables).find(isSecretVariable);
  if (variable || !('expr' in lazy) || values.every(({ kind }) => kind === 'constant' || kind === 'object')) return variable;
  const origins = originsOf(lazy.expr, lazy.frame).map(({ expr }) => expr);
  const calls = origins.flatMap((expr) => (expr.kind === 'call' ? [expr.name] : []));
  const decrypts = calls.find((name) => /^(decrypt|unseal|getSecret)/i.test(name));
  const names = [...origins.flatMap((expr) => nameOf(expr) ?? []), key];
  if (decrypts && /token|key|secret|password|credential/i.test([decrypts, ...names].join())) return decrypts;
  return [...calls, ...names].some((name) => NO_CREDENTIAL.test(name)) ? undefined : names.find((name) => CREDENTIAL.test(name));
}

function typeOfValue(value: Value): ValueType {
  switch (value.kind) {
    case 'constant':
      return isNullish(value) ? 'null' : (typeof value.value as ValueType);
    case 'text':
    case 'env':
      return 'string';
    case 'array':
    case 'list':
      return value.kind === 'list' && value.node?.isNew ? 'Set' : 'array';
    case 'table':
      return value.isMap ? 'Map' : 'object';
    case 'object':
    case 'rest':
      return 'object';
    case 'instance':
      return 'instance';
    case 'external': {
      if (/\.(toISOString|toString|toJSON)\(\)$|^(JSON\.stringify|randomUUID|crypto\.randomUUID|v4)\(\)$/.test(value.path)) return 'string';
      if (/^Date(\.now|\(\)\.getTime)\(\)$/.test(value.path)) return 'number';
      const isBytes =
        /^Buffer\.(from|concat|alloc)\(\)$|\.toBuffer\(\)$/.test(value.path) ||
        (/^(promises\.)?readFile(Sync)?\(\)$/.test(value.path) && value.last?.args?.length === 1);
      return isBytes
        ? 'Buffer'
        : value.package === 'global' && /^\w+\(\)$/.test(value.path)
          ? (BUILT_IN_TYPES[value.path.slice(0, -2)] ?? 'unknown')
          : 'unknown';
    }
    default:
      return 'unknown';
  }
}

function declaredType(type: Type | undefined): ValueType | undefined {
  if (type?.kind === 'keyword') return type.name === 'string' || type.name === 'number' || type.name === 'boolean' ? type.name : undefined;
  return type?.kind === 'array' ? 'array' : type?.kind === 'name' ? BUILT_IN_TYPES[nameOf(type.name) ?? ''] : undefined;
}

function typeOf(lazy: Lazy, values: Values): ValueType {
  const written = ('expr' in lazy ? originsOf(lazy.expr, lazy.frame) : []).map(({ expr, frame }) => {
    if (expr.kind === 'opaque') return /^[\d_]+n$/.test(codeOf(frame.fn.module, expr)) ? 'BigInt' : undefined;
    if (expr.kind === 'template') return 'string';
    return expr.kind === 'parameter'
      ? declaredType(expr.fn.parameters[expr.index]?.type)
      : expr.kind === 'ref'
        ? declaredType(expr.binding?.type)
        : expr.kind === 'call' && expr.isNew
          ? BUILT_IN_TYPES[expr.name]
          : undefined;
  });
  const found = values.map(typeOfValue).filter((type) => type !== 'null');
  return (
    written.find(Boolean) ?? (found.length === 0 && values.length > 0 ? 'null' : found.find((type) => type !== 'unknown')) ?? 'unknown'
  );
}

function methodsOf(flow: Flow, values: Values): string[] | undefined {
  const instance = values.find((value) => value.kind === 'instance');
  const members = instance && lineageOf(flow, instance.of).classes.flatMap(({ node }) => node.members);
  return members
    ?.filter(({ kind, isStatic }) => kind !== 'field' && !isStatic)
    .map(({ name }) => name)
    .slice(0, MAX_FIELDS);
}

function folderIn(flow: Flow, lazy: Lazy, values: Values): string | undefined {
  if (!('expr' in lazy)) return undefined;
  const { module } = lazy.frame.fn;
  if (/\bfile\??\.path$/.test(codeOf(module, lazy.expr))) return uploadFolder(flow, lazy.frame);
  return folderOf(
    flow,
    values.filter((value) => value.kind === 'text' && patternOf(value).startsWith('/')),
    module.file,
  );
}

const hasSlots = ({ kind }: Value): boolean => kind === 'object' || kind === 'rest';

function collect(flow: Flow, values: Values, prefix: string, end: ProducerEnd, into: SentPayload): void {
  const slots = values.filter(hasSlots).flatMap((value) => slotsOf(flow, value));
  const isMissing = (value: Value): boolean => isNullish(value) && prefix === '';
  if (
    values.length === 0 ||
    values.some((value) => !hasSlots(value) && !isMissing(value)) ||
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
        : flow.question(() => force(flow, lazy), 800);
    const [only] = found;
    const secret = secretIn(own, lazy, found);
    const literal = found.length === 1 && only?.kind === 'constant' && !only.env ? (only.value ?? undefined) : undefined;
    const isShown = literal !== undefined && !secret && !looksSecret(own, String(literal)) && String(literal).length <= 80;
    into.fields.push({
      ...(at ? placeOf(at.module, at.span) : end.place),
      name,
      type: typeOf(lazy, found),
      constant: isShown ? literal : undefined,
      secret,
      folder: /path|file|dir|folder/i.test(own) ? folderIn(flow, lazy, found) : undefined,
      methods: methodsOf(flow, found),
    });
    if (!found.some(hasSlots)) continue;
    if (name.split('.').length <= MAX_NESTING) collect(flow, found, name, end, into);
    else into.open.push(name);
  }
}

/** The fields that a producer puts in its job. */
export function sentPayload(flow: Flow, end: ProducerEnd): SentPayload | undefined {
  const { payload } = end.site.spec;
  return (
    payload &&
    flow.remember<SentPayload | undefined>(
      'sent',
      payload,
      () =>
        flow.question(() => {
          const sent: SentPayload = { fields: [], open: [] };
          // Where a wrapper hands a whole Kafka message on, the payload is its value.
          const isMessage =
            end.library === 'kafka' &&
            payload.entries().some(({ key }) => key.string === 'value') &&
            payload.entries().every(({ key }) => /^(key|value|headers)$/.test(key.string ?? 'key'));
          collect(flow, (isMessage && payload.get('key').isWritten ? payload.get('value') : payload).values, '', end, sent);
          const fields = uniqueBy(sent.fields, ({ name }) => name);
          return { fields: fields.slice(0, MAX_FIELDS), open: [...new Set(fields.length > MAX_FIELDS ? ['', ...sent.open] : sent.open)] };
        }),
      undefined,
    )
  );
}
