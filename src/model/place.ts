import * as z from 'zod';

/** A place in the workspace. `file` is relative to the scanned folder, with `/`; lines and columns start at 1. */
export const placeSchema = z.object({
  file: z.string(),
  line: z.number().int(),
  column: z.number().int().optional(),
  endLine: z.number().int().optional(),
  /** One past the last character. */
  endColumn: z.number().int().optional(),
});
export type Place = z.infer<typeof placeSchema>;

/** A function, or a call of one, with the name that a reader knows it by. */
export const namedPlaceSchema = placeSchema.extend({ name: z.string().optional() });
export type NamedPlace = z.infer<typeof namedPlaceSchema>;

/** Whether a place spans the line at which another starts. */
export const spansLine = ({ file, line, endLine = line }: Place, inner: Partial<Place> | undefined): boolean =>
  inner?.file === file && (inner.line ?? 0) >= line && (inner.line ?? 0) <= endLine;
