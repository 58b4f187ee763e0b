import type { Chain } from '../../model/chain';
import type { Language } from '../../model/message';
import { Drafts, type Draft } from '../../notes/drafts';
import type { Edit } from '../../notes/edit';
import { NoteError, PARTS, type Note, type Part, type Pin, type Resolution } from '../../notes/note';
import { chainOf, type Notebook, type NoteEntry, type PinState } from '../../notes/notebook';
import type { NotesView } from '../../panel/protocol';
import { chainTitle, titleOfId } from '../../reports/wording/chain';

export interface NoteSurroundings {
  notebook(): Notebook;
  chain(id: string): Chain | undefined;
  language(): Language;
}

/** The files that a chain's code stands in, which is where pinned code is looked for once it has left its own. */
export function filesOf(chain: Chain | undefined): string[] {
  if (!chain) return [];
  const request = chain.producers.flatMap((producer) => [
    producer,
    ...(producer.triggers ?? []).flatMap((trigger) => [trigger, ...trigger.path]),
  ]);
  const places = [...chain.consumers.flatMap((consumer) => [consumer.handler, consumer]), ...request, ...chain.effects];
  return [...new Set([...places.map(({ file }) => file), ...Object.keys(chain.reach ?? {})])];
}

/** The notes of one chain as its panel edits them: which one is shown, and what is not saved yet. */
export class ChainNotes {
  private readonly drafts: Drafts;
  private chosen = '';
  private serial = 0;

  constructor(
    readonly id: string,
    private readonly around: NoteSurroundings,
    unsaved: Draft[] = [],
  ) {
    this.drafts = new Drafts(
      () => around.notebook(),
      () => this.create(),
      unsaved,
    );
  }

  get unsaved(): readonly Draft[] {
    return this.drafts.all;
  }

  /** The note on show: the chosen one, else the first that is not resolved. Empty while the chain has none. */
  get current(): string {
    return this.pick(this.entries())?.file ?? '';
  }

  select(file: string): void {
    this.save();
    this.chosen = file;
  }

  create(): string {
    const chain = this.around.chain(this.id);
    return (this.chosen = this.around.notebook().create(this.id, this.title(), this.around.language(), filesOf(chain)[0]));
  }

  type({ serial, ...draft }: Draft & { serial: number }): void {
    this.serial = serial;
    this.drafts.put(draft);
  }

  resolve(note: string, part: Part, how: Resolution): void {
    this.drafts.resolve(note, part, how);
    this.save();
  }

  save(): void {
    for (const file of this.drafts.save()) {
      try {
        this.around.notebook().followMoves(file, filesOf(this.around.chain(this.id)));
      } catch (error) {
        // Line numbers are only hints, and the next save tries again.
        if (!(error instanceof NoteError)) throw error;
      }
    }
  }

  /** Edits a note after what has been typed into it. `edits` gets its file, which is made if there is none. */
  change(note: string, edits: (file: string) => Edit[]): string {
    this.save();
    const file = this.drafts.fileFor(note);
    this.around.notebook().edit(file, edits(file));
    return file;
  }

  stateOf(file: string, pin: Pin): PinState {
    return this.around.notebook().stateOf(file, pin, filesOf(this.around.chain(this.id)));
  }

  view(): NotesView {
    const entries = this.entries();
    const entry = this.pick(entries);
    const note: Note | undefined = entry && 'note' in entry ? entry.note : undefined;
    const selected = (this.chosen = entry?.file ?? '');
    const blank = { ...Object.fromEntries(PARTS.map((part) => [part, ''])), title: this.title(), status: 'open' } as Note['parts'];
    return {
      type: 'notes',
      list: entries.map((other) => ({
        file: other.file,
        title: titleOf(other),
        status: 'note' in other ? other.note.parts.status : undefined,
      })),
      selected,
      problem: entry && 'problem' in entry ? entry.problem : undefined,
      parts: note?.parts ?? blank,
      pins:
        note?.pins.map((pin) => ({
          id: pin.id,
          section: pin.section,
          label: pin.label,
          quote: pin.quote,
          ...this.stateOf(selected, pin),
        })) ?? [],
      steps: note?.steps ?? [],
      others: note?.others ?? [],
      drafts: this.drafts.all.map((draft) => ({ ...draft })),
      serial: this.serial,
    };
  }

  private title(): string {
    const chain = this.around.chain(this.id);
    return chain ? chainTitle(chain) : titleOfId(this.id);
  }

  /** A note that breaks while it is on show stays there, even if its chain can no longer be read. */
  private entries(): NoteEntry[] {
    return this.around
      .notebook()
      .entries()
      .filter((entry) => chainOf(entry) === this.id || (entry.file === this.chosen && 'problem' in entry));
  }

  private pick(entries: readonly NoteEntry[]): NoteEntry | undefined {
    if (entries.length === 0) this.drafts.forgetFirstNote();
    const isOpen = (entry: NoteEntry): boolean => 'note' in entry && entry.note.parts.status !== 'resolved';
    return entries.find(({ file }) => file === this.chosen) ?? entries.find(isOpen) ?? entries[0];
  }
}

export function titleOf(entry: NoteEntry): string {
  return ('note' in entry ? entry.note.parts.title : entry.title) || entry.file.slice(entry.file.lastIndexOf('/') + 1);
}
