import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, textOf } from './scan';

test('a test of a result does not ask what the function that gave it has asked', () => {
  const files = `import { isFailure, complete } from 'outcomes';
    async function load() { return complete(await fetch('https://meters.test')); }`;
  const body = `const reading = await load(); if (isFailure(reading)) return; await pool.query('insert into readings values (1)');`;
  assert.equal(chainIn(application(body, { files })).idempotency, undefined);
});

test('an upsert that is written out as two branches is marked as a guess', () => {
  const body = `const seat = await db.seat.findFirst({});
    if (!seat) await db.seat.create({}); else await db.seat.update({});`;
  const files = `import { PrismaClient } from '@prisma/client'; const db = new PrismaClient();`;
  assert.match(textOf(application(body, { files })), /^!seat \| perhaps an upsert · .* · guessed from what it tests$/m);
});
