import * as z from 'zod';
import { placeSchema } from './place';

/** A process that loads some code. The place is where it is declared. */
export const processSchema = placeSchema.extend({
  name: z.string(),
  source: z.enum(['script', 'procfile', 'dockerfile', 'compose', 'kubernetes', 'lambda', 'wrangler']),
  /** The source file that it starts with. */
  entry: z.string(),
  /** The imports that lead from the entry to the code. */
  imports: z.array(placeSchema),
});
export type Process = z.infer<typeof processSchema>;

/** What one deployment gives a process. Only a switch (a boolean or an enum) ever has a `value`. */
export const grantSchema = z.object({
  /** `unknown`: an env file or secret that cannot be seen may give it. */
  given: z.enum(['yes', 'no', 'unknown']),
  value: z.string().optional(),
  at: placeSchema.optional(),
});
export type Grant = z.infer<typeof grantSchema>;

/** One difference between the web and worker processes of one deployment. */
export const driftSchema = z.object({
  /** The file that describes the deployment. */
  deployment: z.string(),
  kind: z.enum(['variable', 'mount', 'user', 'timeZone']),
  /** The variable or the mounted path; empty for the other kinds. */
  name: z.string(),
  webProcess: z.string(),
  workerProcess: z.string(),
  web: grantSchema,
  worker: grantSchema,
});
export type Drift = z.infer<typeof driftSchema>;
