import { graphlib, layout } from '@dagrejs/dagre';
import type { Card, CardGroup } from './protocol';

export const CARD = { width: 256, height: 62 };
const GAP = { x: 56, y: 14, group: 36 };
const HEADING = 32;

export interface Point {
  x: number;
  y: number;
}

/** Cards and headings are placed by their top left corner. */
export interface Drawing {
  headings: (Point & { title: string; width: number })[];
  cards: (Point & { card: Card })[];
  links: (CardGroup['links'][number] & { points: Point[] })[];
  width: number;
  height: number;
}

type Block = Omit<Drawing, 'headings'>;

function flow({ cards, links }: CardGroup): Block {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: 'LR', acyclicer: 'greedy', nodesep: GAP.y, edgesep: 8, ranksep: GAP.x });
  // A chain's id is the workspace's text, and the graph keeps its nodes in plain objects.
  const nodes = new Map(cards.map(({ id }, index) => [id, `n${index}`]));
  const nodeOf = (id: string): string => nodes.get(id) ?? '';
  const between = links.filter(({ from, to }) => from !== to);
  for (const node of nodes.values()) graph.setNode(node, { ...CARD });
  for (const { from, to, kind } of between) graph.setEdge(nodeOf(from), nodeOf(to), {}, kind);
  layout(graph);
  const placed = cards.map((card) => {
    const { x, y } = graph.node(nodeOf(card.id)) as Point;
    return { card, x: x - CARD.width / 2, y: y - CARD.height / 2 };
  });
  const { width, height } = graph.graph() as { width: number; height: number };
  return {
    cards: placed,
    links: between.map((link) => {
      const [from, to] = [link.from, link.to].map((id) => graph.node(nodeOf(id))) as [Point, Point];
      const { points } = graph.edge(nodeOf(link.from), nodeOf(link.to), link.kind) as { points: Point[] };
      // Links meet a card at its sides, where the many of a hub do not cross its neighbours.
      const side = (Math.sign(to.x - from.x) * CARD.width) / 2;
      const columns = points.slice(1, -1).filter((_, index) => index % 2 === 1);
      const through = columns.flatMap(({ x, y }) => [
        { x: x - side, y },
        { x: x + side, y },
      ]);
      return { ...link, points: [{ x: from.x + side, y: from.y }, ...through, { x: to.x - side, y: to.y }] };
    }),
    width,
    height,
  };
}

/** A link may pass above or below all the cards, and so outside the height that the layout gives. */
function trimmed(block: Block): Block {
  const heights = [
    ...block.cards.flatMap(({ y }) => [y, y + CARD.height]),
    ...block.links.flatMap(({ points }) => points.map(({ y }) => y)),
  ].sort((a, b) => a - b);
  const [top = 0, bottom = 0] = [heights[0], heights.at(-1)];
  const raised = <T extends Point>(point: T): T => ({ ...point, y: point.y - top });
  return {
    ...block,
    height: bottom - top,
    cards: block.cards.map(raised),
    links: block.links.map((link) => ({ ...link, points: link.points.map(raised) })),
  };
}

function grid({ cards }: CardGroup, room: number): Block {
  const [across, down] = [CARD.width + GAP.y, CARD.height + GAP.y];
  const columns = Math.min(cards.length, Math.max(1, Math.floor((room + GAP.y) / across)));
  return {
    cards: cards.map((card, index) => ({ card, x: (index % columns) * across, y: Math.floor(index / columns) * down })),
    links: [],
    width: columns * across - GAP.y,
    height: Math.ceil(cards.length / columns) * down - GAP.y,
  };
}

/** Lays each group out by itself, and puts the groups in rows as wide as `room` or as the widest of them. */
export function draw(groups: readonly CardGroup[], room: number): Drawing {
  const flows = groups.map((group) => (group.links.some(({ from, to }) => from !== to) ? flow(group) : undefined));
  const width = Math.max(room, ...flows.map((block) => block?.width ?? 0));
  const drawing: Drawing = { headings: [], cards: [], links: [], width: 0, height: 0 };
  let corner = { x: 0, y: 0 };
  for (const [index, group] of groups.entries()) {
    const block = trimmed(flows[index] ?? grid(group, width));
    if (corner.x > 0 && corner.x + block.width > width) corner = { x: 0, y: drawing.height + GAP.group };
    const moved = <T extends Point>(point: T): T => ({ ...point, x: corner.x + point.x, y: corner.y + HEADING + point.y });
    drawing.headings.push({ ...corner, title: group.title, width: block.width });
    drawing.cards.push(...block.cards.map(moved).sort((a, b) => (flows[index] ? a.x - b.x || a.y - b.y : 0)));
    drawing.links.push(...block.links.map((link) => ({ ...link, points: link.points.map(moved) })));
    drawing.width = Math.max(drawing.width, corner.x + block.width);
    drawing.height = Math.max(drawing.height, corner.y + HEADING + block.height);
    corner = { x: corner.x + block.width + GAP.x, y: corner.y };
  }
  return drawing;
}

/** The nearest card in a direction. One straight ahead beats one that is closer but off to the side. */
export function nextCard({ cards }: Drawing, from: Point, towards: Point): Drawing['cards'][number] | undefined {
  const ahead = ({ x, y }: Point): number => (x - from.x) * towards.x + (y - from.y) * towards.y;
  const aside = ({ x, y }: Point): number => Math.abs((x - from.x) * towards.y + (y - from.y) * towards.x);
  return cards.filter((card) => ahead(card) > 1).sort((a, b) => ahead(a) + 2 * aside(a) - ahead(b) - 2 * aside(b))[0];
}
