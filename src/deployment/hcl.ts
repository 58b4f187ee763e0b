import type { SyntaxNode } from '@lezer/common';
import type * as Grammar from 'codemirror-lang-hcl';
import type { Place } from '../model/place';
import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';

/** An expression of HCL, as far as names and wiring need one. */
export type HclExpr = { at: Place } & (
  | { kind: 'text'; parts: (string | HclExpr)[] }
  | { kind: 'name'; name: string }
  | { kind: 'index'; of: HclExpr; key: HclExpr }
  | { kind: 'call'; name: string; args: HclExpr[] }
  | { kind: 'list'; items: HclExpr[] }
  | { kind: 'object'; entries: [HclExpr, HclExpr][] }
  | { kind: 'choice'; test: HclExpr; options: HclExpr[] }
  | { kind: 'for'; names: string[]; of: HclExpr; key?: HclExpr; value: HclExpr }
  | { kind: 'null' | 'other' }
);

export interface HclBlock {
  type: string;
  labels: string[];
  at: Place;
  attributes: Map<string, HclExpr>;
  blocks: HclBlock[];
}

const childrenOf = (node: SyntaxNode): SyntaxNode[] => {
  const children: SyntaxNode[] = [];
  for (let next = node.firstChild; next; next = next.nextSibling) if (!next.name.endsWith('Comment')) children.push(next);
  return children;
};

class Lowering {
  private readonly positionOf: ReturnType<typeof positionsIn>;

  constructor(
    private readonly text: string,
    private readonly file: string,
  ) {
    this.positionOf = positionsIn(text);
  }

  private code = (node: SyntaxNode | null | undefined): string => (node ? this.text.slice(node.from, node.to) : '');
  private place = ({ from, to }: SyntaxNode): Place => ({ file: this.file, ...this.positionOf(from), endLine: this.positionOf(to).line });

  block(node: SyntaxNode): HclBlock {
    const body = node.getChild('Body');
    const attributes = (body?.getChildren('Attribute') ?? []).map(
      (attribute) => [this.code(attribute.firstChild), this.expression(attribute.getChild('Expression') ?? attribute)] as const,
    );
    return {
      type: this.code(node.getChild('BlockType')),
      labels: node.getChildren('BlockLabel').map((label) => this.code(label).replaceAll('"', '')),
      at: this.place(node),
      attributes: new Map(attributes),
      blocks: (body?.getChildren('Block') ?? []).map((inner) => this.block(inner)),
    };
  }

  private expression(node: SyntaxNode): HclExpr {
    const at = this.place(node);
    const inner = (parent: SyntaxNode | null = node): HclExpr[] =>
      (parent?.getChildren('Expression') ?? []).map((part) => this.expression(part));
    const literal = (text: string): HclExpr => ({ at, kind: 'text', parts: [text] });
    switch (node.name) {
      case 'Expression': {
        const [first, ...steps] = childrenOf(node).filter(({ name }) => name !== '(' && name !== ')');
        return steps.reduce<HclExpr>(
          (of, step) => {
            const [key = literal(this.code(step.name === 'GetAttr' ? step.lastChild : step).replace(/^\./, ''))] = inner(step.firstChild);
            return step.name === 'Splat' ? of : { at, kind: 'index', of, key };
          },
          first ? this.expression(first) : { at, kind: 'other' },
        );
      }
      case 'LiteralValue':
      case 'TemplateExpr':
      case 'CollectionValue':
      case 'ForExpr':
        return this.code(node) === 'null' || !node.firstChild ? { at, kind: 'null' } : this.expression(node.firstChild);
      case 'NumericLit':
      case 'BoolLit':
        return literal(this.code(node));
      case 'StringLit':
      case 'QuotedTemplate':
      case 'HeredocTemplate':
        return {
          at,
          kind: 'text',
          parts: childrenOf(node).flatMap((part): (string | HclExpr)[] => {
            if (part.name === 'TemplateLiteral')
              return [node.name === 'HeredocTemplate' ? this.code(part) : this.code(part).replace(/\\(["\\])/g, '$1')];
            return part.name === 'TemplateInterpolation' ? inner(part) : part.name.startsWith('Template') ? ['*'] : [];
          }),
        };
      case 'VariableExpr':
        return { at, kind: 'name', name: this.code(node) };
      case 'FunctionCall':
        return { at, kind: 'call', name: this.code(node.getChild('FunctionName')), args: inner(node.getChild('FunctionArguments')) };
      case 'Tuple':
        return { at, kind: 'list', items: inner() };
      case 'Object':
        return {
          at,
          kind: 'object',
          entries: node.getChildren('ObjectElem').flatMap((element): [HclExpr, HclExpr][] => {
            const written = element.getChild('ObjectKey');
            const [key] = /^[\w-]+$/.test(this.code(written)) ? [literal(this.code(written))] : inner(written);
            const [value] = inner(element);
            return key && value ? [[key, value]] : [];
          }),
        };
      case 'Conditional': {
        const [test, ...options] = inner();
        return test ? { at, kind: 'choice', test, options } : { at, kind: 'other' };
      }
      case 'ForTupleExpr':
      case 'ForObjectExpr': {
        const intro = node.getChild('ForIntro');
        const [[of], [value, key]] = [inner(intro), inner().toReversed()];
        return of && value
          ? { at, kind: 'for', names: (intro?.getChildren('Identifier') ?? []).map(this.code), of, key, value }
          : { at, kind: 'other' };
      }
      default:
        return { at, kind: 'other' };
    }
  }
}

/** The blocks of a file. The parser goes on after a syntax error. */
export const hclOf = perText((text, file): HclBlock[] => {
  const { parser } = (require('codemirror-lang-hcl') as typeof Grammar).hclLanguage;
  try {
    return new Lowering(text, file).block(parser.parse(text).topNode).blocks;
  } catch (error) {
    if (error instanceof RangeError) return []; // Nested too deeply for the stack.
    throw error;
  }
});
