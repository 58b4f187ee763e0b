import { test } from 'node:test';
import { assertFindings, manifest } from '../request/scan';

const RULE = 'dedupe-key-constant';

test('one key on payloads that differ', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('search');
    export async function index(id: string) {
      await queue.add('one', { id }, { jobId: 'index' }); // !warning
      await queue.add('two', { id }, { deduplication: { id: 'index' } }); // !warning
      await queue.add('all', { full: true, at: Date.now() }, { jobId: 'all' });
      await queue.add('nightly', { id }, { jobId: 'nightly', repeat: { pattern: '0 3 * * *' } });
      await queue.add('own', { id }, { jobId: 'index-' + id });
    }
  `,
  );
});

test('a Graphile job key replaces the waiting job', () => {
  assertFindings(
    RULE,
    `
    import { quickAddJob } from 'graphile-worker';
    export const remind = (userId: string) => quickAddJob({}, 'remind', { userId }, { jobKey: 'remind' }); // !warning
  `,
  );
});

test('a pg-boss key counts only where it blocks', () => {
  assertFindings(
    RULE,
    `
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    await boss.createQueue('open');
    await boss.createQueue('short', { policy: 'short' });
    export async function sync(id: string) {
      await boss.send('open', { id }, { singletonKey: 'sync' });
      await boss.send('short', { id }, { singletonKey: 'sync' }); // !warning
    }
  ` + manifest('pg-boss', '10.1.0'),
  );
});

test('the unique query of Agenda is a key', () => {
  assertFindings(
    RULE,
    `
    import Agenda from 'agenda';
    const agenda = new Agenda();
    export async function remind(uuid: string) {
      await agenda.create('a', { uuid }).unique({ name: 'a' }).save(); // !warning
      await agenda.create('b', { uuid }).unique({ 'data.uuid': uuid }).save();
    }
  `,
  );
});

test('a random key that is drawn only once', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    const queue = new Queue('mail');
    const options = { jobId: crypto.randomUUID() };
    export const once = (id) => queue.add('run', { id }, options); // !warning
    export const each = (id) => queue.add('run', { id }, { jobId: crypto.randomUUID() });
  `,
  );
});
