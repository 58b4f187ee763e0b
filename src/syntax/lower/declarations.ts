import ts from 'typescript';
import type { Binding, Expr, ObjectLiteral, Property } from '../tree';
import { lowerImport } from './calls';
import { lowerClass } from './classes';
import { K, hasModifier, textOf } from './compiler';
import { type Context, literal, spanOf } from './context';
import { lowerExpression } from './expressions';
import { lowerFunction } from './functions';
import { assignExports, bindPattern } from './patterns';
import { lowerStatements } from './statements';
import { lowerMembers, lowerType, lowerTypes } from './types';

const BLOCK_SCOPED = ts.NodeFlags.BlockScoped;

const refTo = (binding: Binding): Expr => ({ kind: 'ref', name: binding.name, binding, start: binding.start, end: binding.end });
const memberOf = (object: Expr, name: string, node: ts.Node): Expr => ({
  kind: 'member',
  object,
  key: literal(name, node),
  name,
  optional: false,
  start: node.pos,
  end: node.end,
});

/** The exports of the namespace that is being lowered. */
const namespaces = new WeakMap<Context, Property[]>();

function exportIfMarked(context: Context, node: ts.Node, binding: Binding): void {
  if (!hasModifier(node, K.ExportKeyword)) return;
  const { name, start, end } = binding;
  if (context.atTopLevel) return context.export(hasModifier(node, K.DefaultKeyword) ? 'default' : name, refTo(binding));
  namespaces.get(context)?.push({ key: { kind: 'literal', value: name, start, end }, name, value: refTo(binding), start, end });
  context.name(refTo(binding), { kind: 'property', name });
}

function declareAs(context: Context, node: ts.Node, name: ts.Identifier | undefined, value: Expr): void {
  if (!name) return context.export('default', value);
  const binding = context.declare(name);
  context.define(binding, value);
  exportIfMarked(context, node, binding);
}

export function lowerVariables(context: Context, list: ts.VariableDeclarationList, element?: Expr): Binding[] {
  const all: Binding[] = [];
  for (const { name, initializer, type: typeNode } of list.declarations) {
    const type = lowerType(context, typeNode);
    const value = element ?? (initializer ? lowerExpression(context, initializer) : literal(undefined, name));
    if (value.kind === 'function' || value.kind === 'object') value.type ??= type;
    if (value.kind === 'function' && name.kind === K.Identifier) value.head = spanOf(name);
    const typed: Expr = type && name.kind !== K.Identifier ? { kind: 'cast', value, type, start: value.start, end: value.end } : value;
    const bindings = bindPattern(context, name, typed, !(list.flags & BLOCK_SCOPED));
    if (name.kind === K.Identifier && bindings[0]) bindings[0].type = type;
    all.push(...bindings);
  }
  return all;
}

function lowerImportDeclaration(context: Context, node: ts.ImportDeclaration): void {
  const source = lowerImport(context, (node.moduleSpecifier as ts.StringLiteral).text, node);
  const { name, namedBindings } = node.importClause ?? {};
  if (name) context.define(context.declare(name), memberOf(source, 'default', name));
  if (namedBindings?.kind === K.NamespaceImport) context.define(context.declare(namedBindings.name), source);
  else
    for (const item of namedBindings?.elements ?? [])
      context.define(context.declare(item.name), memberOf(source, (item.propertyName ?? item.name).text, item));
}

function lowerExportDeclaration(context: Context, node: ts.ExportDeclaration): void {
  const source = node.moduleSpecifier && lowerImport(context, (node.moduleSpecifier as ts.StringLiteral).text, node);
  const clause = node.exportClause;
  if (clause?.kind === K.NamedExports) {
    for (const item of clause.elements) {
      const local = item.propertyName ?? item.name;
      context.export(item.name.text, source ? memberOf(source, local.text, item) : context.ref(local as ts.Identifier));
    }
  } else if (source && clause) context.export(clause.name.text, source);
  else if (source) context.module.stars.push(source.specifier);
}

function lowerEnum(context: Context, node: ts.EnumDeclaration): ObjectLiteral {
  let next = 0;
  const properties = context.inScope(() =>
    node.members.map((member) => {
      const value = member.initializer ? lowerExpression(context, member.initializer) : literal(next, member);
      next = value.kind === 'literal' && typeof value.value === 'number' ? value.value + 1 : next + 1;
      if (member.name.kind === K.Identifier) context.define(context.declare(member.name), value);
      const name = textOf(member.name);
      return { key: literal(name, member.name), name, value, ...spanOf(member) };
    }),
  );
  return { kind: 'object', properties, isEnum: true, ...spanOf(node) };
}

function lowerNamespace(context: Context, node: ts.ModuleDeclaration): void {
  const { name, body } = node;
  if (name.kind !== K.Identifier || body?.kind !== K.ModuleBlock || hasModifier(node, K.DeclareKeyword)) return;
  const outer = namespaces.get(context);
  const properties: Property[] = [];
  namespaces.set(context, properties);
  context.inScope(() => lowerStatements(context, body.statements));
  namespaces.set(context, outer ?? []);
  declareAs(context, node, name, { kind: 'object', properties, ...spanOf(node) });
}

function lowerTypeDeclaration(context: Context, node: ts.InterfaceDeclaration | ts.TypeAliasDeclaration): void {
  const binding = context.declare(node.name);
  binding.alias =
    node.kind === K.TypeAliasDeclaration
      ? lowerType(context, node.type)
      : lowerMembers(context, node.members, lowerTypes(context, node.heritageClauses?.[0]?.types));
  exportIfMarked(context, node, binding);
}

export function lowerDeclaration(context: Context, node: ts.Statement): void {
  switch (node.kind) {
    case K.VariableStatement:
      if (hasModifier(node, K.DeclareKeyword)) return;
      for (const binding of lowerVariables(context, (node as ts.VariableStatement).declarationList)) exportIfMarked(context, node, binding);
      return;
    case K.ImportDeclaration:
      return lowerImportDeclaration(context, node as ts.ImportDeclaration);
    case K.FunctionDeclaration: {
      const declaration = node as ts.FunctionDeclaration;
      if (!declaration.body) return;
      // A declaration is hoisted, so no early exit above it guards it.
      const { region } = context;
      while (context.region?.kind === 'if' && context.region.afterExit) context.region = context.region.parent;
      declareAs(context, node, declaration.name, lowerFunction(context, declaration));
      context.region = region;
      return;
    }
    case K.ClassDeclaration:
      return declareAs(context, node, (node as ts.ClassDeclaration).name, lowerClass(context, node as ts.ClassDeclaration));
    case K.InterfaceDeclaration:
    case K.TypeAliasDeclaration:
      return lowerTypeDeclaration(context, node as ts.InterfaceDeclaration);
    case K.ExportDeclaration:
      return lowerExportDeclaration(context, node as ts.ExportDeclaration);
    case K.ExportAssignment: {
      const { expression, isExportEquals } = node as ts.ExportAssignment;
      const value = lowerExpression(context, expression);
      return isExportEquals ? assignExports(context, value) : context.export('default', value);
    }
    case K.EnumDeclaration:
      return declareAs(context, node, (node as ts.EnumDeclaration).name, lowerEnum(context, node as ts.EnumDeclaration));
    case K.ModuleDeclaration:
      return lowerNamespace(context, node as ts.ModuleDeclaration);
    case K.ImportEqualsDeclaration: {
      const { name, moduleReference } = node as ts.ImportEqualsDeclaration;
      if (moduleReference.kind !== K.ExternalModuleReference) return;
      return declareAs(context, node, name, lowerImport(context, (moduleReference.expression as ts.StringLiteral).text, node, true));
    }
    default:
  }
}
