import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'unbounded-retention';

test('once for each queue that keeps every completed job', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const kept = new Queue('kept'); // !info
    kept.add('a', {});
    kept.add('b', {});
    new Queue('trimmed', { defaultJobOptions: { removeOnComplete: 100 } }).add('a', {});
    new Queue('by-worker').add('a', {});
    new Worker('by-worker', async () => {}, { removeOnComplete: { count: 10 } });
    const cleaned = new Queue('cleaned');
    cleaned.add('a', {});
    setInterval(() => cleaned.clean(0, 100), 1000);
  `,
  );
});

test('in Bee-Queue the worker removes the job', () => {
  assertFindings(
    RULE,
    `
    import Bee from 'bee-queue';
    new Bee('a').createJob({}).save(); // !info
    new Bee('b').createJob({}).save();
    new Bee('b', { removeOnSuccess: true }).process(async () => {});
  `,
  );
});

test('only failed jobs are cleaned', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    const queue = new Queue('views'); // !info
    await queue.add('run', {});
    await queue.clean(1000, 100, 'failed');
  `,
  );
});
