import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reportSchema } from '../../src/model/report';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { application, chainIn, filesOf } from './scan';

const EFFECTS = [
  [`import { PrismaClient } from '@prisma/client';`, 'new PrismaClient().user.findMany()', 'database', false],
  [`import { PrismaClient } from '@prisma/client';`, `new PrismaClient().user.update({ data: { role: 'admin' } })`, 'privilege', true],
  ['', `pool.query('update a set b = 1')`, 'database', true],
  ['', `pool.query('grant select on a to b')`, 'privilege', true],
  [`import knex from 'knex';`, `knex({})('a').where({}).insert({})`, 'database', true],
  [`import { Model } from 'sequelize'; class User extends Model {}`, 'User.destroy({})', 'database', true],
  [`import Redis from 'ioredis';`, `new Redis().get('a')`, 'cache', false],
  ['', `fs.writeFile('a', 'b')`, 'file', true],
  ['', `fs.chmod('a', 1)`, 'privilege', true],
  [`import axios from 'axios';`, `axios.post('/a')`, 'http', true],
  ['', `fetch('https://api.sendgrid.com/v3/mail/send', { method: 'POST' })`, 'email', true],
  ['', 'stripe.refunds.create({})', 'payment', true],
  [`import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';`, 'new S3Client({}).send(new PutObjectCommand({}))', 'storage', true],
  [`import { execFile as run } from 'node:child_process';`, `run('convert')`, 'process', true],
] as const;

for (const [files, call, kind, writes] of EFFECTS) {
  test(`${call} is a ${kind} effect`, () => {
    assert.deepEqual(
      chainIn(application(`await ${call};`, { files })).effects.map((effect) => [effect.kind, effect.writes]),
      [[kind, writes]],
    );
  });
}

test('effects and throws are in the order in which they run, each with its calls', () => {
  const { effects, throws = [] } = chainIn(
    application(
      `
    const user = await pool.query('select 1');
    if (!user) throw new Error('user is gone');
    for (const to of user.friends) await notify(mailer, to);
    try { throw new Error('caught'); } catch {}`,
      { files: 'async function notify(transport, to) { await transport.sendMail({ to }); }' },
    ),
  );
  assert.deepEqual(
    effects.map(({ name, order, path, inLoop }) => [name, order, path.map((call) => call.name), inLoop]),
    [
      ['pool.query', 0, [], undefined],
      ['transport.sendMail', 2, ['notify'], true],
    ],
  );
  assert.deepEqual(
    throws.map(({ name, order, condition }) => [name, order, condition]),
    [['Error: user is gone', 1, '!user']],
  );
});

test('each job of a dispatching handler has only its own branch', () => {
  const fixture = application(`switch (job.name) { case 'run': return mailer.sendMail({}); case 'other': return fetch('/a'); }`);
  assert.deepEqual(
    chainIn(fixture).effects.map(({ kind }) => kind),
    ['email'],
  );
});

test('the methods of a record that an ORM returns are followed', () => {
  const files = `import { Model } from 'objection'; class User extends Model { async greet() { await mailer.sendMail({}); } }`;
  assert.deepEqual(
    chainIn(application('const user = await User.query().findById(1); await user.greet();', { files })).effects.map(({ kind }) => kind),
    ['database', 'email'],
  );
});

test('early returns, and the driver that only logs by default, are exits', () => {
  const files = `class Smtp { send() { return mailer.sendMail({}); } } class Quiet { send() { console.log('mail'); } }
    const driver = process.env.MAIL === 'smtp' ? new Smtp() : new Quiet();`;
  const { exits = [], effects } = chainIn(
    application(`const user = await pool.query('select 1');\nif (user.muted) return;\nawait driver.send();`, { files }),
  );
  assert.deepEqual(
    exits.map(({ kind, condition, env, byDefault }) => [kind, condition, env, byDefault]),
    [
      ['return', 'user.muted', undefined, undefined],
      ['implementation', `!(process.env.MAIL === 'smtp')`, ['MAIL'], true],
    ],
  );
  assert.equal(effects.at(-1)?.possible, true);
});

test('the fields that are sent stand beside those that are read', () => {
  const chain = chainIn(
    application('const { id, size = 1 } = job.data; await pool.query(id.trim(), [size]);', {
      payload: `{ id: input.id, kind: 'a', meta: { ...input, at: new Date() } }`,
    }),
  );
  const { fields = [], open } = chain.producers[0]?.payload ?? {};
  assert.deepEqual(
    fields.map(({ name, type, constant }) => [name, type, constant]),
    [
      ['id', 'unknown', undefined],
      ['kind', 'string', 'a'],
      ['meta', 'object', undefined],
      ['meta.at', 'Date', undefined],
    ],
  );
  assert.deepEqual(open, ['meta']);
  assert.deepEqual(
    chain.reads?.map(({ name, required, type }) => [name, required, type]),
    [
      ['id', true, 'string'],
      ['size', false, 'unknown'],
    ],
  );
});

test('stores in memory, local files and the clock are not shared with the request', () => {
  const { state = [] } = chainIn(
    application(`rates.get('a'); await fs.readFile('/tmp/in/' + job.id); const now = new Date(); now.getHours();`, {
      files: 'const rates = new Map();',
    }),
  );
  assert.deepEqual(
    state.map(({ kind, name }) => `${kind} ${name}`),
    ['memory rates', 'file /tmp/in', 'clock new Date()', 'clock getHours()'],
  );
});

test('an enqueue under the handler is the next job, and one under a failure listener a dead letter', () => {
  const { edges } = chainIn(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    await new Queue('work').add('run', {});
    const worker = new Worker('work', async () => { await new Queue('after').add('a', {}); });
    worker.on('failed', (job) => new Queue('dead').add('b', job.data));`);
  assert.deepEqual(
    edges.map(({ kind, chain }) => `${kind} ${chain}`),
    ['dead-letter bullmq:dead/b', 'next bullmq:after/a'],
  );
});

test('a scan after an edit gives what a fresh scan gives', () => {
  const files = filesOf(
    application('await work();', {
      files: `import { work } from './work';\n//- work.ts\nexport async function work() { await fetch(process.env.A_URL); }`,
    }),
  );
  const scanner = new Scanner(memorySource(files));
  assert.deepEqual(reportSchema.parse(scanner.scan()).chains[0]?.reach, { 'work.ts': [[1, 1]], 'worker.ts': [[2, 4]] });
  files['work.ts'] = `export async function work() {\n  fetch(process.env.B_URL, { method: 'POST' });\n}`;
  scanner.refresh('work.ts');
  const report = scanner.scan();
  assert.deepEqual(
    report.chains[0]?.config.map(({ name }) => name),
    ['B_URL'],
  );
  assert.deepEqual(report, new Scanner(memorySource(files)).scan());
});

test("the method of an HTTP call comes from its wrapper's caller", () => {
  const files = `const call = (url, init) => fetch(url, { ...init, redirect: 'error' });`;
  const writesWith = (init: string): boolean[] =>
    chainIn(application(`await call('/a', ${init});`, { files })).effects.map(({ writes }) => writes);
  assert.deepEqual(writesWith(`{ method: 'POST' }`), [true]);
  assert.deepEqual(writesWith('{}'), [false]);
});

test('a store in an object that the job makes is not state', () => {
  const files = `class Tally { seen = new Map(); async count(key) { return this.seen.get(key); } }\nconst shared = new Tally();`;
  const names = (body: string): string[] | undefined => chainIn(application(body, { files })).state?.map(({ name }) => name);
  assert.deepEqual(names(`await shared.count('a');`), ['seen']);
  assert.equal(names(`await new Tally().count('a');`), undefined);
});

test("Knex's `increments` names a column, and its `increment` writes", () => {
  const files = "import knex from 'knex'; const db = knex({});";
  const writes = (body) => chainIn(application(body, { files })).effects.filter((effect) => effect.writes).length;
  assert.deepEqual(
    [writes("await db.schema.createTable('t', (table) => { table.increments(); });"), writes("await db('t').increment('n');")],
    [0, 1],
  );
});

test("an array's `find` on what a query gave is no further query", () => {
  const files = "import mongoose from 'mongoose'; const Row = mongoose.model('Row', {});";
  const { effects } = chainIn(application('const rows = await Row.find({}); rows.find((row) => row.isFirst);', { files }));
  assert.deepEqual(
    effects.map(({ name }) => name),
    ['Row.find'],
  );
});
