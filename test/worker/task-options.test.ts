import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainIn, textOf } from './scan';

test('what a Trigger.dev task’s hooks write is listed beside its steps', () => {
  const { outerEffects } = chainIn(
    `//- task.ts
import { task } from '@trigger.dev/sdk';
const tell = (state) => fetch('https://board.test', { method: 'POST', body: state });
export const resize = task({
  id: 'resize',
  onStart: async () => { await tell('started'); },
  run: async () => 1,
  onSuccess: async () => { await tell('done'); },
  catchError: async () => { await tell('failed'); },
});`,
    'trigger:resize',
  );
  assert.deepEqual(
    outerEffects?.map(({ by }) => by),
    ['wrapper', 'failure', 'completion'],
  );
});

test('an Inngest limit with a key holds for each of its values', () => {
  const textWith = (concurrency: string) =>
    textOf(`//- app.ts
import { Inngest } from 'inngest';
new Inngest({}).createFunction({ id: 'bill', concurrency: ${concurrency} }, { event: 'due' }, async () => 1);`);
  assert.match(textWith(`{ key: 'event.data.shop', limit: 1 }`), /app\.ts:2 · 1 at a time for each event\.data\.shop$/m);
  assert.match(textWith(`[{ key: 'event.data.shop', limit: 1 }, { limit: 9 }]`), /9 at a time · 1 at a time for each/);
});

test('a Temporal activity’s heartbeat timeout is shown beside its other one', () => {
  const text = textOf(`//- flow.ts
import { proxyActivities } from '@temporalio/workflow';
const { load } = proxyActivities({ startToCloseTimeout: '2m', heartbeatTimeout: '10s' });
export async function refresh() { await load(); }`);
  assert.match(text, /^Timeout \| 2 min.*\nTimeout without a heartbeat \| 10 s/m);
});
