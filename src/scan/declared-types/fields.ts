import type * as Morph from 'ts-morph';
import type { DeclaredField } from '../../model/report';
import type { ValueType } from '../../model/worker';

const MAX_FIELDS = 80;
const MAX_DEPTH = 2;
const BUILT_IN = new Set(['Date', 'Map', 'Set', 'Buffer']);

function valueTypeOf(type: Morph.Type): ValueType {
  if (type.isUnion()) {
    const [first = 'unknown', ...others] = new Set(type.getUnionTypes().map(valueTypeOf));
    return others.length === 0 ? first : 'unknown';
  }
  // A branded id, `string & { brand: … }`, is a string.
  if (type.isIntersection())
    return (
      type
        .getIntersectionTypes()
        .map(valueTypeOf)
        .find((part) => part !== 'object') ?? 'object'
    );
  const name = type.getSymbol()?.getName() ?? type.getAliasSymbol()?.getName() ?? '';
  if (type.isString() || type.isStringLiteral() || type.isTemplateLiteral()) return 'string';
  if (type.isNumber() || type.isNumberLiteral()) return 'number';
  if (type.isBoolean() || type.isBooleanLiteral()) return 'boolean';
  if (type.isBigInt()) return 'BigInt';
  if (type.isArray() || type.isTuple()) return 'array';
  if (BUILT_IN.has(name)) return name as ValueType;
  return type.isClass() ? 'instance' : type.isObject() ? 'object' : 'unknown';
}

/** The fields of an object's type, nested ones by their dotted names. Of a union, those that all its members have. */
export function fieldsOf(morph: typeof Morph, type: Morph.Type, at: Morph.Node, prefix = '', depth = 0): DeclaredField[] {
  const present = type.getNonNullableType();
  const kind = valueTypeOf(present);
  if (depth > MAX_DEPTH || !(kind === 'object' || (kind === 'instance' && depth === 0))) return [];
  return present
    .getProperties()
    .slice(0, MAX_FIELDS)
    .flatMap((property) => {
      const declared = property.getTypeAtLocation(at);
      const name = prefix + property.getName();
      const text = declared.getText(at, morph.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope).slice(0, 200);
      const field = { name, text, type: valueTypeOf(declared.getNonNullableType()), optional: property.isOptional() };
      return [field, ...fieldsOf(morph, declared, at, `${name}.`, depth + 1)];
    });
}
