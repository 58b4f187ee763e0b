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

const TWO_ROLES = `
//- worker.js
import { Worker } from 'bullmq'; new Worker('work', async () => {});
//- web.js
export {};`;

test('a shell case takes the branch that a variable or an argument picks', () => {
  const script = (subject: string) => `${TWO_ROLES}
//- boot.sh
case ${subject} in
  site|admin) node web.js ;;
  job*)
    case "$SIZE" in (big) echo big;; esac
    exec node worker.js
    ;;
  *) node web.js
esac
echo done
//- compose.yml
services:
  site: { image: app, command: sh boot.sh site, environment: { ROLE: site } }
  jobs: { image: app, command: sh boot.sh jobs, environment: { ROLE: jobs } }
  other: { image: app, command: sh boot.sh other, environment: { ROLE: other } }
  open: { image: app, command: sh boot.sh }`;
  for (const subject of ['"$ROLE"', '${ROLE:-site}', '"$1"'])
    assert.deepEqual(processesIn(script(subject)), ['jobs worker.js', 'open worker.js']);
});

test('an oclif program loads the command that it is given', () => {
  const processes = processesIn(`
//- package.json
{ "bin": { "shop": "./bin/run" }, "oclif": { "commands": "./dist/commands" },
  "scripts": { "jobs": "run-script-os", "jobs:default": "cd bin && ./run work", "start": "./bin/run serve" } }
//- bin/run
#!/usr/bin/env node
require('@oclif/core').run();
//- src/commands/work.ts
import { Worker } from 'bullmq'; new Worker('work', async () => {});
//- src/commands/serve.ts
export {};
//- Procfile
web: shop serve
worker: npx shop work`);
  assert.deepEqual(processes, ['worker src/commands/work.ts', 'jobs src/commands/work.ts']);
});

test('a pm2 file counts where no command names it', () => {
  const processes = processesIn(`${TWO_ROLES}
//- ecosystem.config.js
module.exports = { apps: [{ name: 'site', script: 'web.js' }, { name: 'jobs', script: 'worker.js' }] };`);
  assert.deepEqual(processes, ['pm2 worker.js worker.js']);
});

test('a script’s arguments and own folder lead to the file that it starts', () => {
  const processes = processesIn(`${TWO_ROLES}
//- tools/go.sh
role="$1"
shift
cd "$(dirname "$0")"
exec node "$@" "../$role.js"
//- Procfile
web: tools/go.sh web
jobs: tools/go.sh worker --trace-warnings`);
  assert.deepEqual(processes, ['jobs worker.js']);
});

for (const load of [
  'import(`./jobs/${name}/index.js`)',
  `require('./jobs/' + name)`,
  `fs.readdirSync(path.join(__dirname, 'jobs')).map((name) => require(name))`,
]) {
  test(`a script with no ending loads what ${load} may name`, () => {
    const processes = processesIn(`
//- jobs/mail/index.js
import { Worker } from 'bullmq'; new Worker('work', async () => {});
//- app.js
${load};
//- other.js
require('./views/' + name);
//- bin/www
require('../app');
//- Procfile
web: node ./bin/www
other: node other.js`);
    assert.deepEqual(processes, ['web app.js']);
  });
}

test('a script that only imports a list of lanes does not run their workers', () => {
  const fixture = `
//- package.json
{ "scripts": { "start": "node main.js", "list": "node list.js" } }
//- lanes.js
import { Worker } from 'bullmq';
class Lane { openLane = () => { new Worker('work', async () => {}); }; }
export const lanes = [{ lane: new Lane() }];
//- open.js
const openOne = (entry) => entry.lane.openLane();
export const openAll = (entries) => entries.forEach(openOne);
//- main.js
import { lanes } from './lanes.js'; import { openAll } from './open.js'; openAll(lanes);
//- list.js
import { lanes } from './lanes.js'; import './open.js'; console.log(lanes);`;
  assert.deepEqual(processesIn(fixture), ['start main.js']);
});
