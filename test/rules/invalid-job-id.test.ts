import { test } from 'node:test';
import { assertFindings, manifest } from '../request/scan';

const RULE = 'invalid-job-id';

test('numbers, digits and colons throw in current BullMQ', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('mail');
    interface Order { id: number; code: string }
    export async function enqueue(order: Order, count: number, userId: string) {
      await queue.add('a', {}, { jobId: count }); // !error
      await queue.add('b', {}, { jobId: \`\${order.id}\` }); // !error
      await queue.add('c', {}, { jobId: Date.now().toString() }); // !error
      await queue.add('d', {}, { jobId: \`sync:\${userId}\` }); // !error
      await queue.addBulk([{ name: 'e', data: {}, opts: { jobId: '123' } }]); // !error
      await queue.add('f', {}, { jobId: order.code });
      await queue.add('g', {}, { jobId: \`order-\${order.id}\` });
      await queue.add('h', {}, { jobId: \`a:b:\${userId}\` });
      await queue.add('i', {}, { jobId: '007' });
      await queue.add('j', {}, { deduplication: { id: 'a:b' } });
    }
  ` + manifest('bullmq', '5.60.0'),
  );
});

test('older versions accept digits and colons', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('mail');
    interface Order { id: number; code: string }
    export async function enqueue(order: Order, count: number, userId: string) {
      await queue.add('a', {}, { jobId: '0' }); // !error
      await queue.add('b', {}, { jobId: String(count) });
      await queue.add('c', {}, { jobId: \`sync:\${userId}\` });
    }
  ` + manifest('bullmq', '4.18.0'),
  );
});

test('Bull accepts any id', () => {
  assertFindings(
    RULE,
    `
    import Queue from 'bull';
    new Queue('mail').add({}, { jobId: 12 });
  `,
  );
});

test('a schema says that a field is a number', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    import { z } from 'zod';
    const { id, code } = z.object({ id: z.number(), code: z.string() }).parse(input);
    new Queue('mail').add('a', {}, { jobId: String(id) }); // !error
    new Queue('mail').add('b', {}, { jobId: code });
  ` + manifest('bullmq', '5.1.0'),
  );
});

test('an integer column of a Prisma model', () => {
  assertFindings(
    RULE,
    `
    import { PrismaClient } from '@prisma/client';
    import { Queue } from 'bullmq';
    const [prisma, queue] = [new PrismaClient(), new Queue('videos')];
    const made = await prisma.video.create({});
    await queue.add('run', {}, { jobId: String(made.id) }); // !error
    await queue.add('run', {}, { jobId: made.slug });
    //- schema.prisma
    model Video {
      id Int @id
      slug String
    }
  ` + manifest('bullmq', '5.30.0'),
  );
});
