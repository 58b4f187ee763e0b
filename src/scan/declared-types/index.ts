import type * as Morph from 'ts-morph';
import { inHouseLibrary, LIBRARIES } from '../../libraries';
import type { Chain, Consumer } from '../../model/chain';
import type { Place } from '../../model/place';
import type { DeclaredField } from '../../model/report';
import { positionsIn } from '../../workspace/lines';
import { remember } from '../../workspace/remember';
import type { Workspace } from '../../workspace/workspace';
import { fieldsOf } from './fields';
import { TypeProject } from './project';

const MAX_CALLS_DEEP = 2;

/** A parameter or an expression that holds the job or a part of it. `path` leads there from the job: `data.order`. */
interface Part<Node extends Morph.Node = Morph.Node> {
  node: Node;
  path: string;
}

interface Use extends Part {
  line: number;
}

const joined = (path: string, key: string): string => (path ? `${path}.${key}` : key);
const isWithin = (path: string, outer: string): boolean => outer === '' || path === outer || path.startsWith(`${outer}.`);
const below = (path: string, outer: string): string => path.slice(outer ? outer.length + 1 : 0);
const fullest = (answers: DeclaredField[][]): DeclaredField[] => answers.toSorted((a, b) => b.length - a.length)[0] ?? [];

/** Finds where one consumer declares its payload's type. */
class PayloadTypes {
  private readonly project: TypeProject;
  /** By parameter and path. The jobs of one `switch` all ask about the same parameter. */
  private readonly uses = new Map<Morph.Node, Map<string, Use[]>>();

  constructor(
    private readonly morph: typeof Morph,
    workspace: Workspace,
    /** Where in a job the library keeps the payload, the likeliest first. */
    private readonly payloadPaths: readonly string[],
  ) {
    this.project = new TypeProject(morph, workspace);
  }

  of(consumer: Consumer): DeclaredField[] {
    const { handler, body, access, dispatch } = consumer;
    const parameters = this.functionAt(handler)?.getParameters() ?? [];
    const parts = parameters.flatMap((node, index) => {
      const path = access?.parameters[index]?.from ?? (index === 0 ? '' : undefined);
      return path === undefined ? [] : [{ node, path }];
    });
    const isInBody = ({ line }: Use): boolean => line >= body.line && line <= (body.endLine ?? body.line);
    const sources = [() => this.inSignature(parts), () => this.inRegistration(consumer), () => this.inUses(parts, isInBody, 1)];
    // A handler of several jobs declares what they all have. Its branch knows more about this one.
    if (dispatch !== undefined) return fullest(sources.map((source) => source()));
    return sources.reduce<DeclaredField[]>((found, source) => (found.length > 0 ? found : source()), []);
  }

  private nodeAt({ file, line, column = 1 }: Place): Morph.Node | undefined {
    const source = this.project.source(file);
    return source.getDescendantAtPos(source.compilerNode.getPositionOfLineAndCharacter(line - 1, column - 1));
  }

  /** The function that a declaration is or holds, also inside a wrapper: `const send = traced(async (job) => …)`. */
  private functionOf(node: Morph.Node | undefined): (Morph.Node & Morph.ParameteredNode) | undefined {
    const { Node } = this.morph;
    if (Node.isParametered(node)) return node;
    if (Node.isVariableDeclaration(node) || Node.isPropertyDeclaration(node) || Node.isPropertyAssignment(node))
      return this.functionOf(node.getInitializer());
    return Node.isCallExpression(node) ? node.getArguments().flatMap((argument) => this.functionOf(argument) ?? [])[0] : undefined;
  }

  /** The function that the place names, or else the one around it. */
  private functionAt(place: Place): (Morph.Node & Morph.ParameteredNode) | undefined {
    const start = this.nodeAt(place);
    const named = this.morph.Node.isIdentifier(start) ? this.functionOf(start.getParent()) : undefined;
    return named ?? this.functionOf(start?.getFirstAncestor((node) => this.morph.Node.isParametered(node)));
  }

  /** The payload's fields, given the type of a part of the job. Undefined where that type holds no payload. */
  private fieldsIn(type: Morph.Type | undefined, { node, path }: Part): DeclaredField[] | undefined {
    const step = (outer: Morph.Type | undefined, key: string): Morph.Type | undefined =>
      /^(\*|\d+)$/.test(key) ? outer?.getArrayElementType() : outer?.getNonNullableType().getProperty(key)?.getTypeAtLocation(node);
    for (const payload of this.payloadPaths) {
      if (type && isWithin(path, payload)) return fieldsOf(this.morph, type, node, path === payload ? '' : `${below(path, payload)}.`);
      const inner = isWithin(payload, path) ? below(payload, path).split('.').reduce(step, type) : undefined;
      if (inner) return fieldsOf(this.morph, inner, node);
    }
    return undefined;
  }

  /** From `job: Job<Order>`, or from `const send: Processor<Order>` around it. */
  private inSignature(parts: readonly Part<Morph.ParameterDeclaration>[]): DeclaredField[] {
    const { Node } = this.morph;
    return parts.flatMap((part) => {
      const holder = part.node.getParent().getParent();
      const written = part.node.getTypeNode();
      this.project.include([written, Node.isVariableDeclaration(holder) ? holder.getTypeNode() : undefined]);
      const element = Node.isArrayTypeNode(written) ? written.getElementTypeNode() : written;
      // A package's type that has no stand-in is `any`, but its argument is still the workspace's own.
      const [argument] = Node.isTypeReference(element) && element.getType().isAny() && part.path === '' ? element.getTypeArguments() : [];
      if (argument) return fieldsOf(this.morph, argument.getType(), argument);
      // The type of an untyped pattern, `({ id }) =>`, would only repeat its names.
      if (!written && !Node.isIdentifier(part.node.getNameNode())) return [];
      const type = part.node.getType();
      // A decorator or a wrapper may hand over the payload in place of the job.
      return this.fieldsIn(type, part) ?? (part.path === '' ? fieldsOf(this.morph, type, part.node) : []);
    });
  }

  /** From `new Worker<Order>(…)` or `boss.work<Order>(…)`. */
  private inRegistration(consumer: Consumer): DeclaredField[] {
    const { Node } = this.morph;
    if (!/\.[cm]?tsx?$/.test(consumer.file)) return [];
    const call = this.nodeAt(consumer)?.getFirstAncestor((node) => Node.isCallExpression(node) || Node.isNewExpression(node));
    const [argument] = Node.isTypeArgumented(call) ? call.getTypeArguments() : [];
    this.project.include([argument]);
    return argument ? fieldsOf(this.morph, argument.getType(), argument) : [];
  }

  /** The expressions, such as `job` and `job.data`, in which a parameter hands on the job, the payload or a part of it. */
  private usesOf(part: Part<Morph.ParameterDeclaration>): Use[] {
    const byPath = remember(this.uses, part.node, () => new Map<string, Use[]>());
    return remember(byPath, part.path, () => this.findUses(part));
  }

  private findUses({ node: parameter, path: start }: Part<Morph.ParameterDeclaration>): Use[] {
    const { Node, SyntaxKind } = this.morph;
    const positionOf = positionsIn(parameter.getSourceFile().getFullText());
    function outermost({ node, path }: Part): Part {
      const parent = node.getParent();
      if (Node.isNonNullExpression(parent)) return outermost({ node: parent, path });
      return Node.isPropertyAccessExpression(parent) ? outermost({ node: parent, path: joined(path, parent.getName()) }) : { node, path };
    }
    return parameter
      .getParent()
      .getDescendantsOfKind(SyntaxKind.Identifier)
      .filter((name) => name.getText() === parameter.getName() && name.getParent() !== parameter)
      .filter((name) => name.getSymbol() === parameter.getSymbol())
      .map((node) => outermost({ node, path: start }))
      .filter(({ path }) => this.payloadPaths.some((payload) => isWithin(payload, path) || isWithin(path, payload)))
      .map((use) => ({ ...use, line: positionOf(use.node.getStart()).line }));
  }

  /** From `job.data as Order`, `orderSchema.parse(job.data)`, or the parameter that `job.data` is handed to. */
  private inUses(parts: readonly Part<Morph.ParameterDeclaration>[], counts: (use: Use) => boolean, depth: number): DeclaredField[] {
    const { Node } = this.morph;
    const uses = parts.flatMap((part) => this.usesOf(part)).filter(counts);
    const declaring = (parent: Morph.Node | undefined): Morph.Node | undefined => {
      if (Node.isCallExpression(parent)) return parent.getExpression();
      return Node.isTyped(parent) || Node.isAsExpression(parent) ? parent.getTypeNode() : undefined;
    };
    this.project.include(uses.map(({ node }) => declaring(node.getParent())));
    const declared = uses.flatMap((use) => {
      const parent = use.node.getParent();
      if (Node.isCallExpression(parent) && /\.parse(Async)?$/.test(parent.getExpression().getText()))
        return [this.fieldsIn(parent.getType().getAwaitedType(), use)];
      const expected = declaring(parent) && Node.isExpression(use.node) ? use.node.getContextualType() : undefined;
      // Its own type counts too, as a branch narrows a union.
      return [this.fieldsIn(use.node.getType(), use), this.fieldsIn(expected, use)];
    });
    const found = fullest(declared.map((fields) => fields ?? []));
    if (found.length > 0 || depth === MAX_CALLS_DEEP) return found;
    return this.inUses(
      uses.flatMap((use) => this.receiverOf(use)),
      () => true,
      depth + 1,
    );
  }

  /** The parameter of the workspace's own function that an argument is given to. */
  private receiverOf({ node, path }: Part): Part<Morph.ParameterDeclaration>[] {
    const call = node.getParent();
    if (!this.morph.Node.isCallExpression(call)) return [];
    const callee = call.getExpression().getType().getCallSignatures()[0]?.getDeclaration();
    const parameter = this.functionOf(callee)?.getParameters()[call.getArguments().indexOf(node)];
    return parameter ? [{ node: parameter, path }] : [];
  }
}

/** The checker of the file that was asked about last. Making one takes long, and the jobs of one file share it. It holds until any edit. */
export interface LastProject {
  key?: string;
  types?: PayloadTypes;
}

/** The payload's fields as a chain's handler declares them. This is the only use of the type checker, and no scan comes here. */
export function declaredFields(workspace: Workspace, chain: Chain, last: LastProject = {}): DeclaredField[] {
  const consumer = chain.consumers.find(({ handler }) => /\.[cm]?tsx?$/.test(handler.file));
  if (!consumer) return [];
  const known = LIBRARIES.filter(({ name }) => name === chain.library);
  const paths = (known.length > 0 ? known : [inHouseLibrary(chain.library)]).flatMap(({ shape }) => shape.payload);
  const key = `${chain.library} ${consumer.handler.file}`;
  if (last.key !== key || !last.types)
    Object.assign(last, { key, types: new PayloadTypes(require('ts-morph') as typeof Morph, workspace, paths) });
  return last.types?.of(consumer) ?? [];
}
