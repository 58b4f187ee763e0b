import '../no-eval';
import { element, icon, refill } from '../dom';
import { Canvas } from './canvas';
import { mapStateSchema, mapViewSchema, type FromMap, type MapState, type MapView } from './protocol';

declare function acquireVsCodeApi(): { postMessage(request: FromMap): void; getState(): unknown; setState(state: MapState): void };

const ZOOM_STEP = 1.25;

const editor = acquireVsCodeApi();
let state: MapState = mapStateSchema.safeParse(editor.getState()).data ?? { filter: '' };
let shown: MapView | undefined;

function remember(change: Partial<MapState>): void {
  state = { ...state, ...change };
  editor.setState(state);
}

const canvas = new Canvas(
  (chain) => editor.postMessage({ type: 'open', chain }),
  (view) => remember({ view }),
);
const filter = element('input', {
  type: 'search',
  value: state.filter,
  input: () => {
    remember({ filter: filter.value });
    editor.postMessage({ type: 'filter', text: filter.value });
  },
});
const status = element('span', { class: 'status', role: 'status' });
const tools = element('span', { class: 'tools' });
document.body.append(element('header', {}, filter, status, tools), canvas.root);

const KEYS = new Map([
  ['+', () => canvas.zoomBy(ZOOM_STEP)],
  ['=', () => canvas.zoomBy(ZOOM_STEP)],
  ['-', () => canvas.zoomBy(1 / ZOOM_STEP)],
  ['0', () => canvas.fit()],
  ['/', () => filter.focus()],
]);
const FILTER_KEYS = new Map(['Enter', 'ArrowDown'].map((key) => [key, () => canvas.focusFirst()]));

document.addEventListener('keydown', (event) => {
  const action = (event.target === filter ? FILTER_KEYS : KEYS).get(event.key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  event.preventDefault();
  action();
});

function show(view: MapView): void {
  const { labels } = view;
  const tool = (name: string, title: string, key: string): HTMLElement =>
    element('button', { title, 'aria-label': title, click: KEYS.get(key) }, icon(name));
  document.documentElement.lang = view.language;
  filter.placeholder = filter.ariaLabel = labels.filter;
  status.textContent = view.status;
  refill(tools, tool('zoom-in', labels.zoomIn, '+'), tool('zoom-out', labels.zoomOut, '-'), tool('screen-full', labels.fit, '0'));
  canvas.show(view);
  // A new report leaves the view where the user has put it. A new filter makes another drawing.
  if (state.view && (!shown || shown.filter === view.filter)) canvas.moveTo(state.view);
  else {
    canvas.moveToStart();
    remember({ view: undefined });
  }
  shown = view;
}

window.addEventListener('message', ({ data }) => {
  const view = mapViewSchema.safeParse(data).data;
  if (view) show(view);
});
editor.postMessage({ type: 'filter', text: state.filter });
