import { Queue, type JobsOptions } from 'bullmq';
import { config } from '../config';
import { QueueName, type JobName } from './names';

export const orders = new Queue(QueueName.Orders, {
  connection: config.redis,
  defaultJobOptions: {
    attempts: 3,
    backoff: { type: 'exponential', delay: 500 },
    removeOnComplete: 100,
    removeOnFail: 1000,
  },
});

export const deadLetters = new Queue(QueueName.DeadLetters, {
  connection: config.redis,
  defaultJobOptions: { removeOnComplete: 100, removeOnFail: 1000 },
});

export function enqueue<Data extends object>(name: JobName, data: Data, options?: JobsOptions) {
  return orders.add(name, data, options);
}
