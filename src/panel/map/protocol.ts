import * as z from 'zod';

const cardSchema = z.object({
  id: z.string(),
  title: z.string(),
  /** The routes and schedules that start it, in brief. */
  start: z.string(),
  detail: z.string(),
  /** All that is known of it, for a tooltip and a screen reader. */
  description: z.string(),
  hasFault: z.boolean(),
  /** It enqueues itself again. */
  repeats: z.boolean(),
  /** An end is missing, or a link is a guess. */
  isDoubtful: z.boolean(),
  /** It is shown only as a neighbour of one that the filter matches. */
  isContext: z.boolean(),
});
export type Card = z.infer<typeof cardSchema>;

const cardGroupSchema = z.object({
  title: z.string(),
  cards: z.array(cardSchema),
  links: z.array(z.object({ from: z.string(), to: z.string(), kind: z.enum(['next', 'dead-letter']) })),
});
export type CardGroup = z.infer<typeof cardGroupSchema>;

export const mapViewSchema = z.object({
  type: z.literal('map'),
  language: z.string(),
  /** The filter that `groups` are for. */
  filter: z.string(),
  status: z.string(),
  labels: z.object({
    filter: z.string(),
    zoomIn: z.string(),
    zoomOut: z.string(),
    fit: z.string(),
    keys: z.string(),
    deadLetter: z.string(),
  }),
  groups: z.array(cardGroupSchema),
});
export type MapView = z.infer<typeof mapViewSchema>;

export const fromMapSchema = z.discriminatedUnion('type', [
  /** Also says that the page is ready. */
  z.object({ type: z.literal('filter'), text: z.string() }),
  z.object({ type: z.literal('open'), chain: z.string() }),
]);
export type FromMap = z.infer<typeof fromMapSchema>;

export const mapStateSchema = z.object({ filter: z.string(), view: z.object({ x: z.number(), y: z.number(), k: z.number() }).optional() });
export type MapState = z.infer<typeof mapStateSchema>;
