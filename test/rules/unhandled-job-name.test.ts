import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'unhandled-job-name';

test('no branch takes the name', () => {
  assert.match(
    assertFindings(
      RULE,
      `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('mail');
    queue.add('welcome', {});
    queue.add('reciept', {}); // !error
    new Worker('mail', async (job) => {
      switch (job.name) {
        case 'welcome': return welcome();
        case 'receipt': return receipt();
        default: throw new Error('unknown job');
      }
    });
  `,
    ).join(),
    /They take `receipt`/,
  );
});

test('a default branch that does real work takes it', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('mail').add('receipt', {});
    new Worker('mail', async (job) => {
      switch (job.name) {
        case 'welcome': return welcome();
        default: return sendTemplate(job.name);
      }
    });
  `,
  );
});

test('in Bull, a named processor does not take a job with no name', () => {
  assertFindings(
    RULE,
    `
    import Queue from 'bull';
    const queue = new Queue('mail');
    queue.add({ to: 'a' }); // !error
    queue.process('welcome', async () => {});
  `,
  );
});

test('work that comes before an if is done for every name', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('audit').add('viewed', {});
    new Worker('audit', async (job) => {
      await record(job.data);
      if (job.name === 'deleted') await alert(job.data);
    });
  `,
  );
});

test('a table with a fallback', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const handlers = new Map([['resize', async () => {}]]);
    const forward = (job) => fetch('/jobs', { method: 'POST' });
    new Worker('media', (job) => (handlers.get(job.name) ?? forward)(job));
    await new Queue('media').add('crop', {});
  `,
  );
});

const switching = (body, mark = '') =>
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('hooks').add('closed', {}); ${mark}
    new Worker('hooks', async (job) => { ${body} });
  `,
  );

test('work after a switch whose cases all leave is done for the other names', () => {
  switching(`switch (job.name) { case 'opened': return open(job); case 'moved': { await move(job); return; } } await forward(job);`);
});

test('what follows cases that go on is their own last step', () => {
  switching(`switch (job.name) { case 'opened': await open(job); break; case 'moved': return move(job); } await finish(job);`, '// !error');
});
