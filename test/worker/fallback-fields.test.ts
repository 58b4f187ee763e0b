import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

test('a field is not demanded by a check of a variable that falls back on another', () => {
  const { chains, findings } = scan(`
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('shop', async (job) => {
      const till = job.data.till ?? job.data.counter;
      if (!till) throw new Error('Which till?');
      await fetch(till);
    });
    new Queue('shop').add('close', { counter: 1 });`);
  assert.equal(chains[0].reads.find(({ name }) => name === 'till').required, false);
  assert.deepEqual(
    findings.filter(({ rule }) => rule === 'payload-field-missing'),
    [],
  );
});
