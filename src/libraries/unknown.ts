/** Packages that carry background jobs and have no declaration here. An import of one is reported, so that its jobs are not missed in silence. */
export const UNKNOWN_LIBRARIES: readonly string[] = `
  kue node-resque rsmq rsmq-worker redis-smq groupmq @sidequest/core sidequest faktory-worker celery-node celery-ts sidekiq fivebeans jackd
  bree toad-scheduler quirrel @defer/client @defer.run/client @mergent/client zeplo @hatchet-dev/typescript-sdk @restatedev/restate-sdk @dbos-inc/dbos-sdk
  pgmq-js pg-tbus pg-queue mongodb-queue monq @loopback/cron @adonisjs/queue @rlanz/bull-queue adonisjs-scheduler @rocketseat/adonis-bull
  rascal rabbot foo-foo-mq rabbitmq-client @cloudamqp/amqp-client amqp-ts rhea rhea-promise stompit rabbitmq-stream-js-client
  node-rdkafka kafka-node @platformatic/kafka pulsar-client nsqjs node-nats-streaming rocketmq-client-nodejs
  squiss-ts @aws-sdk/client-sfn @aws-sdk/client-kinesis @aws-sdk/client-batch
  @azure/storage-queue @azure/event-hubs @azure/eventgrid durable-functions @google-cloud/workflows @google-cloud/scheduler
  @netlify/async-workloads @convex-dev/workpool @convex-dev/workflow @effect/workflow @node-ts/bus-core moleculer-bull @moleculer/channels
  zeebe-node @camunda8/sdk camunda-external-task-client-js @io-orkes/conductor-javascript
`
  .trim()
  .split(/\s+/);

/** Known packages that are good for nothing but jobs. Where one is imported and no job is found, the report says so. */
export const ONLY_FOR_JOBS: readonly string[] =
  '@trigger.dev/sdk agenda amqp-connection-manager amqplib bee-queue bull bullmq graphile-worker inngest kafkajs nats pg-boss sqs-consumer'.split(
    ' ',
  );
