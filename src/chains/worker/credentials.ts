import { stringOf, typeValues, type Flow, type Frame, type Lazy, type Value, type Values } from '../../flow';
import { decrypts, isCredential, isSecretVariable, namesInput, namesNoCredential, opensDoors } from '../../heuristics/credential-name';
import { subexpressionsOf } from '../../syntax/expressions';
import { nameOf } from '../../syntax/names';
import { namesAlong, namesAmong, publicCallName } from '../../syntax/public-names';
import type { Expr } from '../../syntax/tree';
import { originsOf } from './origins';

const variablesIn = (value: Value): readonly string[] =>
  value.kind === 'env' || value.kind === 'text' || typeof stringOf(value) === 'string' ? (value.env ?? []) : [];

function isAuthorizationHeader(expr: Expr): boolean {
  if (expr.kind === 'member') return /^authorization$/i.test(expr.name ?? '') && namesAlong(expr.object).at(-1) === 'headers';
  const [name] = expr.kind === 'call' && /^(get|header)$/.test(expr.name) ? expr.args : [];
  return name?.kind === 'literal' && /^authorization$/i.test(String(name.value));
}

/** What says that a field holds a credential: a secret variable, a call that decrypts, or the name of what is read. */
export function secretIn(key: string, lazy: Lazy, values: Values): string | undefined {
  // A constant also names the variables that only chose its branch.
  const isRead = (name: string): boolean =>
    values.some(({ kind }) => kind !== 'constant') ||
    !('expr' in lazy) ||
    isCredential(key) ||
    namesAmong(subexpressionsOf(...originsOf(lazy.expr, lazy.frame).map(({ expr }) => expr))).includes(name);
  const variable = values.flatMap(variablesIn).filter(isSecretVariable).find(isRead);
  const isWrittenOut = values.length > 0 && values.every(({ kind }) => kind === 'constant' || kind === 'object');
  if (variable || !('expr' in lazy) || isWrittenOut) return variable;
  const origins = originsOf(lazy.expr, lazy.frame).map(({ expr }) => expr);
  if (origins.some(isAuthorizationHeader)) return 'authorization';
  const calls = origins.flatMap((expr) => (expr.kind === 'call' ? [publicCallName(expr)] : []));
  const decrypting = calls.find(decrypts);
  const names = [...namesAmong(origins), key];
  if (decrypting && [decrypting, ...names].some(opensDoors)) return decrypting;
  return [...calls, ...names].some(namesNoCredential) ? undefined : names.find(isCredential);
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
  if (type?.kind !== 'name' || !namesInput(nameOf(type.name) ?? '')) return [];
  return typeValues(flow, type, frame).flatMap(declaredFields).filter(isCredential);
}
