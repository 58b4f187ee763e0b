import './no-eval';
import { chainSections, header } from './chain-view';
import { element, refill } from './dom';
import { NoteEditor } from './note-editor';
import { NoteForm } from './note-form';
import { NARROW } from './picture';
import { panelStateSchema, toPanelSchema, type ChainView, type FromPanel, type NotesView, type PanelState } from './protocol';
import { Ui, type Host } from './ui';

declare function acquireVsCodeApi(): { postMessage(request: FromPanel): void; getState(): unknown; setState(state: PanelState): void };

const editor = acquireVsCodeApi();
const top = element('header');
const sections = element('div');
const main = element('main', {}, sections);
document.body.append(top, main);

let shown: { ui: Ui; noteEditor: NoteEditor; view: ChainView } | undefined;
let isScrollRestored = false;

const host: Host = {
  send: (request) => editor.postMessage(request),
  state: panelStateSchema.safeParse(editor.getState()).data ?? { chain: '', expanded: [], scroll: 0, unconfirmed: [] },
  update(change) {
    remember(change);
    if ('trigger' in change) host.send({ type: 'trigger', trigger: change.trigger });
    drawChain();
  },
  tick: (step, ticked) => host.send({ type: 'tick', note: form.view?.selected ?? '', step, ticked }),
  isTicked: (step) => form.view?.steps.includes(step) ?? false,
};
const form = new NoteForm(host.send, (unconfirmed) => remember({ unconfirmed }));

function remember(change: Partial<PanelState>): void {
  host.state = { ...host.state, ...change };
  editor.setState(host.state);
}

function drawChain(): void {
  if (!shown) return;
  refill(sections, chainSections(shown.ui, shown.view));
  refill(top, header(shown.ui, shown.view));
}

function showChain(view: ChainView): void {
  if (shown?.ui.language === view.language) shown.view = view;
  else {
    const ui = new Ui(host, view.language);
    shown?.noteEditor.root.remove();
    shown = { ui, noteEditor: new NoteEditor(ui, form), view };
    main.append(shown.noteEditor.root);
    document.documentElement.lang = view.language;
  }
  remember({ chain: view.id });
  drawChain();
  shown.noteEditor.show(view);
}

function showNotes(view: NotesView): void {
  const boxes = [...sections.querySelectorAll<HTMLInputElement>('input[type=checkbox]')];
  const isUnsavedTick = (box: HTMLInputElement): boolean => box.checked !== view.steps.includes(box.dataset.key ?? '');
  const ticksDiffer = view.steps.join('\n') !== form.view?.steps.join('\n') || boxes.some(isUnsavedTick);
  if (!form.receive(view)) return;
  remember({ note: view.selected });
  if (ticksDiffer) drawChain();
  shown?.noteEditor.show(shown.view);
  if (isScrollRestored || shown?.view.scanning !== false) return;
  isScrollRestored = true;
  scrollTo(0, host.state.scroll);
}

addEventListener('message', ({ data }: MessageEvent<unknown>) => {
  const received = toPanelSchema.parse(data);
  if (received.type === 'chain') showChain(received);
  else if (received.type === 'notes') showNotes(received);
  else shown?.noteEditor.reveal(received.section);
});
NARROW.addEventListener('change', drawChain);
addEventListener('scroll', () => isScrollRestored && remember({ scroll: scrollY }), { passive: true });
form.resend(host.state.unconfirmed);
host.send({ type: 'trigger', trigger: host.state.trigger });
host.send({ type: 'ready', note: host.state.note });
