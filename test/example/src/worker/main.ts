import { Worker, type Job } from 'bullmq';
import { config } from '../config';
import { JobName, QueueName } from '../jobs/names';
import { deadLetters, orders } from '../jobs/queues';
import { bookShipment } from './book-shipment';
import { refundOrder } from './refund-order';
import { dailyReport, recordFailure } from './reports';
import { sendConfirmation } from './send-confirmation';
import { writeInvoice } from './write-invoice';

async function handle(job: Job): Promise<void> {
  switch (job.name) {
    case JobName.WriteInvoice:
      return writeInvoice(job.data);
    case JobName.SendConfirmation:
      return sendConfirmation(job.data);
    case JobName.RefundOrder:
      return refundOrder(job.data);
    case JobName.BookShipment:
      return bookShipment(job.data);
    case JobName.DailyReport:
      return dailyReport();
    default:
      throw new Error(`Unknown job ${job.name}`);
  }
}

async function main(): Promise<void> {
  const worker = new Worker(QueueName.Orders, handle, { connection: config.redis, concurrency: 4 });
  worker.on('failed', async (job, error) => {
    if (!job || job.attemptsMade < (job.opts.attempts ?? 1)) return;
    await deadLetters.add(JobName.RecordFailure, { name: job.name, id: job.id, reason: error.message });
  });

  const recorder = new Worker(QueueName.DeadLetters, recordFailure, { connection: config.redis });
  recorder.on('failed', (_job, error) => console.error(error));

  await orders.upsertJobScheduler('every-morning', { pattern: '0 6 * * *', tz: 'Europe/London' }, { name: JobName.DailyReport });
  console.log('Worker ready');
}

void main();
