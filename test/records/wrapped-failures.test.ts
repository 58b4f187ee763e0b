import assert from 'node:assert/strict';
import { test } from 'node:test';
import { explainer } from './application';

const explain = explainer({
  'package.json': '{"dependencies":{"pg-boss":"12.0.0"}}',
  'src/jobs.ts': `import PgBoss from 'pg-boss';
const boss = new PgBoss();
export const order = (parcelId) => boss.send('book', { parcelId });
boss.work('book', async ([job]) => {
  try {
    await fetch('https://carrier.test', { method: 'POST', body: job.data.parcelId });
  } catch (cause) {
    throw new Error('Could not book', { cause });
  }
});
boss.work('graveyard', async ([job]) => console.log(job.data));`,
});

const thrown = (text, line) => ({ message: text, stack: `Error: ${text}\n    at /app/src/jobs.ts:${line}:11` });
const row = (more) => ({ id: 'b', name: 'book', data: { parcelId: 'p' }, state: 'failed', retryLimit: 2, retryCount: 2, ...more });

// The columns are those that pg-boss 12 adds to a dead letter.
const deadLetter = (more) =>
  row({
    id: 'd',
    name: 'graveyard',
    state: 'created',
    retryCount: 0,
    output: null,
    createdOn: '2025-01-01T00:00:09Z',
    sourceName: 'book',
    sourceId: 'b',
    sourceCreatedOn: '2025-01-01T00:00:00Z',
    sourceRetryCount: 3,
    sourceOutput: thrown('Could not book', 8),
    ...more,
  });

test('a dead letter of pg-boss is explained as the job that failed', async () => {
  for (const state of ['created', 'completed']) {
    const { groups, text } = await explain(deadLetter({ state }));
    assert.deepEqual(groups[0].chains, ['pg-boss:book']);
    assert.match(text, /job b, failed after 4 tries[^]*Failed for good after 9 s[^]*Try 4: Error: Could not book\n.*jobs\.ts:8/);
  }
});

test("where the dead letter's own handler failed, that is explained", async () => {
  const { groups, text } = await explain(deadLetter({ state: 'failed', output: thrown('Log is full', 11) }));
  assert.deepEqual(groups[0].chains, ['pg-boss:graveyard']);
  assert.match(text, /Log is full/);
});

const refused = { name: 'AggregateError', code: 'ECONNREFUSED', stack: 'AggregateError: to https://app:plover@carrier.test' };
const [outer, inner] = [thrown('Could not book', 8), thrown('no answer', 6)];

for (const [form, output] of Object.entries({
  nested: { ...outer, cause: { ...inner, cause: refused } },
  'appended to the stack': { stack: `${outer.stack} {\n  [cause]: ${inner.stack}\nCaused by: ${refused.stack} (ECONNREFUSED)` },
})) {
  test(`a cause that is ${form} is shown, masked, and decides the verdict`, async () => {
    const { groups, text } = await explain(row({ output }));
    assert.match(text, /Could not book\n.*caused by Error: no answer\n.*caused by AggregateError.*\(ECONNREFUSED\)\n.*jobs\.ts:6/);
    assert.deepEqual([groups[0].cause.kind, groups[0].cause.at.line], ['remote', 6]);
    assert.doesNotMatch(JSON.stringify(groups), /plover/);
  });
}

test('errors that differ only in their cause are not grouped', async () => {
  const { groups } = await explain(['disk is full', 'label is torn'].map((cause) => row({ output: { ...outer, cause } })));
  assert.equal(groups.length, 2);
});
