import * as z from 'zod';
import { chainSchema } from '../model/chain';
import { findingSchema } from '../model/finding';
import { LANGUAGES } from '../model/message';
import { messageSchema } from '../model/message-schema';
import { placeSchema } from '../model/place';
import { declaredFieldSchema } from '../model/report';
import { PARTS, RESOLUTIONS, SECTIONS } from '../notes/note';

const part = z.enum(PARTS);
/** A note's path in the workspace; empty for the note that a chain starts with, which has no file until something is written in it. */
const note = z.string();

const pinSchema = z.object({
  id: z.string(),
  section: z.enum(SECTIONS),
  label: z.string(),
  quote: z.string(),
  kind: z.literal('record').optional(),
  state: z.enum(['same', 'changed', 'gone', 'excerpt']),
  place: placeSchema.optional(),
});
export type PinView = z.infer<typeof pinSchema>;

const unsavedSchema = z.object({
  id: z.string(),
  note,
  part,
  base: z.string().optional(),
  value: z.string(),
  problem: messageSchema.optional(),
  theirs: z.string().optional(),
  ways: z.array(z.enum(RESOLUTIONS)),
});

const chainViewSchema = z.object({
  type: z.literal('chain'),
  language: z.enum(LANGUAGES),
  id: z.string(),
  /** Absent while the scan runs, and once the chain is gone. */
  chain: chainSchema.optional(),
  scanning: z.boolean(),
  findings: z.array(findingSchema),
  declared: z.array(declaredFieldSchema),
});
export type ChainView = z.infer<typeof chainViewSchema>;

const notesViewSchema = z.object({
  type: z.literal('notes'),
  list: z.array(z.object({ file: note, title: z.string(), status: z.string().optional() })),
  selected: note,
  /** Why the selected note cannot be saved. The rest is then the note as it was last readable. */
  problem: messageSchema.optional(),
  parts: z.record(part, z.string()),
  pins: z.array(pinSchema),
  steps: z.array(z.string()),
  /** The ticked steps that are no longer in the code. */
  lostSteps: z.array(z.string()),
  others: z.array(z.object({ heading: z.string(), text: z.string() })),
  unsaved: z.array(unsavedSchema),
  /** The last edit that this view takes into account. */
  serial: z.number(),
});
export type NotesView = z.infer<typeof notesViewSchema>;

export const toPanelSchema = z.discriminatedUnion('type', [
  chainViewSchema,
  notesViewSchema,
  z.object({ type: z.literal('reveal'), section: z.enum(SECTIONS) }),
]);
export type ToPanel = z.infer<typeof toPanelSchema>;

const editSchema = z.object({
  type: z.literal('edit'),
  id: z.string(),
  note,
  part,
  base: z.string(),
  value: z.string(),
  serial: z.number(),
});
export type EditRequest = z.infer<typeof editSchema>;

/** What changes a chain's notes and needs nothing of the editor. */
const noteRequestSchema = z.discriminatedUnion('type', [
  editSchema,
  z.object({ type: z.literal('newNote') }),
  z.object({ type: z.literal('selectNote'), note }),
  unsavedSchema.pick({ id: true, value: true, theirs: true }).extend({ type: z.literal('resolve'), how: z.enum(RESOLUTIONS) }),
  // These two concern all the text of a note whose file is broken or gone.
  z.object({ type: z.literal('moveText'), note }),
  z.object({ type: z.literal('discardText'), note }),
  z.object({ type: z.literal('tick'), note, step: z.string(), ticked: z.boolean() }),
  z.object({ type: z.literal('clearLostTicks'), note }),
]);
export type NoteRequest = z.infer<typeof noteRequestSchema>;

export const fromPanelSchema = z.discriminatedUnion('type', [
  ...noteRequestSchema.options,
  z.object({ type: z.literal('ready'), note: note.optional() }),
  z.object({ type: z.literal('trigger'), trigger: z.string().optional() }),
  z.object({ type: z.literal('open'), place: placeSchema }),
  z.object({ type: z.literal('openChain'), chain: z.string() }),
  z.object({ type: z.literal('checklist') }),
  z.object({ type: z.literal('export') }),
  z.object({ type: z.literal('attach') }),
  z.object({ type: z.literal('unpin'), note, pin: z.string() }),
  z.object({ type: z.literal('repin'), note, pin: z.string() }),
]);
export type FromPanel = z.infer<typeof fromPanelSchema>;

/** What the editor keeps for the panel across a reload. */
export const panelStateSchema = z.object({
  chain: z.string(),
  note: note.optional(),
  trigger: z.string().optional(),
  expanded: z.array(z.string()).default([]),
  scroll: z.number().default(0),
  /** The keystrokes that the extension has not confirmed yet. */
  unconfirmed: z.array(editSchema).default([]),
});
export type PanelState = z.infer<typeof panelStateSchema>;
