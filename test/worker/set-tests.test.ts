import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const body = `if (timed.has(job.name)) await pool.query('delete from crumbs'); else await mailer.sendMail({});`;
const dispatch = `const handlers = { run: async () => {}, sweep: async () => {} }; const timers = [{ name: 'sweep' }];`;

const stepsWith = (set: string) =>
  chainIn(application(`await handlers[job.name](); ${body}`, { files: `${dispatch} ${set}` })).effects.map(
    ({ name, conditions }) => `${name} ${conditions}`,
  );

test('a Set of known names picks the dispatcher’s arm', () => {
  assert.deepEqual(stepsWith('const timed = new Set(timers.map(({ name }) => name));'), ['mailer.sendMail undefined']);
  assert.deepEqual(stepsWith(`const timed = new Set(['run']);`), ['pool.query undefined']);
});

test('one that may get more names picks none', () => {
  assert.equal(stepsWith(`const timed = new Set(['sweep']); export const time = (name) => timed.add(name);`).length, 2);
  assert.equal(stepsWith(`export const timed = new Set(['sweep']);`).length, 2);
});
