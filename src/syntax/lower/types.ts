import type ts from 'typescript';
import type { Expr, Type } from '../tree';
import { K, textOf } from './compiler';
import { type Context, literal, opaque } from './context';

const OTHER: Type = { kind: 'keyword', name: 'other' };
const STRING: Type = { kind: 'keyword', name: 'string' };
const NUMBER: Type = { kind: 'keyword', name: 'number' };
const BOOLEAN: Type = { kind: 'keyword', name: 'boolean' };
const UNDEFINED: Type = { kind: 'keyword', name: 'undefined' };

function qualify(context: Context, node: ts.Node, root?: Expr): Expr {
  if (node.kind === K.Identifier && !root) return context.ref(node as ts.Identifier);
  let object: Expr | undefined = root;
  let name = node as ts.MemberName;
  if (node.kind === K.QualifiedName) {
    object = qualify(context, (node as ts.QualifiedName).left, root);
    name = (node as ts.QualifiedName).right;
  } else if (node.kind === K.PropertyAccessExpression) {
    object = qualify(context, (node as ts.PropertyAccessExpression).expression);
    name = (node as ts.PropertyAccessExpression).name;
  }
  return object
    ? { kind: 'member', object, key: literal(name.text, name), name: name.text, optional: false, start: node.pos, end: node.end }
    : opaque(node);
}

export function lowerMembers(context: Context, nodes: readonly ts.TypeElement[], bases: Type[]): Type {
  const members = new Map<string, { type: Type; optional: boolean }>();
  for (const node of nodes) {
    const type = lowerType(context, (node as ts.PropertySignature).type) ?? OTHER;
    const name = node.kind === K.IndexSignature ? '*' : node.name && textOf(node.name);
    if (name === undefined) continue;
    members.set(name, {
      type: node.kind === K.MethodSignature ? { kind: 'function', returns: type } : type,
      optional: Boolean(node.questionToken),
    });
  }
  return { kind: 'object', members, extends: bases };
}

export function lowerTypes(context: Context, nodes: readonly ts.TypeNode[] | undefined): Type[] {
  return nodes?.map((node) => lowerType(context, node) ?? OTHER) ?? [];
}

export function lowerType(context: Context, node: ts.TypeNode | undefined): Type | undefined {
  if (!node) return undefined;
  const lower = (inner: ts.TypeNode | undefined): Type => lowerType(context, inner) ?? OTHER;
  switch (node.kind) {
    case K.StringKeyword:
      return STRING;
    case K.NumberKeyword:
      return NUMBER;
    case K.BooleanKeyword:
      return BOOLEAN;
    case K.UndefinedKeyword:
      return UNDEFINED;
    case K.TypeReference: {
      const { typeName, typeArguments } = node as ts.TypeReferenceNode;
      return { kind: 'name', name: qualify(context, typeName), args: lowerTypes(context, typeArguments) };
    }
    case K.ExpressionWithTypeArguments: {
      const { expression, typeArguments } = node as ts.ExpressionWithTypeArguments;
      return { kind: 'name', name: qualify(context, expression), args: lowerTypes(context, typeArguments) };
    }
    case K.ImportType: {
      const { argument, qualifier, typeArguments } = node as ts.ImportTypeNode;
      const specifier = ((argument as ts.LiteralTypeNode).literal as ts.StringLiteral | undefined)?.text;
      if (specifier === undefined || !qualifier) return OTHER;
      const root: Expr = { kind: 'import', specifier, required: false, start: node.pos, end: node.end };
      return { kind: 'name', name: qualify(context, qualifier, root), args: lowerTypes(context, typeArguments) };
    }
    case K.UnionType:
      return { kind: 'union', types: lowerTypes(context, (node as ts.UnionTypeNode).types) };
    case K.IntersectionType:
      return { kind: 'object', members: new Map(), extends: lowerTypes(context, (node as ts.IntersectionTypeNode).types) };
    case K.TypeLiteral:
      return lowerMembers(context, (node as ts.TypeLiteralNode).members, []);
    case K.MappedType:
      return { kind: 'object', members: new Map([['*', { type: lower((node as ts.MappedTypeNode).type), optional: true }]]), extends: [] };
    case K.ArrayType:
      return { kind: 'array', element: lower((node as ts.ArrayTypeNode).elementType) };
    case K.TypeQuery:
      return { kind: 'typeof', value: qualify(context, (node as ts.TypeQueryNode).exprName) };
    case K.FunctionType:
    case K.ConstructorType:
      return { kind: 'function', returns: lower((node as ts.FunctionTypeNode).type) };
    case K.ParenthesizedType:
      return lower((node as ts.ParenthesizedTypeNode).type);
    case K.TypeOperator:
      return (node as ts.TypeOperatorNode).operator === K.ReadonlyKeyword ? lower((node as ts.TypeOperatorNode).type) : OTHER;
    case K.IndexedAccessType: {
      const { objectType, indexType } = node as ts.IndexedAccessTypeNode;
      const key = ((indexType as ts.LiteralTypeNode).literal as ts.StringLiteral | undefined)?.text;
      return key === undefined ? OTHER : { kind: 'index', object: lower(objectType), key };
    }
    case K.LiteralType: {
      const { kind } = (node as ts.LiteralTypeNode).literal;
      return kind === K.StringLiteral ? STRING : kind === K.NumericLiteral ? NUMBER : kind === K.NullKeyword ? UNDEFINED : BOOLEAN;
    }
    default:
      return OTHER;
  }
}
