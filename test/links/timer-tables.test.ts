import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../request/scan';

test('timers that rows of a table keep under one key are a chain each', () => {
  const { chains } = scan(`import schedule from 'node-schedule';
    export const timers = [
      { title: 'Sweep', job: schedule.scheduleJob('0 1 * * *', () => {}) },
      { title: 'Count', job: schedule.scheduleJob('0 2 * * *', () => {}) },
    ];`);
  assert.deepEqual(
    chains.map(({ producers, consumers }) => [...producers, ...consumers].map(({ line }) => line)),
    [
      [3, 3],
      [4, 4],
    ],
  );
});
