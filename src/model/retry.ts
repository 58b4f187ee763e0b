import * as z from 'zod';
import { placeSchema } from './place';

/** Who set a value. A NestJS module's root and a Trigger.dev config are `queue` with `root: true`. All but `library` have a place. */
const originSchema = placeSchema.partial().extend({
  origin: z.enum(['call', 'queue', 'consumer', 'library']),
  root: z.boolean().optional(),
  /** Environment variables that can override the value. */
  env: z.array(z.string()).optional(),
  /** It is set only under a condition, and is otherwise left out. */
  conditional: z.boolean().optional(),
});
export type Origin = z.infer<typeof originSchema>;

/** A `value` of null means that it is known only at run time. */
const setting = <T extends z.ZodType>(value: T): z.ZodObject<typeof originSchema.shape & { value: z.ZodNullable<T> }> =>
  originSchema.extend({ value: value.nullable() });
export type Setting<T> = Origin & { value: T | null };

export const backoffSchema = z.object({
  type: z.enum(['none', 'fixed', 'linear', 'exponential', 'custom']),
  delayMs: z.number().nullable().optional(),
  factor: z.number().optional(),
  maxDelayMs: z.number().optional(),
});
export type Backoff = z.infer<typeof backoffSchema>;

/** What becomes of a finished job. `count` and `ageMs` go with `limited`. */
export const retentionSchema = z.object({
  keep: z.enum(['forever', 'never', 'limited']),
  count: z.number().optional(),
  ageMs: z.number().optional(),
  /** The call by which its handler or a listener removes it, whatever the options say. */
  removedAt: placeSchema.optional(),
  /** The application has code that removes stored jobs, and may remove this one. */
  mayBeRemoved: z.boolean().optional(),
});
export type Retention = z.infer<typeof retentionSchema>;

/** Whether a finished job is known to stay: neither its options nor a listener remove it. */
export const isKept = (setting: Setting<Retention> | undefined): boolean =>
  setting?.value != null && setting.value.keep !== 'never' && !setting.value.removedAt;

export const waitSchema = z.object({ minMs: z.number(), maxMs: z.number() });
export type Wait = z.infer<typeof waitSchema>;

export const retryPolicySchema = z.object({
  /** Tries in total. Null is unknown, unless `unlimited` is set. */
  attempts: setting(z.number()).extend({ unlimited: z.boolean().optional() }),
  backoff: setting(backoffSchema).optional(),
  /** The wait before each retry, for at most the first 25. Absent where it cannot be told. */
  waits: z.array(waitSchema).optional(),
  delayMs: setting(z.number()).optional(),
  timeoutMs: setting(z.number()).optional(),
  /** A try also times out after this long without a sign of life from its handler. */
  heartbeatMs: setting(z.number()).optional(),
  /** `value` shows run-time parts in braces: `issue-{bookingId}`. `option` is the library's name for it. */
  dedupeKey: setting(z.string()).extend({ option: z.string(), constant: z.boolean(), numeric: z.boolean().optional() }).optional(),
  keepCompleted: setting(retentionSchema).optional(),
  keepFailed: setting(retentionSchema).optional(),
  /** The call spreads options that cannot be followed, which may set whatever it does not. */
  open: z.boolean().optional(),
});
export type RetryPolicy = z.infer<typeof retryPolicySchema>;

export const scheduleSchema = z.object({
  cron: z.string().optional(),
  everyMs: z.number().optional(),
  /** An interval as the code words it: Agenda's `5 minutes`. */
  every: z.string().optional(),
  timeZone: z.string().optional(),
  /** It also runs once when the timer is made. */
  atStart: z.boolean().optional(),
  /** It holds only where no other is given at run time. */
  isFallback: z.boolean().optional(),
  /** Environment variables that can override it. */
  env: z.array(z.string()).optional(),
});
export type Schedule = z.infer<typeof scheduleSchema>;
