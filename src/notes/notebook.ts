import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { message, type Language } from '../model/message';
import type { Place } from '../model/place';
import { maskSecrets } from '../model/secrets';
import { decode, tooLarge } from '../workspace/decode';
import { layoutOf, type Layout } from '../workspace/layout';
import { rootOf } from '../workspace/paths';
import { dedent, locate, pinLines } from './anchor';
import { blankNote, type Edit } from './edit';
import { NoteError, type Note, type NoteReading, type Pin } from './note';
import { SourceText } from './source-text';
import { NoteStore } from './store';

/** `file` is the note's path in the workspace. */
export type NoteEntry = NoteReading & { file: string };

/** Whole lines of a document. `path` is absolute, and absent where the text is no file: an output channel, an untitled tab. */
export interface Selection {
  path?: string;
  name: string;
  text: string;
  line: number;
  endLine: number;
}

/** A log excerpt is tied to no code. */
export type PinState = { state: 'same' | 'changed'; place: Place; symbol?: string } | { state: 'gone' | 'excerpt' };

const MOST_CACHED_SOURCES = 40;
const MOST_PARTLY_LIKE = 8;

export function chainOf(entry: NoteReading): string | undefined {
  return 'note' in entry ? entry.note.chain : entry.chain;
}

/** The notes of all the scanned folders, by workspace path. */
export class Notebook {
  private readonly layout: Layout;
  private readonly stores: Map<string, NoteStore>;
  private readonly sources = new Map<string, { text: string; source: SourceText }>();

  /** `unsavedText` gives what an editor holds for an absolute path, where that differs from the disk. */
  constructor(
    private readonly dirs: readonly string[],
    private readonly unsavedText: (path: string) => string | undefined = () => undefined,
  ) {
    this.layout = layoutOf(dirs);
    this.stores = new Map(this.layout.roots.map((root) => [root, new NoteStore(this.layout.toAbsolute(root))]));
  }

  entries(): NoteEntry[] {
    return [...this.stores.values()].flatMap((store) =>
      store.list().map(({ name, ...reading }) => ({ ...reading, file: this.fileOf(store, name) })),
    );
  }

  async stamp(): Promise<string> {
    return (await Promise.all([...this.stores.values()].map((store) => store.stamp()))).join();
  }

  /** Starts a note in the folder that holds the file `beside`, and returns its path, which is none of `reserved`. */
  create(chain: string, title: string, language: Language, beside = '', reserved: readonly string[] = []): string {
    return this.createFrom(chain, blankNote(chain, title, language), beside, reserved);
  }

  createFrom(chain: string, text: string, beside: string, reserved: readonly string[]): string {
    const store = this.stores.get(rootOf(this.layout.roots, beside) ?? this.layout.roots[0] ?? '');
    if (!store) throw new NoteError(message('note.noFolder'));
    return this.fileOf(
      store,
      store.create(
        chain,
        text,
        reserved.map((file) => basename(file)),
      ),
    );
  }

  read(file: string): Note {
    const { store, name } = this.find(file);
    const reading = store.read(name);
    if ('problem' in reading) throw new NoteError(reading.problem);
    return reading.note;
  }

  edit(file: string, edits: readonly Edit[]): Note {
    const { store, name } = this.find(file);
    if (this.unsavedText(store.pathOf(name)) !== undefined) throw new NoteError(message('note.openInEditor'));
    return store.edit(name, edits);
  }

  /** What a selection is pinned as, in the note `file`. */
  quote(file: string, { path, name, text, line, endLine }: Selection): Pick<Pin, 'label' | 'quote' | 'anchor'> {
    if (path !== undefined && this.layout.toRelative(path) !== undefined && !/\.(log|out|txt|jsonl|ndjson)(\.\d+)?$/i.test(path)) {
      return pinLines(new SourceText(this.fromRoot(file, path), text), line, endLine);
    }
    return {
      label: name,
      quote: dedent(
        maskSecrets(
          text
            .split('\n')
            .slice(line - 1, endLine)
            .join('\n'),
        ),
      ),
    };
  }

  /** The lines of a workspace file as they are now, anchored for the note `file`. */
  quoteLines(file: string, { file: code, line, endLine = line }: Place): Pick<Pin, 'quote' | 'anchor'> | undefined {
    const path = this.layout.toAbsolute(code);
    const source = this.sourceAt(path);
    const { anchor, quote = '' } = source ? pinLines(source, line, endLine) : {};
    return anchor && { quote, anchor: { ...anchor, file: this.fromRoot(file, path) } };
  }

  /** Where a pin's code is now. `nearby` are the workspace files to which it may have moved. */
  stateOf(file: string, { anchor, quote }: Pick<Pin, 'anchor' | 'quote'>, nearby: readonly string[]): PinState {
    if (!anchor) return { state: 'excerpt' };
    const ownPath = resolve(this.find(file).store.root, anchor.file);
    const found = locate(anchor, quote, this.sourceAt(ownPath), () => this.candidates(nearby, quote, ownPath));
    if (found.state === 'gone') return found;
    return { state: found.state, symbol: found.symbol, place: { file: found.file, line: found.line, endLine: found.endLine } };
  }

  /** Brings the links of a note up to date with code that has moved, for readers without the extension. */
  followMoves(file: string, nearby: readonly string[]): void {
    const edits = this.read(file).pins.flatMap((pin): Edit[] => {
      const now = this.stateOf(file, pin, nearby);
      if (now.state !== 'same' || !pin.anchor) return [];
      const path = this.fromRoot(file, this.layout.toAbsolute(now.place.file));
      if (path === pin.anchor.file && now.place.line === pin.anchor.line) return [];
      const anchor = { ...pin.anchor, file: path, symbol: now.symbol ?? pin.anchor.symbol, line: now.place.line };
      return [{ kind: 'repin', pin: { ...pin, anchor } }];
    });
    if (edits.length > 0) this.edit(file, edits);
  }

  /** A workspace file as it is now, with its unsaved changes. */
  textOf(file: string): string | undefined {
    return this.textAt(this.layout.toAbsolute(file));
  }

  private fileOf(store: NoteStore, name: string): string {
    return this.layout.toRelative(join(store.folder, name)) ?? name;
  }

  private find(file: string): { store: NoteStore; name: string } {
    const name = basename(file);
    const store = [...this.stores.values()].find((candidate) => this.fileOf(candidate, name) === file);
    if (!store) throw new NoteError(message('note.outside', { name: file }));
    return { store, name };
  }

  private fromRoot(noteFile: string, path: string): string {
    return relative(this.find(noteFile).store.root, path).split(sep).join('/');
  }

  /** Parsing is slow, so only files that hold all the quote's words are tried, and the few that hold most of them. */
  private *candidates(files: readonly string[], quote: string, except: string): Iterable<SourceText> {
    const names = [...new Set(quote.match(/[\p{L}_$][\p{L}\p{N}_$]{2,}/gu))];
    const ranked = files
      .map((file) => this.layout.toAbsolute(file))
      .filter((path) => path !== except)
      .map((path) => {
        const text = this.textAt(path);
        return { path, held: names.filter((name) => text?.includes(name)).length };
      })
      .sort((a, b) => b.held - a.held);
    for (const [rank, { path, held }] of ranked.entries()) {
      const isWorthParsing = held === names.length || (rank < MOST_PARTLY_LIKE && held >= names.length / 2);
      const source = isWorthParsing ? this.sourceAt(path) : undefined;
      if (source) yield source;
    }
  }

  private sourceAt(path: string): SourceText | undefined {
    const [file, text] = [this.layout.toRelative(path), this.textAt(path)];
    if (file === undefined || text === undefined) return undefined;
    if (this.sources.size > MOST_CACHED_SOURCES) this.sources.clear();
    if (this.sources.get(path)?.text !== text) this.sources.set(path, { text, source: new SourceText(file, text) });
    return this.sources.get(path)?.source;
  }

  /** A note from someone else may name any path, so nothing outside the workspace is read. */
  private textAt(path: string): string | undefined {
    try {
      if (layoutOf(this.dirs.map((dir) => realpathSync(dir))).toRelative(realpathSync(path)) === undefined) return undefined;
      const stats = statSync(path);
      return this.unsavedText(path) ?? (stats.isFile() && !tooLarge(path, stats.size) ? decode(readFileSync(path)) : undefined);
    } catch {
      return undefined;
    }
  }
}
