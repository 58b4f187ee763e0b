import type { Chain, Consumer } from '../../model/chain';
import type { Workspace } from '../../workspace/workspace';
import { literal, member } from './literal';
import type { Argument } from './target';

// A shape is code for the arguments that a library gives a handler. It may use `payload`, `body` (its JSON), `id`, `attempt`, `QUEUE` and `JOB`.

const SQS_MESSAGE = '{ MessageId: id, ReceiptHandle: id, Body: body, Attributes: { ApproximateReceiveCount: String(attempt) } }';
const KAFKA_MESSAGE = "{ key: null, value: Buffer.from(body), offset: '0', timestamp: String(Date.now()), headers: {} }";
const BOSS_JOB = '{ id, name: QUEUE, data: payload, retryCount: attempt - 1 }';

const SHAPES = new Map(
  Object.entries({
    'pg-boss': `[[${BOSS_JOB}]]`,
    'pg-boss single': `[${BOSS_JOB}]`,
    'graphile-worker': `[payload, {
    job: { id, task_identifier: QUEUE, payload, attempts: attempt, max_attempts: RETRY.attempts },
    logger: console,
    addJob: async (task) => console.log('addJob', task),
  }]`,
    'bee-queue': '[{ id, data: payload, reportProgress() {} }]',
    agenda: '[{ attrs: { _id: id, name: QUEUE, data: payload, failCount: attempt - 1 }, async touch() {} }]',
    amqp: `[{
    content: Buffer.from(body),
    fields: { deliveryTag: attempt, redelivered: attempt > 1, exchange: JOB === null ? '' : QUEUE, routingKey: JOB ?? QUEUE },
    properties: { messageId: id, headers: {} },
  }]`,
    kafka: `[{ topic: QUEUE, partition: 0, message: ${KAFKA_MESSAGE}, async heartbeat() {} }]`,
    'kafka batch': `[{
    batch: { topic: QUEUE, partition: 0, messages: [${KAFKA_MESSAGE}] },
    resolveOffset() {}, async heartbeat() {}, async commitOffsetsIfNecessary() {}, isRunning: () => true, isStale: () => false,
  }]`,
    sqs: `[${SQS_MESSAGE}]`,
    'sqs batch': `[[${SQS_MESSAGE}]]`,
    'sqs lambda': `[{
    Records: [{ messageId: id, receiptHandle: id, body, attributes: { ApproximateReceiveCount: String(attempt) }, messageAttributes: {} }],
  }, {}]`,
    inngest: `[{
    event: { id, name: QUEUE, data: payload },
    events: [{ id, name: QUEUE, data: payload }],
    attempt: attempt - 1,
    logger: console,
    step: {
      // A step that has finished is not run again, and its result comes back as JSON.
      async run(name, work) {
        if (!steps.has(id + name)) steps.set(id + name, JSON.stringify(await work() ?? null));
        return JSON.parse(steps.get(id + name));
      },
      async sleep() {},
      async sleepUntil() {},
      sendEvent: async (name) => console.log('step.sendEvent', name),
    },
  }]`,
    trigger: '[payload, { ctx: { run: { id }, attempt: { number: attempt } } }]',
    cron: '[]',
  }),
);

/** Where the payload sits in a job, as the paths of a handler's parameters spell it. */
const PAYLOAD_PATH =
  /^((\*\.|0\.)?(data|Body)|attrs\.data|content|event\.data|message\.value|batch\.messages\.\*\.value|Records\.[*0]\.body)(\.|$)/;
const PAYLOAD_ONLY = '[payload]';

function variantOf({ library, version }: Chain, consumer: Consumer, workspace: Workspace): string {
  const { file, line, endLine = line } = consumer;
  const registration = (workspace.read(file) ?? '')
    .split('\n')
    .slice(line - 1, endLine)
    .join('\n');
  if (/\b(EventPattern|MessagePattern|RabbitSubscribe|RabbitRPC)\b/.test(registration)) return 'decorated';
  if (library === 'pg-boss' && Number.parseInt(version ?? '', 10) < 10 && !registration.includes('batchSize')) return 'pg-boss single';
  if (library === 'kafka' && registration.includes('eachBatch')) return 'kafka batch';
  if (library !== 'sqs') return library;
  if (!/\.[cm]?[jt]s$/.test(file) || consumer.processes?.some(({ source }) => source === 'lambda')) return 'sqs lambda';
  return /handleMessageBatch|SqsMessageHandler\(.*\btrue\b/.test(registration) ? 'sqs batch' : library;
}

export function jobShapeOf(chain: Chain, consumer: Consumer, workspace: Workspace): string {
  return SHAPES.get(variantOf(chain, consumer, workspace)) ?? PAYLOAD_ONLY;
}

/** Code for one argument, from the library's `args` and the decoded `payload`. */
export function argumentCode(argument: Argument, shape: string | undefined): string {
  if ('index' in argument) return `args[${literal(argument.index)}]`;
  const inPayload = shape?.startsWith('[payload') ? null : PAYLOAD_PATH.exec(argument.from);
  const keys = argument.from.slice(inPayload?.[0].length).split('.').filter(Boolean);
  return (inPayload ? 'payload' : 'args[0]') + keys.map((key) => (key === '*' ? '[0]' : member(key))).join('');
}
