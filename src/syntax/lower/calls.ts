import type ts from 'typescript';
import { nameOf, uncast } from '../names';
import type { Call, Expr, Import, Write } from '../tree';
import { decorationOf } from '../uses';
import { K } from './compiler';
import type { Context } from './context';
import { lowerExpression, lowerExpressions, lowerTemplate } from './expressions';
import { isExportsObject } from './patterns';
import { lowerTypes } from './types';

export function lowerImport(context: Context, specifier: string, node: ts.Node, required = false): Import {
  const lowered: Import = { kind: 'import', specifier, required, start: node.pos, end: node.end };
  context.module.imports.push(lowered);
  return lowered;
}

const AT_THE_TOP: string[] = [];

function markPassed(expr: Expr, call: Call, index: number, path: string[]): void {
  const inner = uncast(expr);
  if (inner.kind === 'function') inner.passedTo = { call, index, path };
  else if (inner.kind === 'call') inner.argumentOf = call;
  else if (inner.kind === 'array') for (const element of inner.elements) markPassed(element, call, index, [...path, '*']);
  else if (inner.kind === 'object') for (const { name, value } of inner.properties) markPassed(value, call, index, [...path, name ?? '*']);
}

/** What a property's descriptor makes the property give: its `value`, or the result of its `get`. */
function describedValue(descriptor: Expr | undefined): Expr | undefined {
  const property = descriptor?.kind === 'object' ? descriptor.properties.find(({ name }) => name === 'value' || name === 'get') : undefined;
  if (!property?.key || property.name === 'value') return property?.value;
  const { key, name, value, start, end } = property;
  const object: Expr = { kind: 'object', properties: [{ key, name, value, isGetter: true, start, end }], start, end };
  return { kind: 'member', object, key, name, start, end };
}

function recordWrites(context: Context, call: Call): void {
  const { callee, args, name } = call;
  const [first, second] = args;
  if (callee.kind !== 'member' || !first) return;
  const write = (how: Write['how'], target: Expr, value: Expr, key?: Expr): void => {
    context.module.writes.push({ how, target, key, ...context.definition(value, call) });
  };
  const described = name === 'defineProperty' ? describedValue(args[2]) : undefined;
  if (described) write('property', first, described, second);
  else if (name === 'set' && second) write('set', callee.object, second, first);
  else if (name === 'push' || name === 'unshift' || (name === 'add' && !second))
    for (const value of args) write('push', callee.object, value);
  else if (name === 'assign' && nameOf(callee.object) === 'Object') for (const value of args.slice(1)) write('merge', first, value);
}

/** `Object.defineProperty(exports, 'later', { get: () => jobs.later })`, as compilers write a re-export. */
function exportDescribed(context: Context, [key, descriptor]: readonly Expr[]): void {
  const described = describedValue(descriptor);
  if (!described || descriptor?.kind !== 'object' || key?.kind !== 'literal' || key.value === '__esModule') return;
  const getter = descriptor.properties.find(({ name }) => name === 'get')?.value;
  const result = getter?.kind === 'function' && getter.returns.length === 1 ? getter.returns[0]?.value : undefined;
  // What is written in the descriptor goes by the export's name, and not by `value`.
  if ('home' in described) described.home = undefined;
  context.export(String(key.value), result?.kind === 'ref' || result?.kind === 'member' ? result : described);
}

/** That, and `Object.assign(module.exports, { later })`. */
function recordExports(context: Context, { name, callee, args }: Call): void {
  if (callee.kind !== 'member' || nameOf(callee.object) !== 'Object' || !args[0] || !isExportsObject(context, args[0])) return;
  const sources = args.slice(1);
  if (name === 'defineProperty') exportDescribed(context, sources);
  if (name !== 'assign') return;
  for (const { name: key, value } of sources.flatMap((source) => (source.kind === 'object' ? source.properties : [])))
    if (key !== undefined) context.export(key, value);
}

export function lowerCall(context: Context, node: ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression): Expr {
  const isTagged = node.kind === K.TaggedTemplateExpression;
  const target = isTagged ? node.tag : node.expression;
  const first = isTagged ? undefined : node.arguments?.[0];
  if (first && (first.kind === K.StringLiteral || first.kind === K.NoSubstitutionTemplateLiteral)) {
    const required = target.kind === K.Identifier && (target as ts.Identifier).text === 'require';
    if (required || target.kind === K.ImportKeyword) return lowerImport(context, (first as ts.StringLiteral).text, node, required);
  }
  const callee = lowerExpression(context, target, 'called');
  const args = isTagged ? [lowerTemplate(context, node.template)] : lowerExpressions(context, node.arguments);
  const call: Call = {
    kind: 'call',
    callee,
    args,
    isNew: node.kind === K.NewExpression,
    optional: node.kind === K.CallExpression && (node.questionDotToken !== undefined || (callee.kind === 'member' && callee.optional)),
    name: callee.kind === 'super' ? 'super' : (nameOf(callee) ?? ''),
    use: 'value',
    then: undefined,
    home: undefined,
    argumentOf: undefined,
    typeArguments: node.typeArguments && lowerTypes(context, node.typeArguments),
    fn: context.fn,
    region: context.region,
    start: node.pos,
    end: node.end,
  };
  // A function in a decoration is kept under a name, and is no callback.
  const decoration = decorationOf(call);
  if (decoration) context.name(decoration.value, { kind: 'property', name: decoration.name });
  else args.forEach((arg, index) => markPassed(arg, call, index, AT_THE_TOP));
  const receiver = uncast(callee.kind === 'member' ? callee.object : callee);
  if (receiver.kind === 'call') {
    receiver.then = call;
    if (receiver.use === 'value') receiver.use = 'chained';
  }
  recordWrites(context, call);
  recordExports(context, call);
  context.fn.calls.push(call);
  context.module.calls.push(call);
  return call;
}
