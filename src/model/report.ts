import * as z from 'zod';
import { chainSchema } from './chain';
import { findingSchema } from './finding';
import { messageSchema } from './message-schema';
import { placeSchema } from './place';
import { valueTypeSchema } from './worker';

export const unresolvedSchema = placeSchema.extend({
  reason: messageSchema,
  role: z.enum(['producer', 'consumer']),
  library: z.string(),
  /** As much of the queue's name as is known, with `*` for the rest. */
  queue: z.string(),
});
export type Unresolved = z.infer<typeof unresolvedSchema>;

/** With `line`, the file was analysed, but what stands on that line was not followed to its end. */
export const skippedSchema = z.object({ file: z.string(), line: z.number().optional(), reason: messageSchema });
export type Skipped = z.infer<typeof skippedSchema>;

/**
 * A job library that the code imports and Jobtrail does not know, or with `known`, one that it knows and found no call of. The place is
 * its first import; `files` counts the files that import it.
 */
export const unknownLibrarySchema = placeSchema.extend({ package: z.string(), files: z.number().int(), known: z.literal(true).optional() });
export type UnknownLibrary = z.infer<typeof unknownLibrarySchema>;

/** A name with a `@worker-only` comment. The place is the comment's; `reads` are the places that read the name. */
export const workerOnlySchema = placeSchema.extend({ name: z.string(), reason: z.string(), reads: z.array(placeSchema) });
export type WorkerOnly = z.infer<typeof workerOnlySchema>;

export const reportSchema = z.object({
  schemaVersion: z.literal(1),
  chains: z.array(chainSchema),
  findings: z.array(findingSchema),
  unresolved: z.array(unresolvedSchema),
  skipped: z.array(skippedSchema),
  workerOnly: z.array(workerOnlySchema),
  /** Absent where there is none. */
  notFollowed: z.array(unknownLibrarySchema).optional(),
});
export type Report = z.infer<typeof reportSchema>;

/** A payload field as the type checker sees it. It is worked out for one chain, on request. */
export const declaredFieldSchema = z.object({ name: z.string(), text: z.string(), type: valueTypeSchema, optional: z.boolean() });
export type DeclaredField = z.infer<typeof declaredFieldSchema>;
