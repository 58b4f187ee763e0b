import assert from 'node:assert/strict';
import { test } from 'node:test';
import { english } from '../links/fixture';
import { application, chainIn, scan } from '../worker/scan';

const shownFor = (condition) =>
  chainIn(application(`if (${condition}) return;\nawait mailer.sendMail({});`)).exits.map((exit) => exit.condition);

const MASKED = {
  "job.data.key !== 'sk_test_madeUp'": "job.data.key !== '***'",
  'job.data.password === "open sesame"': 'job.data.password === "***"',
  "isDown('redis://app:madeUp@cache', 'fast')": "isDown('***', 'fast')",
};

for (const [condition, shown] of Object.entries(MASKED))
  test(`a condition is shown as ${shown}`, () => assert.deepEqual(shownFor(condition), [shown]));

for (const condition of ["job.data.kind === 'password-reset'", "typeof job.data.password !== 'string'", "job.data.secret === ''"])
  test(`${condition} is shown as it is`, () => assert.deepEqual(shownFor(condition), [condition]));

test('no part of a credential is left where the quote is cut', () => {
  const before = `job.data.${'a'.repeat(74)} === `;
  assert.deepEqual(shownFor(`${before}'q1w2e3r4t5y6u7i8o9p0'`), [`${before}'***'`]);
});

test('the reason for an unresolved name quotes no credential', () => {
  const { unresolved } = scan(`//- web.ts
    import { Queue } from 'bullmq';
    new Queue(await globalThis.lookUp('sk_test_madeUp')).add('run', {});`);
  assert.match(english(unresolved[0].reason), /lookUp\('\*\*\*'\)/);
  assert.doesNotMatch(JSON.stringify(unresolved), /madeUp/);
});
