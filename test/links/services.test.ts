import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

const service = (name, queue, reached = name) => `
    //- ${name}/package.json
    { "name": "${name}" }
    //- ${name}/worker.ts
    import { Worker } from '@temporalio/worker';
    import * as activities from './activities';
    Worker.create({ taskQueue: ${queue}, workflowsPath: require.resolve('./workflows'), activities });
    //- ${name}/activities.ts
    export async function load() { await fetch('${name}'); } /*handler:${name}*/
    //- ${name}/workflows.ts
    import { proxyActivities } from '@temporalio/workflow';
    const { load } = proxyActivities({});
    export async function check() { /*handler:check*/
      await load(); /*producer:${reached}*/
    }`;

const guessesIn = ({ chains }) =>
  chains.flatMap(({ producers }) => producers.flatMap(({ file, guess }) => (guess ? [`${file} ${guess.id}`] : [])));

test('two services that read their task queue from one variable each keep their own activity', () => {
  const report = assertLinks(`${service('shop', 'process.env.QUEUE')}${service('bank', 'process.env.QUEUE')}\n`);
  assert.deepEqual(guessesIn(report), []);
  assert.deepEqual(
    report.chains.map(({ consumers }) => consumers.length),
    [1, 1, 1, 1],
  );
});

test('a client outside both services is linked to each, as a guess', () => {
  const report = assertLinks(`${service('shop', 'process.env.QUEUE')}${service('bank', 'process.env.QUEUE')}
    //- api.ts
    import { Client } from '@temporalio/client';
    new Client().workflow.start('check', { taskQueue: process.env.QUEUE }); /*producer:check*/
  `);
  assert.deepEqual(guessesIn(report), ['api.ts service']);
});

test('two services that spell one task queue may be in one namespace or in two, so their links are guesses', () => {
  const report = assertLinks(`${service('shop', "'main'", 'shop,bank')}${service('bank', "'main'", 'shop,bank')}\n`);
  assert.deepEqual(guessesIn(report), ['bank/workflows.ts service', 'shop/workflows.ts service']);
});

test('two services with task queues of their own need no guess', () => {
  assert.deepEqual(guessesIn(assertLinks(`${service('shop', "'shop'")}${service('bank', "'bank'")}\n`)), []);
});
