import assert from 'node:assert/strict';
import { test } from 'node:test';
import { translator } from '../../src/model/translate';
import { scanText } from '../../src/reports/text';
import { application, chainIn, scan } from './scan';

const withImports = (imports: string, body: string, files = '') =>
  application(body, { files }).replace("import { Worker } from 'bullmq';", `$& ${imports}`);
const effectsOf = (fixture: string, id?: string) =>
  chainIn(fixture, id).effects.map(({ kind, writes, target, guess }) =>
    [kind, writes && 'writes', target, guess?.id].filter(Boolean).join(' '),
  );
const textOf = (fixture: string) => scanText(scan(fixture), { translate: translator('en'), verbose: true });

test('a generated Prisma client that is not in the workspace', () => {
  const files = `
//- store.ts
import { PrismaClient } from './generated/client';
const make = () => new PrismaClient().$extends({});
export const store = (globalThis as any).store ?? make();`;
  const body = 'await store.team.delete({ where: { id: 1 } });';
  assert.deepEqual(effectsOf(withImports("import { store } from './store';", body, files)), ['database writes team']);
});

test('the table is named where the call gives it', () => {
  const imports = "import knex from 'knex'; import { drizzle } from 'drizzle-orm/node-postgres'; import { seats } from './schema';";
  const body = `
    await pool.query('UPDATE tickets SET deck = 1 FROM decks');
    await knex({}).from('ports').select('id');
    await drizzle(pool).insert(seats).values({});`;
  assert.deepEqual(effectsOf(withImports(imports, body, '//- schema.ts\nexport const seats = {};')), [
    'database writes tickets',
    'database ports',
    'database writes seats',
  ]);
});

test('a client that cannot be followed is a guess, by how it is called', () => {
  const body = `const { a } = await (await fetch('/')).json().then(() => JSON.parse(''));\nawait a.query('DELETE FROM seats');`;
  assert.deepEqual(effectsOf(application(body)), ['http', 'database writes seats client-shape']);
});

test('a comment or a string in a call does not make it a write', () => {
  assert.deepEqual(effectsOf(application(`await fetch('/', /* method: 'POST' */ { headers: { note: "method: 'POST'" } });`)), ['http']);
});

test('a method that is picked at run time may be any of its class', () => {
  const files = `//- net.ts
export class Net { async read(url) { return fetch(url); } async write(url) { return fetch(url, { method: 'PUT' }); } }`;
  const { effects } = chainIn(withImports("import { Net } from './net';", "await new Net()[job.data.verb]('/');", files));
  assert.deepEqual(
    effects.map(({ writes, possible }) => [writes, possible]),
    [
      [false, true],
      [true, true],
    ],
  );
});

test('a constant argument turns a branch off for that call alone', () => {
  const notify = `async function notify(options?: { byMail?: boolean }) { if (options?.byMail) await mailer.sendMail({}); await fetch('/'); }`;
  assert.deepEqual(effectsOf(application(`${notify} await notify();`)), ['http']);
  assert.deepEqual(effectsOf(application(`${notify} await notify({ byMail: false });`)), ['http']);
  assert.ok(effectsOf(application(`${notify} await notify(); await notify({ byMail: true });`)).includes('email writes'));
  assert.ok(effectsOf(application(`${notify} await notify({ byMail: Math.random() > 0.5 });`)).includes('email writes'));
});

test('a wait is a step', () => {
  const trigger = `//- task.ts
import { task, wait } from '@trigger.dev/sdk';
export const remind = task({ id: 'remind', run: async () => { await wait.for({ days: 1 }); await fetch('/'); } });`;
  assert.deepEqual(effectsOf(trigger, 'trigger:remind'), ['wait', 'http']);
  const inngest = `//- app.ts
import { Inngest } from 'inngest';
new Inngest({ id: 'a' }).createFunction({ id: 'f' }, { event: 'due' }, async ({ step }) => { await step.sleep('a', '1h'); });`;
  assert.deepEqual(effectsOf(inngest, 'inngest:due'), ['wait']);
});

test('a call into an unknown package is listed, and one that only computes or logs is not', () => {
  const imports = "import { Printer } from 'label-printer'; import dayjs from 'dayjs'; import pino from 'pino';";
  const fixture = withImports(imports, 'const said = pino().info(dayjs().format());\nawait new Printer().print(said);');
  assert.deepEqual(
    chainIn(fixture).notFollowed?.map((call) => [call.package, call.line]),
    [['label-printer', 4]],
  );
  assert.match(textOf(fixture), /Calls not followed +label-printer/);
});

test('a call that is waited for and leads nowhere is listed', () => {
  const { notFollowed = [] } = chainIn(withImports("import { archive } from './missing';", 'await archive();'));
  assert.deepEqual(
    notFollowed.map(({ name, reason }) => [name, reason.key]),
    [['archive', 'worker.missingModule']],
  );
});

test('a way to end without the effect must end the job', () => {
  const exitsOf = (body: string) => chainIn(application(body)).exits?.map(({ kind }) => kind);
  const load = `async function load(source) { if (source.local) return ''; await fs.writeFile('/a', ''); }`;
  assert.equal(exitsOf(`${load} await load(job.data); await fetch('/', { method: 'POST' });`), undefined);
  assert.deepEqual(exitsOf(`${load} await load(job.data);`), ['return']);
  assert.deepEqual(exitsOf(`try { await mailer.sendMail({}); } catch { return { failed: true }; }`), ['failure']);
  assert.equal(exitsOf(`try { await mailer.sendMail({}); } catch (error) { throw error; }`), undefined);
});

test('a switch reads in its true sense', () => {
  const guarded = (condition: string) => textOf(application('').replace("new Worker('work'", `if (${condition}) $&`));
  assert.match(guarded('!process.env.NO_WORKERS'), /starts unless NO_WORKERS is set/);
  assert.match(guarded("process.env.NO_WORKERS !== 'true'"), /starts unless NO_WORKERS is set/);
  assert.match(guarded("(process.env.WORKERS ?? 'true') === 'true'"), /starts by default; WORKERS can stop it/);
});

test('an unnamed handler goes by the function that does its work, or by its job', () => {
  const nameOf = (body: string) => chainIn(application(body)).consumers[0]?.handler.name;
  assert.equal(nameOf("await fetch('/a'); await fetch('/b');"), 'run');
  const fixture = withImports(
    "import { sum } from './sum';",
    'await sum(job.data);',
    "//- sum.ts\nexport const sum = async () => fetch('/');",
  );
  assert.equal(chainIn(fixture).consumers[0]?.handler.name, 'sum');
});

test('a variable that is only passed on where it is set is not required', () => {
  const files = `//- options.ts
export const options = { method: 'GET' };
const proxy = process.env.PROXY_URL;
if (proxy) options.proxy = proxy;`;
  const { config } = chainIn(withImports("import { options } from './options';", "await fetch('/', options);", files));
  assert.deepEqual(
    config.map(({ name, required }) => [name, required]),
    [['PROXY_URL', false]],
  );
});

test('a branch of the config package keeps the variables of its leaves', () => {
  const files = `//- config/default.json
{ "store": { "region": "eu" } }
//- config/custom-environment-variables.json
{ "store": { "bucket": "STORE_BUCKET", "region": "STORE_REGION" } }
//- settings.ts
import config from 'config';
export const { bucket } = config.get('store');`;
  const { config } = chainIn(withImports("import { bucket } from './settings';", 'await fetch(bucket);', files));
  assert.deepEqual(
    config.map(({ name }) => name),
    ['STORE_BUCKET'],
  );
});

test("a model's hook runs with its query", () => {
  const files = `//- seat.ts
import { Model } from 'objection';
export class Seat extends Model { async $afterFind() { await fetch('/'); } async $afterInsert() { await fetch('/', { method: 'PUT' }); } }`;
  assert.deepEqual(effectsOf(withImports("import { Seat } from './seat';", 'await Seat.query().findById(1);', files)), [
    'database Seat',
    'http',
  ]);
});

test('each job of a large switch has the effects of its own case, and of what it falls through to', () => {
  const cases = Array.from({ length: 20 }, (_, n) => `case 'job${n}': return pool.query('select 1');`).join(' ');
  const body = `switch (job.name) { ${cases} case 'run': await fetch('/'); case 'last': return mailer.sendMail({}); default: await fs.rm('/a'); }`;
  assert.deepEqual(effectsOf(application(body)), ['http', 'email writes']);
});

test("a worker that a job starts on the way does not lend it its own handler's effects", () => {
  const { chains } = scan(`
//- lanes.ts
import { Worker } from 'bullmq';
import { writeFile } from 'node:fs/promises';
const serve = (name, run) => new Worker(name, (job) => run(job));
export function startCopying() { serve('copy', async () => { await writeFile('a', 'b'); }); }
serve('ping', async () => { startCopying(); await fetch('/'); });`);
  assert.deepEqual(
    chains.map(({ id, effects }) => [id, effects.map(({ kind }) => kind)]),
    [
      ['bullmq:copy', ['file']],
      ['bullmq:ping', ['http']],
    ],
  );
});

test('a condition with more cases than are shown says that it is cut', () => {
  const cases = ['a', 'b', 'c', 'd'].map((label) => `case '${label}': break;`).join(' ');
  const { throws } = chainIn(application(`switch ((await (await fetch('/')).json()).size) { ${cases} default: throw new Error('odd'); }`));
  assert.match(JSON.stringify(throws), /!== 'c' && …/);
});

test("an enqueue in p-iteration's forEach is waited for, and one in lodash's is not", () => {
  const awaitedWith = (from: string) =>
    scan(`
//- send.ts
import { Queue } from 'bullmq';
import { forEach } from '${from}';
export async function send(ids) { await forEach(ids, async (id) => { await new Queue('work').add('run', { id }); }); }
require('express')().post('/send', async (request) => { await send(request.body.ids); });`).chains[0].producers[0].triggers[0]
      .notAwaited === undefined;
  assert.deepEqual(['p-iteration', 'lodash'].map(awaitedWith), [true, false]);
});
