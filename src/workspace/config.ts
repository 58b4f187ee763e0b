import * as z from 'zod';
import { RULE_IDS, SEVERITIES } from '../model/rule-ids';
import { bindingSchema, librarySchema, selectorSchema } from './declaration-schema';

const declaration = {
  library: z.string().min(1).default('custom').describe('Producers link to consumers of the same library.'),
  module: z.string().min(1).describe('A package name, or the path of a file from the folder that holds .jobtrail.'),
  call: z.string().min(1).describe('The export and its members, such as "enqueue" or "JobBus.publish".'),
  queue: selectorSchema.describe('The name of the queue.'),
  job: selectorSchema.optional().describe('The name of the job.'),
};

const producer = z.strictObject({
  ...declaration,
  payload: selectorSchema.optional().describe('The data that the job carries.'),
  attempts: selectorSchema.optional().describe('Tries in total, the first included.'),
});

const consumer = z.strictObject({ ...declaration, handler: selectorSchema.describe('The function that handles the job.') });

const strings = z.array(z.string().min(1)).default([]);

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).default(1).describe('The version of this format.'),
  include: strings.describe('Globs of files to scan although they look like tests, mocks or build output.'),
  exclude: strings.describe('Globs of files to leave out.'),
  rules: z
    .partialRecord(z.enum(RULE_IDS), z.enum([...SEVERITIES, 'off']))
    .default({})
    .describe('The severity of each rule.'),
  servedElsewhere: strings.describe('Queues whose worker is in another repository: "queue" or "queue/job", with * for any text.'),
  fedElsewhere: strings.describe('Queues whose producers are in another repository: "queue" or "queue/job", with * for any text.'),
  producers: z.array(producer).default([]).describe('In-house calls that enqueue a job.'),
  consumers: z.array(consumer).default([]).describe('In-house calls that register a handler.'),
  libraries: z.array(librarySchema).default([]).describe('In-house or unknown queue libraries, in full.'),
  bindings: z.array(bindingSchema).default([]).describe('Subscriptions that are made outside this repository.'),
});
export type Config = z.infer<typeof configSchema>;

export function configJsonSchema(): object {
  const schema = z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' });
  return { ...schema, title: 'Jobtrail configuration', allowComments: true, allowTrailingCommas: true };
}
