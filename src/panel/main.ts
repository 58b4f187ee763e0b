import './no-eval';
import { chainSections, header } from './chain-view';
import { element, refill } from './dom';
import { NoteEditor } from './note-editor';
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
let notes: NotesView | undefined;
let isScrollRestored = false;

const host: Host = {
  send: (request) => editor.postMessage(request),
  state: panelStateSchema.safeParse(editor.getState()).data ?? { chain: '', expanded: [], scroll: 0 },
  update(change) {
    remember(change);
    drawChain();
  },
  tick: (step, ticked) => host.send({ type: 'tick', note: notes?.selected ?? '', step, ticked }),
  isTicked: (step) => notes?.steps.includes(step) ?? false,
};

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
    shown = { ui, noteEditor: new NoteEditor(ui), view };
    main.append(shown.noteEditor.root);
    document.documentElement.lang = view.language;
  }
  remember({ chain: view.id });
  drawChain();
  if (notes) shown.noteEditor.show(notes, view.findings);
}

function showNotes(view: NotesView): void {
  const boxes = [...sections.querySelectorAll<HTMLInputElement>('input[type=checkbox]')];
  const isUnsavedTick = (box: HTMLInputElement): boolean => box.checked !== view.steps.includes(box.dataset.key ?? '');
  const ticksDiffer = view.steps.join('\n') !== notes?.steps.join('\n') || boxes.some(isUnsavedTick);
  notes = view;
  remember({ note: view.selected });
  if (ticksDiffer) drawChain();
  shown?.noteEditor.show(view, shown.view.findings);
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
host.send({ type: 'ready', note: host.state.note });
