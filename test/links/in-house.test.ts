import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf } from './fixture';

test('config declares the calls of a workspace file and of a package', () => {
  const report = assertLinks(
    `
    //- .jobtrail/config.json
    { "producers": [
        { "module": "bus.ts", "call": "Bus.put", "queue": { "arg": 0 }, "payload": { "arg": 1 }, "attempts": { "arg": 2, "path": "tries" } },
        { "module": "@firm/bus", "call": "post", "queue": { "arg": 0, "path": "to" } }],
      "consumers": [{ "module": "bus.ts", "call": "Bus.take", "queue": { "arg": 0 }, "handler": { "arg": 1 } }],
      "servedElsewhere": ["audit*"] }
    //- bus.ts
    export class Bus { put(name, data, options) {} static take(name, fn) {} }
    //- app.ts
    import { post } from '@firm/bus';
    import { Bus } from './bus';
    const bus = new Bus();
    const put = (name) => bus.put(name, {}, { tries: 4 });
    /*producer:a*/ put('mail');
    /*producer:b*/ post({ to: 'sms' });
    post({ to: 'audit-log' });
    Bus.take('mail', /*handler:a*/ () => {});
    Bus.take('sms', /*handler:b*/ () => {});
  `,
    ['custom:audit-log', 'custom:mail', 'custom:sms'],
  );
  assert.equal(retryOf(report, 'custom:mail').attempts.value, 4);
  assert.equal(chainOf(report, 'custom:audit-log').elsewhere, 'served');
});

test('comments settle single sites, and the @consumes of API documentation is none', () => {
  const report = assertLinks(
    `
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    export function go(row) {
      // @enqueues mail/welcome
      /*producer:a*/ new Queue(row.lane).add(row.job, {}, { attempts: 3 });
      // @enqueues ledger
      /*producer:b*/ db.insert('outbox', row);
    }
    // @consumes mail
    new Worker(lookUp(), /*handler:a*/ async () => {});
    // @consumes ledger
    /*handler:b*/ export async function book() {}
    /** @consumes application/json */
    export function route() {}
  `,
    ['bullmq:mail/welcome', 'custom:ledger'],
  );
  assert.equal(retryOf(report, 'bullmq:mail/welcome').attempts.value, 3);
});
