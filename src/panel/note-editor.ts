import type { Finding } from '../model/finding';
import { message } from '../model/message';
import { containedText, escapeLine, unescapeLine } from '../notes/body';
import { PARTS, SECTIONS, STATUSES, VERDICTS, type Part, type Section } from '../notes/note';
import { findingsFor } from '../reports/incident-verdict';
import { element, icon, refill, type Child } from './dom';
import { draftProblem, pinCard } from './note-pins';
import type { NotesView } from './protocol';
import type { Ui } from './ui';

/** `serial` is that of its last edit, and `base` the stored value that its text started from. */
interface Field {
  value: string;
  base: string;
  serial: number;
  below: HTMLElement;
  shownBelow?: string;
}

/** The text boxes are made once and never replaced, so that an update takes neither the caret nor a half-composed character. */
export class NoteEditor {
  readonly root: HTMLElement;
  private readonly fields = Object.fromEntries(PARTS.map((part) => [part, blankField()])) as Record<Part, Field>;
  private readonly boxes = new Map<Part, HTMLInputElement | HTMLTextAreaElement>();
  private readonly toolbar = element('div', { class: 'toolbar' });
  private readonly saveState = element('span', { class: 'muted save-state' });
  private readonly problems = element('div');
  private readonly status = element('div');
  private readonly verdict = element('div');
  private readonly others = element('div');
  private readonly form: HTMLElement;
  private shownProblems = '';
  private note = '';
  private serial = 0;

  constructor(private readonly ui: Ui) {
    this.form = element(
      'div',
      { class: 'note' },
      element('div', { class: 'note-head' }, this.textField('title'), this.status),
      this.fields.status.below,
      SECTIONS.map((section) => this.textField(section)),
      this.verdict,
      this.fields.verdict.below,
      this.others,
    );
    this.root = ui.section('notes', 'panel.notes', this.toolbar, this.problems, this.form);
  }

  show(view: NotesView, findings: readonly Finding[]): void {
    const { ui } = this;
    // A note that has just been given its file is still the one being typed in.
    if (view.selected !== this.note && this.note !== '') for (const part of PARTS) this.fields[part].serial = 0;
    this.note = view.selected;
    this.serial = Math.max(this.serial, view.serial);
    this.form.hidden = view.problem !== undefined;
    for (const part of PARTS) this.showPart(part, view);

    const failed = view.drafts.some(({ problem }) => problem);
    const saving = view.drafts.length > 0 || view.serial < this.serial;
    const progress = saving ? 'panel.saving' : 'panel.saved';
    this.saveState.textContent = view.problem || (!saving && !this.note) ? '' : ui.say(failed ? 'panel.unsaved' : progress);
    refill(
      this.toolbar,
      view.list.length > 1 && this.noteChoice(view),
      this.note !== '' && [
        ui.button('panel.newNote', { type: 'newNote' }, 'add'),
        ui.link({ file: this.note, line: 1 }, ui.say('panel.openFile')),
      ],
      this.saveState,
    );
    this.showProblems(view);
    refill(this.status, this.statusChoice());
    refill(this.verdict, this.verdictChoice(findings));
    refill(
      this.others,
      view.others.map(({ heading, text }) => [heading !== '' && element('h3', {}, heading), element('pre', { class: 'prose' }, text)]),
    );
  }

  reveal(section: Section): void {
    this.fields[section].below.scrollIntoView({ block: 'center' });
  }

  private showPart(part: Part, view: NotesView): void {
    const field = this.fields[part];
    const draft = view.drafts.find((candidate) => candidate.note === this.note && candidate.part === part);
    const box = this.boxes.get(part);
    // A view that is older than the last keystroke says nothing about this field.
    if (field.serial <= view.serial) {
      const stored = view.parts[part];
      const asStored = part === 'title' ? unescapeLine(escapeLine(field.value)) : containedText(field.value);
      field.base = draft?.base ?? stored;
      if (draft || asStored !== stored) field.value = draft?.value ?? stored;
      if (box && box.value !== field.value) box.value = field.value;
    }
    if (box) fit(box);

    const pins = view.pins.filter((pin) => pin.section === part);
    // An alert that is drawn again is read out again.
    const shown = JSON.stringify([this.note, draft?.problem, draft?.theirs, pins]);
    if (shown === field.shownBelow) return;
    field.shownBelow = shown;
    refill(
      field.below,
      draft && draftProblem(this.ui, draft, false),
      pins.map((pin) => pinCard(this.ui, this.note, pin)),
    );
  }

  private showProblems({ problem, drafts }: NotesView): void {
    const stray = drafts.filter((draft) => problem !== undefined || draft.note !== this.note);
    const shown = JSON.stringify([problem, stray]);
    if (shown === this.shownProblems) return;
    this.shownProblems = shown;
    refill(
      this.problems,
      problem && element('p', { class: 'banner has-error', role: 'alert' }, icon('error'), element('span', {}, this.ui.text(problem))),
      stray.map((draft) => draftProblem(this.ui, draft, true)),
    );
  }

  private edit(part: Part, value: string): void {
    const field = Object.assign(this.fields[part], { value, serial: ++this.serial });
    this.saveState.textContent = this.ui.say('panel.saving');
    this.ui.host.send({ type: 'edit', note: this.note, part, base: field.base, value, serial: field.serial });
  }

  private textField(part: 'title' | Section): Child {
    const attributes = { id: `note-${part}`, placeholder: this.ui.say(`panel.hint.${part}`) };
    const box = part === 'title' ? element('input', { type: 'text', ...attributes }) : element('textarea', { rows: '2', ...attributes });
    box.addEventListener('input', () => {
      fit(box);
      this.edit(part, box.value);
    });
    this.boxes.set(part, box);
    return element(
      'div',
      { class: 'field' },
      element('label', { for: box.id }, this.ui.say(`note.part.${part}`)),
      box,
      this.fields[part].below,
    );
  }

  private noteChoice({ list }: NotesView): Child {
    const select = element(
      'select',
      { 'aria-label': this.ui.say('panel.note') },
      list.map(({ file, title, status }) =>
        element(
          'option',
          { value: file, selected: file === this.note },
          title,
          status !== undefined && ` · ${this.ui.say('note.status', { status })}`,
        ),
      ),
    );
    select.addEventListener('change', () => this.ui.host.send({ type: 'selectNote', note: select.value }));
    return select;
  }

  private statusChoice(): Child {
    const { value } = this.fields.status;
    const select = element(
      'select',
      { id: 'note-status', 'data-key': 'status' },
      [...new Set([...STATUSES, value])].map((status) =>
        element('option', { value: status, selected: status === value }, this.ui.say('note.status', { status })),
      ),
    );
    select.addEventListener('change', () => this.edit('status', select.value));
    return element('div', { class: 'field' }, element('label', { for: select.id }, this.ui.say('note.part.status')), select);
  }

  private verdictChoice(findings: readonly Finding[]): Child {
    const { ui } = this;
    const { value } = this.fields.verdict;
    const options = [...new Set(['', ...VERDICTS, value])].map((verdict) => {
      const known = VERDICTS.find((candidate) => candidate === verdict);
      const pointing = (known ? findingsFor(known, findings) : []).map((finding) =>
        element('li', {}, ui.severity(finding), element('div', {}, ui.text(finding.message), ' ', ui.link(finding))),
      );
      const change = (): void => this.edit('verdict', verdict);
      const radio = element('input', {
        type: 'radio',
        name: 'verdict',
        checked: verdict === value,
        change,
        'data-key': `verdict ${verdict}`,
      });
      return element(
        'div',
        { class: 'verdict' },
        element('label', {}, radio, ui.plain(message('note.verdict', { verdict: verdict.replace('-', '_') || 'none' }))),
        pointing.length > 0 && element('ul', { class: 'findings muted' }, pointing),
      );
    });
    return element('fieldset', {}, element('legend', {}, ui.say('panel.verdictQuestion')), options);
  }
}

function blankField(): Field {
  return { value: '', base: '', serial: 0, below: element('div') };
}

/** A text box grows with its text. */
function fit(box: HTMLElement): void {
  if (box instanceof HTMLTextAreaElement && box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
}
