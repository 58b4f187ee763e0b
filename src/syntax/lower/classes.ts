import type ts from 'typescript';
import { nameOf } from '../names';
import type { Call, Class, ClassMember, Expr, Fn, Span } from '../tree';
import { hasModifier, K, textOf } from './compiler';
import { literal, newFunction, spanOf, type Context } from './context';
import { lowerExpression } from './expressions';
import { lowerDecorators, lowerFunction, parametersOf } from './functions';
import { lowerStatements } from './statements';
import { lowerType, lowerTypes } from './types';

const FIELD_MODIFIERS = [K.PrivateKeyword, K.ProtectedKeyword, K.PublicKeyword, K.ReadonlyKeyword];

/** `(Class)` for a class's decorator, and `(prototype, name, { value })` for a method's. */
function decoratorArguments(owner: Class, member: ClassMember | undefined, { start, end }: Span): Expr[] {
  if (!member) return [owner];
  const text = (value: string): Expr => ({ kind: 'literal', value, start, end });
  const memberOf = (object: Expr, name: string): Expr => ({ kind: 'member', object, key: text(name), name, start, end });
  const target = member.isStatic ? owner : memberOf(owner, 'prototype');
  const value = { key: text('value'), name: 'value', value: memberOf(target, member.name), start, end };
  return [target, text(member.name), { kind: 'object', properties: [value], start, end }];
}

function decorate(context: Context, decorators: Expr[], owner: Class, member?: ClassMember): void {
  const decorates = { owner, member };
  for (const callee of decorators) {
    if (callee.kind === 'call') callee.decorates = decorates;
    if (member && member.kind !== 'method') continue;
    const { start, end } = callee;
    const args = decoratorArguments(owner, member, callee);
    const { fn, region } = context;
    const name = nameOf(callee) ?? '';
    const applied: Call = {
      kind: 'call',
      callee,
      args,
      isNew: false,
      name,
      use: 'dropped',
      fn,
      region,
      start,
      end,
      decorates,
      appliesDecorator: true,
    };
    if (callee.kind === 'call') callee.then = applied;
    else context.module.calls.push(applied);
  }
}

/** `constructor(private queue: Queue)` is a field and a write to it. */
function lowerConstructor(context: Context, owner: Class, node: ts.ConstructorDeclaration): void {
  const fn = Object.assign(lowerFunction(context, node), { owner, home: { kind: 'property' as const, name: 'constructor' } });
  owner.construct = fn;
  parametersOf(node).forEach((parameter, index) => {
    if (parameter.name.kind !== K.Identifier || !FIELD_MODIFIERS.some((kind) => hasModifier(parameter, kind))) return;
    const span = spanOf(parameter);
    const name = parameter.name.text;
    owner.members.push({
      name,
      kind: 'field',
      isStatic: false,
      isPrivate: hasModifier(parameter, K.PrivateKeyword),
      decorators: [],
      ...span,
    });
    const given: Expr = { kind: 'parameter', fn, index, ...span };
    const value: Expr = parameter.initializer
      ? { kind: 'default', value: given, fallback: lowerExpression(context, parameter.initializer), ...span }
      : given;
    context.module.writes.push({
      how: 'property',
      target: { kind: 'this', ...span },
      key: literal(name, parameter.name),
      value,
      fn,
      region: undefined,
      ...span,
    });
  });
}

function lowerField(context: Context, node: ts.PropertyDeclaration, member: ClassMember): Fn | undefined {
  const { initializer } = node;
  member.type = lowerType(context, node.type);
  if (!initializer) return undefined;
  return context.inFunction(newFunction(context.module, spanOf(node), spanOf(node.name)), () => {
    const value = lowerExpression(context, initializer);
    if (value.kind === 'object') value.type ??= member.type;
    if (value.kind === 'function') value.head = spanOf(node.name);
    context.name(value, { kind: 'property', name: member.name });
    context.fn.returns.push(context.definition(value));
  });
}

function lowerMember(
  context: Context,
  owner: Class,
  node: ts.PropertyDeclaration | ts.MethodDeclaration | ts.GetAccessorDeclaration,
): void {
  const name = textOf(node.name) ?? '';
  const member: ClassMember = {
    name,
    kind: node.kind === K.PropertyDeclaration ? 'field' : node.kind === K.GetAccessor ? 'getter' : 'method',
    isStatic: hasModifier(node, K.StaticKeyword),
    isPrivate: hasModifier(node, K.PrivateKeyword) || name.startsWith('#'),
    decorators: lowerDecorators(context, node),
    ...spanOf(node),
  };
  if (node.kind === K.PropertyDeclaration) member.fn = lowerField(context, node, member);
  else if (node.body) member.fn = lowerFunction(context, node);
  else if (hasModifier(node, K.AbstractKeyword)) {
    const type = lowerType(context, node.type);
    member.type = type && member.kind === 'method' ? { kind: 'function', returns: type } : type;
  } else return; // an overload's signature
  if (member.fn) Object.assign(member.fn, { owner, isStatic: member.isStatic, home: { kind: 'property', name } });
  decorate(context, member.decorators, owner, member);
  owner.members.push(member);
}

export function lowerClass(context: Context, node: ts.ClassLikeDeclaration): Class {
  const owner: Class = {
    kind: 'class',
    module: context.module,
    parent: context.fn,
    name: node.name?.text ?? '',
    head: spanOf(node.name ?? node),
    isAbstract: hasModifier(node, K.AbstractKeyword),
    implements: [],
    members: [],
    decorators: lowerDecorators(context, node),
    ...spanOf(node),
  };
  decorate(context, owner.decorators, owner);
  for (const { token, types } of node.heritageClauses ?? []) {
    if (token === K.ImplementsKeyword) owner.implements = lowerTypes(context, types);
    else if (types[0]) owner.extends = lowerExpression(context, types[0].expression, null);
  }
  for (const member of node.members) {
    if (member.kind === K.Constructor) {
      if ((member as ts.ConstructorDeclaration).body) lowerConstructor(context, owner, member as ts.ConstructorDeclaration);
    } else if (member.kind === K.ClassStaticBlockDeclaration) {
      const fn = Object.assign(newFunction(context.module, spanOf(member), spanOf(member)), { owner, isStatic: true });
      context.inFunction(fn, () => lowerStatements(context, (member as ts.ClassStaticBlockDeclaration).body.statements));
    } else if (member.kind === K.PropertyDeclaration || member.kind === K.MethodDeclaration || member.kind === K.GetAccessor) {
      lowerMember(context, owner, member as ts.MethodDeclaration);
    } else if (member.kind === K.SetAccessor) {
      const setter = member as ts.SetAccessorDeclaration;
      const isStatic = hasModifier(setter, K.StaticKeyword);
      if (setter.body) Object.assign(lowerFunction(context, setter), { owner, isStatic, sets: textOf(setter.name) });
    }
  }
  context.module.classes.push(owner);
  return owner;
}
