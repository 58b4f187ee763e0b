import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

const after = (files, ...edits) => reviewOf(files, edited(files, edits));

const BAKERY = {
  'bake.ts': `import { Inngest } from 'inngest';
const client = new Inngest({ id: 'bakery' });
export const bake = client.createFunction({ id: 'bake' }, { event: 'ordered' }, async ({ step }) => {
  await step.run('bill', () => fetch('https://till.test/bills', { method: 'POST' }));
  await step.sleep('rest', '1h');
  await fetch('https://oven.test/loaves', { method: 'PUT' });
  return 1;
});`,
};

const DYES = {
  'api.ts': `import { Queue } from 'bullmq';
const queue = new Queue('dyes', { defaultJobOptions: { attempts: 3 } });
export const soak = () => queue.add('soak', {});
export const rinse = () => queue.add('rinse', {});`,
  'worker.ts': `import { Worker } from 'bullmq';
const soak = async () => {
  await fetch('https://vat.test/soak', { method: 'PUT' });
};
new Worker('dyes', async (job) => {
  if (job.name === 'soak') {
    await soak();
  } else if (job.name === 'rinse') {
    console.log(1 + 1);
  }
});`,
};

test('an old effect that a new step follows gets no box', () => {
  assert.deepEqual(boxes(after(BAKERY, ['return 1;', `await step.run('count', () => 1);`])), []);
});

test('an effect that is taken out of its step gets one', () => {
  const text = after(BAKERY, [
    `step.run('bill', () => fetch('https://till.test/bills', { method: 'POST' }))`,
    `fetch('https://till.test/bills', { method: 'POST' })`,
  ]);
  assert.match(text, /New: `fetch` is outside any step/);
});

test('a step that writes gets another id', () => {
  assert.match(boxes(after(BAKERY, [`'bill'`, `'charge'`])).join(), /^Deploy: the step `bill` gives way to `charge`.*may repeat `fetch`/);
});

test('a catch that gives up quietly on the last try', () => {
  const call = 'await soak();';
  const caught = (condition) => after(DYES, [call, `try { ${call} } catch (error) { if (${condition}) throw error; }`]);
  assert.match(caught('job.attemptsMade < 2'), /thrown again only while `job.attemptsMade < 2`/);
  assert.doesNotMatch(caught('error.status < 500'), /only while/);
});

test('the neighbour of an edited or a new branch is not named', () => {
  const text = after(DYES, ['1 + 1', '2 + 2']);
  assert.match(text, /dyes \/ rinse/);
  assert.doesNotMatch(text, /dyes \/ soak/);
  assert.doesNotMatch(
    after(DYES, ['} else if', `} else if (job.name === 'dry') {\n    console.log(3);\n  } else if`]),
    /dyes \/ (soak|rinse)/,
  );
});

test('a vendored script that cannot be analysed does not hide a new job', () => {
  assert.doesNotMatch(reviewOf({ 'public/chart.js': '\n'.repeat(3e6) }, DYES), /not known, because|by hand/);
  assert.match(reviewOf({ 'src/jobs.js': '\n'.repeat(3e6) }, DYES), /by hand/);
});

test('a kept job id has one box, and its experiment in the full checklist fails the job', () => {
  const files = {
    ...DYES,
    'api.ts': `import express from 'express';
import { Queue } from 'bullmq';
const queue = new Queue('dyes', { defaultJobOptions: { removeOnComplete: true } });
express().put('/cloths/:id', async (req) => { const clothId = req.params.id; await queue.add('soak', { clothId }); });`,
  };
  const keyed = edited(files, [['{ clothId })', '{ clothId }, { jobId: `cloth-${clothId}` })']]);
  assert.match(reviewOf(files, keyed), /New: A failed job is kept/);
  assert.doesNotMatch(reviewOf(files, keyed), /Verify/);
  assert.match(reviewOf(files, keyed, 'en', true), /Make a job fail on every try/);
});

test('no retries, written before options that are not known', () => {
  const files = {
    'looms.ts': `import PgBoss from 'pg-boss';
const boss = new PgBoss('postgres://localhost/looms');
export async function open({ extra = {} }) {
  const own = { retryLimit: 4 };
  await boss.createQueue('weave', { ...own, ...extra });
  await boss.work('weave', async () => {});
  await boss.send('weave', {});
}`,
  };
  assert.match(after(files, ['retryLimit: 4', 'retryLimit: 0']), /tries 5 → 1/);
});

test('of two new steps with a like write, the one most like the old step is named', () => {
  const further = `await step.run('tip', () => fetch('https://till.test/tips', { method: 'POST', body: '1' }));\n  await step.run('charge'`;
  assert.match(after(BAKERY, [`await step.run('bill'`, further]), /`bill` gives way to `charge` \(bake.ts:5\)\./);
});

test('a new job’s tries say which variable changes them', () => {
  const added = `export const dry = () => new Queue('racks').add('dry', {}, { attempts: process.env.STAGE === 'live' ? 3 : 1 });
new Worker('racks', async () => { await fetch('https://rack.test'); });
export const rinse`;
  const text = after(DYES, ['{ Queue }', '{ Queue, Worker }'], ['export const rinse', added]);
  assert.match(text, /with 1 try, unless STAGE is set/);
});

test('a route that now goes through another job is not said to be lost', () => {
  const routed = {
    ...DYES,
    'web.ts': `import express from 'express';\nimport { soak } from './api';\nexpress().post('/vats', async () => { await soak(); });`,
  };
  const relayed = `import { Queue, Worker } from 'bullmq';
new Worker('relay', async () => { await soak(); });
express().post('/vats', async () => { await new Queue('relay').add('run', {}); });`;
  const text = after(routed, [`express().post('/vats', async () => { await soak(); });`, relayed]);
  assert.match(text, /relay/);
  assert.doesNotMatch(text, /no longer triggered/);
});
