import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { message, type Message } from '../model/message';
import { NoteConflict } from './edit';
import { NoteError, PARTS, SECTIONS, type Part, type Resolution } from './note';
import type { Notebook, NoteEntry } from './notebook';
import { linesAfterSave, missingFrom, type Written } from './written';

/** The content of a text box after a keystroke. */
export interface Typing {
  /** The same for as long as nothing but the person changes the box, so only their own later text ever replaces a draft. */
  id: string;
  /** Empty while the note has no file. */
  note: string;
  part: Part;
  /** What the file held when the typing began. */
  base: string;
  value: string;
  /** Counts the keystrokes of a panel. */
  serial: number;
}

interface Draft extends Typing {
  /** A saved draft stays for a while, because typing goes on during a save and must build on what that wrote. */
  saved?: boolean;
  problem?: Message;
  theirs?: string;
}

/** Text of the person's that is not in its file, and what they can do about it. */
export interface Unsaved {
  id: string;
  note: string;
  part: Part;
  /** Absent for lines that were saved, and that the file has lost since. */
  base?: string;
  value: string;
  /** Absent until a save has been tried. */
  problem?: Message;
  /** What someone else has written in the same part. */
  theirs?: string;
  ways: Resolution[];
}

const target = { note: z.string(), part: z.enum(PARTS) };
const draftSchema = z.object({
  ...target,
  id: z.string().default(() => randomUUID()),
  base: z.string(),
  value: z.string(),
  serial: z.number().default(0),
  saved: z.boolean().optional(),
});
const storedSchema = z.union([
  z.object({ drafts: z.array(draftSchema), written: z.array(z.object({ ...target, lines: z.array(z.string()) })) }),
  // As the first release stored it.
  z.array(draftSchema).transform((drafts) => ({ drafts, written: [] })),
]);

const isProse = (part: Part): boolean => (SECTIONS as readonly string[]).includes(part);
const idOf = ({ note, part }: Written): string => `written ${part} ${note}`;

/**
 * All that a person has typed in one chain's panel. Text leaves here only by their own hand. Even saved text is remembered,
 * because git or another editor can take it out of the file at any moment, and it must then be offered back.
 */
export class Drafts {
  private drafts: Draft[];
  private written: Written[];

  /** `stored` is what an earlier panel left. */
  constructor(
    private readonly notebook: () => Notebook,
    stored?: unknown,
  ) {
    ({ drafts: this.drafts, written: this.written } = storedSchema.safeParse(stored).data ?? { drafts: [], written: [] });
  }

  /** Plain data, or undefined where there is nothing to keep. */
  get stored(): unknown {
    return this.drafts.length + this.written.length > 0 ? structuredClone({ drafts: this.drafts, written: this.written }) : undefined;
  }

  get lastSerial(): number {
    return Math.max(0, ...this.drafts.map(({ serial }) => serial));
  }

  /** The notes that the text belongs to, whether or not their files exist. */
  get notes(): string[] {
    return [...this.drafts, ...this.written].map(({ note }) => note);
  }

  /** Returns the note that the text goes to. */
  put({ id, note, part, base, value, serial }: Typing): string {
    const draft = this.drafts.find((candidate) => candidate.id === id);
    if (!draft) this.drafts.push({ id, note, part, base, value, serial });
    // A panel that is reloaded sends its last keystrokes again, and they may be stale by then.
    else if (serial > draft.serial) Object.assign(draft, { value, serial, saved: false });
    return draft?.note ?? note;
  }

  /** `fileFor` makes the file of a note that has none. Returns the notes that were written. */
  save(fileFor: (note: string) => string): string[] {
    const saved = this.drafts.filter((draft) => !draft.saved && this.trySave(draft, fileFor));
    const isOutdated = (draft: Draft): boolean =>
      draft.saved === true && !saved.includes(draft) && saved.some(({ note, part }) => note === draft.note && part === draft.part);
    this.drafts = this.drafts.filter((draft) => !isOutdated(draft));
    return [...new Set(saved.map(({ note }) => note))];
  }

  /** Held against `entries`, the notes as they are now. */
  unsaved(entries: readonly NoteEntry[]): Unsaved[] {
    const problemOf = (note: string): Message | undefined => {
      const entry = entries.find(({ file }) => file === note);
      return entry ? ('problem' in entry ? entry.problem : undefined) : message('note.deleted');
    };
    const drafts = this.drafts
      .filter(({ saved }) => !saved)
      .map(({ id, note, part, base, value, problem, theirs }): Unsaved => {
        const forFailure: Resolution[] = note !== '' && problemOf(note) ? ['new-note'] : ['retry'];
        const forConflict: Resolution[] = isProse(part) ? ['both', 'mine'] : ['mine'];
        return { id, note, part, base, value, problem, theirs, ways: [...(theirs === undefined ? forFailure : forConflict), 'discard'] };
      });
    const lost = this.written.flatMap((written): Unsaved[] => {
      const { note, part } = written;
      const value = this.lostLines(written, entries).join('\n');
      const problem = problemOf(note);
      const ways: Resolution[] = [problem ? 'new-note' : 'put-back', 'discard'];
      return value === '' ? [] : [{ id: idOf(written), note, part, value, problem: problem ?? message('note.replaced'), ways }];
    });
    return [...drafts, ...lost];
  }

  /** `shown` is what the person decided on. Whatever has changed since then is not covered by their choice. */
  resolve(shown: Pick<Unsaved, 'id' | 'value' | 'theirs'>, how: Resolution): void {
    const draft = this.drafts.find(({ id, saved }) => id === shown.id && !saved);
    const written = this.written.find((candidate) => idOf(candidate) === shown.id);
    if (written && how === 'put-back') this.putBack(written, shown.value.split('\n'));
    else if (written && how === 'discard') written.lines = written.lines.filter((line) => !shown.value.split('\n').includes(line));
    else if (draft && how === 'discard') this.drafts = this.drafts.filter((other) => other !== draft);
    else if (draft && shown.theirs !== undefined && how === 'mine') draft.base = shown.theirs;
    else if (draft && shown.theirs !== undefined && how === 'both') {
      // Under a new id, so that a keystroke that is on its way cannot replace the joined text.
      Object.assign(draft, { id: randomUUID(), base: shown.theirs, value: `${shown.theirs}\n\n${draft.value}` });
    }
  }

  /** Hands the text of one note over to a file that has just been made for it. `isBlank`: the file is no copy of the old one. */
  move(from: string, to: string, isBlank: boolean): void {
    const { parts } = this.notebook().read(to);
    for (const draft of this.drafts.filter(({ note }) => note === from))
      Object.assign(draft, { note: to }, isBlank && { base: parts[draft.part] });
    for (const written of this.written.filter(({ note }) => note === from)) written.note = to;
  }

  /** Writes the lines that a note has lost into it again. */
  putAllBack(note: string): void {
    const isSettled = (part: Part): boolean => !this.drafts.some((draft) => !draft.saved && draft.note === note && draft.part === part);
    for (const written of this.written) if (written.note === note && isSettled(written.part)) this.putBack(written, written.lines);
  }

  discardAll(note: string): void {
    this.drafts = this.drafts.filter((draft) => draft.note !== note);
    this.written = this.written.filter((written) => written.note !== note);
  }

  /** Once the person has closed the panel, text that is in its file is theirs to look after. */
  forgetSaved(entries: readonly NoteEntry[]): void {
    this.drafts = this.drafts.filter(({ saved }) => !saved);
    this.written = this.written
      .map((written) => ({ ...written, lines: this.lostLines(written, entries) }))
      .filter(({ lines }) => lines.length > 0);
  }

  private lostLines({ note, part, lines }: Written, entries: readonly NoteEntry[]): string[] {
    const own = entries.filter(({ file }) => file === note);
    // A file that is gone may only have been renamed.
    const texts = (own.length > 0 ? own : entries).map((entry) => ('note' in entry ? entry.note.parts[part] : ''));
    return missingFrom(texts.join('\n'), lines);
  }

  private putBack({ note, part }: Written, lines: readonly string[]): void {
    const base = this.notebook().read(note).parts[part];
    const lost = missingFrom(base, lines);
    const value = isProse(part) ? `${base}\n\n${lost.join('\n')}` : [base, ...lost].join(' ');
    if (lost.length > 0) this.notebook().edit(note, [{ kind: 'set', part, base, value }]);
  }

  private trySave(draft: Draft, fileFor: (note: string) => string): boolean {
    const { part, value } = draft;
    try {
      const note = fileFor(draft.note);
      const { base } = draft;
      const after = this.notebook().edit(note, [{ kind: 'set', part, value, base }]).parts[part];
      if (part === 'title' || isProse(part)) this.remember({ note, part, lines: [] }, base, after);
      Object.assign(draft, { base: after, saved: true, problem: undefined, theirs: undefined });
      return true;
    } catch (error) {
      if (!(error instanceof NoteError)) throw error;
      draft.problem = error.reason;
      draft.theirs = error instanceof NoteConflict ? error.theirs : undefined;
      return false;
    }
  }

  private remember(blank: Written, before: string, after: string): void {
    const written = this.written.find((candidate) => idOf(candidate) === idOf(blank)) ?? blank;
    if (written === blank) this.written.push(blank);
    written.lines = linesAfterSave(written.lines, before, after);
  }
}
