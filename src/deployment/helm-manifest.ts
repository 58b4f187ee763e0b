import type { Place } from '../model/place';
import { UNKNOWN, type Piece } from './helm-template';
import { child, mapChildren, parseYaml, type YamlNode } from './yaml';

interface Line {
  text: string;
  /** Of its first piece that is not blank. */
  from?: Piece;
}

/** A line of which nothing is known but where it stands. An indent of 0 is any. */
interface Gap {
  line: number;
  indent: number;
}

/** The documents that a template's pieces spell, with their places in the chart. A node that something unknown may add to is partial. */
export function manifestOf(pieces: readonly Piece[], file: string): YamlNode[] {
  const lines = linesOf(pieces);
  const gaps: Gap[] = [];
  const text = lines.map(({ text: line }, index) => {
    if (!/^\s*(‹\d*›\s*)+$/.test(line)) return line;
    gaps.push({ line: index + 1, indent: line.indexOf('‹') });
    return '';
  });
  const { documents } = parseYaml(text.join('\n'), file);
  const partial = new Set(
    gaps.flatMap((gap) =>
      ownersOf(
        gap,
        documents.findLast(({ at }) => at.line < gap.line),
      ),
    ),
  );
  const fromOf = (node: YamlNode): Piece | undefined => lines[node.at.line - 1]?.from;

  const placed = (node: YamlNode): YamlNode => {
    const isSure = (inner: YamlNode): boolean => fromOf(inner)?.branch === fromOf(node)?.branch;
    const isUnknown = (text: string | undefined): boolean => UNKNOWN.test(text ?? '');
    // A container's name does not matter, but a variable's does.
    const identity = [child(node, 'image') ? undefined : child(node, 'name'), child(node, 'mountPath'), child(node, 'prefix')];
    const isPartial =
      partial.has(node) ||
      !childrenOf(node).every(isSure) ||
      [node.text, ...(node.fields?.keys() ?? []), ...identity.map((one) => one?.text)].some(isUnknown);
    return { ...mapChildren(node, (inner) => (isSure(inner) ? placed(inner) : undefined)), at: placeOf(node, fromOf(node)), isPartial };
  };
  return documents.map(placed);
}

function placeOf(node: YamlNode, from: Piece | undefined): Place {
  return from ? { ...from.at, column: (from.at.column ?? 1) + Math.max(0, from.text.search(/[^\s-]/)) } : node.at;
}

function linesOf(pieces: readonly Piece[]): Line[] {
  let line: Line = { text: '' };
  const lines = [line];
  for (const piece of pieces) {
    for (const [index, text] of piece.text.split('\n').entries()) {
      if (index > 0) lines.push((line = { text: '' }));
      const isBlank = text.trim() === '';
      if (!isBlank) line.from ??= piece;
      line.text += isBlank || piece.branch === line.from?.branch ? text : '‹›';
    }
  }
  return lines;
}

function childrenOf(node: YamlNode): readonly YamlNode[] {
  return node.items ?? [...(node.fields?.values() ?? [])];
}

/** The nodes that a gap may be a part of: by its indent the one that it is in, else each that is still open. */
function ownersOf(gap: Gap, node: YamlNode | undefined): YamlNode[] {
  if (!node) return [];
  const last = childrenOf(node).findLast(({ at }) => at.line < gap.line);
  if (gap.indent === 0) return [node, ...ownersOf(gap, last)];
  // An item's column is past its dash; a field's is at its key.
  return last && gap.indent >= (last.at.column ?? 1) - (node.items ? 1 : 0) ? ownersOf(gap, last) : [node];
}
