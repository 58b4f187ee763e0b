import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../request/scan';
import { scan as scanFiles } from './fixture';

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

test('timers that several files keep in variables of one name are a chain each, and remember the id that they shared', () => {
  const timer = (starter: string, variable = 'job'): string =>
    `import { CronJob } from 'cron';
    export function ${starter}() { const ${variable} = new CronJob('0 1 * * *', () => {}); ${variable}.start(); }`;
  const { chains } = scanFiles({
    'sweep.ts': timer('startSweep'),
    'bills/index.ts': timer('start'),
    'mail/index.ts': timer('start'),
    'count.ts': timer('startCount', 'counter'),
  });
  assert.deepEqual(
    chains.map(({ id, formerIds }) => [id, formerIds]),
    [
      ['cron:bills.index start', ['cron:job']],
      ['cron:counter', undefined],
      ['cron:mail.index start', ['cron:job']],
      ['cron:startSweep', ['cron:job']],
    ],
  );
});
