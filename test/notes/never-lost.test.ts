import assert from 'node:assert/strict';
import fs, { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { ChainNotes } from '../../src/extension/evidence/chain-notes';
import { editNote } from '../../src/notes/edit';
import { NoteError, NOTES_FOLDER, RESOLUTIONS, type Part } from '../../src/notes/note';
import { Notebook } from '../../src/notes/notebook';
import { readNote } from '../../src/notes/read';
import { NoteForm } from '../../src/panel/note-form';
import { fromPanelSchema, toPanelSchema } from '../../src/panel/protocol';
import { memoryKeeper } from './keeper';
import { scratch, write } from './scratch';

// JOBTRAIL_SEED and JOBTRAIL_RUNS search further than the usual run.
//
// The panel's form and the extension's notes run as they do in the editor, on a real folder. Between them are two queues, so
// that a message can be late, or lost in a reload. The model is one set: the words that were typed and not taken back.

const PARTS: Part[] = ['title', 'retries', 'side-effect'];
const wordsIn = (...texts: (string | undefined)[]) => texts.join(' ').match(/w\d+;/g) ?? [];
const overTheWire = (schema, value) => schema.parse(JSON.parse(JSON.stringify(value)));
const oneOf = <T>(items: readonly T[], n: number): T | undefined => items[n % items.length];

class Desk {
  readonly typed = new Set<string>();
  private count = 0;
  private readonly keeper = memoryKeeper();
  private readonly folder: string;
  private otherBranch: Record<string, string> = {};
  private failure: 'disk' | 'editor' | undefined;
  private toExtension = [];
  private toPanel = [];
  private panelState = [];
  private notes: ChainNotes;
  private form: NoteForm;

  constructor(
    private readonly root: string,
    private readonly met: Set<string>,
  ) {
    this.folder = join(root, NOTES_FOLDER);
    this.startExtension();
    this.startPanel();
  }

  // What the person does

  type(part: Part, n: number) {
    if (!this.form.view) return;
    const word = `w${++this.count};`;
    const pieces = this.form.valueOf(part).split(/(?=w\d)/);
    const separator = part === 'title' ? ' ' : oneOf([' ', '\n', '\n\n', '\n## ', '\n```\n'], n);
    pieces.splice(n % 2 ? pieces.length : n % (pieces.length + 1), 0, separator + word + ' ');
    this.typed.add(word);
    this.form.type(part, pieces.join(''));
  }

  erase(part: Part, n: number) {
    const word = oneOf(wordsIn(this.form.valueOf(part)), n);
    if (!word) return;
    this.typed.delete(word);
    this.form.type(part, this.form.valueOf(part).replace(word, ''));
  }

  /** Presses a button. Only "Discard mine" and "Keep mine" give up any text, and only text that is on show. */
  press(n: number, mayGiveUp = true) {
    const { form } = this;
    const ofNote = form.view?.unsaved.filter(({ note }) => note === form.view.selected).map(({ value }) => value) ?? [];
    const buttons = [
      ...form
        .noteProblem()
        .choices.map((choice) => ({ ...choice, mine: [...ofNote, ...PARTS.map((part) => form.valueOf(part))].join(' '), theirs: '' })),
      ...form
        .notices()
        .flatMap(({ choices, part, text, theirs }) => choices.map((choice) => ({ ...choice, mine: text ?? form.valueOf(part), theirs }))),
    ];
    const button = oneOf(
      buttons.filter(({ how }) => mayGiveUp || how !== 'discard'),
      n,
    );
    if (!button) return false;
    this.met.add(button.how);
    for (const word of wordsIn(button.how === 'discard' ? button.mine : button.how === 'mine' ? button.theirs : ''))
      this.typed.delete(word);
    this.toExtension.push(button.request);
    return true;
  }

  select(n: number) {
    const note = oneOf(this.form.view?.list ?? [], n)?.file;
    this.toExtension.push(note === undefined || n % 3 === 0 ? { type: 'newNote' } : { type: 'selectNote', note });
  }

  // What happens to the files

  editOutside(part: Part, n: number) {
    this.rewrite(n, (text) => {
      const { note } = readNote(text);
      const base = note?.parts[part];
      return note ? editNote(text, [{ kind: 'set', part, base, value: oneOf([`${base} theirs${n}`, `theirs${n}`, ''], n) }]) : text;
    });
  }

  toggleMergeMarkers(n: number) {
    const markers = '<<<<<<< HEAD\n=======\n>>>>>>> main\n';
    this.rewrite(n, (text) => (text.includes(markers) ? text.replace(markers, '') : text + markers));
  }

  remove(n: number) {
    rmSync(join(this.folder, oneOf(Object.keys(this.files()), n) ?? ''), { recursive: true, force: true });
  }

  /** Also what `git stash -u` and `git stash pop` do. `fork`: the other branch starts from the files as they are. */
  switchBranch(fork: boolean) {
    const here = this.files();
    rmSync(join(this.root, '.jobtrail'), { recursive: true, force: true });
    write(this.folder, fork ? here : this.otherBranch);
    this.otherBranch = here;
  }

  failSaves(n: number) {
    this.failure = oneOf(['disk', 'editor', undefined, undefined], n);
  }

  // What the editor does

  deliverToExtension(most = Infinity) {
    for (const request of this.toExtension.splice(0, most)) {
      try {
        this.notes.receive(overTheWire(fromPanelSchema, request));
      } catch (error) {
        // The editor shows such a refusal in a notification.
        if (!(error instanceof NoteError)) throw error;
      }
    }
  }

  save() {
    this.notes.save();
    this.toPanel.push(overTheWire(toPanelSchema, this.notes.view()));
  }

  deliverToPanel(most = Infinity) {
    for (const view of this.toPanel.splice(0, most)) this.form.receive(view);
  }

  /** The extension gets no chance to save, and what was on its way is lost. */
  reloadWindow() {
    this.toExtension = [];
    this.startExtension();
    this.startPanel();
  }

  /** A hidden panel is unloaded, and loaded anew when it is shown. */
  startPanel() {
    this.toPanel = [];
    this.form = new NoteForm(
      (request) => this.toExtension.push(request),
      (unconfirmed) => (this.panelState = structuredClone(unconfirmed)),
    );
    this.form.resend(this.panelState);
  }

  /** Text that is in its file when the panel closes is an ordinary file's text from then on. */
  closeAndOpen() {
    this.deliverToExtension();
    this.notes.close();
    for (const word of wordsIn(...Object.values(this.files()))) this.typed.delete(word);
    this.panelState = [];
    this.reloadWindow();
  }

  settle() {
    this.deliverToExtension();
    this.save();
    this.deliverToPanel();
  }

  // What must hold

  /** Every word is in a file, or on show beside a button that keeps it. */
  check() {
    this.settle();
    const { form } = this;
    const keeps = (choices) => choices.some(({ how }) => how !== 'discard');
    const notices = form.notices().filter(({ choices }) => keeps(choices));
    const boxes = keeps(form.noteProblem().choices) ? PARTS.map((part) => form.valueOf(part)) : [];
    const onShow = wordsIn(...boxes, ...notices.map(({ text, part }) => text ?? form.valueOf(part)));
    const unsaved = this.outsideFiles();
    for (const { problem } of [...form.notices(), form.noteProblem()]) if (problem) this.met.add(problem.key);
    assert.deepEqual(
      unsaved.filter((word) => !onShow.includes(word)),
      [],
    );
    if (unsaved.length > 0) assert.equal(form.saveState(), 'unsaved');
  }

  /** The buttons do what they say: once saves work again, pressing those that keep text puts every word into a file. */
  keepAll() {
    this.failure = undefined;
    this.check();
    for (let presses = 0; presses < 60 && this.outsideFiles().length > 0 && this.press(0, false); presses++) this.check();
    assert.deepEqual(this.outsideFiles(), []);
  }

  private outsideFiles() {
    const inFiles = wordsIn(...Object.values(this.files()));
    return [...this.typed].filter((word) => !inFiles.includes(word));
  }

  private files(): Record<string, string> {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return Object.fromEntries(names.map((name) => [name, readFileSync(join(this.folder, name), 'utf8')]));
  }

  private rewrite(n: number, change: (text: string) => string) {
    const [name, text] = oneOf(Object.entries(this.files()), n >> 2) ?? [];
    if (name) write(this.folder, { [name]: change(text) });
  }

  private startExtension() {
    const notebook = new Notebook([this.root], (path) => (this.failure === 'editor' && path.endsWith('.md') ? 'unsaved' : undefined));
    this.notes = new ChainNotes('bull:post', { notebook: () => notebook, chain: () => undefined, language: () => 'en' }, this.keeper);
  }

  get isDiskFull() {
    return this.failure === 'disk';
  }
}

const MOVES: Record<string, [weight: number, (desk: Desk, part: Part, n: number) => unknown]> = {
  type: [14, (desk, part, n) => desk.type(part, n)],
  erase: [2, (desk, part, n) => desk.erase(part, n)],
  press: [5, (desk, _, n) => desk.press(n)],
  select: [2, (desk, _, n) => desk.select(n)],
  editOutside: [4, (desk, part, n) => desk.editOutside(part, n)],
  mergeMarkers: [2, (desk, _, n) => desk.toggleMergeMarkers(n)],
  remove: [2, (desk, _, n) => desk.remove(n)],
  switchBranch: [3, (desk, _, n) => desk.switchBranch(n % 3 === 0)],
  failSaves: [2, (desk, _, n) => desk.failSaves(n)],
  toExtension: [4, (desk, _, n) => desk.deliverToExtension(1 + (n % 3))],
  save: [4, (desk) => desk.save()],
  toPanel: [4, (desk) => desk.deliverToPanel(1)],
  hidePanel: [1, (desk) => desk.startPanel()],
  reloadWindow: [1, (desk) => desk.reloadWindow()],
  closePanel: [1, (desk) => desk.closeAndOpen()],
  check: [10, (desk) => desk.check()],
};

const move = fc.tuple(
  fc.oneof(...Object.entries(MOVES).map(([name, [weight]]) => ({ weight, arbitrary: fc.constant(name) }))),
  fc.constantFrom(...PARTS),
  fc.nat(59),
);

test('whatever happens to a note, all that was typed is in a file, or on show with a way to keep it', (t) => {
  const outer = scratch(t);
  const met = new Set<string>();
  let desk: Desk;
  const { renameSync } = fs;
  const rename = t.mock.method(fs, 'renameSync', (from, to) => {
    if (desk.isDiskFull) throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
    renameSync(from, to);
  });

  fc.assert(
    fc.property(fc.array(move, { maxLength: 70, size: 'max' }), (moves) => {
      rename.mock.resetCalls();
      desk = new Desk(mkdtempSync(join(outer, 'run-')), met);
      desk.settle();
      for (const [name, part, n] of moves) MOVES[name][1](desk, part, n);
      desk.check();
      desk.keepAll();
    }),
    { seed: Number(process.env.JOBTRAIL_SEED ?? 1), numRuns: Number(process.env.JOBTRAIL_RUNS ?? 250) },
  );
  const troubles = ['conflict', 'deleted', 'mergeMarkers', 'openInEditor', 'replaced', 'unwritable'].map((cause) => `note.${cause}`);
  assert.deepEqual([...met].sort(), [...troubles, ...RESOLUTIONS].sort());
});
