import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan } from './scan';

const effectsOf = (body: string, files = '') =>
  chainIn(application(body, { files })).effects.map(
    ({ kind, writes, mayWrite }) => `${kind} ${writes ? 'writes' : mayWrite ? 'unknown' : 'reads'}`,
  );

const NOTES = `import mongoose from 'mongoose'; const schema = new mongoose.Schema({});
  schema.statics.retire = async function (id) { await this.updateOne({ id }, {}); };
  const Note = mongoose.model('Note', schema);`;

test('a verb, a statement or an HTTP method that is not known is not called a read', () => {
  const files = `import Redis from 'ioredis'; const redis = new Redis();`;
  assert.deepEqual(effectsOf('await redis.claimSlot(1);', files), ['cache unknown']);
  assert.deepEqual(effectsOf(`await pool.query(job.data.sql); await pool.query('select 1');`), ['database unknown', 'database reads']);
  assert.deepEqual(effectsOf(`await fetch('/a', job.data.init); await fetch('/b', { headers: {} });`), ['http unknown', 'http reads']);
});

test('a static of a Mongoose schema is followed, and a sorted query is a query', () => {
  assert.deepEqual(effectsOf('await Note.retire(1); await Note.find({}).sort({ at: -1 });', NOTES), ['database writes', 'database reads']);
});

test('a builder has its effect where it is run', () => {
  const bulk = 'const bulk = Note.collection.initializeUnorderedBulkOp(); bulk.find({}).updateOne({}); await bulk.execute();';
  assert.deepEqual(effectsOf(bulk, NOTES), ['database writes']);
  assert.deepEqual(
    scan(application(bulk, { files: NOTES })).findings.filter(({ rule }) => rule === 'unawaited-work'),
    [],
  );
  const files = `import { Model } from 'objection'; class Note extends Model {}`;
  assert.deepEqual(effectsOf(`const notes = Note.query(); notes.where('id', 1); await notes.first();`, files), ['database reads']);
});

test('a mail transport that only renders sends nothing', () => {
  assert.deepEqual(effectsOf('await nodemailer.createTransport({ streamTransport: true }).sendMail({});'), []);
  assert.deepEqual(effectsOf('await nodemailer.createTransport({ jsonTransport: !process.env.SMTP }).sendMail({});'), ['email writes']);
});

test('an enqueue among gathered promises is an effect', () => {
  const files = `import { Queue } from 'bullmq'; const next = new Queue('next');`;
  assert.deepEqual(effectsOf(`await fetch('/'); await Promise.all([next.add('tidy', {})]);`, files), ['http reads', 'enqueue writes']);
});

test('each function that one helper wraps is followed', () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
  const files = `function cached(load) { return async (key) => { ${'Math.random(); '.repeat(8)} return await load(key); }; }
    ${names.map((name) => `const ${name} = cached(async () => await pool.query('select 1 from ${name}'));`).join('\n')}`;
  const { effects } = chainIn(application(names.map((name) => `await ${name}();`).join(' '), { files }));
  assert.deepEqual(
    effects.map(({ target }) => target),
    names,
  );
});

test('a handler that the job only registers is not run by it', () => {
  const files = `async function other() { await mailer.sendMail({}); }
    const logged = (handler) => async (next) => await handler(next);
    function start() { new Worker('one', other); new Worker('two', logged(other)); }`;
  assert.deepEqual(effectsOf('start();', files), []);
});

test('the constructor of a base class in a package is no call that is not followed', () => {
  const files = `import { Base } from 'some-base'; class Report extends Base { constructor() { super(process.env.TITLE); } }`;
  assert.equal(chainIn(application('new Report();', { files })).notFollowed, undefined);
});

test('a computed key makes none of its fields required', () => {
  const { reads = [] } = chainIn(application(`await fetch(job.data[Math.random() > 0.5 ? 'feed' : 'show']);`));
  assert.deepEqual(
    reads.map(({ name, required }) => `${name} ${required}`),
    ['feed false', 'show false'],
  );
});

test('a wrapper that a variable turns on is no second consumer, and the job stays known behind it', () => {
  const chain = chainIn(`
//- app.ts
import { Queue, Worker } from 'bullmq'; import { AsyncLocalStorage } from 'node:async_hooks'; import { trace } from '@opentelemetry/api';
const storage = new AsyncLocalStorage();
const inContext = (handler) => (...args) => storage.run({}, handler, ...args);
function traced(handler) {
  const inner = inContext(handler);
  if (process.env.TRACING !== 'on') return inner;
  return (...args) => trace.getTracer('').startActiveSpan('', () => inner(...args));
}
new Worker('work', traced(async (job) => {
  if (job.name === 'run') await fetch('/run');
  else if (job.name === 'stop') await fetch('/stop', { method: 'POST' });
}));
new Queue('work').add('run', {});`);
  assert.equal(chain.consumers.length, 1);
  assert.deepEqual(
    chain.effects.map(({ writes }) => writes),
    [false],
  );
});

test('a key that differs with a loop has a hole there', () => {
  const before = `for (const kind of ['daily', 'weekly']) await queue.add('sum', {}, { jobId: \`sum-\${input.id}-\${kind}-v1\` });`;
  const chain = chainIn(application('', { before }), 'bullmq:work/sum');
  assert.equal(chain.producers[0]?.retry.dedupeKey?.value, 'sum-{id}-{…}-v1');
});

test("Graphile Worker's runAt is a delay", () => {
  const fixture = `
//- app.ts
import { quickAddJob } from 'graphile-worker';
export const remind = (runAt: Date) => quickAddJob({}, 'remind', {}, { runAt });`;
  assert.equal(chainIn(fixture, 'graphile-worker:remind').producers[0]?.retry.delayMs?.value, null);
});

test('what promisify makes of a function has its effect', () => {
  const files = `import { promisify } from 'node:util'; import { exec } from 'node:child_process'; const shell = promisify(exec);`;
  assert.deepEqual(effectsOf(`await shell('ls');`, files), ['process writes']);
});

test("a client's method is known from the caller that spells it", () => {
  const files = `const send = (method, path) => fetch(path, { method });`;
  assert.deepEqual(effectsOf(`await send('GET', job.id);`, files), ['http reads']);
  assert.deepEqual(effectsOf(`await send('DELETE', job.id);`, files), ['http writes']);
});

test('opening and closing a transaction is no effect', () => {
  const body = `await pool.query('BEGIN'); await pool.query('delete from notes'); await pool.query('COMMIT');`;
  assert.deepEqual(effectsOf(body), ['database writes']);
  assert.equal(chainIn(application(body)).notFollowed, undefined);
});

test('an unlisted method, an event and what a container gives are listed as not followed', () => {
  const files = `import admin from 'firebase-admin'; import { EventEmitter } from 'node:events'; import { container } from 'tsyringe';
    const bus = new EventEmitter();`;
  const body = `await admin.remoteConfig().publishTemplate({}); bus.emit('gone'); await container.resolve(job.id).tidy();`;
  const { notFollowed = [] } = chainIn(application(body, { files }));
  assert.deepEqual(
    notFollowed.map(({ reason }) => reason.key),
    ['worker.unknownMethod', 'worker.listeners', 'worker.unknownCallee'],
  );
});

test('an optional function that only describes the job is not its handler', () => {
  const chain = chainIn(`
//- app.ts
import { Queue, Worker } from 'bullmq';
async function forward(body, tags) { await fetch('/', { method: 'POST', body, headers: tags }); }
function serve(name, { describe }) {
  new Worker(name, async (job) => { await forward(job.data, { ...describe?.(job.data) }); });
}
serve('work', { describe: (data) => ({ id: data.id }) });
serve('other', { describe: (data) => ({ key: data.key }) });
new Queue('work').add('run', {});`);
  assert.deepEqual(
    chain.effects.map(({ kind }) => kind),
    ['http'],
  );
});

test('a chain takes its method from the function that starts it, and a header of the response is no request', () => {
  const files = `import { post } from 'superagent'; import request from 'node-fetch';`;
  assert.deepEqual(effectsOf(`await post('/').send({}); const reply = await request('/'); reply.headers.get('etag');`, files), [
    'http writes',
    'http reads',
  ]);
});

test('a function of the database may write', () => {
  assert.deepEqual(effectsOf(`await pool.query('select close_month($1)'); await pool.query('select count(*) from notes');`), [
    'database unknown',
    'database reads',
  ]);
});
