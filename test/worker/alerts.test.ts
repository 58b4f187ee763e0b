import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const files = `import { Till } from 'some-till'; const till = Till({ secret: process.env.TILL_SECRET });
async function tell() { try { await fetch('https://hooks.slack.com/a', { method: 'POST' }); } catch {} }
async function take() { try { await till.cards.take({}); return true; } catch { return false; } }`;

const exitsOf = (body: string) => chainIn(application(body, { files })).exits?.map(({ condition }) => condition);

test('an alert beside a payment is not what the job is for', () => {
  assert.deepEqual(exitsOf('if (job.data.free) return; await stripe.charges.create({}); if (job.data.odd) await tell();'), [
    'job.data.free',
  ]);
});

test('nor is one beside many writes, where an unknown service may be', () => {
  const writes = ['a', 'b', 'c', 'd'].map((table) => `await pool.query('update ${table} set n = 0');`).join('\n');
  assert.deepEqual(exitsOf(`if (job.data.free) return; await take(); if (job.data.odd) await tell(); ${writes}`), [
    'job.data.free',
    'till.cards.take',
  ]);
});

test('a message that is all the job does stays its effect', () => {
  assert.deepEqual(exitsOf('if (job.data.odd) await tell();'), ['!job.data.odd', 'fetch']);
});
