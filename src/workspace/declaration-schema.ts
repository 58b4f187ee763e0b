import * as z from 'zod';

// What a declaration of a library can say as data. The built-in ones in src/libraries and those of the config share these forms.

const text = z.string().min(1);

const source = z.strictObject({
  arg: z.number().int().optional().describe('The position of an argument, from 0. -1 is the last.'),
  of: text.optional().describe('The argument is one of the call that made the receiver, such as "Queue" for new Queue(name).add().'),
  step: text.optional().describe('The argument is one of a later call on the result, such as "retries" for createJob().retries(3).'),
  item: z.literal(true).optional().describe('In place of an argument: the element of the list that "each" selects.'),
  method: text.optional().describe('In place of an argument: this method of the decorated class.'),
  path: text.optional().describe('A field of that value, such as "options.attempts".'),
});
const one = z.union([source.refine(({ arg, item, method }) => arg !== undefined || item || method), z.string(), z.number()]);
export const selectorSchema = z.union([one, z.array(one).min(1).describe('The first of these that is given.')]);
/** Where a call holds something, or else the fixed value itself. */
export type SelectorData = z.infer<typeof selectorSchema>;

const setting = {
  from: selectorSchema.optional().describe('Where the producer sets it.'),
  option: text.optional().describe('The field of the consumer\'s "options" that sets it, where the producer does not.'),
};
const duration = z.strictObject({
  ...setting,
  unitMs: z.number().positive().optional().describe('Milliseconds in one unit: 1000 for seconds.'),
  default: z.number().min(0).optional().describe('In that unit.'),
});

export const retrySchema = z.strictObject({
  attempts: z
    .strictObject({
      ...setting,
      counts: z.enum(['tries', 'retries']).optional().describe('"retries" leaves the first try out.'),
      default: z
        .union([z.number().int().min(0), z.literal('unlimited')])
        .optional()
        .describe('Counted the same way. Unknown if left out.'),
    })
    .optional(),
  backoff: duration
    .extend({
      type: z.enum(['none', 'fixed', 'linear', 'exponential']),
      factor: z.number().positive().optional(),
      maxDelayMs: z.number().optional(),
    })
    .optional()
    .describe('The first wait, and how the later ones grow.'),
  delay: duration.optional().describe('The wait before the first try.'),
  timeout: duration.optional().describe('The time limit of one try.'),
  dedupeKey: selectorSchema.optional().describe('A key under which only one job is accepted.'),
});
export type RetryData = z.infer<typeof retrySchema>;

const names = {
  queue: selectorSchema.optional().describe("The name of the queue. By default the library's."),
  job: selectorSchema.optional().describe('The name of the job.'),
};
const call = {
  module: text.optional().describe("A package name, or the path of a file. By default the library's."),
  call: text.describe('The way from the import to the call, such as "Queue().add". "()" is a call or a new, and {a,b} a choice.'),
  each: selectorSchema.optional().describe('A list, of which each element is a site of its own.'),
};

const producer = z.strictObject({
  ...call,
  ...names,
  payload: selectorSchema.optional().describe('The data that the job carries. JSON.stringify and Buffer.from are seen through.'),
  commit: text.optional().describe('The method that must be called on the result, such as "save".'),
  cron: selectorSchema.optional().describe('Makes it a schedule, with this cron expression.'),
  retry: retrySchema.optional().describe("Laid over the library's, key by key."),
});

const consumer = z.strictObject({
  ...call,
  ...names,
  handler: selectorSchema.optional().describe("The function that handles the job. A method's decorator and a poller need none."),
  fetches: z
    .string()
    .optional()
    .describe('For a poller: the path of the jobs in the result, with * for each element, or "" for the result.'),
  options: selectorSchema.optional().describe('The object that "option" in the retry policy reads.'),
  concurrency: selectorSchema.optional(),
  group: selectorSchema.optional().describe('The consumer group or subscription.'),
});

const binding = z.strictObject({
  ...call,
  from: selectorSchema.describe('The exchange or topic that producers send to.'),
  to: selectorSchema.describe('The queue that gets it.'),
  job: selectorSchema.optional().describe('The one job or routing key that is passed on.'),
});

export const librarySchema = z.strictObject({
  name: text.describe('The name that its chains go by.'),
  module: text.describe('A package name, or the path of a file from the folder that holds .jobtrail.'),
  queue: selectorSchema.optional().describe('The name of the queue, for every call that gives none: { "of": "Queue", "arg": 0 }.'),
  shape: z
    .strictObject({ name: text.optional(), queue: text.optional(), payload: z.array(z.string()) })
    .optional()
    .describe('Paths in a handler\'s first parameter. "" is the parameter itself, and * an element of a batch.'),
  retry: retrySchema.optional(),
  producers: z.array(producer).default([]),
  consumers: z.array(consumer).default([]),
  bindings: z.array(binding).default([]).describe('Calls that have one queue get what is sent to another.'),
  acknowledgement: z
    .strictObject({
      by: z.array(text).describe('The methods by which a handler says that a message is dealt with.'),
      optional: z.boolean().optional().describe('Returning says so as well.'),
      waivedBy: text.optional().describe("The consumer's option that turns acknowledgement off."),
    })
    .optional(),
  redelivery: z.strictObject({ always: z.boolean().optional().describe('A failed message comes back, whoever sent it.') }).optional(),
  done: z.strictObject({ orPromise: z.boolean().optional() }).optional().describe('A handler with a second parameter ends by calling it.'),
  batches: z.boolean().optional().describe('A handler may get several messages, which fail together.'),
  laterStart: z
    .strictObject({ option: z.string(), method: z.string() })
    .optional()
    .describe('A worker that is made with this option set to false takes no job until this method is called.'),
  failsQuietly: z.boolean().optional().describe('A failed job is stored, and nothing is logged.'),
  storesSchedules: z.boolean().optional().describe('A schedule outlives the code that made it.'),
  keeps: z
    .array(z.enum(['Date', 'Map', 'Set', 'BigInt', 'Buffer']))
    .optional()
    .describe('What its encoding keeps that JSON does not.'),
  joinsTransaction: z.literal('by argument').optional().describe("A producer that is passed the caller's transaction writes in it."),
});
export type LibraryData = z.infer<typeof librarySchema>;

const chain = z.string().regex(/^[^:]+:./);
export const bindingSchema = z.strictObject({
  from: chain.describe('Where producers send, as "library:queue".'),
  to: chain.describe('The queue whose consumers get it, as "library:queue".'),
  job: text.optional().describe('The one job that is passed on.'),
});
