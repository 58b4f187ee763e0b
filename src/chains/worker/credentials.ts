import { stringOf, typeValues, type Flow, type Frame, type Lazy, type Value, type Values } from '../../flow';
import { looksSecret } from '../../model/secrets';
import { nameOf } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { originsOf } from './origins';

const CREDENTIAL =
  /(password|passwd|passphrase|(access|refresh|auth|bearer|oauth|api|bot|session|github|gitlab|slack|personal)_?token|(^|stripe|openai|anthropic|sendgrid|mailgun|resend|provider|user|customer|tenant|client|account|raw)_?api_?key|secret(_?(access_?)?key)?|private_?key)$/i;
const NO_CREDENTIAL =
  /encrypt(?!ion)|hash|(?<!un)seal|cipher|masked|^(has|is|needs|requires?|with|use|reset|forgot|include)(?![a-z])|reset|verif|invit|confirm|magic|unsubscribe|page|cursor|public/i;
const DECRYPTS = /^(decrypt|unseal|getSecret)/i;
const OPENS_DOORS = /token|key|secret|password|credential|connection|dsn|auth(?!or)/i;
/** A type that describes what a client sent. A stored record's `password` is a hash. */
const INPUT_TYPE = /(Dto|DTO|Input|Body|Request|Credentials)$/;

export const isCredential = (name: string): boolean => CREDENTIAL.test(name) && !NO_CREDENTIAL.test(name);

const isSecretVariable = (name: string): boolean =>
  looksSecret(name, '') && /(SECRET|PASSWORD|PASS|TOKEN|KEY)$/.test(name) && !/PUBLI/.test(name);

const variablesIn = (value: Value): readonly string[] =>
  value.kind === 'env' || value.kind === 'text' || typeof stringOf(value) === 'string' ? (value.env ?? []) : [];

function isAuthorizationHeader(expr: Expr): boolean {
  if (expr.kind === 'member') return /^authorization$/i.test(expr.name ?? '') && nameOf(expr.object) === 'headers';
  const [name] = expr.kind === 'call' && /^(get|header)$/.test(expr.name) ? expr.args : [];
  return name?.kind === 'literal' && /^authorization$/i.test(String(name.value));
}

/** What says that a field holds a credential: a secret variable, a call that decrypts, or the name of what is read. */
export function secretIn(key: string, lazy: Lazy, values: Values): string | undefined {
  const variable = values.flatMap(variablesIn).find(isSecretVariable);
  const isWrittenOut = values.length > 0 && values.every(({ kind }) => kind === 'constant' || kind === 'object');
  if (variable || !('expr' in lazy) || isWrittenOut) return variable;
  const origins = originsOf(lazy.expr, lazy.frame).map(({ expr }) => expr);
  if (origins.some(isAuthorizationHeader)) return 'authorization';
  const calls = origins.flatMap((expr) => (expr.kind === 'call' ? [expr.name] : []));
  const decrypts = calls.find((name) => DECRYPTS.test(name));
  const names = [...origins.flatMap((expr) => nameOf(expr) ?? []), key];
  if (decrypts && OPENS_DOORS.test([decrypts, ...names].join())) return decrypts;
  return [...calls, ...names].some((name) => NO_CREDENTIAL.test(name)) ? undefined : names.find(isCredential);
}

function declaredFields(value: Value): string[] {
  if (value.kind === 'instance') return value.of.node.members.filter(({ kind }) => kind === 'field').map(({ name }) => name);
  return value.kind === 'typed' && value.type.kind === 'object' ? [...value.type.members.keys()] : [];
}

/** The credentials that come along when a request's input is spread into a job, by its declared type. */
export function secretsSpreadFrom(flow: Flow, spread: Expr, frame: Frame): string[] {
  const binding = spread.kind === 'ref' ? spread.binding : undefined;
  const source = binding?.definitions[0]?.value;
  const type = source?.kind === 'parameter' ? source.fn.parameters[source.index]?.type : binding?.type;
  if (type?.kind !== 'name' || !INPUT_TYPE.test(nameOf(type.name) ?? '')) return [];
  return typeValues(flow, type, frame).flatMap(declaredFields).filter(isCredential);
}
