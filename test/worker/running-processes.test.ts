import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

const WORKER = `new Worker('work', async () => { await fetch(process.env.HOOK_URL); });`;

const program = (start = WORKER) => `
//- main.ts
import 'dotenv/config';
import { Queue, Worker } from 'bullmq';
export const enqueue = () => new Queue('work').add('run', {});
${start}`;

const namesIn = (fixture: string) => scan(fixture).chains[0]?.consumers[0]?.processes?.map(({ name }) => name);

test('a process whose deployment switches the worker off does not run it', () => {
  const names = (test: string, first: string, second: string) =>
    namesIn(`${program(`if (${test}) ${WORKER}`)}
//- compose.yml
services:
  first: { image: app, command: node main.js, ${first} }
  second: { image: app, command: node main.js, ${second} }`);
  assert.deepEqual(names(`process.env.NO_JOBS !== 'true'`, `environment: { NO_JOBS: 'true' }`, ''), ['second']);
  assert.deepEqual(names(`process.env.NO_JOBS !== 'true'`, `environment: { NO_JOBS: 'false' }`, ''), ['first', 'second']);
  assert.deepEqual(names(`process.env.ROLE === 'jobs'`, 'environment: { ROLE: web }', 'environment: { ROLE: jobs }'), ['second']);
  assert.deepEqual(names('process.env.RUN_JOBS', '', `environment: { RUN_JOBS: 'true' }`), ['second']);
  assert.deepEqual(names('process.env.RUN_JOBS', 'env_file: unseen.env', `environment: { RUN_JOBS: 'true' }`), ['first', 'second']);
  assert.deepEqual(names('process.env.RUN_JOBS', '', ''), ['first', 'second']);
});

test('another image with the same script does not run the worker', () => {
  const root = `${program()}
//- package.json
{ "name": "shop", "scripts": { "start": "node main.js" } }
//- site/package.json
{ "scripts": { "start": "serve public" } }
`;
  const site = (copied: string) => `//- site/Dockerfile\nFROM node\nCOPY ${copied} .\nCMD ["npm", "start"]\n`;
  assert.deepEqual(namesIn(root + site('.')), ['start']);
  const services = (other: string) => `//- Dockerfile
FROM node
COPY . .
//- compose.yml
services:
  jobs: { build: ., command: npm start }
  other: { ${other} }`;
  assert.deepEqual(namesIn(root + site('site') + services('build: { context: ., dockerfile: site/Dockerfile }')), ['jobs', 'start']);
  assert.deepEqual(namesIn(root + services('image: vendor/dashboard, command: npm start')), ['jobs', 'start']);
  assert.deepEqual(namesIn(root + services('image: acme/shop-jobs, command: npm start')), ['jobs', 'other', 'start']);
});

test('a mounted folder of env files may give any variable', () => {
  const given = (volume: string, files = '') =>
    scan(`${program()}
//- compose.yml
services:
  jobs: { image: app, command: node main.js, volumes: ['${volume}'] }
${files}`).chains[0]?.config[0]?.deployments?.map((one) => one.given);
  assert.deepEqual(given('./uploads:/app/uploads'), ['no']);
  assert.deepEqual(given('./dotenv:/app/dotenv'), ['unknown']);
  assert.deepEqual(given('./settings:/app/settings', '//- settings/.env.example\nOTHER=1'), ['unknown']);
});

test("a bundle stands for the source that its bundler's config names", () => {
  const names = (config: string) =>
    namesIn(`${program()}
//- package.json
{ "scripts": { "start": "node dist/service.js" } }
//- webpack.config.js
module.exports = ${config};`);
  assert.deepEqual(names(`{ entry: { service: './main.ts', checks: './checks.ts' } }`), ['start']);
  assert.deepEqual(names(`{ entry: path.resolve(__dirname, 'main.ts'), output: { filename: 'service.js' } }`), ['start']);
  assert.equal(names(`{ entry: './main.ts', output: { filename: 'browser.js' } }`), undefined);
});

test('a Sails application loads its hooks', () => {
  const fixture = `
//- package.json
{ "scripts": { "start": "node app.js" }, "dependencies": { "sails": "1" } }
//- app.js
require('sails').lift();
//- api/hooks/jobs/index.js
const { Worker } = require('bullmq');
module.exports = () => ({ initialize() { ${WORKER} } });`;
  assert.deepEqual(namesIn(fixture), ['start']);
});

test('a program that is built beside its own source folder is found without a manifest there', () => {
  const fixture = `${program().replace('main.ts', 'jobs/src/main.ts')}
//- package.json
{ "scripts": { "start": "node jobs/dist/main" } }`;
  assert.deepEqual(namesIn(fixture), ['start']);
});

test('of the scripts that start one program in several roles, the one for jobs is shown', () => {
  const fixture = `${program()}
//- package.json
{ "scripts": { "start:bot": "node main.js bot", "start:worker": "node main.js worker" } }`;
  assert.deepEqual(namesIn(fixture), ['start:worker']);
});

test('an image runs the script of its working folder’s package, and not that of the package around its Dockerfile', () => {
  const image = (folder: string) => `FROM node:22\nWORKDIR /app\nCOPY . .\nWORKDIR /app/apps/${folder}\nCMD ["pnpm", "dev"]`;
  const names = namesIn(`${program().replace('main.ts', 'apps/jobs/main.ts')}
//- package.json
{ "scripts": { "dev": "pnpm --parallel dev" } }
//- pnpm-workspace.yaml
packages: ['apps/*']
//- apps/jobs/package.json
{ "name": "jobs", "scripts": { "dev": "tsx main.ts" } }
//- apps/site/package.json
{ "name": "site", "scripts": { "dev": "nuxt dev" } }
//- docker/jobs.Dockerfile
${image('jobs')}
//- docker/site.Dockerfile
${image('site')}
//- compose.yml
services:
  site: { build: { context: ., dockerfile: docker/site.Dockerfile } }
  jobs: { build: { context: ., dockerfile: docker/jobs.Dockerfile } }`);
  assert.deepEqual([names?.includes('jobs'), names?.filter((name) => name.includes('site'))], [true, []]);
});
