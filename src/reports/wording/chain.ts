import type { Chain, Consumer } from '../../model/chain';
import type { Place } from '../../model/place';

const LIBRARY_NAMES = new Map(
  Object.entries({
    bullmq: 'BullMQ',
    bull: 'Bull',
    'bee-queue': 'Bee-Queue',
    'pg-boss': 'pg-boss',
    'graphile-worker': 'Graphile Worker',
    agenda: 'Agenda',
    amqp: 'AMQP',
    kafka: 'Kafka',
    sqs: 'SQS',
    inngest: 'Inngest',
    trigger: 'Trigger.dev',
    temporal: 'Temporal',
  }),
);

/** "BullMQ". An in-house library goes by the name that its declaration gives it. */
export function libraryName(library: string): string {
  return LIBRARY_NAMES.get(library) ?? library;
}

/** "tickets / issue", or the queue alone where the job has no name of its own. */
export function chainTitle({ queue, job }: Pick<Chain, 'queue' | 'job'>): string {
  return job === null || job === '*' || job === queue ? queue : `${queue} / ${job}`;
}

/** "tickets/issue", for a chain of which only the id is at hand. */
export function titleOfId(id: string): string {
  return id.slice(id.indexOf(':') + 1).replace(/\/\*$/, '');
}

/** The handler's name, or its file's name where the function has none. */
export function handlerName({ handler }: Consumer): string {
  return handler.name ?? handler.file.slice(handler.file.lastIndexOf('/') + 1);
}

/** The distinct names of a chain's handlers. */
export function handlerNames(chain: Chain): string[] {
  return [...new Set(chain.consumers.map(handlerName))];
}

/** The distinct names of the processes that run a chain's consumers. */
export function processNames(chain: Chain): string[] {
  return [...new Set(chain.consumers.flatMap((consumer) => consumer.processes ?? []).map((process) => process.name))];
}

/** "api/tickets.ts:18". */
export function placeText({ file, line }: Place): string {
  return `${file}:${line}`;
}
