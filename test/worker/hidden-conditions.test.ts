import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan, textOf } from './scan';

const PRODUCER = `
//- web.ts
import { Queue } from 'bullmq';
const queue = new Queue('work');
await queue.add('run', {});`;

const namesIn = (fixture: string) => chainIn(fixture).config.map(({ name }) => name);

test('a setting that start-up hands down is traced back to its variable, and its neighbours are not', () => {
  const fixture = `${PRODUCER}
//- main.ts
import { wire } from './wire';
function read(env) { return { mail: { host: env.MAIL_HOST, port: parseInt(env.MAIL_PORT || '25') }, banner: env.BANNER }; }
async function main() { await wire({ settings: read(process.env) }); }
main();
//- wire.ts
import { Worker } from 'bullmq';
class Sender {
  constructor(private input: { host: string; port: number }) {}
  async send() { await fetch(\`\${this.input.host}:\${this.input.port}\`, { method: 'POST' }); }
}
function listen(input: { host: string; port: number }) { new Worker('work', () => new Sender(input).send()); }
export async function wire({ settings }) { listen({ host: settings.mail.host, port: settings.mail.port }); }`;
  assert.deepEqual(namesIn(fixture), ['MAIL_HOST', 'MAIL_PORT']);
});

test('a callback that is registered in a function reads the settings that the function was given', () => {
  const fixture = `${PRODUCER}
//- main.ts
import { start } from './start';
start({ hook: process.env.HOOK_URL, banner: process.env.BANNER });
//- start.ts
import { Worker } from 'bullmq';
export function start(given) { new Worker('work', async () => { await fetch(given.hook); }); }`;
  assert.deepEqual(namesIn(fixture), ['HOOK_URL']);
});

test('a wrapper that hands a variable to a parser of a package gives that variable', () => {
  const fixture = `${PRODUCER}
//- settings.ts
import { asText } from 'parsers';
function setting(parse, key, fallback) { try { return parse(process.env[key], fallback); } catch { return undefined; } }
export const settings = { HOOK: setting(asText, 'HOOK_URL', ''), BANNER: setting(asText, 'BANNER') };
//- worker.ts
import { Worker } from 'bullmq';
import { settings } from './settings';
new Worker('work', async () => { await fetch(settings.HOOK); });`;
  assert.deepEqual(namesIn(fixture), ['HOOK_URL']);
});

test('a switch above a constructor is shown, and a process that it rules out is not', () => {
  const [consumer] = chainIn(`${PRODUCER}
//- main.ts
import { boot } from './boot';
switch (process.env.ROLE) {
  case 'jobs': boot({ pricing: process.env.PRICING !== 'off' }); break;
  default: console.log('web');
}
//- boot.ts
import { Worker } from 'bullmq';
class Pricer { constructor() { this.listen(); } listen() { new Worker('work', async () => {}); } }
export function boot(options) { if (options.pricing) new Pricer(); }
//- compose.yml
services:
  front: { image: app, command: node main.js, environment: { ROLE: web } }
  back: { image: app, command: node main.js, environment: { ROLE: jobs } }`).consumers;
  assert.deepEqual(
    consumer?.conditions?.map(({ env }) => env),
    [['ROLE'], ['PRICING']],
  );
  assert.deepEqual(
    consumer?.processes?.map(({ name }) => name),
    ['back'],
  );
});

test('a timer that leads to an enqueue has the conditions over it and on its way', () => {
  const text = textOf(`
//- timers.ts
import { CronJob } from 'cron';
import { Queue, Worker } from 'bullmq';
const queue = new Queue('work');
new Worker('work', async () => {});
async function sendDigest() { await queue.add('run', {}); }
async function tick() { if (new Date().getDate() < 30) return; await sendDigest(); }
if (process.env.INSTANCE === '0') new CronJob('0 0 * * *', tick).start();`);
  assert.match(text, /this way only if process.env.INSTANCE === '0' && !\(new Date\(\).getDate\(\) < 30\)/);
});

test('a producer is said to be uncalled only where no code has its name', () => {
  const { chains } = scan(`
//- web.ts
import { Queue } from 'bullmq';
const queue = new Queue('work');
export async function sendOld() { await queue.add('old', {}); }
export async function sendKept() { await queue.add('kept', {}); }
export const senders = [{ send: sendKept }];`);
  assert.deepEqual(
    chains.map(({ job, producers }) => [job, producers[0]?.uncalled]),
    [
      ['kept', undefined],
      ['old', true],
    ],
  );
});

test('a write stands under each caller, however many others come first', () => {
  const text = textOf(
    application(`for (const id of [1]) await api('GET', '/a'); await api('GET', '/b'); await api('GET', '/c'); await api('GET', '/d');
await api('GET', '/e'); await launch(); await cancel();
async function launch() { await api('POST', '/launch'); }
async function cancel() { await api('POST', '/cancel'); }
async function api(method, url) { await fetch(url, { method }); }`),
  );
  assert.equal(text.match(/^call HTTP\s+fetch/gm)?.length, 2);
});

test('a field that is logged, or handed on with the payload, is not shown as unread', () => {
  const payload = '{ to: input.to, trace: input.trace, theme: input.theme }';
  const logged = textOf(application('console.log(job.data.trace); await mailer.sendMail({ to: job.data.to });', { payload }));
  assert.match(logged, /^trace \| sent · may be read at worker.ts:3/m);
  assert.match(logged, /^theme \| sent · no read found/m);
  const whole = textOf(application('const { data } = job; await mailer.sendMail({ to: data.to, locals: data });', { payload }));
  assert.match(whole, /^theme \| sent · handed on with the whole payload/m);
});

test('a call that drains the queue is shown, and one of another queue is not', () => {
  const files = `//- boot.ts
import { Queue } from 'bullmq';
await Promise.all([new Queue('work')].map((queue) => queue.drain()));
await new Queue('other').obliterate();`;
  assert.deepEqual(
    chainIn(application('', { files })).emptiedAt?.map(({ name }) => name),
    ['drain'],
  );
});

test('an async function that is named as a log level is followed', () => {
  const fixture = `${PRODUCER}
//- alerts.js
async function error(text) { await fetch(process.env.ALERT_URL, { method: 'POST', body: text }); }
module.exports = { error };
//- worker.js
const { Worker } = require('bullmq');
const alerts = require('./alerts');
new Worker('work', async () => { alerts.error('late'); });`;
  assert.deepEqual(namesIn(fixture), ['ALERT_URL']);
});

test('an env file that an image copies and git lacks may give any variable', () => {
  const files = `//- Dockerfile
FROM node
COPY .env .env
CMD ["node", "worker.js"]
//- env.ts
import 'dotenv/config';
//- compose.yml
services:
  worker: { build: . }`;
  assert.equal(chainIn(application('await fetch(process.env.HOOK_URL);', { files })).config[0]?.missing, undefined);
});

const processesIn = (files: string) => scan(files).chains[0]?.consumers[0]?.processes?.map(({ entry }) => entry);
const WORKER = `import { Worker } from 'bullmq';\nnew Worker('work', async () => {});`;

test('entries are found in the folder that Nitro is given, under a nested build, and behind what an image copies', () => {
  const nitro = `//- package.json\n{ "scripts": { "dev": "nitro dev" }, "dependencies": { "nitro": "3" } }\n//- nitro.config.ts\nexport default { serverDir: 'src' };`;
  assert.deepEqual(processesIn(`${nitro}\n//- src/plugins/jobs.ts\n${WORKER}`), ['src/plugins/jobs.ts']);
  const nested = `//- package.json\n{ "scripts": { "start": "node ./build/server/src/jobs.js" } }`;
  assert.deepEqual(processesIn(`${nested}\n//- src/jobs.ts\n${WORKER}`), ['src/jobs.ts']);
  const image = `//- Dockerfile\nFROM node AS builder\nFROM node\nCOPY --from=builder /app/parts/jobs/dist ./dist\nCMD ["./dist/app.js"]`;
  assert.deepEqual(processesIn(`${image}\n//- parts/jobs/package.json\n{}\n//- parts/jobs/src/app.ts\n${WORKER}`), [
    'parts/jobs/src/app.ts',
  ]);
});

test('a delay with a fallback is not shown as fixed', () => {
  assert.match(textOf(application('', { options: '{ delay: parseInt(input.wait) || 1000 }' })), /Delay \| 1 s · .*only in some cases/);
});

test('a factory that is given its services by an open caller still has their settings', () => {
  const fixture = `${PRODUCER}
//- main.ts
import { register } from './register';
const build = (env) => ({ env, label: 'jobs' });
register(build({ size: process.env.PAGE_SIZE, banner: process.env.BANNER }));
//- register.ts
import { Worker } from 'bullmq';
const makeHandler = (services) => async () => { await fetch(\`/pages?size=\${services.env.size}\`); };
export function register(services) { new Worker('work', makeHandler(services)); }`;
  assert.deepEqual(namesIn(fixture), ['PAGE_SIZE']);
});

test('an option of yargs is also a variable under its prefix', () => {
  const files = `//- options.ts
import yargs from 'yargs';
export const options = yargs(process.argv).env('SHOP').option('hook-url', { type: 'string' }).parseSync();`;
  assert.deepEqual(namesIn(`${application('await fetch(options.hookUrl);')}import { options } from './options';\n${files}`), [
    'SHOP_HOOK_URL',
  ]);
});

test('a client that is made from a copy of the environment has only the variables that it takes', () => {
  const files = `//- settings.ts
function copy(source, wanted) { const copied = {}; for (const key of Object.keys(wanted)) copied[key] = source[key]; return copied; }
export const settings = copy(process.env, { DB_HOST: true, MAIL_KEY: true });
//- store.ts
import pg from 'pg';
import { settings } from './settings';
export const store = new pg.Pool({ host: settings.DB_HOST });`;
  assert.deepEqual(namesIn(`${application("await store.query('select 1');")}import { store } from './store';\n${files}`), ['DB_HOST']);
});

const batchWorker = (size: number, body: string) => `
//- package.json
{ "dependencies": { "pg-boss": "10.1.0" } }
//- app.ts
import PgBoss from 'pg-boss'; import nodemailer from 'nodemailer';
const boss = new PgBoss(''); const mailer = nodemailer.createTransport({});
await boss.send('work', { to: 'a' });
await boss.work('work', { batchSize: ${size} }, async (jobs) => { ${body} });`;

test('the fields of a job that may come alone or in a batch are read', () => {
  const body = 'const job = Array.isArray(jobs) ? jobs[0] : jobs; await mailer.sendMail({ to: job.data.to });';
  assert.deepEqual(
    scan(batchWorker(1, body)).chains[0]?.reads?.map(({ name }) => name),
    ['to'],
  );
});

test('a batch of one job has no later round that could fail it', () => {
  const body = 'for (const job of jobs) await mailer.sendMail({ to: job.data.to });';
  assert.match(textOf(batchWorker(5, body)), /later round/);
  assert.doesNotMatch(textOf(batchWorker(1, body)), /later round/);
});

test('opening a file writes it or reads it, as its flags say', () => {
  const { effects } = chainIn(application("await fs.open('in.csv', 'r');\nawait fs.open('out.csv', 'w');"));
  assert.deepEqual(
    effects.map(({ writes }) => writes),
    [false, true],
  );
});
