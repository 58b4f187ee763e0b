// What the code around a handler does to each job: locks, time limits and packages that are not known.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainIn, textOf } from './scan';

const wrapped = (call: string, helpers = '') => `
//- app.ts
import { Queue, Worker } from 'bullmq'; import { createClient } from 'redis'; import pg from 'pg'; import { hold } from 'door-keeper';
const store = createClient({ url: process.env.STORE_URL }); const pool = new pg.Pool();
new Queue('work').add('run', {});
${helpers}
function serve(work) { new Worker('work', async (job) => { ${call} }); }
serve(async (job) => { await pool.query('update seats set sold = true where id = $1', [job.data.id]); });`;

const TIMER = `new Promise((_, refuse) => setTimeout(() => refuse(new Error('Too slow')), 5000))`;
const EXCLUSIVELY = `async function exclusively(task) {
  await store.set('busy', '1', { NX: true });
  try { await Promise.race([task(), ${TIMER}]); } finally { await store.del('busy'); }
}`;

test('a lock around the handler is listed, with its variable and its time limit', () => {
  const fixture = wrapped('await exclusively(async () => { await work(job); });', EXCLUSIVELY);
  const { outerEffects, config, timeLimits } = chainIn(fixture);
  assert.deepEqual(
    outerEffects.map(({ kind, name }) => `${kind} ${name}`),
    ['cache store.set', 'cache store.del'],
  );
  assert.ok(config.some(({ name, side }) => name === 'STORE_URL' && side === 'worker'));
  assert.deepEqual(
    timeLimits.map(({ error, ms }) => `${error} ${ms}`),
    ['Error: Too slow 5000'],
  );
  assert.match(textOf(fixture), /^Time limit \| 5 s · the job then fails with Error: Too slow · the timer does not stop the handler/m);
});

test('only a timer that the handler is raced against is its time limit', () => {
  const limitsOf = (call: string, helpers = '') => chainIn(wrapped(call, helpers)).timeLimits?.length ?? 0;
  const inTime = `function inTime(promise) { const timer = ${TIMER}; return Promise.race([promise, timer]); }`;
  assert.equal(limitsOf(`await Promise.race([work(job), ${TIMER}]);`), 1);
  assert.equal(limitsOf('await inTime(work(job));', inTime), 1);
  assert.equal(limitsOf('await inTime(store.ping()); await work(job);', inTime), 0);
  assert.equal(limitsOf(`await Promise.race([store.ping(), ${TIMER}]); await work(job);`), 0);
});

test('an unknown package that a wrapper waits for is listed as not followed', () => {
  const { notFollowed } = chainIn(wrapped(`await hold('busy'); await work(job);`));
  assert.deepEqual(
    notFollowed.map((call) => `${call.package} ${call.reason.key}`),
    ['door-keeper worker.packageInWrapper'],
  );
});
