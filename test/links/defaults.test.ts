import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, retryOf, scan, waitsOf } from './fixture';

test("Agenda's presets have their own waits, and maxDelay caps a strategy", () => {
  const report = scan(`
    //- jobs.ts
    import { Agenda, backoffStrategies, exponential } from 'agenda';
    const agenda = new Agenda();
    agenda.define('slow', async () => {}, { backoff: backoffStrategies.relaxed() });
    agenda.define('capped', async () => {}, { backoff: exponential({ maxDelay: 3000 }) });
    agenda.now('slow');
    agenda.now('capped');
  `);
  assert.deepEqual(waitsOf(report, 'agenda:slow'), [5000, 15_000, 45_000, 135_000]);
  assert.deepEqual(waitsOf(report, 'agenda:capped'), [1000, 2000, 3000]);
});

test('Pulse retries as often as `attempts` says', () => {
  const report = scan(`
    //- jobs.ts
    import Pulse from '@pulsecron/pulse';
    const pulse = new Pulse();
    pulse.define('mail', async () => {}, { attempts: 2 });
    pulse.now('mail');
  `);
  assert.equal(retryOf(report, 'agenda:mail').attempts.value, 3);
  assert.deepEqual(waitsOf(report, 'agenda:mail'), [1000, 2000]);
});

test('pg-boss keeps jobs as long as deleteAfterSeconds says', () => {
  const report = scan(`
    //- jobs.ts
    import { PgBoss } from 'pg-boss';
    const boss = new PgBoss('db');
    boss.createQueue('mail', { deleteAfterSeconds: 60 });
    boss.send('mail');
  `);
  assert.deepEqual(retryOf(report, 'pg-boss:mail').keepFailed.value, { keep: 'limited', ageMs: 60_000 });
});

test('the task of an add_job query may be a `?` binding', () => {
  assertLinks(`
    //- jobs.ts
    import { run } from 'graphile-worker';
    run({ taskList: { mail: /*handler:a*/ async () => {} } });
    /*producer:a*/ knex.raw('select graphile_worker.add_job(?, ?)', ['mail', {}]);
  `);
});
