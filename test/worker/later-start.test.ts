import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../links/fixture';

const variablesOver = (options) =>
  scan(`
    //- worker.ts
    import { Worker } from 'bullmq';
    const worker = new Worker('letters', async (job) => { await fetch(job.data.to); }, ${options});
    if (!process.env.NO_POST) worker.run();`).chains[0].consumers[0].conditions?.flatMap(({ env }) => env);

test('a worker that does not start by itself starts only where its run is called', () => {
  assert.deepEqual(variablesOver('{ autorun: false }'), ['NO_POST']);
  assert.equal(variablesOver('{}'), undefined);
});
