import type { Chain } from '../../model/chain';
import { wasKnownAs } from '../../model/former-ids';
import { distinct } from '../../model/lists';
import { message, type Language } from '../../model/message';
import { translator } from '../../model/translate';
import { printable } from '../../notes/body';
import { Drafts, type Unsaved } from '../../notes/drafts';
import type { Edit } from '../../notes/edit';
import { NoteError, PARTS, type Note, type NoteReading, type Pin, type Section, type Tick, type Verdict } from '../../notes/note';
import { chainOf, type Notebook, type NoteEntry, type PinState } from '../../notes/notebook';
import type { NoteRequest, NotesView } from '../../panel/protocol';
import { stepsOf } from '../../reports/incident-steps';
import { chainTitle, titleOfId } from '../../reports/wording/chain';
import { Ticks } from './ticks';

export interface NoteSurroundings {
  notebook(): Notebook;
  chain(id: string): Chain | undefined;
  language(): Language;
}

/** The id of a note's chain, which may have had another when the note was written. */
export function currentChainOf(entry: NoteReading, around: Pick<NoteSurroundings, 'chain'>): string | undefined {
  const id = chainOf(entry);
  const chain = id === undefined ? undefined : around.chain(id);
  return id !== undefined && chain && wasKnownAs(chain, id) ? chain.id : id;
}

/** Where typed text outlasts a panel and its window. The editor's workspace state is one. */
export interface Keeper {
  get(key: string): unknown;
  update(key: string, value: unknown): unknown;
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

/** The notes of one chain as its panel edits them: which one is shown, and what is not in its file. */
export class ChainNotes {
  private readonly drafts: Drafts;
  private readonly key: string;
  private chosen: string | undefined;
  /** The file that the note without a file was given, for keystrokes that were on their way by then. */
  private firstFile: string | undefined;
  /** Each note as it was last readable, which stays on show if its file breaks or goes. */
  private readonly lastRead = new Map<string, { note: Note; text: string }>();
  private serial: number;

  constructor(
    readonly id: string,
    private readonly around: NoteSurroundings,
    private readonly keeper: Keeper,
  ) {
    this.key = `unsavedNotes ${id}`;
    this.drafts = new Drafts(() => around.notebook(), keeper.get(this.key));
    this.serial = this.drafts.lastSerial;
  }

  get unsaved(): Unsaved[] {
    return this.drafts.unsaved(this.entries());
  }

  /** The note on show: the chosen one, else the first that is not resolved. Empty while the chain has none. */
  get current(): string {
    return this.pick(this.entries());
  }

  select(file: string): void {
    this.save();
    this.chosen = file;
  }

  /** A keystroke is only kept, and left for `save` to write. Anything else is saved at once. */
  receive(request: NoteRequest): void {
    try {
      if (request.type === 'edit') {
        this.serial = Math.max(this.serial, request.serial);
        // The note that is typed in is the one on show, whatever has become of its file.
        this.chosen = this.drafts.put({ ...request, note: request.note || (this.firstFile ?? '') });
      } else if (request.type === 'newNote') this.create();
      else if (request.type === 'selectNote') this.select(request.note);
      else if (request.type === 'resolve') this.drafts.resolve(request, request.how);
      else if (request.type === 'moveText') this.moveToNewNote(request.note);
      else if (request.type === 'discardText') this.drafts.discardAll(request.note);
      else if (request.type === 'tick') this.changeTicks(request.note, (known, ticks) => known.set(ticks, request.step, request.ticked));
      else this.changeTicks(request.note, (known, ticks) => ticks.filter((tick) => known.stepOf(tick)));
    } finally {
      if (request.type === 'edit') this.keep();
      else this.save();
    }
  }

  save(): void {
    const saved = this.drafts.save((note) => this.fileFor(note));
    this.keep();
    for (const file of saved) {
      try {
        this.followCode(file);
      } catch (error) {
        // The anchors still find their code, and the next save tries again.
        if (!(error instanceof NoteError)) throw error;
      }
    }
  }

  /** The person has closed the panel. */
  close(): void {
    this.save();
    this.drafts.forgetSaved(this.entries());
    this.keep();
  }

  /** Edits a note after what has been typed into it. `edits` gets its file, which is made if there is none. */
  change(note: string, edits: (file: string) => Edit[]): string {
    this.save();
    const file = this.fileFor(note);
    this.around.notebook().edit(file, edits(file));
    return file;
  }

  /** Returns the note that holds the record. A resolved note is a closed case, so a new failure starts another. */
  fileRecord({ section, text, verdict }: { section: Section; text: string; verdict?: Verdict }): string {
    const entries = this.entries().filter((entry) => currentChainOf(entry, this.around) === this.id);
    const holds = ({ pins, parts }: Note): boolean =>
      [parts[section], ...pins.map(({ quote }) => quote)].some((held) => held.includes(printable(text).trim()));
    const holder = entries.find((entry) => 'note' in entry && holds(entry.note));
    if (holder) return holder.file;

    const { current } = this;
    const open = entries.filter(isOpen);
    const note = current === '' ? '' : ((open.find(({ file }) => file === current) ?? open[0])?.file ?? this.create());
    const label = translator(this.around.language())(message('note.record'));
    const suggestion: Edit[] = verdict ? [{ kind: 'suggest', verdict }] : [];
    return this.change(note, () => [{ kind: 'pin', pin: { kind: 'record', section, label, quote: text } }, ...suggestion]);
  }

  stateOf(file: string, pin: Pin): PinState {
    return this.around.notebook().stateOf(file, pin, filesOf(this.around.chain(this.id)));
  }

  /** The ids that the ticked steps have now, and the stored ids of those whose code is gone. */
  tickedSteps(file: string, { ticks }: Note): { ticked: string[]; lost: string[] } {
    const known = this.ticks(file);
    const found = ticks.map((tick) => ({ tick, step: known.stepOf(tick) }));
    return { ticked: found.flatMap(({ step }) => step?.id ?? []), lost: found.flatMap(({ tick, step }) => (step ? [] : tick.step)) };
  }

  view(): NotesView {
    const entries = this.entries();
    const selected = (this.chosen = this.pick(entries));
    if (selected === '') this.firstFile = undefined;
    const entry = entries.find(({ file }) => file === selected);
    const note = this.lastRead.get(selected)?.note;
    const unsaved = this.drafts.unsaved(entries);
    const listed = entries.filter((other) => this.isListed(other));
    const withoutFile = distinct(unsaved.map((text) => text.note)).filter((file) => !listed.some((other) => other.file === file));
    const blank = { ...Object.fromEntries(PARTS.map((part) => [part, ''])), title: this.title(), status: 'open' } as Note['parts'];
    const { ticked = [], lost = [] } = note ? this.tickedSteps(selected, note) : {};
    const gone = selected === '' ? undefined : message('note.deleted');
    return {
      type: 'notes',
      list: [
        ...listed.map((other) => ({
          file: other.file,
          title: titleOf(other),
          status: 'note' in other ? other.note.parts.status : undefined,
        })),
        ...withoutFile.map((file) => ({ file, title: this.lastRead.get(file)?.note.parts.title ?? this.title() })),
      ],
      selected,
      problem: entry ? ('problem' in entry ? entry.problem : undefined) : gone,
      parts: note?.parts ?? blank,
      pins: note?.pins.map(({ anchor, ...pin }) => ({ ...pin, ...this.stateOf(selected, { ...pin, anchor }) })) ?? [],
      steps: ticked,
      lostSteps: lost,
      others: note?.others ?? [],
      unsaved,
      serial: this.serial,
    };
  }

  private keep(): void {
    const { stored } = this.drafts;
    if (JSON.stringify(stored) !== JSON.stringify(this.keeper.get(this.key))) void this.keeper.update(this.key, stored);
  }

  /** A file that git has taken away may come back, so a new note never takes the name of one that was typed in. */
  private create(): string {
    const beside = filesOf(this.around.chain(this.id))[0];
    return (this.chosen = this.around.notebook().create(this.id, this.title(), this.around.language(), beside, this.knownFiles()));
  }

  private knownFiles(): string[] {
    return [...this.drafts.notes, ...this.lastRead.keys()];
  }

  private fileFor(note: string): string {
    if (note !== '') return note;
    if (this.firstFile === undefined) {
      const { chosen } = this;
      this.firstFile = this.create();
      this.chosen = chosen || this.firstFile;
      this.drafts.move('', this.firstFile, true);
    }
    return this.firstFile;
  }

  /** The new note is a copy of the old one as it was last readable, so its pins and ticks are kept too. */
  private moveToNewNote(from: string): void {
    const text = this.lastRead.get(from)?.text;
    const file = text === undefined ? this.create() : this.around.notebook().createFrom(this.id, text, from, this.knownFiles());
    this.chosen = file;
    this.drafts.move(from, file, text === undefined);
    this.save();
    this.drafts.putAllBack(file);
  }

  private changeTicks(note: string, change: (known: Ticks, ticks: Tick[]) => Tick[]): void {
    this.change(note, (file) => [{ kind: 'ticks', ticks: change(this.ticks(file), this.around.notebook().read(file).ticks) }]);
  }

  private ticks(file: string): Ticks {
    const chain = this.around.chain(this.id);
    return new Ticks(this.around.notebook(), file, chain ? stepsOf(chain) : [], filesOf(chain));
  }

  /** Brings the links of pins up to date, and anchors the ticks that were stored by their id alone. */
  private followCode(file: string): void {
    const notebook = this.around.notebook();
    notebook.followMoves(file, filesOf(this.around.chain(this.id)));
    const { ticks } = notebook.read(file);
    const known = this.ticks(file);
    const anchored = ticks.map((tick) => (tick.code ? tick : known.anchored(tick)));
    if (anchored.some((tick, index) => tick !== ticks[index])) notebook.edit(file, [{ kind: 'ticks', ticks: anchored }]);
  }

  private title(): string {
    const chain = this.around.chain(this.id);
    return chain ? chainTitle(chain) : titleOfId(this.id);
  }

  /** The chain's notes, and any other that was typed in here or is on show. */
  private entries(): NoteEntry[] {
    const { notes } = this.drafts;
    const entries = this.around
      .notebook()
      .entries()
      .filter((entry) => this.isListed(entry) || notes.includes(entry.file));
    for (const entry of entries) if ('note' in entry) this.lastRead.set(entry.file, entry);
    return entries;
  }

  /** A note that breaks while it is on show stays there, even if its chain can no longer be read. */
  private isListed(entry: NoteEntry): boolean {
    return currentChainOf(entry, this.around) === this.id || (entry.file === this.chosen && 'problem' in entry);
  }

  private pick(entries: readonly NoteEntry[]): string {
    const listed = entries.filter((entry) => this.isListed(entry));
    const withText = this.drafts.unsaved(entries).map(({ note }) => note);
    const files = [...listed.map(({ file }) => file), ...withText];
    return files.find((file) => file === this.chosen) ?? withText[0] ?? listed.find(isOpen)?.file ?? files[0] ?? '';
  }
}

function isOpen(entry: NoteEntry): boolean {
  return 'note' in entry && entry.note.parts.status !== 'resolved';
}

export function titleOf(entry: NoteEntry): string {
  return ('note' in entry ? entry.note.parts.title : entry.title) || entry.file.slice(entry.file.lastIndexOf('/') + 1);
}
