import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'job-id-retained';

test('create and retry use the same id', () => {
  assert.match(
    assertFindings(
      RULE,
      `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('exports', { defaultJobOptions: { removeOnComplete: true } });
    const enqueue = (exportId: string) => queue.add('run', { exportId }, { jobId: exportId }); // !warning
    app.post('/exports', async () => { const made = await db.export.create({}); await enqueue(made.id); });
    app.post('/exports/:id/again', (req) => enqueue(req.params.id));
  `,
    ).join(),
    /A failed job is kept/,
  );
});

test('ids of records that were just made are only worth a look', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('exports');
    const enqueue = (exportId: string) => queue.add('run', { exportId }, { jobId: exportId }); // !info
    app.post('/exports', async () => { const made = await db.export.create({}); await enqueue(made.id); });
    app.put('/reports', async () => { const made = await db.export.create({}); await enqueue(made.id); });
  `,
  );
});

test('a route that plainly repeats is enough, unless jobs are removed or the id changes', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('sync');
    app.patch('/products/:id', async (req) => {
      const { id } = req.params;
      await queue.add('a', { id }, { jobId: 'a-' + id }); // !warning
      await queue.add('b', { id }, { jobId: 'b-' + id, removeOnComplete: true, removeOnFail: true });
      await queue.add('c', { id }, { jobId: 'c-' + id + '-' + Date.now() });
      await queue.add('d', { id }, { jobId: 'd-' + id + '-' + req.body.version });
    });
  `,
  );
});

test('the id is judged by its own parts, whatever else the route says', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    import express from 'express';
    express().patch('/products/:uuid', async (req) => {
      await db.query('update products set version = 2');
      await new Queue('sync').add('a', {}, { jobId: req.params.uuid }); // !warning
    });
  `,
  );
});

test('a key that is made from fields of the payload', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    app.post('/refresh', async ({ body: { owner, repo } }) => {
      await new Queue('repos').add('run', { owner, repo }, { jobId: owner + '-' + repo }); // !warning
    });
  `,
  );
});

test('a helper removes the earlier job', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    const queue = new Queue('imports');
    async function forget(id) { await queue.remove(id); }
    app.post('/retry', async ({ body: { importId } }) => { await forget(importId); await queue.add('run', {}, { jobId: importId }); });`,
  );
});

test('an id from a generator that a package has made is new each time', () => {
  const code = (draw: string, mark = '') => `
    import { Queue } from 'bullmq';
    import { customAlphabet } from 'nanoid';
    const draw = customAlphabet('0123456789', 9);
    const queue = new Queue('exports');
    app.put('/exports/:id', (req) => {
      const exportId = ${draw};
      return queue.add('run', { exportId }, { jobId: exportId }); ${mark}
    });
  `;
  assertFindings(RULE, code('draw()'));
  assertFindings(RULE, code('req.params.id', '// !warning'));
});
