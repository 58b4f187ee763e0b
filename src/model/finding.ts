import * as z from 'zod';
import { messageSchema } from './message-schema';
import { placeSchema } from './place';
import { RULE_IDS, SEVERITIES } from './rule-ids';

export const findingSchema = placeSchema.extend({
  /** Holds no line number, so a baseline survives moved code. */
  id: z.string(),
  /** Ids that an earlier release may have given it. A last `*` stands for any ending. */
  formerIds: z.array(z.string()).optional(),
  rule: z.enum(RULE_IDS),
  severity: z.enum(SEVERITIES),
  message: messageSchema,
  chain: z.string(),
  /** Further chains that the same fault at the same place affects. */
  otherChains: z.array(z.string()).optional(),
  /** The other end, and other places that explain it. */
  related: z.array(placeSchema.extend({ message: messageSchema })),
  /** Where the mend is certain: each edit puts its text in the place of `old`, which stands at its place. */
  fix: z.object({ title: messageSchema, edits: z.array(placeSchema.extend({ old: z.string(), text: z.string() })) }).optional(),
});
export type Finding = z.infer<typeof findingSchema>;
