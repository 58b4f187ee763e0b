import { isNullish, lineageOf, type Flow, type Frame, type Lazy, type Value, type Values } from '../../flow';
import { hasWord } from '../../heuristics/words';
import { methodsLostBy } from '../../libraries/rich-values';
import type { ValueType } from '../../model/worker';
import { nameOf } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import { namesAlong } from '../../syntax/public-names';
import type { Expr, Type } from '../../syntax/tree';
import { originsOf } from './origins';

const MAX_METHODS = 60;
const BUILT_IN_TYPES: Readonly<Record<string, ValueType>> = { Date: 'Date', Map: 'Map', Set: 'Set', Buffer: 'Buffer', BigInt: 'BigInt' };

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
      if (methodsLostBy(value.package, value.path)) return 'instance';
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

function typeAsWritten({ expr, frame }: { expr: Expr; frame: Frame }): ValueType | undefined {
  const { module } = frame.fn;
  switch (expr.kind) {
    case 'opaque':
      return /^[\d_]+n$/.test(codeOf(module, expr)) ? 'BigInt' : undefined;
    case 'template':
      return 'string';
    case 'parameter': {
      const parameter = expr.fn.parameters[expr.index];
      return parameter && /:\s*bigint$/.test(codeOf(expr.fn.module, parameter)) ? 'BigInt' : declaredType(parameter?.type);
    }
    case 'ref':
      return declaredType(expr.binding?.type);
    case 'member':
      // An upload that Multer keeps in memory.
      return expr.name === 'buffer' && hasWord(namesAlong(expr.object).at(-1) ?? '', ['file']) ? 'Buffer' : undefined;
    case 'call':
      return expr.isNew ? BUILT_IN_TYPES[expr.name] : undefined;
    default:
      return undefined;
  }
}

/** What a field is before it is serialised. */
export function typeOf(lazy: Lazy, values: Values): ValueType {
  const origins = 'expr' in lazy ? originsOf(lazy.expr, lazy.frame) : [];
  // A sum is not what its parts are.
  const sum = origins.findIndex(({ expr }) => expr.kind === 'binary' && expr.operator === '+');
  const written = (sum < 0 ? origins : origins.slice(0, sum)).map(typeAsWritten).find(Boolean);
  const found = values.map(typeOfValue).filter((type) => type !== 'null');
  return written ?? (found.length === 0 && values.length > 0 ? 'null' : found.find((type) => type !== 'unknown')) ?? 'unknown';
}

/** The methods and getters that an instance loses on the way. */
export function methodsOf(flow: Flow, values: Values): string[] | undefined {
  const instance = values.find((value) => value.kind === 'instance');
  if (!instance)
    return values.map((value) => (value.kind === 'external' ? methodsLostBy(value.package, value.path) : undefined)).find(Boolean);
  return lineageOf(flow, instance.of)
    .classes.flatMap(({ node }) => node.members)
    .filter(({ kind, isStatic }) => kind !== 'field' && !isStatic)
    .map(({ name }) => name)
    .slice(0, MAX_METHODS);
}
