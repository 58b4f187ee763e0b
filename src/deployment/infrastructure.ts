import { parse } from 'jsonc-parser';
import type { Guess } from '../model/guess';
import type { Place } from '../model/place';
import type { NumberAt, YamlNode } from './yaml';

// What infrastructure code says of managed queues and functions, in the same terms whichever tool it is written for.

/** A queue, topic, subscription or bus. `service` is its library's name in the report, or `*` where only its use can tell. */
export interface Resource {
  service: string;
  name: string;
  /** What earlier releases called it. */
  formerName?: string;
}

export interface ManagedQueue extends Resource {
  at: Place;
  maxDeliveries?: NumberAt;
  deadLetter?: { name: string; at: Place };
  /** How long a message that was not acknowledged stays away. */
  visibilitySeconds?: NumberAt;
}

export interface CloudFunction {
  name: string;
  at: Place;
  /** The handler's source file, where it is in the workspace. */
  file: string | undefined;
  exportName: string;
  timeoutSeconds?: NumberAt;
  /** How often an asynchronous invocation is tried again. */
  retries?: NumberAt;
  /** What it does when an asynchronous invocation fails: a dead-letter queue, a destination, a number of retries. */
  asyncSettings?: { name: string; at: Place }[];
  /** The file that stands for the deployment that it belongs to. */
  template: string;
  /** Undefined where a plugin, or a reference that cannot be followed, may give it more. */
  variables: { name: string; text: string; at: Place }[] | undefined;
  guess?: Guess;
}

/** The messages that Lambda takes from a queue at once, unless it is told otherwise. */
export const SQS_BATCH_SIZE = 10;

/** An event source mapping, a subscription, or a rule's target. It has one of `fn`, `target` and `url`. */
export interface Subscription {
  source: Resource;
  at: Place;
  fn?: CloudFunction;
  target?: Resource;
  url?: string;
  /** A filter policy or event pattern, as JSON. */
  filter?: unknown;
  /** The filter is on the body, not on the attributes. */
  filtersBody?: boolean;
  /** For a rule that fires on time: `rate(5 minutes)` or `cron(…)`, and the rule's name. */
  schedule?: { expression: string; name: string };
  retries?: NumberAt;
  concurrency?: number;
  reportsBatchFailures?: boolean;
  /** For a queue. Absent where it is set to something that is not known. */
  batchSize?: number;
}

/** An environment variable that carries a resource's URL, ARN or name. `entry` is the file of the function that gets it. */
export interface ResourceVariable {
  name: string;
  resource: Resource;
  entry?: string;
}

export interface Infrastructure {
  queues: ManagedQueue[];
  functions: CloudFunction[];
  subscriptions: Subscription[];
  variables: ResourceVariable[];
}

export const merged = (parts: readonly Partial<Infrastructure>[]): Infrastructure => ({
  queues: parts.flatMap(({ queues = [] }) => queues),
  functions: parts.flatMap(({ functions = [] }) => functions),
  subscriptions: parts.flatMap(({ subscriptions = [] }) => subscriptions),
  variables: parts.flatMap(({ variables = [] }) => variables),
});

const SERVICES = new Map([
  ['sqs', 'sqs'],
  ['sns', 'sns'],
  ['events', 'eventbridge'],
]);

/** The queue, topic or bus that an ARN or a queue's URL names. */
export function resourceAt(text: string): Resource | undefined {
  const service = /^https?:\/\/sqs\./.test(text) ? 'sqs' : SERVICES.get(/^arn:[^:]*:(\w+):/.exec(text)?.[1] ?? '');
  const name = text.replace(/^.*[/:]/, '');
  return service === undefined || name === '*' ? undefined : { service, name };
}

export const busNamed = (text: string | undefined): Resource => ({
  service: 'eventbridge',
  name: text?.replace(/^.*[/:]/, '') ?? 'default',
});

/** A node as JSON. Text that holds JSON is parsed. */
export function jsonIn(node: YamlNode | undefined, isOuter = true): unknown {
  if (node?.items) return node.items.map((item) => jsonIn(item, false));
  if (node?.fields) return Object.fromEntries([...node.fields].map(([key, value]) => [key, jsonIn(value, false)]));
  return isOuter && node?.text !== undefined ? parse(node.text) : node?.text;
}
