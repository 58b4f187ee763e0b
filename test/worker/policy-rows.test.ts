import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan, textOf } from './scan';

const bull = (code: string) => `
//- app.ts
import Queue from 'bull';
const queue = new Queue('work');
export const enqueue = (order) => queue.add('run', { orderId: order.id }, { jobId: order.id });
${code}`;

test('a job that its handler or a listener removes is not kept forever', () => {
  const lines = (code: string) => {
    const { keepCompleted, keepFailed } = chainIn(bull(code), 'bull:work/run').producers[0].retry;
    return [keepCompleted, keepFailed].map((kept) => kept?.value?.removedAt?.line);
  };
  const idle = `queue.process('run', async () => {});\n`;
  assert.deepEqual(lines(idle), [undefined, undefined]);
  assert.deepEqual(lines(`${idle}queue.on('completed', (job) => job.remove());`), [5, undefined]);
  assert.deepEqual(lines(`${idle}queue.on('failed', async (job) => { await job.remove(); });`), [undefined, 5]);
  assert.deepEqual(lines(`queue.process('run', async (job) => { await job.remove(); });`), [4, undefined]);

  const both = bull(`${idle}const drop = (job) => job.remove(); queue.on('completed', drop); queue.on('failed', drop);`);
  assert.match(textOf(both), /Completed jobs \| kept until its handler or a listener removes it/);
  const rulesOf = (fixture: string) => scan(fixture).findings.map(({ rule }) => rule);
  assert.ok(rulesOf(bull(idle)).includes('job-id-retained'));
  assert.ok(!rulesOf(both).includes('job-id-retained'));
});

test('a job of a queue that code cleans is kept unless that removes it', () => {
  const text = textOf(bull(`queue.process('run', async () => {}); export const tidy = () => queue.clean(1000);`));
  assert.match(text, /Completed jobs \| kept unless code removes it/);
  assert.match(text, /the failed job is kept forever/);
});

test('an option that only some paths set is found, and marked so', () => {
  const keyOf = (options: string, before = '') => {
    const { dedupeKey } = chainIn(application('', { options, before })).producers[0].retry;
    return dedupeKey && `${dedupeKey.option}${dedupeKey.conditional ? '?' : ''}`;
  };
  assert.equal(keyOf('{ ...(input.once && { deduplication: { id: input.id } }) }'), 'deduplication?');
  assert.equal(keyOf('{ ...(input.once ? { jobId: `a-${input.id}` } : {}) }'), 'jobId?');
  assert.equal(keyOf('{ jobId: input.once ? input.id : undefined }'), 'jobId?');
  assert.equal(keyOf('options', 'const options = {}; if (input.once) options.jobId = input.id;'), 'jobId?');
  assert.equal(keyOf('options', 'const options = {}; options.jobId = input.id;'), 'jobId');
  assert.equal(keyOf('{ jobId: input.id }'), 'jobId');
  assert.equal(keyOf('{ ...input.options }'), undefined);
  assert.match(
    textOf(application('', { options: '{ ...(input.later && { delay: 5000 }) }' })),
    /5 s · set on the call, only in some cases/,
  );
});

test("a worker's limiter is shown, also where it is set after the options are made", () => {
  const worker = (setting: string) => `
//- app.ts
import { Worker } from 'bullmq';
export function start(plan) { const options = { concurrency: 4 }; ${setting} new Worker('work', async () => {}, options); }`;
  const limiter = 'options.limiter = { max: 2, duration: 1000 };';
  assert.match(textOf(worker(limiter)), /4 at a time · at most 2 in 1 s$/m);
  assert.match(textOf(worker(`if (plan.isFree) ${limiter}`)), /at most 2 in 1 s, only in some cases/);
  assert.doesNotMatch(textOf(worker('')), /at most|rate limited/);
});

test('the named processors of one Bull queue share the sum of their concurrency', () => {
  const poolOf = (code: string) => chainIn(bull(`queue.process('run', 2, async () => {}); ${code}`), 'bull:work/run').consumers[0].pool;
  const others = `queue.process('undo', 3, async () => {}); queue.process('note', async () => {});`;
  assert.deepEqual(poolOf(others), { processors: 3, concurrency: 6 });
  assert.deepEqual(poolOf(`queue.process('undo', Number(process.env.SLOTS), async () => {});`), { processors: 2, concurrency: undefined });
  assert.equal(poolOf(`new Queue('work').process('undo', 3, async () => {});`), undefined);
  assert.match(textOf(bull(`queue.process('run', 2, async () => {}); ${others}`)), /6 at a time, shared by 3 processors/);
});
