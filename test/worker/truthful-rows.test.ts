import assert from 'node:assert/strict';
import { test } from 'node:test';
import { amqpApplication, application, chainIn, scan, textOf } from './scan';

const exitsOf = (body: string, files = '') =>
  (chainIn(application(body, { files })).exits ?? []).map(
    ({ kind, condition, someErrors, skips }) => `${kind} ${condition}${someErrors ? ' (some)' : ''}${skips ? ' (skips)' : ''}`,
  );

const SEND = 'await mailer.sendMail({});';

test('a catch that keeps some errors is an exit, and one that passes all on is none', () => {
  const caught = (body: string) => exitsOf(`try { ${SEND} } catch (error) { ${body} }`);
  assert.deepEqual(caught('if (error.code === 404) return; throw error;'), ['failure mailer.sendMail (some)']);
  assert.deepEqual(caught('if (error.code !== 404) throw error;'), ['failure mailer.sendMail (some)']);
  assert.deepEqual(caught('if (error.code === 404) throw new Error(); throw error;'), []);
  assert.deepEqual(caught('if (error.code === 404) { throw new Error(); } else { throw error; }'), []);
  assert.deepEqual(caught('switch (error.code) { case 404: throw new Error(); default: throw error; }'), []);
  assert.deepEqual(exitsOf('await mailer.sendMail({}).catch((error) => { if (error.code) throw error; });'), [
    'failure mailer.sendMail (some)',
  ]);
});

test('a catch that tries again, or through another provider, is no exit', () => {
  assert.deepEqual(exitsOf(`for (let n = 0; ; n++) { try { ${SEND} return; } catch (error) { if (n > 2) throw error; } }`), []);
  const again = `async function post(n) { try { ${SEND} } catch (error) { if (n > 2) throw error; await post(n + 1); } }`;
  assert.deepEqual(exitsOf('await post(job.data.n);', again), []);
});

test('a failure that a helper turns into a result is an exit, unless the caller throws on it', () => {
  const files = `async function post() { try { ${SEND} return true; } catch { return false; } }`;
  assert.deepEqual(exitsOf('await post(); if (job.data.strict) throw new Error();', files), ['failure mailer.sendMail']);
  assert.deepEqual(exitsOf('const ok = await post(); if (!ok) throw new Error();', files), []);
});

test('a catch that returns before the effect is an exit', () => {
  assert.deepEqual(exitsOf(`try { await pool.query('select 1'); } catch { return; } ${SEND}`), ['failure pool.query']);
});

test('a helper that is handed the work and catches its failure is an exit', () => {
  const files = 'async function quietly(work, tell) { try { await work(); } catch (error) { await tell(error); } }';
  assert.deepEqual(exitsOf('await quietly(() => mailer.sendMail({}), (error) => console.log(error));', files), ['failure mailer.sendMail']);
});

test('a branch around the whole effect is an exit, unless the other branch has one too', () => {
  assert.deepEqual(exitsOf(`if (job.data.wanted) { ${SEND} }`), ['return !job.data.wanted (skips)']);
  assert.deepEqual(exitsOf(`if (job.data.wanted) { ${SEND} } else { ${SEND} }`), []);
});

test('a return after done(error) is no exit', () => {
  const fixture = (given: string) => `
//- app.ts
import Bull from 'bull'; import pg from 'pg'; const pool = new pg.Pool();
const queue = new Bull('work'); queue.add({});
queue.process(async (job, done) => { if (!job.data.id) { done(${given}); return; } await pool.query('delete from notes'); done(); });`;
  assert.equal(scan(fixture('new Error()')).chains[0]?.exits, undefined);
  assert.equal(scan(fixture('')).chains[0]?.exits?.length, 1);
});

test('a worker that sends failed work on itself is not shown with the default of its library', () => {
  const own = textOf(
    amqpApplication(`try { ${SEND} } catch { channel.sendToQueue('work.later', message.content); } channel.ack(message);`),
  );
  assert.match(own, /Retry +tries decided by the worker’s code/);
  assert.match(textOf(amqpApplication(`${SEND} channel.ack(message);`)), /Retry +unlimited tries/);
  assert.match(textOf(application(`try { ${SEND} } catch {}`, { options: '{ attempts: 3 }' })), /not for errors caught at worker.ts:3/);
});

test('each part of a start condition has its own default', () => {
  const text = textOf(`
//- app.ts
import { Worker } from 'bullmq';
if (process.env.HOSTED === 'true' && process.env.STAGE !== 'local') new Worker('work', async () => {});`);
  assert.match(text, /starts only if HOSTED \(default: off\)/);
  assert.match(text, /starts only if process.env.STAGE !== 'local' \(true by default\)/);
});

test('what is worked out from a variable is not its default', () => {
  const defaultOf = (value: string) =>
    chainIn(application(`if (settings.on) ${SEND}`, { files: `const settings = { on: ${value} };` })).config.map((read) => read.default);
  assert.deepEqual(defaultOf(`process.env.ENABLE_MAIL === 'true'`), ['false']);
  assert.deepEqual(defaultOf(`process.env.DISABLE_MAIL !== 'true'`), [undefined]);
  assert.deepEqual(defaultOf(`!(process.env.DISABLE_MAIL === 'true')`), [undefined]);
});

test('a role in a filter is no change of privileges', () => {
  const files = `import { PrismaClient } from '@prisma/client'; const db = new PrismaClient();`;
  const kindOf = (query: string) => chainIn(application(`await db.member.updateMany(${query});`, { files })).effects[0]?.kind;
  assert.equal(kindOf(`{ where: { role: 'guest' }, data: { seen: true } }`), 'database');
  assert.equal(kindOf(`{ where: { id: 1 }, data: { role: 'guest' } }`), 'privilege');
});

test('a schedule that is only a fallback says so', () => {
  const scheduled = (pattern: string) => textOf(application('', { options: `{ repeat: { pattern: ${pattern} } }` }));
  assert.match(scheduled(`(await input.load()) || '*/5 * * * *'`), /every 5 minutes, unless another is given at run time/);
  assert.match(scheduled(`process.env.PACE || '*/5 * * * *'`), /every 5 minutes, unless PACE is set/);
  assert.doesNotMatch(scheduled(`'*/5 * * * *'`), /unless/);
});

test('a script that imports a worker and never starts it is not its process', () => {
  const { chains } = scan(`
//- package.json
{ "scripts": { "start": "node main.js", "report": "node report.js" } }
//- jobs.js
import { Worker } from 'bullmq';
export const NAME = 'work';
export function listen() { new Worker(NAME, async () => {}); }
//- main.js
import { listen } from './jobs.js'; listen();
//- report.js
import { NAME } from './jobs.js'; console.log(NAME);`);
  assert.deepEqual(
    chains[0]?.consumers[0]?.processes?.map(({ entry }) => entry),
    ['main.js'],
  );
});

test('a server that imports a Trigger.dev task does not run it', () => {
  const { chains } = scan(`
//- package.json
{ "scripts": { "start": "node main.js" } }
//- trigger/tidy.js
import { task } from '@trigger.dev/sdk';
export const tidy = task({ id: 'tidy', run: async () => {} });
//- main.js
import { tidy } from './trigger/tidy.js'; await tidy.trigger({});`);
  assert.equal(chains[0]?.consumers.length, 1);
  assert.equal(chains[0]?.consumers[0]?.processes, undefined);
});

test('a call that manages other jobs, and an unknown method of a record, are listed as not followed', () => {
  const files = `import { Queue } from 'bullmq'; import { Model } from 'objection'; const other = new Queue('other'); class Note extends Model {}`;
  const body = `await other.remove('1'); const note = await Note.query().findById(1); await note.plugin.run();`;
  const { notFollowed = [], effects } = chainIn(application(body, { files }));
  assert.deepEqual(
    notFollowed.map(({ name }) => name),
    ['other.remove', 'note.plugin.run'],
  );
  assert.equal(effects.length, 1);
});

test('a delete where a record is missing is behind no done-check, and an insert is', () => {
  const files = `import { PrismaClient } from '@prisma/client'; const db = new PrismaClient();`;
  const signsOf = (write: string) =>
    chainIn(application(`const row = await db.shelf.findFirst({}); if (!row) await ${write}; await db.log.create({});`, { files }))
      .idempotency;
  assert.equal(signsOf('db.book.deleteMany({})'), undefined);
  assert.equal(signsOf('db.shelf.create({})')?.length, 1);
});

test('a helper that runs after a failure and after success is not said to run only after a failure', () => {
  const files = `async function note() { await pool.query('insert into log values (1)'); }
    async function outer() { await inner(); }
    async function inner() { ${'try { JSON.parse(text); } catch { await note(); } '.repeat(5)} await note(); }`;
  const marks = (body: string) => chainIn(application(body, { files })).effects.map(({ onFailure }) => onFailure);
  assert.deepEqual(marks('await outer();'), [undefined]);
  assert.deepEqual(marks('try { JSON.parse(text); } catch { await note(); }'), [true]);
});

test('an error that is stored and thrown later is not caught', () => {
  const contained = (end: string) =>
    chainIn(application(`let kept; try { ${SEND} } catch (error) { kept = error; } ${end}`)).effects[0]?.contained;
  assert.equal(contained('if (kept) throw kept;'), undefined);
  assert.equal(contained('console.log(kept);'), true);
});

test('a branch beside which the work goes on skips no effect', () => {
  const write = `if (job.data.fresh) { await pool.query('update notes set seen = 1'); }`;
  assert.deepEqual(exitsOf(write), ['return !job.data.fresh (skips)']);
  assert.deepEqual(exitsOf(`${write} await index.put(job.data);`, `import index from 'some-index';`), []);
  assert.deepEqual(exitsOf(`${write} else { await other(job.data); }`, `async function other() { await pool.query('select 1'); }`), []);
});

test('a failure listener that adds to its own chain makes no dead letter', () => {
  const edgesTo = (queue: string) =>
    scan(`
//- app.ts
import { Queue, Worker } from 'bullmq';
const queue = new Queue('${queue}');
new Worker('work', async () => {}).on('failed', () => queue.add('run', {}));`).chains.flatMap(({ edges }) => edges.map(({ kind }) => kind));
  assert.deepEqual(edgesTo('work'), []);
  assert.deepEqual(edgesTo('lost'), ['dead-letter']);
});

test('tries with no limit in sight are shown as a default', () => {
  const text = textOf(`
//- app.ts
import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
await new SQSClient({}).send(new SendMessageCommand({ QueueUrl: 'https://sqs.example/1/work', MessageBody: '{}' }));`);
  assert.match(text, /unlimited tries by default \(no limit seen\)/);
});

test('the field that picks the handler is read', () => {
  const text = textOf(`
//- app.ts
import { Queue, Worker } from 'bullmq';
const queue = new Queue('work');
queue.add('job', { type: 'a' }); queue.add('job', { type: 'b' }); queue.add('job', { type: 'c' }, { attempts: 5 });
const handlers = { a: async () => {}, b: async () => {}, c: async () => {} };
new Worker('work', async (job) => { await handlers[job.data.type](); });`);
  assert.match(text, /type \| string · sent · read/);
  assert.doesNotMatch(text, /no read found/);
});
