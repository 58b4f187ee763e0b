import type { Message } from '../model/message';
import { NoteConflict } from './edit';
import { NoteError, PARTS, type Part, type Resolution } from './note';
import type { Notebook } from './notebook';

/** Text that a person has typed and that is not in its file yet. `note` is empty while the note has no file. */
export interface Draft {
  note: string;
  part: Part;
  base: string;
  value: string;
  /** Why the last save failed. */
  problem?: Message;
  /** What someone else has written in the same part. */
  theirs?: string;
}

/** The unsaved text of one panel. A draft leaves only by being saved, or discarded by the person. */
export class Drafts {
  /** What this panel last wrote. Typing goes on during a save, so an edit's base may be older than that. */
  private readonly written = new Map<string, string>();
  private firstNote = '';

  constructor(
    private readonly notebook: () => Notebook,
    private readonly createNote: () => string,
    private drafts: Draft[] = [],
  ) {}

  get all(): readonly Draft[] {
    return this.drafts;
  }

  put({ note: named, part, base, value }: Draft): void {
    const note = named || this.firstNote;
    const draft = this.find(note, part);
    if (draft) draft.value = value;
    else this.drafts.push({ note, part, base, value });
  }

  /** The file of a note. One that has none yet gets it now. */
  fileFor(note: string): string {
    if (note !== '') return note;
    if (this.firstNote === '') {
      this.firstNote = this.createNote();
      const { parts } = this.notebook().read(this.firstNote);
      for (const part of PARTS) this.written.set(`${part} ${this.firstNote}`, parts[part]);
    }
    for (const draft of this.drafts) draft.note ||= this.firstNote;
    return this.firstNote;
  }

  /** The next edit of a note without a file starts another one. */
  forgetFirstNote(): void {
    this.firstNote = '';
  }

  /** Returns the notes that were written. */
  save(): string[] {
    const saved = this.drafts.filter((draft) => this.trySave(draft));
    this.drafts = this.drafts.filter((draft) => !saved.includes(draft));
    return [...new Set(saved.map((draft) => draft.note))];
  }

  resolve(note: string, part: Part, how: Resolution): void {
    const draft = this.find(note, part);
    if (!draft) return;
    if (how === 'discard') this.drafts = this.drafts.filter((other) => other !== draft);
    else if (how === 'new-note') {
      this.forgetFirstNote();
      for (const other of this.drafts) if (other.note === note) other.note = '';
    } else if (how !== 'retry' && draft.theirs !== undefined) {
      if (how === 'both') draft.value = `${draft.theirs}\n\n${draft.value}`;
      draft.base = draft.theirs;
    }
  }

  private find(note: string, part: Part): Draft | undefined {
    return this.drafts.find((draft) => draft.note === note && draft.part === part);
  }

  private trySave(draft: Draft): boolean {
    const { part, value } = draft;
    try {
      const note = this.fileFor(draft.note);
      const key = `${part} ${note}`;
      const stored = this.notebook().read(note).parts[part];
      const base = stored === this.written.get(key) ? stored : draft.base;
      this.written.set(key, this.notebook().edit(note, [{ kind: 'set', part, value, base }]).parts[part]);
      return true;
    } catch (error) {
      if (!(error instanceof NoteError)) throw error;
      draft.problem = error.reason;
      draft.theirs = error instanceof NoteConflict ? error.theirs : undefined;
      return false;
    }
  }
}
