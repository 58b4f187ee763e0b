import assert from 'node:assert/strict';
import { test } from 'node:test';
import { translator } from '../../src/model/translate';
import { explain } from '../../src/records/explain';
import { readRecords } from '../../src/records/read';
import { explanationText } from '../../src/reports/explanation-formats';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

/** A worker whose wrapper rejects with `rejection` when its time is up. */
function limitedWith(rejection: string) {
  const files = {
    'package.json': '{ "dependencies": { "bullmq": "^5.0.0" } }',
    'limit.ts': `import { Worker } from 'bullmq';
const MS = 5000;
export const serve = (name, work) => new Worker(name, async (job) => {
  await Promise.race([work(job), new Promise((_, reject) => setTimeout(() => reject(${rejection}), MS))]);
});`,
    'app.ts': `import { Queue, Worker } from 'bullmq';
import { serve } from './limit';
new Queue('posters').add('print', {});
new Queue('seats').add('free', {});
serve('posters', async () => {
  await fetch('https://printer.example', { method: 'POST' });
});
new Worker('seats', async () => {});`,
  };
  const code = { report: new Scanner(memorySource(files)).scan(), sourceFiles: Object.keys(files), declaredPayload: () => [] };
  const explained = (text: string) => explain(readRecords(text), code);
  return {
    told: async (text: string) => explanationText(await explained(text), code.report, translator('en'), false),
    isLimit: async (text: string) => (await explained(text)).groups[0].cause?.kind === 'time-limit',
  };
}

const failed = (failedReason: string, stacktrace: string[] = []) =>
  JSON.stringify({ id: '1', queueName: 'posters', name: 'print', data: {}, opts: {}, attemptsMade: 1, failedReason, stacktrace });

test("a time limit's text finds its chain, and says that the handler may have gone on", async () => {
  const { told } = limitedWith('new Error(`Job ${job.id} timed out after ${MS} ms`)');
  for (const text of ['12:00:01 ERROR Error: Job 7 timed out after 5000 ms', failed('Job 7 timed out after 5000 ms')])
    assert.match(await told(text), /^posters \/ print[^]*time limit failed the job[^]*may have gone on[^]*limit.ts:4/);
  assert.doesNotMatch(await told(failed('Connection timed out after 10 s')), /time limit/);
});

test('a short text counts only as the whole error', async () => {
  for (const rejection of ["new Error('Timeout')", "'Timeout'"]) {
    const { isLimit } = limitedWith(rejection);
    assert.ok(await isLimit(failed('Timeout')));
    assert.ok(await isLimit('worker-1 | Error: Timeout'));
    assert.ok(!(await isLimit(failed('504 Gateway Timeout'))));
    assert.ok(!(await isLimit(failed('Timeout acquiring a connection'))));
  }
});

test('an error with no text of its own goes by its class', async () => {
  const { isLimit } = limitedWith('new OverdueError(MS)');
  assert.ok(await isLimit('OverdueError: 5000 ms have passed'));
  assert.ok(!(await limitedWith('new Error()').isLimit(failed('Error: refused'))));
});

test("the same text from one of the handler's steps is not the wrapper's", async () => {
  const { isLimit } = limitedWith("new Error('Timeout')");
  assert.ok(await isLimit(failed('Timeout', ['Error: Timeout\n    at Timeout._onTimeout (/srv/limit.ts:4:80)'])));
  assert.ok(!(await isLimit(failed('Timeout', ['Error: Timeout\n    at print (/srv/app.ts:6:9)']))));
});
