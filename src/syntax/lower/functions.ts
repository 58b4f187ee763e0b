import type ts from 'typescript';
import type { Expr, Fn, Span } from '../tree';
import { K, hasModifier } from './compiler';
import { type Context, newFunction, opaque, spanOf } from './context';
import { lowerExpression, markUse } from './expressions';
import { bindPattern } from './patterns';
import { lowerStatements } from './statements';
import { lowerType } from './types';

export function lowerDecorators(context: Context, node: ts.Node): Expr[] {
  const { modifiers } = node as ts.ClassDeclaration;
  return modifiers?.flatMap((modifier) => (modifier.kind === K.Decorator ? [lowerExpression(context, modifier.expression)] : [])) ?? [];
}

export function parametersOf(node: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return node.parameters.filter(({ name }) => name.kind !== K.Identifier || name.text !== 'this');
}

function headOf(node: ts.FunctionLikeDeclaration): Span {
  return node.name ? spanOf(node.name) : { start: node.pos, end: Math.max(node.pos, node.parameters.end) };
}

export function lowerFunction(context: Context, node: ts.FunctionLikeDeclaration): Fn {
  const fn = newFunction(context.module, spanOf(node), headOf(node));
  fn.isArrow = node.kind === K.ArrowFunction;
  fn.isAsync = hasModifier(node, K.AsyncKeyword);
  const parameters = parametersOf(node);
  fn.parameters = parameters.map((parameter) => ({
    name: parameter.name.kind === K.Identifier ? parameter.name.text : '',
    rest: Boolean(parameter.dotDotDotToken),
    optional: Boolean(parameter.questionToken ?? parameter.initializer),
    type: lowerType(context, parameter.type),
    decorators: lowerDecorators(context, parameter),
    start: parameter.pos,
    end: parameter.end,
  }));
  fn.returnType = lowerType(context, node.type);
  return context.inFunction(fn, () => {
    if (node.kind === K.FunctionExpression && node.name) {
      const self = context.declare(node.name);
      self.fn = fn.parent ?? fn;
      self.definitions.push({ value: fn, fn: self.fn, region: undefined, start: self.start, end: self.end });
    }
    parameters.forEach((parameter, index) => {
      const span = spanOf(parameter);
      const value: Expr = { kind: 'parameter', fn, index, ...span };
      const { initializer } = parameter;
      bindPattern(
        context,
        parameter.name,
        initializer ? { kind: 'default', value, fallback: lowerExpression(context, initializer), ...span } : value,
      );
    });
    if (node.asteriskToken) fn.returns.push(context.definition(opaque(node.asteriskToken)));
    if (node.body?.kind === K.Block) lowerStatements(context, (node.body as ts.Block).statements);
    else if (node.body) fn.returns.push(context.definition(markUse(lowerExpression(context, node.body), 'returned')));
  });
}
