import type { Chain } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Report } from '../../model/report';
import { maskCode, maskSecrets } from '../../model/secrets';
import { SourceText, type Span } from '../../notes/source-text';
import { remember } from '../../workspace/remember';
import type { Workspace } from '../../workspace/workspace';
import { CodeTree } from './code-tree';

type ReadFile = (file: string) => string | undefined;

/** A workspace at one time. */
export interface Snapshot {
  report: Report;
  read: ReadFile;
  /** Without it, an imported constant is not looked up, and only a chain's own files are searched. */
  workspace?(): Pick<Workspace, 'resolve' | 'sourceFiles'>;
}

export type Side = 'before' | 'after';

export const otherSide = (side: Side): Side => (side === 'before' ? 'after' : 'before');

const LONGEST_GIST = 60;
const SQL_HEAD = /^\s*(delete from|truncate(?: table)?|drop table(?: if exists)?|update|insert into)\s+\S+/i;

/** A function, call or constant of a chain, with its code free of layout and comments. */
interface Piece {
  place: NamedPlace;
  code: string;
  tokens: readonly Token[];
}

type Token = Span & { text: string };

const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join(' ');
const pieceOf = (place: NamedPlace, tokens: readonly Token[]): Piece => ({ place, tokens, code: textOf(tokens) });

/** Compares a chain's code in two versions of the workspace. Only files that differ are parsed, each once. */
export class CodeComparison {
  private readonly differing = new Map<string, boolean>();
  private readonly named = new Map<string, boolean>();
  private readonly pastFiles: () => readonly string[];
  private readonly editedFiles: () => readonly string[];
  private readonly before: Version;
  private readonly after: Version;

  readonly trees: Record<Side, CodeTree>;
  readonly reports: Record<Side, Report>;

  constructor(before: Snapshot, after: Snapshot) {
    this.reports = { before: before.report, after: after.report };
    const now = new CodeTree(after);
    this.trees = { before: new CodeTree(before, (file) => (this.differs(file) ? undefined : now)), after: now };
    this.pastFiles = () => before.workspace?.().sourceFiles() ?? [];
    let edited: string[] | undefined;
    this.editedFiles = () =>
      (edited ??= distinct([...this.pastFiles(), ...(after.workspace?.().sourceFiles() ?? [])]).filter(this.differs));
    this.before = new Version(before);
    this.after = new Version(after);
  }

  readonly differs = (file: string): boolean => remember(this.differing, file, () => this.before.read(file) !== this.after.read(file));

  /** The tokens of a call. In a file that did not change, its place says as much, and needs no parse. */
  tokensAt(side: Side, place: Place): string[] {
    return this.differs(place.file) ? this[side].tokensAt(place) : [`${place.file}:${place.line}`];
  }

  /** Whether this version has the code, given by its place or quoted, more often than the other has. Moving it among `files` is no change. */
  isOnlyIn(side: Side, files: readonly string[], code: Place | string): boolean {
    if (typeof code !== 'string' && !this.differs(code.file)) return false;
    const words = typeof code === 'string' ? wordsIn(code.replace(/\w*….*/, '')) : wordsIn(this.tokensAt(side, code).join(' '));
    const countIn = (version: Version): number =>
      files.filter(this.differs).reduce((sum, file) => sum + version.wordsOf(file).split(` ${words.join(' ')} `).length - 1, 0);
    return words.length > 0 && countIn(this[side]) > countIn(this[otherSide(side)]);
  }

  /** The same, where moving it to any other source file is no change. */
  isOnlyInWorkspace(side: Side, code: Place | string): boolean {
    const words = wordsIn(typeof code === 'string' ? code.replace(/\w*….*/, '') : this.tokensAt(side, code).join(' '));
    const mayHold = (file: string): boolean =>
      [this.before, this.after].some((version) => words.every((word) => version.read(file)?.includes(word)));
    const own = typeof code === 'string' ? [] : [code.file];
    return this.isOnlyIn(side, distinct([...own, ...this.editedFiles().filter(mayHold)]), code);
  }

  /** Whether an edited source file holds one of the words. */
  editsFileWith(words: readonly string[]): boolean {
    return this.editedFiles().some((file) => words.some((word) => this.after.read(file)?.includes(word)));
  }

  /** Whether the functions around a place of each version differ, or the constants of their file that they name. */
  differsAround(from: Place, to: Place): boolean {
    return (this.differs(from.file) || this.differs(to.file)) && this.before.codeAround(from) !== this.after.codeAround(to);
  }

  /** Whether the old version of the file has the function around a place of the new one, word for word. */
  isAsItWas(place: Place): boolean {
    const old = this.differs(place.file) ? this.before.codeOf(place.file) : undefined;
    return (
      old === undefined ||
      this.after
        .codeAround(place)
        .split('\n')
        .every((piece) => old.includes(piece))
    );
  }

  /** Whether a version of the file has this code, signs included. */
  hasText(side: Side, file: string, code: string): boolean {
    const squeezed = (text: string): string => text.replace(/\s+|,(?=\s*[)\]}])/g, '');
    return squeezed(this[side].read(file) ?? '').includes(squeezed(code));
  }

  /** Whether the lines of a place hold the name. */
  names(side: Side, { file, line, endLine = line }: Place, name: string): boolean {
    const lines = (this[side].read(file) ?? '').split('\n').slice(line - 1, endLine);
    return wordsIn(lines.join('\n')).includes(name);
  }

  /** How often the handler and the functions under it hold the name. */
  mentions(side: Side, { consumers, reach = {} }: Chain, name: string): number {
    const bodies = consumers.map(({ body }) => [body.file, [[body.line, body.endLine ?? body.line]]] as const);
    const lines = [...bodies, ...Object.entries(reach)].flatMap(([file, ranges]) => {
      const text = this[side].read(file) ?? '';
      return text.includes(name) ? ranges.flatMap(([first, last]) => text.split('\n').slice(first - 1, last)) : [];
    });
    return wordsIn(lines.join('\n')).filter((word) => word === name).length;
  }

  /** Whether any source file held the name before the change. The `likely` files are searched first. */
  wasNamed(name: string, likely: readonly string[]): boolean {
    const holds = (file: string): boolean => {
      const text = this.before.read(file) ?? '';
      return text.includes(name) && wordsIn(text).includes(name);
    };
    return remember(this.named, name, () => likely.some(holds) || this.pastFiles().some(holds));
  }

  /** A call's code, to be shown. */
  quoteAt(side: Side, place: Place): string {
    const code = maskCode(this[side].textAt(place)).replace(/\s+/g, ' ');
    return code.length > LONGEST_GIST ? `${code.slice(0, LONGEST_GIST)}…` : code;
  }

  /** The head of a call's SQL statement, or the subject of its message. */
  gistAt(side: Side, place: Place): string | undefined {
    const tokens = this[side].tokensAt(place);
    const strings = tokens.map((token) => (/^["`]/.test(token) ? token.slice(1).replace(/\$\{$/, '…').replace(/`$/, '') : ''));
    const statement = strings.map((text) => SQL_HEAD.exec(text)?.[0].trim()).find(Boolean);
    const gist = statement?.replace(/…$/, '') ?? strings.find((text, index) => text && tokens[index - 2] === 'subject');
    return gist && maskSecrets(gist).slice(0, LONGEST_GIST);
  }

  /** Undefined where the code is the same. Empty where some was only taken away. `further` gives code that counts as the chain's too. */
  edits(before: Chain, after: Chain, further: (chain: Chain, tree: CodeTree) => Place[]): NamedPlace[] | undefined {
    const old = this.before.piecesOf(before, further(before, this.trees.before), this.differs);
    const now = this.after.piecesOf(after, further(after, this.trees.after), this.differs);
    const [oldCode, newCode] = [new Set(old.map((piece) => piece.code)), new Set(now.map((piece) => piece.code))];
    const added = now.filter((piece) => !oldCode.has(piece.code));
    if (added.length === 0) return old.some((piece) => !newCode.has(piece.code)) ? [] : undefined;

    // A function that the handler newly calls is not thereby edited.
    const edited = added.filter((piece) => !this.before.codeOf(piece.place.file).includes(piece.code));
    return uniqueBy(
      // A piece with no name may span several functions, so its first line says nothing.
      edited.map((piece) => (piece.place.name ? piece.place : this.after.firstEditIn(piece, this.before.codeOf(piece.place.file)))),
      ({ file, name, line }) => `${file}:${name ?? line}`,
    );
  }
}

const wordsIn = (code: string): string[] => code.match(/[\p{L}\p{N}_$]+/gu) ?? [];

function overlap(a: Place, b: Place): boolean {
  return a.file === b.file && a.line <= (b.endLine ?? b.line) && b.line <= (a.endLine ?? a.line);
}

class Version {
  private readonly sources = new Map<string, SourceText>();

  private readonly words = new Map<string, string>();

  readonly read: ReadFile;
  /** The branches in which dispatchers handle their jobs. */
  private readonly branches: Place[];

  constructor({ report, read }: Snapshot) {
    this.read = read;
    this.branches = report.chains.flatMap(({ consumers }) => consumers.flatMap(({ dispatch, body }) => (dispatch ? body : [])));
  }

  piecesOf(chain: Chain, further: readonly Place[], differs: (file: string) => boolean): Piece[] {
    const reached = Object.entries(chain.reach ?? {}).flatMap(([file, ranges]) =>
      ranges.map(([line, endLine]) => ({ file, line, endLine })),
    );
    // A call in another job's handler belongs to that job's chain.
    const calls = chain.producers.flatMap(({ via, triggers = [] }) => [
      ...via,
      ...triggers.flatMap(({ kind, path }) => (kind === 'job' ? [] : path)),
    ]);
    const bodies = chain.consumers.filter(({ body }) => differs(body.file));
    const foreign = this.branches.filter((branch) => !bodies.some(({ body }) => this.shareCode(body, branch)));
    const exact = [...reached, ...calls, ...further];
    return [
      ...bodies.flatMap(({ body, dispatch }) => this.piecesAt(body, foreign, dispatch ? this.spanOf(body) : undefined)),
      ...exact.filter(({ file }) => differs(file)).flatMap((place) => this.piecesAt(place, foreign)),
      // The payload is put together around the enqueue, not only inside it.
      ...chain.producers.filter(({ file }) => differs(file)).flatMap((producer) => this.piecesAt(this.functionAround(producer))),
    ];
  }

  /** Two branches of an `else if` share a line, and no code. */
  private shareCode(a: Place, b: Place): boolean {
    return overlap(a, b) && this.spanOf(a).start < this.spanOf(b).end && this.spanOf(b).start < this.spanOf(a).end;
  }

  codeAround(place: Place): string {
    return this.piecesAt(this.functionAround(place))
      .map(({ code }) => code)
      .join('\n');
  }

  /** Where a piece first departs from the other version's code of its file. */
  firstEditIn({ place, tokens }: Piece, otherCode: string): NamedPlace {
    const isKnown = (count: number): boolean => otherCode.includes(textOf(tokens.slice(0, count)));
    let [known, unknown] = [0, tokens.length];
    while (unknown - known > 1) {
      const middle = (known + unknown) >> 1;
      if (isKnown(middle)) known = middle;
      else unknown = middle;
    }
    const [source, token] = [this.sourceOf(place.file), tokens[known]];
    return token ? { file: place.file, line: source.lineAt(token.start), name: source.symbolAround(token) } : place;
  }

  tokensAt(place: Place): string[] {
    const span = this.spanOf(place);
    return this.sourceOf(place.file)
      .outline.tokens.filter(({ start }) => span.start <= start && start < span.end)
      .map(({ text }) => text);
  }

  textAt(place: Place): string {
    const { start, end } = this.spanOf(place);
    return this.sourceOf(place.file).text.slice(start, end);
  }

  /** To the end of the line, for a place that has no end. */
  private spanOf({ file, line, column = 1, endLine = line, endColumn }: Place): Span {
    const source = this.sourceOf(file);
    const end = endColumn === undefined ? source.offsetOf(endLine + 1) : source.offsetOf(endLine) + endColumn - 1;
    return { start: source.offsetOf(line) + column - 1, end };
  }

  wordsOf(file: string): string {
    return remember(this.words, file, () => ` ${wordsIn(this.codeOf(file)).join(' ')} `);
  }

  codeOf(file: string): string {
    return textOf(this.sourceOf(file).outline.tokens);
  }

  /** The lines, or just `span` of them, without other jobs' branches among them, and the constants of their file that they name. */
  private piecesAt({ file, line, endLine = line }: Place, foreign: readonly Place[] = [], span?: Span): Piece[] {
    const inside = foreign.filter((branch) => branch.file === file && line < branch.line && (branch.endLine ?? branch.line) < endLine);
    const source = this.sourceOf(file);
    const tokensIn = (start: number, end: number): typeof source.outline.tokens =>
      source.outline.tokens.filter((token) => token.start >= start && token.start < end);
    const isOwn = ({ start }: { start: number }): boolean =>
      !inside.some((branch) => overlap(branch, { file, line: source.lineAt(start) }));
    const tokens = tokensIn(span?.start ?? source.offsetOf(line), span?.end ?? source.offsetOf(endLine + 1)).filter(isOwn);
    const texts = tokens.map((token) => token.text);
    const name = source.symbolAround({ start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? source.text.length });
    const constants = source.outline.symbols
      .filter((symbol) => symbol.constant && texts.includes(symbol.name))
      .map((symbol) => pieceOf({ file, line: source.lineAt(symbol.start), name: symbol.name }, tokensIn(symbol.start, symbol.end)));
    return [pieceOf({ file, line, name }, tokens), ...constants];
  }

  private functionAround(place: Place): Place {
    const source = this.sourceOf(place.file);
    const start = source.offsetOf(place.line) + (place.column ?? 1) - 1;
    const symbol = source.outline.symbols.findLast((candidate) => candidate.start <= start && start < candidate.end);
    return symbol ? { file: place.file, line: source.lineAt(symbol.start), endLine: source.lineAt(symbol.end - 1) } : place;
  }

  private sourceOf(file: string): SourceText {
    return remember(this.sources, file, () => new SourceText(file, this.read(file) ?? ''));
  }
}
