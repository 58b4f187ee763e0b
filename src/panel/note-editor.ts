import type { Finding } from '../model/finding';
import { message } from '../model/message';
import { PARTS, SECTIONS, STATUSES, VERDICTS, type Part, type Section } from '../notes/note';
import { findingsFor } from '../reports/incident-verdict';
import { element, refill, type Child } from './dom';
import type { NoteForm } from './note-form';
import { lostTicks, noteProblem, unsavedNotice } from './note-notices';
import { pinCard } from './note-pins';
import type { ChainView, NotesView } from './protocol';
import type { Ui } from './ui';

/** Draws a `NoteForm`. The boxes are never replaced, so that an update takes neither the caret nor a half-composed character. */
export class NoteEditor {
  readonly root: HTMLElement;
  private readonly below = Object.fromEntries(PARTS.map((part) => [part, element('div')])) as Record<Part, HTMLDivElement>;
  private readonly boxes = new Map<Part, HTMLInputElement | HTMLTextAreaElement>();
  private readonly toolbar = element('div', { class: 'toolbar' });
  private readonly saveState = element('span', { class: 'muted save-state' });
  private readonly problems = element('div');
  private readonly status = element('div');
  private readonly verdict = element('div');
  private readonly others = element('div');
  private readonly fields: HTMLElement;
  private readonly drawn = new Map<HTMLElement, string>();

  constructor(
    private readonly ui: Ui,
    private readonly form: NoteForm,
  ) {
    this.fields = element(
      'div',
      { class: 'note', hidden: true },
      element('div', { class: 'note-head' }, this.textField('title'), this.status),
      this.below.status,
      SECTIONS.map((section) => this.textField(section)),
      this.verdict,
      this.below.verdict,
      this.others,
    );
    this.root = ui.section('notes', 'panel.notes', this.toolbar, this.problems, this.fields);
    addEventListener('resize', () => this.boxes.forEach(fit));
  }

  show({ chain, scanning, findings }: ChainView): void {
    const { ui, form } = this;
    const { view } = form;
    if (!view) return;
    this.fields.hidden = false;
    for (const part of PARTS) this.showPart(part, view);

    this.showSaveState();
    refill(
      this.toolbar,
      view.list.length > 1 && this.noteChoice(view),
      view.selected !== '' && [
        ui.button('panel.newNote', { type: 'newNote' }, 'add'),
        view.problem?.key !== 'note.deleted' && ui.link({ file: view.selected, line: 1 }, ui.say('panel.openFile')),
      ],
      this.saveState,
    );
    const { problem, choices } = form.noteProblem();
    const strays = form.notices().filter(({ under }) => under === undefined);
    // Without a finished scan, every step would seem to be gone.
    const lost = chain && !scanning ? view.lostSteps : [];
    this.draw(this.problems, [view.selected, problem, choices, strays, lost], () => [
      problem && noteProblem(ui, problem, choices),
      strays.map((notice) => unsavedNotice(ui, notice)),
      lost.length > 0 && lostTicks(ui, view.selected, lost),
    ]);
    refill(this.status, this.statusChoice());
    refill(this.verdict, this.verdictChoice(findings));
    refill(
      this.others,
      view.others.map(({ heading, text }) => [heading !== '' && element('h3', {}, heading), element('pre', { class: 'prose' }, text)]),
    );
  }

  reveal(section: Section): void {
    this.below[section].scrollIntoView({ block: 'center' });
  }

  private showPart(part: Part, view: NotesView): void {
    const box = this.boxes.get(part);
    const value = this.form.valueOf(part);
    if (box && box.value !== value) box.value = value;
    if (box) fit(box);

    const pins = view.pins.filter((pin) => pin.section === part);
    const notices = this.form.notices().filter(({ under }) => under === part);
    this.draw(this.below[part], [view.selected, notices, pins], () => [
      notices.map((notice) => unsavedNotice(this.ui, notice)),
      pins.map((pin) => pinCard(this.ui, view.selected, pin)),
    ]);
  }

  /** Draws only when the facts have changed, since an alert that is drawn again is read out again. */
  private draw(container: HTMLElement, facts: unknown, content: () => Child): void {
    const shown = JSON.stringify(facts);
    if (shown !== this.drawn.get(container)) refill(container, content());
    this.drawn.set(container, shown);
  }

  private showSaveState(): void {
    const state = this.form.saveState();
    this.saveState.textContent = state ? this.ui.say(`panel.${state}`) : '';
  }

  private edit(part: Part, value: string): void {
    this.form.type(part, value);
    this.showSaveState();
  }

  private textField(part: 'title' | Section): Child {
    const attributes = { id: `note-${part}`, placeholder: this.ui.say(`panel.hint.${part}`) };
    const box = part === 'title' ? element('input', { type: 'text', ...attributes }) : element('textarea', { rows: '2', ...attributes });
    box.addEventListener('input', () => {
      fit(box);
      this.edit(part, box.value);
    });
    this.boxes.set(part, box);
    return element('div', { class: 'field' }, element('label', { for: box.id }, this.ui.say(`note.part.${part}`)), box, this.below[part]);
  }

  private noteChoice({ list, selected }: NotesView): Child {
    const select = element(
      'select',
      { 'aria-label': this.ui.say('panel.note') },
      list.map(({ file, title, status }) =>
        element(
          'option',
          { value: file, selected: file === selected },
          title,
          status !== undefined && ` · ${this.ui.say('note.status', { status })}`,
        ),
      ),
    );
    select.addEventListener('change', () => this.ui.host.send({ type: 'selectNote', note: select.value }));
    return select;
  }

  private statusChoice(): Child {
    const value = this.form.valueOf('status');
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
    const value = this.form.valueOf('verdict');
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

/** A text box grows with its text, and when a narrower panel wraps that text further. */
function fit(box: HTMLElement): void {
  if (box instanceof HTMLTextAreaElement && box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
}
