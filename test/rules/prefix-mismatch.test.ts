import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'prefix-mismatch';

test('the two ends have different prefixes', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('mail', { prefix: 'shop' }).add('run', {});
    new Worker('mail', async () => {}); // !error
  `,
  );
});

test('equal and unknown prefixes are silent', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('mail', { prefix: 'shop' }).add('run', {});
    new Worker('mail', async () => {}, { prefix: 'shop' });
    new Queue('sms', { prefix: process.env.PREFIX }).add('run', {});
    new Worker('sms', async () => {});
  `,
  );
});

test('a pg-boss schema is a prefix', () => {
  assertFindings(
    RULE,
    `
    import PgBoss from 'pg-boss';
    new PgBoss({ schema: 'jobs' }).send('mail', {});
    new PgBoss(process.env.DATABASE_URL).work('mail', async () => {}); // !error
  `,
  );
});
