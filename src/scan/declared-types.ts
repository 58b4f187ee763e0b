import type * as Morph from 'ts-morph';
import type { Chain } from '../model/chain';
import type { Place } from '../model/place';
import type { DeclaredField } from '../model/report';
import type { ValueType } from '../model/worker';
import { loadsOf } from '../workspace/imports';
import type { Workspace } from '../workspace/workspace';

const MAX_FILES = 120;
const MAX_FIELDS = 80;
const MAX_DEPTH = 2;
const BUILT_IN = new Set(['Date', 'Map', 'Set', 'Buffer']);

/** A file and those that it imports, nearest first. */
function filesAround(workspace: Workspace, start: string): string[] {
  const files = new Set([start]);
  for (const file of files) {
    for (const { specifier } of loadsOf(workspace, file).imports) {
      const resolved = workspace.resolve(file, specifier);
      if (resolved && 'file' in resolved && files.size < MAX_FILES) files.add(resolved.file);
    }
  }
  return [...files];
}

/** A project of the workspace's own files. Packages are not installed, so their types are `any`. */
function projectAround(morph: typeof Morph, workspace: Workspace, start: string): Morph.Project {
  const files = filesAround(workspace, start);
  const project = new morph.Project({
    useInMemoryFileSystem: true,
    compilerOptions: { strict: true, allowJs: true, types: [], lib: ['lib.es2020.d.ts'] },
    resolutionHost: () => ({
      resolveModuleNames: (specifiers, from) =>
        specifiers.map((specifier) => {
          const resolved = workspace.resolve(from.slice(1), specifier);
          return resolved && 'file' in resolved && files.includes(resolved.file) ? { resolvedFileName: `/${resolved.file}` } : undefined;
        }),
    }),
  });
  for (const file of files) project.createSourceFile(`/${file}`, workspace.read(file) ?? '');
  return project;
}

function valueTypeOf(type: Morph.Type): ValueType {
  const parts = type.isUnion() ? type.getUnionTypes() : [type];
  const name = type.getSymbol()?.getName() ?? type.getAliasSymbol()?.getName() ?? '';
  if (parts.every((part) => part.isString() || part.isStringLiteral() || part.isTemplateLiteral())) return 'string';
  if (parts.every((part) => part.isNumber() || part.isNumberLiteral())) return 'number';
  if (parts.every((part) => part.isBoolean() || part.isBooleanLiteral())) return 'boolean';
  if (type.isBigInt()) return 'BigInt';
  if (type.isArray() || type.isTuple()) return 'array';
  if (BUILT_IN.has(name)) return name as ValueType;
  return type.isClass() ? 'instance' : type.isObject() || type.isIntersection() ? 'object' : 'unknown';
}

function fieldsOf(type: Morph.Type, at: Morph.Node, prefix = '', depth = 0): DeclaredField[] {
  return type
    .getProperties()
    .slice(0, MAX_FIELDS)
    .flatMap((property) => {
      const declared = property.getTypeAtLocation(at);
      const present = declared.getNonNullableType();
      const field = {
        name: prefix + property.getName(),
        text: declared.getText(at).slice(0, 200),
        type: valueTypeOf(present),
        optional: property.isOptional(),
      };
      return [field, ...(field.type === 'object' && depth < MAX_DEPTH ? fieldsOf(present, at, `${field.name}.`, depth + 1) : [])];
    });
}

const isShape = (type: Morph.Type | undefined): type is Morph.Type =>
  type !== undefined &&
  !type.isAny() &&
  (valueTypeOf(type) === 'object' || type.isClass() || (type.isUnion() && type.getUnionTypes().every(isShape)));

function nodeAt(project: Morph.Project, { file, line, column = 1 }: Place): Morph.Node | undefined {
  const source = project.getSourceFile(`/${file}`);
  return source?.getDescendantAtPos(source.compilerNode.getPositionOfLineAndCharacter(line - 1, column - 1));
}

/** The payload's type in a handler's first parameter: the argument of the library's `Job<…>`, or else the parameter's own. */
function handlerPayload(morph: typeof Morph, start: Morph.Node | undefined): { type: Morph.Type; at: Morph.Node } | undefined {
  const { Node } = morph;
  const holder = start?.getFirstAncestor(
    (node) => Node.isFunctionLikeDeclaration(node) || Node.isFunctionExpression(node) || Node.isVariableDeclaration(node),
  );
  const fn = Node.isVariableDeclaration(holder) ? holder.getInitializer() : holder;
  const [parameter] = Node.isParametered(fn) ? fn.getParameters() : [];
  if (!parameter) return undefined;
  const written = parameter.getTypeNode();
  const element = Node.isArrayTypeNode(written) ? written.getElementTypeNode() : written;
  const own = parameter.getType();
  const data = own.getProperty('data') && own.getProperty('attemptsMade') ? own.getProperty('data')?.getTypeAtLocation(parameter) : own;
  // Without the package, `Job<Order>` is `any`, but its argument is still the workspace's own type.
  const argument = Node.isTypeReference(element) && element.getType().isAny() ? element.getTypeArguments()[0]?.getType() : undefined;
  const type = [argument, data].find(isShape);
  return type && { type, at: parameter };
}

/** The payload's fields as a chain's handler declares them. This is the only use of the type checker, and no scan comes here. */
export function declaredFields(workspace: Workspace, chain: Chain): DeclaredField[] {
  const handler = chain.consumers.map((consumer) => consumer.handler).find(({ file }) => /\.[cm]?tsx?$/.test(file));
  if (!handler) return [];
  const morph = require('ts-morph') as typeof Morph;
  const found = handlerPayload(morph, nodeAt(projectAround(morph, workspace, handler.file), handler));
  return found ? fieldsOf(found.type, found.at) : [];
}
