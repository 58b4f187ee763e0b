import type ts from 'typescript';
import type { Binding, Expr, Member } from '../tree';
import { K, textOf } from './compiler';
import { type Context, literal } from './context';
import { lowerExpression, lowerKey } from './expressions';

/** Declares the names of a pattern, each defined as its part of `value`. */
export function bindPattern(context: Context, pattern: ts.BindingName, value: Expr | undefined, hoisted = false): Binding[] {
  if (pattern.kind === K.Identifier) {
    const binding = context.declare(pattern, hoisted);
    if (value) context.define(binding, value);
    return [binding];
  }
  const object = value ?? literal(undefined, pattern);
  const isArray = pattern.kind === K.ArrayBindingPattern;
  const omitted: string[] = [];
  return pattern.elements.flatMap((element, index) => {
    if (element.kind === K.OmittedExpression) return [];
    const span = { start: element.pos, end: element.end };
    if (element.dotDotDotToken) return bindPattern(context, element.name, { kind: 'rest', value: object, omitted, ...span }, hoisted);
    const property = (element.propertyName ?? element.name) as ts.PropertyName;
    const name = isArray ? String(index) : textOf(property);
    if (name !== undefined) omitted.push(name);
    const member: Member = {
      kind: 'member',
      object,
      key: isArray ? literal(name, element) : lowerKey(context, property),
      name,
      inPattern: true,
      ...span,
    };
    context.fn.reads.push({
      expr: member,
      use: element.initializer ? 'defaulted' : 'bound',
      fn: context.fn,
      region: context.region,
      ...span,
    });
    const part: Expr = element.initializer
      ? { kind: 'default', value: member, fallback: lowerExpression(context, element.initializer), ...span }
      : member;
    return bindPattern(context, element.name, part, hoisted);
  });
}

const isModuleExports = (expr: Expr): boolean =>
  expr.kind === 'member' && expr.name === 'exports' && expr.object.kind === 'ref' && expr.object.name === 'module';

/** `module.exports`, `exports`, or a variable of the top level that has been set to one of them. */
export function isExportsObject(context: Context, expr: Expr): boolean {
  const isOwn = (value: Expr): boolean => isModuleExports(value) || (value.kind === 'ref' && value.name === 'exports');
  const isAlias = ({ name, definitions }: Binding): boolean =>
    expr.kind === 'ref' && name === expr.name && definitions.some(({ value }) => isOwn(value));
  return isOwn(expr) || (context.atTopLevel && context.module.aliases.has('exports') && context.module.bindings.some(isAlias));
}

function assignMember(context: Context, target: Member, value: Expr): void {
  if (isModuleExports(target)) return assignExports(context, value);
  const { object, key, name } = target;
  if (name !== undefined && isExportsObject(context, object)) return context.export(name, value);
  context.module.writes.push({
    how: 'property',
    target: object,
    key,
    ...context.definition(value, { start: target.start, end: value.end }),
  });
  if (name !== undefined) context.name(value, { kind: 'property', name });
}

export function assignExports(context: Context, value: Expr): void {
  context.module.assigned.push(value);
  context.name(value, { kind: 'export', name: 'default' });
  if (value.kind !== 'object') return;
  for (const property of value.properties)
    if (property.name !== undefined) context.name(property.value, { kind: 'export', name: property.name });
}

/** Lowers `target = value`, where the target may be a pattern. */
export function assignPattern(context: Context, target: ts.Expression, value: Expr): void {
  const part = (name: string, node: ts.Node): Expr => ({
    kind: 'member',
    object: value,
    key: literal(name, node),
    name,
    start: node.pos,
    end: node.end,
  });
  if (target.kind === K.ObjectLiteralExpression) {
    for (const property of (target as ts.ObjectLiteralExpression).properties) {
      const name = property.name && textOf(property.name);
      if (name === undefined) continue;
      assignPattern(
        context,
        property.kind === K.PropertyAssignment ? property.initializer : (property.name as ts.Identifier),
        part(name, property),
      );
    }
  } else if (target.kind === K.ArrayLiteralExpression) {
    (target as ts.ArrayLiteralExpression).elements.forEach((element, index) =>
      assignPattern(context, element, part(String(index), element)),
    );
  } else {
    const lowered = lowerExpression(context, target, null);
    if (lowered.kind === 'ref') context.assign(lowered, value);
    else if (lowered.kind === 'member') assignMember(context, lowered, value);
  }
}
