import type { Library } from './library';
import { agenda } from './queues/agenda';
import { amqp } from './queues/amqp';
import { beeQueue } from './queues/bee-queue';
import { bull } from './queues/bull';
import { bullmq } from './queues/bullmq';
import { cron } from './queues/cron';
import { graphileWorker } from './queues/graphile-worker';
import { inngest } from './queues/inngest';
import { kafka } from './queues/kafka';
import { nestMicroservices } from './queues/nest-microservices';
import { pgBoss } from './queues/pg-boss';
import { sqs } from './queues/sqs';
import { temporal } from './queues/temporal';
import { trigger } from './queues/trigger';

export const LIBRARIES: readonly Library[] = [
  bullmq,
  bull,
  beeQueue,
  pgBoss,
  graphileWorker,
  agenda,
  amqp,
  kafka,
  nestMicroservices,
  sqs,
  inngest,
  trigger,
  temporal,
  cron,
];
