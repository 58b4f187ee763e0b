import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compose, scan } from './scan';

const processesIn = (fixture: string) => scan(fixture).chains[0]?.consumers[0]?.processes?.map(({ name, entry }) => `${name} ${entry}`);

const guarded = (start: string) => `
//- worker.js
import { Worker } from 'bullmq';
export const NAME = 'work';
export const make = () => new Worker(NAME, async () => {});
async function main() { make(); }
${start}
//- web.js
import { NAME } from './worker.js'; console.log(NAME);${compose('', '')}`;

for (const start of [
  'if (require.main === module) main().catch(console.error);',
  'if (import.meta.main) main();',
  'if (import.meta.url === `file://${process.argv[1]}`) main();',
  'const isProgram = process.argv[1] === fileURLToPath(import.meta.url); if (isProgram && process.env.ON) main();',
])
  test(`only the file’s own process gets past ${start}`, () => assert.deepEqual(processesIn(guarded(start)), ['worker worker.js']));

for (const start of ['main();', 'if (require.main === module || process.env.INLINE) main();'])
  test(`whoever imports the file gets past ${start}`, () =>
    assert.deepEqual(processesIn(guarded(start)), ['web web.js', 'worker worker.js']));

test('a deployed process that never names the starting function does not run the worker', () => {
  const fixture = (web: string) => `
//- jobs.js
import { Worker } from 'bullmq';
export const NAME = 'work';
export function listen() { new Worker(NAME, async () => {}); }
//- worker.js
import { listen } from './jobs.js'; listen();
//- web.js
${web}${compose('', '')}`;
  assert.deepEqual(processesIn(fixture(`import { NAME } from './jobs.js';`)), ['worker worker.js']);
  assert.deepEqual(processesIn(fixture(`import { listen } from './jobs.js'; setTimeout(listen);`)), ['web web.js', 'worker worker.js']);
});

test('an entry script takes the branch that the container’s variable picks', () => {
  const processes = processesIn(`
//- worker.js
import { Worker } from 'bullmq'; new Worker('work', async () => {});
//- web.js
export {};
//- boot.sh
if [ "$ROLE" = "site" ]; then
  node web.js
elif [ "$ROLE" = "jobs" ]; then
  if [ -n "$DEBUG" ]; then echo on; fi
  node worker.js
else
  node web.js
fi
//- compose.yml
services:
  site: { image: app, command: sh boot.sh, environment: { ROLE: site } }
  jobs: { image: app, command: sh boot.sh, environment: { ROLE: jobs } }
  other: { image: app, command: sh boot.sh, environment: { ROLE: other } }
  open: { image: app, command: sh boot.sh }`);
  assert.deepEqual(processes, ['jobs worker.js', 'open worker.js']);
});
