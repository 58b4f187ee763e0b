import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, assertFindings, chainIn } from '../worker/scan';

test('a flow with no prefix has the default one', () => {
  assertFindings(
    'prefix-mismatch',
    `
    //- app.ts
    import { FlowProducer, Worker } from 'bullmq';
    await new FlowProducer({ connection: {} }).add({ name: 'run', queueName: 'work' });
    new Worker('work', async () => {}, { prefix: 'shop' }); /*error*/`,
  );
});

test('a processor counts where the workspace holds no module that could list it', () => {
  assertFindings(
    'done-never-called',
    `
    //- mail.ts
    import { Processor, Process } from '@nestjs/bull';
    @Processor('mail') export class Mail {
      @Process() async send(job, done) { await fetch('/send'); } /*warning*/
    }`,
  );
});

test('an audit service is no logger', () => {
  const files = `const audit = { async log(text) { await pool.query('insert into trail values ($1)', [text]); } };`;
  assert.deepEqual(
    chainIn(application(`await audit.log('ran');`, { files })).effects.map(({ name }) => name),
    ['pool.query'],
  );
});
