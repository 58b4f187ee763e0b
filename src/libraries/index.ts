import { isOfPackage } from '../flow';
import { azureFunctions } from './cloud/azure-functions';
import { cloudflare } from './cloud/cloudflare';
import { eventBridge, sstEvents } from './cloud/eventbridge';
import { firebasePubsub, pubsub } from './cloud/pubsub';
import { serviceBus } from './cloud/service-bus';
import { sns } from './cloud/sns';
import { cloudTasks, firebaseTasks } from './http/cloud-tasks';
import { qstash } from './http/qstash';
import { vercelCron, vercelQueue } from './http/vercel';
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
import { nats } from './queues/nats';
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
  inngest,
  trigger,
  temporal,
  cron,
  nats,
  qstash,
  cloudTasks,
  firebaseTasks,
  vercelCron,
  vercelQueue,
  cloudflare,
  serviceBus,
  azureFunctions,
  sns,
  eventBridge,
  sstEvents,
  pubsub,
  firebasePubsub,
  // Last, because its record asks only for a body and an id, which others' have too.
  sqs,
];

/** The name of a library that its declaration in the config leaves out. */
export const IN_HOUSE = 'custom';

/** A library that is known only by its name. Its handlers may be given the payload itself, or a job around it. */
export const inHouseLibrary = (name = IN_HOUSE): Library => ({
  name,
  packages: [],
  shape: { name: 'name', payload: ['data', 'payload', ''] },
  joinsTransaction: name === IN_HOUSE ? 'by argument' : undefined,
  producers: [],
  consumers: [],
});

/** Of the declarations that share a name in the report, the first says how its jobs behave. */
export const builtInLibrary = (name: string): Library | undefined => LIBRARIES.find((library) => library.name === name);

export const libraryNamed = (name: string): Library => builtInLibrary(name) ?? inHouseLibrary(name);

/** Whether a method of a package's handle hands back that handle. */
export const returnsHandle = (from: string, method: string): boolean =>
  LIBRARIES.some((library) => library.returnsHandle?.includes(method) && isOfPackage(from, library.packages));
