import * as z from 'zod';
import { EFFECT_KINDS } from './effect-kinds';
import { guessSchema } from './guess';
import { messageSchema } from './message-schema';
import { namedPlaceSchema, placeSchema } from './place';
import { grantSchema } from './process';

/** A place under a handler or a trigger, with the calls that lead to it, outermost first. */
const reachedSchema = placeSchema.extend({
  path: z.array(namedPlaceSchema),
  /** A call on the way has several possible targets, so no warning rests on this. */
  possible: z.boolean().optional(),
});

export const valueTypeSchema = z.enum([
  'string',
  'number',
  'boolean',
  'null',
  'object',
  'array',
  'Date',
  'Map',
  'Set',
  'BigInt',
  'Buffer',
  'instance',
  'unknown',
]);
export type ValueType = z.infer<typeof valueTypeSchema>;

/** `name` is dotted for a nested field: `payload.projectId`. */
export const sentFieldSchema = placeSchema.extend({
  name: z.string(),
  type: valueTypeSchema,
  /** Its value where that is a literal that is no secret. */
  constant: z.union([z.string(), z.number(), z.boolean()]).optional(),
  /** The payload is one of several objects, and not all of them have it. */
  conditional: z.boolean().optional(),
  /** Where the value is a credential, what says so: a variable's, call's or field's name. */
  secret: z.string().optional(),
  /** Where it is a file's path, the folder that it is known to be in. */
  folder: z.string().optional(),
  /** For an instance, the methods and getters that it loses on the way. */
  methods: z.array(z.string()).optional(),
});
export type SentField = z.infer<typeof sentFieldSchema>;

export const sentPayloadSchema = z.object({
  fields: z.array(sentFieldSchema),
  /** The objects whose fields are not all known (an unknown spread); `''` is the payload itself. */
  open: z.array(z.string()),
});
export type SentPayload = z.infer<typeof sentPayloadSchema>;

export const readFieldSchema = reachedSchema.extend({
  name: z.string(),
  /** Not optional, defaulted or guarded. */
  required: z.boolean(),
  /** The handler is seen to throw without it. */
  enforced: z.boolean().optional(),
  /** The type that the handler uses it as, validates or declares. */
  type: valueTypeSchema,
  validated: z.boolean().optional(),
});
export type ReadField = z.infer<typeof readFieldSchema>;

export const configReadSchema = reachedSchema.extend({
  name: z.string(),
  side: z.enum(['worker', 'request', 'both']),
  kind: z.enum(['variable', 'switch', 'credential', 'flag']),
  /** The read has no default and no guard. */
  required: z.boolean(),
  /** The code is seen to throw without it, at the process's start or in the job. */
  enforced: z.boolean().optional(),
  /** Whether the web process reads it anywhere. */
  readByWeb: z.boolean(),
  /** Read while setting up something that most code shares: the database, Redis, logging. */
  shared: z.boolean().optional(),
  /** For a switch only: the code's default, and the example env file's value. */
  default: z.string().optional(),
  example: grantSchema.optional(),
  /** What each deployment gives the worker's process. */
  deployments: z.array(grantSchema.extend({ deployment: z.string(), process: z.string() })).optional(),
  /** Some deployment surely does not give it to the worker, which needs it. */
  missing: z.boolean().optional(),
  workerOnly: placeSchema.extend({ reason: z.string() }).optional(),
  /** Only a name ties it to the handler. It is then `possible` too. */
  guess: guessSchema.optional(),
});
export type ConfigRead = z.infer<typeof configReadSchema>;

export const effectKindSchema = z.enum(EFFECT_KINDS);
export type EffectKind = z.infer<typeof effectKindSchema>;

/** What must hold for one way to an effect to be taken. */
const wayConditions = {
  /** The conditions on the way, outermost first, as code. Left out are checks that throw, and those that the chain's `exits` tell of. */
  conditions: z.array(z.string()).optional(),
  /** Further conditions stand on the way: there are too many, or it stands for several ways with different ones. */
  moreConditions: z.boolean().optional(),
};

/** Where a chain has several handlers: the index in `consumers` of the one that takes the step. */
const consumerIndex = z.number().int().optional();

export const effectSchema = reachedSchema.extend({
  consumer: consumerIndex,
  kind: effectKindSchema,
  /** The call as the code spells it: `transport.sendMail`. */
  name: z.string(),
  /** The table or model, where the call gives it. */
  target: z.string().optional(),
  /** False for a call that is not known to write. */
  writes: z.boolean(),
  /** Nor is it known only to read. */
  mayWrite: z.boolean().optional(),
  /** Its position among the handler's effects and throws. */
  order: z.number().int(),
  inLoop: z.boolean().optional(),
  /** A `Promise.all` gathers it with others, so `order` says only when it starts. */
  inParallel: z.boolean().optional(),
  /** Its failure does not fail the job: it is caught, or nothing waits for it. */
  contained: z.boolean().optional(),
  /** A catch keeps some of its errors, and passes the others on. */
  partlyContained: z.boolean().optional(),
  /** The function of an unknown package that is given its promise, and may turn its error into a value. */
  handedTo: z.string().optional(),
  /** It runs only in a `catch`, after something else has failed. */
  onFailure: z.boolean().optional(),
  /** The innermost condition without which it does not run, as code. */
  condition: z.string().optional(),
  ...wayConditions,
  /** One of the chain's signs of idempotency stands over this write. */
  guarded: z.boolean().optional(),
  /** Further calls that lead to the same effect. There may be more. */
  alsoAt: z.array(namedPlaceSchema).optional(),
  /** For a write, further ways to it in full. `after` is the `order` of the step that each follows, or -1. */
  again: z
    .array(
      reachedSchema
        .pick({ path: true, possible: true })
        .extend({ after: z.number().int(), inLoop: z.boolean().optional(), contained: z.boolean().optional(), ...wayConditions }),
    )
    .optional(),
  guess: guessSchema.optional(),
});
export type Effect = z.infer<typeof effectSchema>;

/** An effect of the code around a handler: a wrapper, or a listener for jobs that failed or completed. */
export const outerEffectSchema = effectSchema.extend({ by: z.enum(['wrapper', 'failure', 'completion']) });
export type OuterEffect = z.infer<typeof outerEffectSchema>;

/** A call under a handler whose effects are not known. */
export const unfollowedCallSchema = reachedSchema.extend({
  /** The call as the code spells it. */
  name: z.string(),
  /** The unknown package that it leads into. */
  package: z.string().optional(),
  reason: messageSchema,
});
export type UnfollowedCall = z.infer<typeof unfollowedCallSchema>;

/** How many items were left out of each list that was too long. */
export const omittedSchema = z
  .object({ effects: z.number(), throws: z.number(), exits: z.number(), reads: z.number(), notFollowed: z.number() })
  .partial();
export type Omitted = z.infer<typeof omittedSchema>;

export const throwSchema = reachedSchema.extend({
  consumer: consumerIndex,
  /** The error's class and fixed text. */
  name: z.string(),
  order: z.number().int(),
  condition: z.string().optional(),
  /** It is thrown in a `catch`, after something else has failed. */
  onFailure: z.boolean().optional(),
  /** A catch takes it and throws an error of its own, which is the one that the job fails with. */
  replaced: z.boolean().optional(),
  /** It is no throw: `process.exit` ends the worker's process, with every job that runs in it. No catch stops it. */
  endsProcess: z.boolean().optional(),
  /** The library does not retry this error. */
  final: z.boolean().optional(),
});
export type Throw = z.infer<typeof throwSchema>;

/** A timer that a wrapper races the handler against. It fails the job, and does not stop the handler. */
export const timeLimitSchema = reachedSchema.extend({
  /** The class and fixed text of the error that the job then fails with. */
  error: z.string().optional(),
  /** Absent where it is not one known number. */
  ms: z.number().optional(),
});
export type TimeLimit = z.infer<typeof timeLimitSchema>;

/** A way in which a job completes without its effect. */
export const exitSchema = reachedSchema.extend({
  kind: z.enum(['return', 'implementation', 'failure']),
  /** The condition, as code. For a failure that is caught, the call that fails. */
  condition: z.string(),
  /** For a failure, the call that fails, where another is spelled the same. */
  failing: placeSchema.optional(),
  /** The call that then does not run. Absent for a failure. */
  skipped: namedPlaceSchema.optional(),
  /** The variables that decide it. */
  env: z.array(z.string()).optional(),
  /** It is what happens when no variable is set. */
  byDefault: z.boolean().optional(),
  /** Nothing returns: the effect stands in a branch that is not taken. */
  skips: z.boolean().optional(),
  /** Nothing is caught: the call answers with its error, and nothing reads the answer. */
  unread: z.boolean().optional(),
  /** Nothing is caught: the request is answered with an error's status, which the code notices and lets pass. */
  refused: z.boolean().optional(),
  /** The catch keeps some errors, and passes the others on. */
  someErrors: z.boolean().optional(),
  /** The catch stands in a loop, so it is one item that goes without the effect. */
  inLoop: z.boolean().optional(),
  /** The catch keeps every error of all the job's work, so the library sees none to retry. */
  allWork: z.boolean().optional(),
  /** The catch puts a message on a queue, which may be the application's own way to retry. */
  resends: z.boolean().optional(),
});
export type Exit = z.infer<typeof exitSchema>;

/** State that a worker does not share with the request. */
export const unsharedStateSchema = reachedSchema.extend({
  kind: z.enum(['memory', 'file', 'user', 'clock']),
  name: z.string(),
  /** Where the request path writes it. */
  writtenAt: placeSchema.optional(),
  /** It is a variable that each request sets anew, to something of its own. */
  perRequest: z.boolean().optional(),
});
export type UnsharedState = z.infer<typeof unsharedStateSchema>;

export const idempotencySignSchema = placeSchema.extend({
  kind: z.enum(['key', 'check', 'step', 'upsert', 'annotation']),
  name: z.string(),
  /** It is a condition, and only what that tests suggests that it asks whether the work was done. */
  guessed: z.boolean().optional(),
  /** For a check, the first write that it stands over. */
  over: namedPlaceSchema.optional(),
});
export type IdempotencySign = z.infer<typeof idempotencySignSchema>;

/** A function under the handler that a request path also calls directly. */
export const directPathSchema = namedPlaceSchema.extend({
  request: z.array(namedPlaceSchema),
  worker: z.array(namedPlaceSchema),
  differences: z.array(messageSchema),
});
export type DirectPath = z.infer<typeof directPathSchema>;
