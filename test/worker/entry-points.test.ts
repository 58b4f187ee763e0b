import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

/** The processes that load a worker which only `entry` imports. */
function processesWith(manifest: object, entry: string) {
  const [chain] = scan(`
//- package.json
${JSON.stringify(manifest)}
//- lib/worker.ts
import { Worker } from 'bullmq';
new Worker('work', async () => {});
//- tool.ts
export {};
//- ${entry}
import '${'../'.repeat(entry.split('/').length - 1) || './'}lib/worker';`).chains;
  return chain.consumers[0].processes?.map(({ name }) => name);
}

for (const [name, start, entry] of [
  ['react-router', 'node ./build/server/index.js', 'app/entry.server.tsx'],
  ['@remix-run/node', 'remix-serve build/index.js', 'app/root.tsx'],
  ['nuxt', 'node .output/server/index.mjs', 'server/plugins/jobs.ts'],
  ['@sveltejs/kit', 'node build', 'src/hooks.server.ts'],
  ['@adonisjs/core', 'node bin/server.js', 'start/jobs.ts'],
  ['next', 'next start', 'instrumentation.ts'],
  ['expo-router', 'expo start', 'src/app/api/jobs+api.ts'],
  ['fastify-cli', 'fastify start -l info app.ts', 'app.ts'],
])
  test(`${name} loads ${entry}`, () =>
    assert.deepEqual(processesWith({ scripts: { start }, dependencies: { [name]: '1' } }, entry), ['start']));

test('nothing loads it only where every way to start is understood', () => {
  assert.deepEqual(processesWith({ scripts: { start: 'tsx tool.ts' } }, 'unused.ts'), []);
  assert.equal(processesWith({ scripts: { start: 'some-runner', tool: 'tsx tool.ts' } }, 'unused.ts'), undefined);
});

test('Trigger.dev loads the folders that its config names', () => {
  const [chain] = scan(`
//- trigger.config.ts
export default { dirs: ['./jobs'] };
//- jobs/sum.ts
import { task } from '@trigger.dev/sdk';
export const sum = task({ id: 'sum', run: async () => {} });`).chains;
  assert.deepEqual(
    chain.consumers[0].processes?.map(({ name }) => name),
    ['trigger.dev'],
  );
});
