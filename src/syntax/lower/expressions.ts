import type ts from 'typescript';
import { uncast } from '../names';
import type { Call, Expr, Member, ObjectLiteral, Read, Ref } from '../tree';
import { lowerCall } from './calls';
import { lowerClass } from './classes';
import { K, forEachChild, textOf, tokenToString } from './compiler';
import { type Context, literal, opaque, spanOf, trimmed } from './context';
import { lowerFunction } from './functions';
import { NamedMember, NamedProperty } from './named';
import { assignPattern } from './patterns';
import { lowerType } from './types';

/** How the value is used; null where it is only a part of a longer member chain, or is written to. */
type Use = Read['use'] | null;

export function lowerKey(context: Context, name: ts.PropertyName): Expr {
  return name.kind === K.ComputedPropertyName ? lowerExpression(context, name.expression) : literal(textOf(name), name);
}

/** Says what happens to the result of the calls that give an expression its value. */
export function markUse(expr: Expr, use: Call['use']): Expr {
  const inner = uncast(expr);
  if (inner.kind === 'call' && inner.use === 'value') inner.use = use;
  else if (inner.kind === 'function' && use === 'returned') inner.isReturned = true;
  else if (inner.kind === 'conditional') [inner.whenTrue, inner.whenFalse].forEach((side) => markUse(side, use));
  else if (inner.kind === 'binary' && ['&&', '||', '??'].includes(inner.operator)) markUse(inner.right, use);
  return expr;
}

function read(context: Context, expr: Ref | Member, use: Use): Expr {
  if (use) context.fn.reads.push({ expr, use, fn: context.fn, region: context.region, start: expr.start, end: expr.end });
  return expr;
}

function lowerObject(context: Context, node: ts.ObjectLiteralExpression): Expr {
  const object: ObjectLiteral = { kind: 'object', properties: [], home: undefined, type: undefined, start: node.pos, end: node.end };
  for (const property of node.properties) {
    const { pos: start, end } = property;
    if (property.kind === K.SpreadAssignment) {
      object.properties.push({ value: lowerExpression(context, property.expression), start, end });
      continue;
    }
    const key = lowerKey(context, property.name);
    const name = textOf(property.name);
    let value: Expr;
    if (property.kind === K.PropertyAssignment) value = lowerExpression(context, property.initializer);
    else if (property.kind === K.ShorthandPropertyAssignment) value = lowerExpression(context, property.name);
    else value = lowerFunction(context, property);
    if (value.kind === 'function') value.owner = object;
    if (property.kind === K.SetAccessor) {
      Object.assign(value, { sets: name });
      continue;
    }
    if (name !== undefined) context.name(value, { kind: 'property', name });
    // A getter's or an async method's name does not come first.
    const isPlain = name !== undefined && property.name.kind !== K.ComputedPropertyName && property.name.pos === start;
    object.properties.push(
      isPlain ? new NamedProperty(name, value, property) : { key, name, value, isGetter: property.kind === K.GetAccessor, start, end },
    );
  }
  object.properties = trimmed(object.properties);
  return object;
}

/** Lowers the right side of an operator. Where that runs only for want of the left side, its calls are marked. */
function lowerRightOf(context: Context, node: ts.BinaryExpression, operator: string, use?: Use): Expr {
  const { calls } = context.fn;
  const first = calls.length;
  const right = lowerExpression(context, node.right, use);
  if (operator === '??' || operator === '??=' || operator === '||=')
    for (const call of calls.slice(first)) call.fallbackFor ??= spanOf(node.left);
  return right;
}

function lowerBinary(context: Context, node: ts.BinaryExpression, use: Use): Expr {
  const { kind } = node.operatorToken;
  const operator = tokenToString(kind) ?? '';
  const { pos: start, end } = node;
  if (kind >= K.FirstAssignment && kind <= K.LastAssignment) {
    const replaces = ['=', '??=', '||=', '&&='].includes(operator);
    const right = lowerRightOf(context, node, operator);
    assignPattern(context, node.left, replaces ? right : opaque(node));
    // After `const self = (module.exports = {})`, what is put on `self` is exported.
    const startsExports = right.kind === 'object' && right.properties.length === 0 && context.module.assigned.at(-1) === right;
    return startsExports ? lowerExpression(context, node.left, null) : replaces ? right : opaque(node);
  }
  const isLogical = operator === '&&' || operator === '||' || operator === '??';
  const left = lowerExpression(context, node.left, isLogical || use === 'tested' || /^[=!]==?$/.test(operator) ? 'tested' : 'value');
  const lowerRight = (): Expr => lowerRightOf(context, node, operator, use === 'tested' ? use : 'value');
  const right =
    isLogical && operator !== '??'
      ? context.within({ kind: 'if', test: left, holds: operator === '&&' }, spanOf(node), lowerRight)
      : lowerRight();
  return kind === K.CommaToken ? right : { kind: 'binary', operator, left, right, start, end };
}

function lowerUnary(context: Context, node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Expr {
  if (node.operator === K.PlusPlusToken || node.operator === K.MinusMinusToken) {
    assignPattern(context, node.operand, opaque(node));
    return opaque(node);
  }
  const operator = tokenToString(node.operator) ?? '';
  return {
    kind: 'unary',
    operator,
    operand: lowerExpression(context, node.operand, operator === '!' ? 'tested' : 'value'),
    ...spanOf(node),
  };
}

export function lowerTemplate(context: Context, node: ts.TemplateLiteral): Expr {
  if (node.kind === K.NoSubstitutionTemplateLiteral) return literal(node.text, node);
  const parts = [literal(node.head.text, node.head)];
  for (const span of node.templateSpans) parts.push(lowerExpression(context, span.expression), literal(span.literal.text, span.literal));
  return { kind: 'template', parts: trimmed(parts), start: node.pos, end: node.end };
}

function lowerConditional(context: Context, { condition, whenTrue, whenFalse, pos: start, end }: ts.ConditionalExpression): Expr {
  const test = lowerExpression(context, condition, 'tested');
  const side = (branch: ts.Expression, holds: boolean): Expr =>
    context.within({ kind: 'if', test, holds }, spanOf(branch), () => lowerExpression(context, branch));
  return { kind: 'conditional', test, whenTrue: side(whenTrue, true), whenFalse: side(whenFalse, false), start, end };
}

export function lowerExpressions(context: Context, nodes: readonly ts.Expression[] = []): Expr[] {
  return nodes.map((node) => lowerExpression(context, node));
}

/** Markup has no value here, but the code inside its braces runs. */
function lowerMarkup(context: Context, node: ts.Node): void {
  forEachChild(node, (child) => {
    if (child.kind !== K.JsxExpression && child.kind !== K.JsxSpreadAttribute) return lowerMarkup(context, child);
    const { expression } = child as ts.JsxExpression;
    if (expression) lowerExpression(context, expression);
  });
}

export function lowerExpression(context: Context, node: ts.Expression, use: Use = 'value'): Expr {
  const { pos: start, end } = node;
  switch (node.kind) {
    case K.Identifier:
      return (node as ts.Identifier).text === 'undefined'
        ? literal(undefined, node)
        : read(context, context.ref(node as ts.Identifier), use);
    case K.PropertyAccessExpression: {
      const access = node as ts.PropertyAccessExpression;
      return read(context, new NamedMember(lowerExpression(context, access.expression, null), access), use);
    }
    case K.StringLiteral:
    case K.NoSubstitutionTemplateLiteral:
      return literal((node as ts.StringLiteral).text, node);
    case K.CallExpression:
    case K.NewExpression:
    case K.TaggedTemplateExpression:
      return lowerCall(context, node as ts.CallExpression);
    case K.ObjectLiteralExpression:
      return lowerObject(context, node as ts.ObjectLiteralExpression);
    case K.BinaryExpression:
      return lowerBinary(context, node as ts.BinaryExpression, use);
    case K.AwaitExpression:
      return markUse(lowerExpression(context, (node as ts.AwaitExpression).expression, use), 'awaited');
    case K.ArrowFunction:
    case K.FunctionExpression:
      return lowerFunction(context, node as ts.FunctionExpression);
    case K.ThisKeyword:
      return { kind: 'this', start, end };
    case K.TrueKeyword:
      return literal(true, node);
    case K.FalseKeyword:
      return literal(false, node);
    case K.NullKeyword:
      return literal(null, node);
    case K.NumericLiteral:
      return literal(Number((node as ts.NumericLiteral).text), node);
    case K.ParenthesizedExpression:
    case K.NonNullExpression:
    case K.SatisfiesExpression:
    case K.ExpressionWithTypeArguments:
      return lowerExpression(context, (node as ts.ParenthesizedExpression).expression, use);
    case K.ArrayLiteralExpression:
      return { kind: 'array', elements: lowerExpressions(context, (node as ts.ArrayLiteralExpression).elements), start, end };
    case K.PrefixUnaryExpression:
    case K.PostfixUnaryExpression:
      return lowerUnary(context, node as ts.PrefixUnaryExpression);
    case K.TemplateExpression:
      return lowerTemplate(context, node as ts.TemplateExpression);
    case K.ConditionalExpression:
      return lowerConditional(context, node as ts.ConditionalExpression);
    case K.AsExpression:
    case K.TypeAssertionExpression: {
      const value = lowerExpression(context, (node as ts.AsExpression).expression, use);
      const type = lowerType(context, (node as ts.AsExpression).type);
      const saysNothing =
        !type || type.kind === 'keyword' || (type.kind === 'name' && type.name.kind === 'ref' && type.name.name === 'const');
      if (!saysNothing && value.kind === 'object') value.type = type;
      return saysNothing || value.kind === 'object' || value.kind === 'array' ? value : { kind: 'cast', value, type, start, end };
    }
    case K.ElementAccessExpression: {
      const { expression, argumentExpression, questionDotToken } = node as ts.ElementAccessExpression;
      const object = lowerExpression(context, expression, null);
      const key = lowerExpression(context, argumentExpression);
      const name = key.kind === 'literal' ? String(key.value) : undefined;
      return read(context, { kind: 'member', object, key, name, optional: Boolean(questionDotToken), start, end }, use);
    }
    case K.SpreadElement:
      return { kind: 'spread', value: lowerExpression(context, (node as ts.SpreadElement).expression), start, end };
    case K.TypeOfExpression:
      return {
        kind: 'unary',
        operator: 'typeof',
        operand: lowerExpression(context, (node as ts.TypeOfExpression).expression, 'tested'),
        start,
        end,
      };
    case K.VoidExpression:
      markUse(lowerExpression(context, (node as ts.VoidExpression).expression), 'void');
      return literal(undefined, node);
    case K.ImportKeyword:
      return { kind: 'ref', name: 'import', start, end };
    case K.SuperKeyword:
      return { kind: 'super', start, end };
    case K.RegularExpressionLiteral:
      return { kind: 'regexp', source: (node as ts.RegularExpressionLiteral).text, start, end };
    case K.ClassExpression:
      return lowerClass(context, node as ts.ClassExpression);
    case K.MetaProperty:
      return { kind: 'ref', name: (node as ts.MetaProperty).name.text === 'meta' ? 'import.meta' : 'new.target', start, end };
    case K.JsxElement:
    case K.JsxSelfClosingElement:
    case K.JsxFragment:
      lowerMarkup(context, node);
      return opaque(node);
    case K.YieldExpression:
    case K.DeleteExpression: {
      const { expression, asteriskToken } = node as ts.YieldExpression;
      const value = expression && markUse(lowerExpression(context, expression), 'awaited');
      if (value && node.kind === K.YieldExpression && !asteriskToken)
        (context.fn.yielded ??= { kind: 'array', elements: [], isPartial: true, start, end }).elements.push(value);
      return opaque(node);
    }
    default:
      return opaque(node);
  }
}
