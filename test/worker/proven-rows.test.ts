// A row claims only what is proven: an absence needs everything to be understood, and one branch is not the whole.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, findingsOf, scan, textOf } from './scan';

const SEND = 'await mailer.sendMail({});';
const WORKER = `
//- src/worker.ts
import { Worker } from 'bullmq';
new Worker('work', async () => {});`;
const started = (command: string, files: string) =>
  scan(`//- package.json\n{ "scripts": { "start": "${command}" } }${WORKER}\n${files}`).chains[0].consumers[0].processes?.map(
    ({ name }) => name,
  );

test('a launcher that requires build output loads the like-named source', () => {
  assert.deepEqual(started('node index.js', `//- index.js\nrequire('./built');\n//- src/index.ts\nimport './worker';`), ['start']);
});

test('nothing is said to load a worker only where every load is understood', () => {
  assert.deepEqual(started('node index.js', `//- index.js\nrequire('./logo.svg');`), []);
  for (const code of [
    `require('./release/main');`,
    `const { fork } = require('child_process'); fork(path.join(__dirname, 'release/jobs.js'));`,
    `const { Worker } = require('worker_threads'); new Worker(script);`,
  ])
    assert.equal(started('node index.js', `//- index.js\n${code}`), undefined, code);
});

test('an image that starts a script with no known source may load anything', () => {
  const image = '//- Dockerfile\nFROM node\nCOPY --from=build /work/release /app\nCMD ["node", "/app/boot.js"]';
  assert.equal(started('node web.js', `//- web.js\nlisten();\n${image}`), undefined);
});

test('a package’s function that is handed to a helper has its effect there', () => {
  const files = '//- twice.ts\nexport async function twice(write: Write, path: string) { await write(path); }';
  const fixture = application(`await twice(fs.writeFile, 'a');`, { files }).replace(
    'import { Worker }',
    `import { twice } from './twice'; $&`,
  );
  assert.deepEqual(
    chainIn(fixture).effects.map(({ kind }) => kind),
    ['file'],
  );
});

for (const use of ['await drain(sweep)', 'await Promise.all(ids.map(sweep))'])
  test(`an activity that is passed as a value is a step, and has no finding: ${use}`, () => {
    const report = scan(`
//- flows.ts
import { proxyActivities } from '@temporalio/workflow';
const { sweep } = proxyActivities({});
async function drain(step: Step) { await Promise.all(Array.from({ length: 2 }, () => step())); }
export async function tidy(ids) { ${use}; }
//- worker.ts
import { Worker } from '@temporalio/worker';
await Worker.create({ taskQueue: 'house', workflowsPath: require.resolve('./flows'), activities: { async sweep() {} } });`);
    const { effects, notFollowed = [] } = report.chains.find(({ job }) => job === 'tidy');
    assert.deepEqual([effects.map(({ kind }) => kind), notFollowed], [['enqueue'], []]);
    assert.equal(findingsOf('no-producer')(report).filter((finding) => finding.startsWith('worker.ts')).length, 0);
  });

test('what a serializer returns for a date is not the payload', () => {
  const before = `const pack = (value) => { if (value instanceof Date) return { tag: 'date' }; return value; };`;
  const { payload } = chainIn(application('', { before, payload: 'pack({ id: 1 })' })).producers[0];
  assert.deepEqual([payload.fields.map(({ name }) => name), payload.open], [['id'], ['']]);
});

test('a field of one branch is sent in some cases', () => {
  const text = textOf(application('', { payload: 'input.gift ? { id: 1, note: 2 } : { id: 1 }' }));
  assert.match(text, /^note \| .*sent in some cases/m);
  assert.match(text, /^id \| .*sent ·/m);
});

test('a payload may be read where the whole job goes to a call that is not followed', () => {
  assert.match(textOf(application('await shop.restock(job);', { payload: '{ id: 1 }' })), /^id \| .*handed on/m);
});

test('a listener’s lost call is listed', () => {
  const fixture = application('').replace(/\}\);\n$/, `}).on('completed', async (job) => { await hooks.restock(job); });`);
  assert.deepEqual(
    chainIn(fixture).notFollowed.map(({ name, reason }) => `${name} ${reason.key}`),
    ['hooks.restock worker.inListener'],
  );
});

const READS = 'await fetch(process.env.SHOP_URL);';

test('an override file with no base does not say that a variable is not given', () => {
  const files = '//- ops/compose.override.yml\nservices:\n  worker: { build: .., command: node worker.js }';
  assert.equal(chainIn(application(READS, { files })).config[0].missing, undefined);
});

test('a variable is in the example of another package', () => {
  const files = '//- .env.example\nPORT=1\n//- apps/jobs/.env.example\nSHOP_URL=';
  assert.equal(chainIn(application(READS, { files })).config[0].example.at.file, 'apps/jobs/.env.example');
});

test('a process that loads the producer and none of its triggers is not compared', () => {
  const files = `
//- api.ts
import express from 'express'; import { enqueue } from './web';
express().post('/orders', async () => { await enqueue({}); });
//- site.ts
import './web';
//- compose.yml
services:
  api: { image: app, command: node api.js, environment: [SHOP_URL=a] }
  site: { image: app, command: node site.js, environment: [SHOP_URL=a] }
  worker: { image: app, command: node worker.js }`;
  assert.deepEqual(
    chainIn(application(READS, { files })).drift.map(({ webProcess }) => webProcess),
    ['api'],
  );
});

test('a limiter that stores callbacks runs only this job’s own', () => {
  const files = `
const waiting = [];
async function limited(task) { waiting.push({ task }); await next(); }
async function next() { await waiting.shift().task(); }
export async function charge() { await limited(() => stripe.charges.create({})); }`;
  assert.deepEqual(
    chainIn(application('await limited(() => mailer.sendMail({}));', { files })).effects.map(({ kind }) => kind),
    ['email'],
  );
});

test('a catch that keeps a failed commit is a way to complete', () => {
  const { exits } = chainIn(application(`${SEND} try { await unit.commit(); } catch (error) { console.error(error); }`));
  assert.deepEqual(
    exits.map(({ kind, condition }) => `${kind} ${condition}`),
    ['failure unit.commit'],
  );
});

test('a reader whose default parameter is the environment reads its key', () => {
  const files = `class Settings { static async get(key: string, env: Table = process.env) { const found = env[key]; return found ?? null; } }`;
  assert.deepEqual(
    chainIn(application(`await fetch(await Settings.get('SHOP_URL'));`, { files })).config.map(({ name }) => name),
    ['SHOP_URL'],
  );
});

test('a word that a variable picks beside a list is not its default', () => {
  const files = `const settings = { levels: process.env.MODE === 'quiet' ? ['error'] : 'all' };`;
  const [mode] = chainIn(application(`await fetch(settings.levels); if (process.env.MODE === 'x') ${SEND}`, { files })).config;
  assert.equal(mode.default, undefined);
});

test('a failure listener of a worker for any queue enqueues for this one', () => {
  const { edges, outerEffects } = chainIn(
    `
//- app.ts
import { Queue, Worker } from 'bullmq';
const dead = new Queue('dead');
function serve(name, handle) { new Worker(name, handle).on('failed', async (job) => { await dead.add(\`\${name}-lost\`, job.data); }); }
serve('work', async () => {});
serve('other', async () => {});
new Queue('work').add('run', {});`,
  );
  assert.deepEqual([edges.map(({ chain }) => chain), outerEffects.map(({ kind }) => kind)], [['bullmq:dead/work-lost'], ['enqueue']]);
});

test('the listeners of a NestJS class with no processor hear the queue’s jobs', () => {
  const [{ outerEffects }] = scan(`
//- app.ts
import { OnGlobalQueueFailed, OnQueueCompleted, Process, Processor } from '@nestjs/bull';
import fs from 'node:fs/promises';
@Processor('work') export class Work { @Process('run') async run() {} }
@Processor({ name: 'work' }) export class Watch {
  @OnGlobalQueueFailed() async failed() { await fs.writeFile('a', ''); }
  @OnQueueCompleted() async completed() { await fs.writeFile('b', ''); }
}`).chains;
  assert.deepEqual(
    outerEffects.map(({ by }) => by),
    ['failure', 'completion'],
  );
});

test('a flag that the caller turns off rules a branch out, whatever else its test asks', () => {
  const kindsWith = (options: string) =>
    chainIn(
      application(`async function save({ tell = true }) {
        const owner = await ownerOf(1);
        if (tell && owner) { ${SEND} }
      }
      await save(${options});`),
    ).effects.map(({ kind }) => kind);
  assert.deepEqual([kindsWith('{ tell: false }'), kindsWith('{}')], [[], ['email']]);
});

test('an answer with an error that nothing reads is a way to complete', () => {
  const files = `//- mail.ts\nimport { Resend } from 'resend';\nexport const post = new Resend('');`;
  const unreadIn = (body: string) =>
    (chainIn(application(`const { post } = await import('./mail'); ${body}`, { files })).exits ?? []).filter(({ unread }) => unread).length;
  assert.equal(unreadIn('await post.emails.send({});'), 1);
  assert.equal(unreadIn('const { error } = await post.emails.send({}); if (error) throw error;'), 0);
  assert.equal(unreadIn('return await post.emails.send({});'), 0);
});

test('a value that one variable picks beside another variable is not its default', () => {
  const host = `process.env.NODE_ENV === 'development' ? 'localhost' : process.env.CACHE_HOST`;
  const files = `//- cache.ts\nimport Redis from 'ioredis';\nexport const cache = new Redis({ host: ${host} });`;
  const { config } = chainIn(application(`const { cache } = await import('./cache'); await cache.set('a', 1);`, { files }));
  assert.doesNotMatch(JSON.stringify(config.find(({ name }) => name === 'NODE_ENV') ?? assert.fail()), /localhost/);
});

test('a number in a sum does not name a part of a key', () => {
  const { producers } = chainIn(application(SEND, { options: '{ jobId: `level-${input.top - 5}` }' }));
  assert.equal(producers[0].retry.dedupeKey?.value, 'level-{…}');
});

test('a function of a database and an id is no route', () => {
  const before = 'async function purge(store, id: string) { await store.query.orders.find(id); await queue.add("run", {}); }';
  const kinds = chainIn(application(SEND, { before })).producers.flatMap(({ triggers = [] }) => triggers.map(({ kind }) => kind));
  assert.ok(!kinds.includes('route'));
});
