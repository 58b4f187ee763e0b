import * as z from 'zod';
import { guessSchema } from './guess';
import { messageSchema } from './message-schema';
import { namedPlaceSchema, placeSchema } from './place';
import { driftSchema, processSchema } from './process';
import { retryPolicySchema, scheduleSchema } from './retry';
import {
  configReadSchema,
  directPathSchema,
  effectSchema,
  exitSchema,
  idempotencySignSchema,
  omittedSchema,
  outerEffectSchema,
  readFieldSchema,
  sentPayloadSchema,
  throwSchema,
  timeLimitSchema,
  unfollowedCallSchema,
  unsharedStateSchema,
} from './worker';

/** One step from a call to the name that it uses. */
export const evidenceStepSchema = placeSchema.extend({ text: messageSchema });
export type EvidenceStep = z.infer<typeof evidenceStepSchema>;

/** A test that must hold for something to run. `env` are the variables that decide it. */
export const conditionSchema = placeSchema.extend({ code: z.string(), env: z.array(z.string()).optional() });
export type Condition = z.infer<typeof conditionSchema>;

/** What leads to a producer. The place is the route, the schedule or the other job's handler. */
export const triggerSchema = placeSchema.extend({
  /** `call`: a caller that nothing known leads to. */
  kind: z.enum(['route', 'schedule', 'job', 'call']),
  /** `POST /bookings`, a resolver's name, a chain's id, or the function's name. */
  name: z.string(),
  schedule: scheduleSchema.optional(),
  /** The calls from the trigger down to the producer, outermost first, each named after what it calls. */
  path: z.array(namedPlaceSchema),
  /** Where on the path the promise is dropped. */
  notAwaited: placeSchema.optional(),
  /** The database transaction that is open during the enqueue. */
  transaction: placeSchema.optional(),
  /** A database write that comes before the enqueue on this path. */
  savedAt: placeSchema.optional(),
  /** What must hold for this path to be taken, and for a timer to be set. There may be more. */
  conditions: z.array(conditionSchema).optional(),
  /** The route may be served under a prefix that its name lacks. */
  prefixUnknown: z.boolean().optional(),
  /** It is a function that some code has to call, and no call of it was found. */
  uncalled: z.boolean().optional(),
});
export type Trigger = z.infer<typeof triggerSchema>;

/** An option of an enqueue or a schedule. `value` is a literal as code, and null for anything else. */
export const callOptionSchema = placeSchema.extend({ name: z.string(), value: z.string().nullable() });
export type CallOption = z.infer<typeof callOptionSchema>;

/** The place spans the whole call. */
export const producerSchema = placeSchema.extend({
  kind: z.enum(['enqueue', 'schedule']),
  /** The function that holds the call. */
  name: z.string().optional(),
  /** Where the jump is offered: the called name, and the argument that names the job. */
  anchors: z.array(placeSchema),
  /** The wrappers' calls, down to the library's. */
  via: z.array(placeSchema),
  retry: retryPolicySchema,
  schedule: scheduleSchema.optional(),
  options: z.array(callOptionSchema).optional(),
  prefix: z.string().optional(),
  evidence: z.array(evidenceStepSchema),
  /** Calls of a function that is there to make this enqueue (`sendInvitation()`), each spanning the called name. They have the jump too. */
  callers: z.array(namedPlaceSchema).optional(),
  triggers: z.array(triggerSchema).optional(),
  /** There may be further triggers: the search met a bound, or a call with several possible targets. */
  moreTriggers: z.boolean().optional(),
  /** The conditions on variables that the call stands under. For a schedule, also those over its callers. */
  conditions: z.array(conditionSchema).optional(),
  /** The other conditions that the call stands under, in its own function and in the wrappers below it. `otherwise` is what runs instead. */
  guards: z.array(conditionSchema.extend({ otherwise: namedPlaceSchema.optional() })).optional(),
  /** No call of the function that holds it was found. */
  uncalled: z.boolean().optional(),
  payload: sentPayloadSchema.optional(),
  guess: guessSchema.optional(),
});
export type Producer = z.infer<typeof producerSchema>;

/** The place spans the registration. */
export const consumerSchema = placeSchema.extend({
  /** Where a jump lands: the function's name or head, or the job's branch. */
  handler: namedPlaceSchema,
  /** Where `handler` is a branch that hands its work to one function of the application: that function's head. */
  main: namedPlaceSchema.optional(),
  /** The whole function or branch. */
  body: placeSchema,
  /** How a reproduction gets at the handler. */
  access: z
    .object({
      /** The export that is the handler or its class; `default` for a default export. Absent for a closure. */
      export: z.string().optional(),
      method: z.string().optional(),
      static: z.boolean().optional(),
      /** What must be supplied: constructor parameters, or the enclosing function's. */
      needs: z.array(z.string()),
      /** The handler's parameters. Where it is handed a part of the job, `from` is that part's path: `data.props`. */
      parameters: z.array(z.object({ name: z.string(), from: z.string().optional() })),
    })
    .optional(),
  /** What picks this job's branch: `name`, or a payload field as `data.type`. Absent where it takes every job. */
  dispatch: z.string().optional(),
  /** A second field that it takes to pick the code. The job is then the two values, with a dot between them. */
  furtherDispatch: z.string().optional(),
  /** A Kafka consumer group, or the AMQP queue behind a binding. */
  group: z.string().optional(),
  concurrency: z.number().optional(),
  /** How many jobs run at a time for each value of `key`. */
  keyedConcurrency: z.object({ limit: z.number(), key: z.string() }).optional(),
  /** Where a queue's processors add their concurrency up and share it, as Bull's do: how many they are, and the sum if it is known. */
  pool: z.object({ processors: z.number(), concurrency: z.number().optional() }).optional(),
  /** At most `max` jobs start in `durationMs`. Either is absent where it is known only at run time. */
  rateLimit: z.object({ max: z.number().optional(), durationMs: z.number().optional(), conditional: z.boolean().optional() }).optional(),
  prefix: z.string().optional(),
  /** Empty where processes were found and none of them loads it. */
  processes: z.array(processSchema).optional(),
  /** Variables that decide whether it is registered, and whether it is when they are unset. With `turnsOff`, setting one stops it. */
  flags: z
    .array(
      placeSchema.extend({
        name: z.string(),
        onByDefault: z.boolean().nullable(),
        turnsOff: z.boolean().optional(),
        /** The test as code, where it compares the variable with a word. */
        condition: z.string().optional(),
      }),
    )
    .optional(),
  /** Further conditions on variables, over the callers that lead to the registration. */
  conditions: z.array(conditionSchema).optional(),
  /** Conditions over the registration that no variable is seen to decide. */
  guards: z.array(conditionSchema).optional(),
  /** Listeners for its failed jobs. */
  onFailure: z.array(placeSchema).optional(),
  evidence: z.array(evidenceStepSchema),
  guess: guessSchema.optional(),
});
export type Consumer = z.infer<typeof consumerSchema>;

/** How many of its jobs can run at once. Where it shares a pool, any of them may take all the slots. */
export const atOnce = ({ pool, concurrency }: Consumer): number | undefined => (pool ? pool.concurrency : concurrency);

/** A step to another chain: a dead letter, or a job that this one's worker enqueues. */
export const edgeSchema = placeSchema.extend({
  kind: z.enum(['dead-letter', 'next']),
  chain: z.string(),
  /** The handler enqueues it only in a `catch`. */
  onFailure: z.boolean().optional(),
  /** A call on the way has several targets, so the handler may never enqueue it. */
  possible: z.boolean().optional(),
  /** A failure listener enqueues it. The failed job itself does not move. */
  byListener: z.boolean().optional(),
});
export type Edge = z.infer<typeof edgeSchema>;

export const chainSchema = z.object({
  id: z.string(),
  /** Ids that an earlier release may have given these jobs. A last `*` stands for any job of the queue that has no chain now. */
  formerIds: z.array(z.string()).optional(),
  library: z.string(),
  /** The library's version, from the lock file or else `package.json`. */
  version: z.string().optional(),
  queue: z.string(),
  job: z.string().nullable(),
  /** Environment variables that give or override the queue's name. */
  queueEnv: z.array(z.string()).optional(),
  /** Config says that this end lives outside the workspace. */
  elsewhere: z.enum(['served', 'fed']).optional(),
  /** It has no producer, and the library moves the failed jobs of these queues to it. */
  deadLettersOf: z.array(z.string()).optional(),
  producers: z.array(producerSchema),
  consumers: z.array(consumerSchema),
  edges: z.array(edgeSchema),

  // The worker side. It is empty in the first report of a scan, which holds the links only.
  /** Ranked: missing ones and switches first, shared set-up last. */
  config: z.array(configReadSchema),
  effects: z.array(effectSchema),
  /** What wrappers and listeners do for each job. It is not among `effects`. */
  outerEffects: z.array(outerEffectSchema).optional(),
  timeLimits: z.array(timeLimitSchema).optional(),
  notFollowed: z.array(unfollowedCallSchema).optional(),
  omitted: omittedSchema.optional(),
  throws: z.array(throwSchema).optional(),
  exits: z.array(exitSchema).optional(),
  /** The payload fields that the handler reads or validates. */
  reads: z.array(readFieldSchema).optional(),
  /** Where a sent field that is not among `reads` may be in use. The name is `''` where the whole payload is handed on. */
  possibleReads: z.array(namedPlaceSchema).optional(),
  /** The calls that delete all the waiting jobs of its queue. */
  emptiedAt: z.array(namedPlaceSchema).optional(),
  /**
   * Where the worker gives up a message that fails, so that the broker does not deliver it again: a refusal that does not put it back,
   * or with `acknowledged` an acknowledgement before all the work.
   */
  discardedAt: placeSchema.extend({ acknowledged: z.literal(true).optional() }).optional(),
  state: z.array(unsharedStateSchema).optional(),
  idempotency: z.array(idempotencySignSchema).optional(),
  drift: z.array(driftSchema).optional(),
  directPaths: z.array(directPathSchema).optional(),
  /** The functions under the handler, as line ranges by file: a change inside one touches the chain. */
  reach: z.record(z.string(), z.array(z.tuple([z.number(), z.number()]))).optional(),
});
export type Chain = z.infer<typeof chainSchema>;

/** A queue's name for a reader. One that is known only as a variable goes by that, as its id does: `$MAIL_QUEUE`. */
export function queueLabel({ id, queue, job }: Pick<Chain, 'queue' | 'job'> & { id?: string }): string {
  const key = id?.slice(id.indexOf(':') + 1, job === null ? undefined : -job.length - 1);
  return queue === '*' && key?.startsWith('$') ? key : queue;
}
