import type { Message } from '../model/message';
import { containedText, escapeLine, unescapeLine } from '../notes/body';
import { PARTS, type Part, type Resolution } from '../notes/note';
import { missingFrom } from '../notes/written';
import type { EditRequest, NoteRequest, NotesView } from './protocol';

/** `draft` names the run of typing that the box holds, and `base` is the stored value that it started from. */
interface Field {
  value: string;
  base: string;
  draft?: string;
}

/** A button, with the request that it sends. */
export interface Choice {
  how: Resolution;
  request: NoteRequest;
}

/** Tells of text that is not in its file. */
export interface Notice {
  part: Part;
  /** The box that it stands under. Absent for text of another note. */
  under?: Part;
  problem: Message;
  /** The text itself, unless the box holds it. */
  text?: string;
  theirs?: string;
  choices: Choice[];
}

/** What the boxes of a note hold, and what must be said beside them. It knows no DOM, so a test can drive it at speed. */
export class NoteForm {
  private shown: NotesView | undefined;
  private readonly fields = Object.fromEntries(PARTS.map((part) => [part, { value: '', base: '' }])) as Record<Part, Field>;
  private unconfirmed: EditRequest[] = [];
  private serial = 0;

  /** `keep` stores the keystrokes that the extension has not confirmed, for `resend` after a reload. */
  constructor(
    private readonly send: (request: NoteRequest) => void,
    private readonly keep: (unconfirmed: EditRequest[]) => void,
  ) {}

  get view(): NotesView | undefined {
    return this.shown;
  }

  valueOf(part: Part): string {
    return this.fields[part].value;
  }

  type(part: Part, value: string): void {
    const field = this.fields[part];
    field.value = value;
    // `randomUUID` needs a secure context, which a webview need not be.
    field.draft ??= crypto.getRandomValues(new Uint32Array(2)).join('-');
    const note = this.shown?.selected ?? '';
    this.post({ type: 'edit', id: field.draft, note, part, base: field.base, value, serial: this.serial + 1 });
  }

  resend(unconfirmed: readonly EditRequest[]): void {
    for (const edit of unconfirmed) this.post(edit);
  }

  /** A view from before the last keystroke is dropped, and another follows it. So no box is ever rewritten with text that only it holds. */
  receive(view: NotesView): boolean {
    if (this.unconfirmed.some(({ serial }) => serial > view.serial)) return false;
    this.serial = Math.max(this.serial, view.serial);
    this.shown = view;
    if (this.unconfirmed.length > 0) this.keep((this.unconfirmed = []));
    for (const part of PARTS) {
      const { value, draft: id } = this.fields[part];
      const drafts = view.unsaved.filter((text) => text.note === view.selected && text.part === part && text.base !== undefined);
      const draft = drafts.find((candidate) => candidate.id === id) ?? drafts[0];
      const stored = view.parts[part];
      // A save trims and escapes, which must not move the caret of someone who is typing.
      const asStored = part === 'title' ? unescapeLine(escapeLine(value)) : containedText(value);
      this.fields[part] = { value: draft?.value ?? (asStored === stored ? value : stored), base: draft?.base ?? stored, draft: draft?.id };
    }
    return true;
  }

  saveState(): 'saving' | 'unsaved' | 'saved' | undefined {
    const { unsaved = [], selected, problem } = this.shown ?? {};
    if (unsaved.some((text) => text.problem)) return 'unsaved';
    if (unsaved.length + this.unconfirmed.length > 0) return 'saving';
    return selected && !problem ? 'saved' : undefined;
  }

  /** Why the note on show cannot be saved. The choices are for all the text that the person has in it. */
  noteProblem(): { problem?: Message; choices: Choice[] } {
    const { problem, selected: note = '', unsaved = [] } = this.shown ?? {};
    const choices: Choice[] = [
      { how: 'new-note', request: { type: 'moveText', note } },
      { how: 'discard', request: { type: 'discardText', note } },
    ];
    return { problem, choices: problem && unsaved.some((text) => text.note === note) ? choices : [] };
  }

  notices(): Notice[] {
    const { unsaved = [], selected, problem: ofNote } = this.shown ?? {};
    return unsaved.flatMap(({ id, note, part, base, value, problem, theirs, ways }): Notice[] => {
      const field = note === selected ? this.fields[part] : undefined;
      const isInBox = base === undefined ? missingFrom(field?.value ?? '', value.split('\n')).length === 0 : field?.draft === id;
      if (!problem || (isInBox && ofNote)) return [];
      const choices = ways.map((how): Choice => ({
        how,
        request: how === 'new-note' ? { type: 'moveText', note } : { type: 'resolve', id, value, theirs, how },
      }));
      return [{ part, under: field && part, problem, text: isInBox && base !== undefined ? undefined : value, theirs, choices }];
    });
  }

  private post(edit: EditRequest): void {
    this.serial = Math.max(this.serial, edit.serial);
    this.keep((this.unconfirmed = [...this.unconfirmed.filter(({ id }) => id !== edit.id), edit]));
    this.send(edit);
  }
}
