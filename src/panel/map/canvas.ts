import { select } from 'd3-selection';
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent } from 'd3-zoom';
import { element, icon, refill } from '../dom';
import { CARD, draw, nextCard, type Drawing, type Point } from './layout';
import type { MapState, MapView } from './protocol';

const MARGIN = 20;
/** Below this a card's text cannot be read, so a wide map starts at its left edge instead of whole. */
const LEAST_AT_FIRST = 0.7;
const DIRECTIONS = new Map([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);

function shape(tag: string, attributes: Record<string, string>, ...children: (Node | string)[]): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** The content security policy forbids a `style` attribute, and allows its properties. */
function placed<T extends HTMLElement>(node: T, { x, y }: Point, size?: typeof CARD): T {
  Object.assign(node.style, { left: `${x}px`, top: `${y}px` }, size && { width: `${size.width}px`, height: `${size.height}px` });
  return node;
}

/** Curves that leave and reach each point level, and an arrowhead at the last. */
function linkShapes(points: readonly Point[]): SVGElement[] {
  const steps = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  });
  const [before = { x: 0, y: 0 }, end = before] = points.slice(-2);
  const back = Math.sign(before.x - end.x) * 7;
  return [shape('path', { class: 'line', d: steps.join('') }), shape('path', { class: 'head', d: `M${end.x},${end.y}l${back},-4v8z` })];
}

/** The drawing, and the ways to move over it: drag, wheel, pinch and keys. */
export class Canvas {
  private readonly sheet = element('div', { class: 'sheet' });
  readonly root = element('div', { class: 'canvas', role: 'group' }, this.sheet);
  private readonly zoomer = zoom<HTMLDivElement, unknown>().scaleExtent([0.05, 2.5]);
  private drawing: Drawing = draw([], 0);
  private buttons = new Map<string, HTMLElement>();
  private lines: SVGElement[] = [];

  constructor(
    private readonly open: (chain: string) => void,
    moved: (view: NonNullable<MapState['view']>) => void,
  ) {
    this.zoomer
      .clickDistance(4)
      .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : event.button !== 2))
      .wheelDelta((event: WheelEvent) => -Math.sign(event.deltaY) * Math.min(0.25, Math.abs(event.deltaY) * 0.02))
      .on('zoom', ({ transform: { x, y, k } }: D3ZoomEvent<HTMLDivElement, unknown>) => {
        this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        moved({ x, y, k });
      });
    select(this.root).call(this.zoomer).on('dblclick.zoom', null);
    this.root.addEventListener('wheel', (event) => event.ctrlKey || event.metaKey || this.pan(-event.deltaX, -event.deltaY), {
      passive: true,
    });
  }

  show({ groups, labels }: MapView): void {
    const drawing = (this.drawing = draw(groups, this.root.clientWidth - 2 * MARGIN));
    this.root.setAttribute('aria-label', labels.keys);
    this.lines = drawing.links.map(({ kind, points }) =>
      shape(
        'g',
        { class: `link ${kind}` },
        ...linkShapes(points),
        ...(kind === 'dead-letter' ? [shape('title', {}, labels.deadLetter)] : []),
      ),
    );
    this.buttons = new Map(drawing.cards.map((at) => [at.card.id, this.button(at)]));
    const headings = drawing.headings.map((heading) =>
      placed(element('h2', { title: heading.title }, heading.title), heading, { width: heading.width, height: 22 }),
    );
    refill(this.sheet, shape('svg', { 'aria-hidden': 'true' }, ...this.lines), headings, [...this.buttons.values()]);
  }

  moveTo({ x, y, k }: NonNullable<MapState['view']>): void {
    select(this.root).call(this.zoomer.transform, zoomIdentity.translate(x, y).scale(k));
  }

  moveToStart(): void {
    const k = Math.max(LEAST_AT_FIRST, Math.min(1, (this.root.clientWidth - 2 * MARGIN) / this.drawing.width));
    this.moveTo({ x: MARGIN, y: MARGIN, k });
  }

  fit(): void {
    const { clientWidth, clientHeight } = this.root;
    const { width, height } = this.drawing;
    const k = Math.min(1, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
    this.moveTo({ x: (clientWidth - width * k) / 2, y: MARGIN, k });
  }

  zoomBy(factor: number): void {
    select(this.root).call(this.zoomer.scaleBy, factor);
  }

  focusFirst(): void {
    const first = this.drawing.cards.find(({ card }) => !card.isContext);
    this.buttons.get(first?.card.id ?? '')?.focus();
  }

  private pan(x: number, y: number): void {
    const { k } = zoomTransform(this.root);
    select(this.root).call(this.zoomer.translateBy, x / k, y / k);
  }

  private button(at: Drawing['cards'][number]): HTMLElement {
    const { id, title, start, detail, description, hasFault, isDoubtful, isContext, repeats } = at.card;
    const node = element(
      'button',
      {
        class: ['card', isDoubtful && 'doubtful', isContext && 'context'].filter(Boolean).join(' '),
        title: description,
        'aria-label': description,
        'data-key': id,
        click: () => this.open(id),
        mouseenter: () => this.trace(id),
        mouseleave: () => this.trace(undefined),
        blur: () => this.trace(undefined),
        focus: () => {
          this.trace(id);
          if (node.matches(':focus-visible')) this.bringIntoView(at);
        },
        keydown: (event) => {
          const towards = DIRECTIONS.get((event as KeyboardEvent).key);
          if (!towards) return;
          event.preventDefault();
          this.buttons.get(nextCard(this.drawing, at, towards)?.card.id ?? id)?.focus();
        },
      },
      element('span', { class: 'name' }, hasFault && icon('warning'), repeats && icon('sync'), title),
      start && element('span', { class: 'start' }, icon('arrow-small-right'), start),
      detail && element('span', { class: 'detail' }, detail),
    );
    return placed(node, at, CARD);
  }

  /** Brings out a job's own links, which a busy group would hide. */
  private trace(id: string | undefined): void {
    const own = this.drawing.links.filter(({ from, to }) => from === id || to === id);
    this.sheet.classList.toggle('tracing', own.length > 0);
    this.drawing.links.forEach((link, index) => this.lines[index]?.classList.toggle('traced', own.includes(link)));
    for (const [other, button] of this.buttons)
      button.classList.toggle(
        'traced',
        own.some(({ from, to }) => from === other || to === other),
      );
  }

  private bringIntoView(at: Point): void {
    const view = zoomTransform(this.root);
    const shift = (start: number, size: number, room: number): number =>
      Math.max(0, MARGIN - start) + Math.min(0, room - MARGIN - start - size * view.k);
    this.pan(shift(view.applyX(at.x), CARD.width, this.root.clientWidth), shift(view.applyY(at.y), CARD.height, this.root.clientHeight));
  }
}
