import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, scan } from '../links/fixture';

// A file with a syntax error is listed as skipped if, and only if, it was parsed.
const BROKEN = 'const = ;';
const JOBS = `
    //- server/jobs.ts
    import { Queue, Worker } from 'bullmq';
    export const notify = (lane: string) => new Queue(lane).add('run', {});
    new Worker('mail', /*handler:a*/ async () => {});`;

test('a file that imports another thing of the same name is not parsed, and one that imports this thing is, however it looks', () => {
  const { skipped } = scan(`${JOBS}
    //- client/toast.ts
    export const notify = (text: string) => alert(text);
    //- client/form.ts
    import { notify } from './toast';
    notify('saved'); ${BROKEN}
    //- client/page.tsx
    import { notify } from '../server/jobs';
    const [open] = useState(false); notify('mail'); ${BROKEN}
    //- server/api.ts
    import { notify } from './jobs';
    notify('mail'); ${BROKEN}
  `);
  assert.deepEqual(
    skipped.map(({ file }) => file),
    ['client/page.tsx', 'server/api.ts'],
  );
});

test('a name is still followed through barrels, and into a page that has server code of its own', () => {
  assertLinks(`${JOBS}
    //- server/index.ts
    export * from './named';
    //- server/named.ts
    export { notify } from './jobs';
    //- routes/join.tsx
    import { notify } from '../server';
    export const action = () => notify('mail'); /*producer:a*/
    export default function Join() { const [open] = useState(false); }
  `);
});

test("a query's `from` is not taken for a cron job's, so nobody is asked what it is called on", () => {
  const { skipped } = scan(`
    //- clock.ts
    import { CronJob } from 'cron';
    CronJob.from({ cronTime: '0 * * * *', onTick() {} });
    //- rows.ts
    export const allRows = (db) => db.select().from('rows');
    //- api.ts
    import { allRows } from './rows';
    allRows(connection); ${BROKEN}
  `);
  assert.deepEqual(skipped, []);
});

test("a static method is looked for where its class is named, and not where another export of the class's file is", () => {
  const { chains, skipped } = scan(`
    //- jobs.ts
    import { Queue } from 'bullmq';
    export type Task = { lane: string };
    export class Dispatcher { static put(lane: string) { return new Queue(lane).add('run', {}); } }
    //- index.ts
    export * from './jobs';
    //- api.ts
    import { Dispatcher } from './index';
    Dispatcher.put('mail');
    //- board.ts
    export const pin = (board, task) => board.put(task); ${BROKEN}
  `);
  assert.deepEqual([chains.map(({ id }) => id), skipped], [['bullmq:mail/run'], []]);
});

test("a Map's `set` is not taken to fill an AsyncLocalStorage of the same name", () => {
  const { findings, skipped } = scan(`
    //- worker.ts
    import { AsyncLocalStorage } from 'node:async_hooks';
    import { Worker } from 'bullmq';
    export const scope = new AsyncLocalStorage();
    new Worker('mail', async () => scope.getStore().tenant);
    //- web.ts
    import express from 'express';
    import { Queue } from 'bullmq';
    import { scope } from './worker';
    express().use((request, response, next) => scope.run({ tenant: request.hostname }, next));
    new Queue('mail').add('run', {});
    //- login.ts
    new URLSearchParams().set('scope', 'email'); ${BROKEN}
  `);
  assert.deepEqual(skipped, []);
  assert.ok(findings.some(({ rule }) => rule === 'request-context-in-worker'));
});

test('the callers of a setter that all records inherit are not parsed for a field of one', () => {
  const { skipped, unresolved } = scan(`
    //- base.ts
    export class Row { put(column: string, value: unknown) { this[column] = value; } }
    //- jobs.ts
    import { Queue } from 'bullmq';
    import { Row } from './base';
    class Parcel extends Row {}
    new Queue(new Parcel().lane).add('run', {});
    //- invoices.ts
    import { Row } from './base';
    export const settle = (row: Row) => row.put('state', 'paid'); ${BROKEN}
  `);
  assert.deepEqual([skipped, unresolved.length], [[], 1]);
});

test('a table that calls fill is not searched to tell whether a call leads to an enqueue', () => {
  const { skipped, chains } = scan(`
    //- jobs.ts
    import { Queue } from 'bullmq';
    export const mailer = { notify() { return new Queue('mail').add('run', {}); } };
    //- table.ts
    const parts = {};
    export function keepPart(name: string, text: string) { parts[name] = JSON.parse(text); }
    export const ping = (name: string) => parts[name].notify();
    //- pages.ts
    import { keepPart } from './table';
    keepPart('home', 'Welcome'); ${BROKEN}
  `);
  assert.deepEqual([skipped, chains.length], [[], 1]);
});
