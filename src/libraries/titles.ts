// Apart from the declarations, so that the panel can show a title without loading the evaluator.

const TITLES = new Map(
  Object.entries({
    bullmq: 'BullMQ',
    bull: 'Bull',
    'bee-queue': 'Bee-Queue',
    'graphile-worker': 'Graphile Worker',
    agenda: 'Agenda',
    amqp: 'AMQP',
    kafka: 'Kafka',
    sqs: 'SQS',
    inngest: 'Inngest',
    trigger: 'Trigger.dev',
    temporal: 'Temporal',
    nats: 'NATS',
    qstash: 'QStash',
    'cloud-tasks': 'Cloud Tasks',
    'vercel-cron': 'Vercel Cron',
    'vercel-queue': 'Vercel Queues',
    cloudflare: 'Cloudflare',
    'service-bus': 'Service Bus',
    pubsub: 'Pub/Sub',
    sns: 'SNS',
    eventbridge: 'EventBridge',
  }),
);

/** "BullMQ". Any other library goes by its name in the report. */
export const libraryTitle = (library: string): string => TITLES.get(library) ?? library;

/** A consumer's group is a queue of the broker's here. */
export const groupIsQueue = (library: string): boolean => library === 'amqp';

/** The key prefix that Bull and BullMQ give every queue. */
export const DEFAULT_PREFIX = 'bull';
