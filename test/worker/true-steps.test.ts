import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, textOf } from './scan';

const chainOf = (body: string, files = '') => chainIn(application(body, { files }));
const exitsOf = (body: string, files = '') => (chainOf(body, files).exits ?? []).map(({ condition }) => condition);

const SEND = 'await mailer.sendMail({});';
const STORE = `await pool.query('insert into notes values (1)');`;

test('a return in a callback that runs for each item does not end the job', () => {
  const body = `await forEachSeries(job.data.rows, async (row) => { if (row.old) return; ${STORE} });`;
  const chain = chainOf(body, `import { forEachSeries } from 'p-iteration';`);
  assert.equal(chain.exits, undefined);
  assert.equal(chain.effects[0].inLoop, true);
});

test('a return inside another branch ends the job', () => {
  assert.deepEqual(exitsOf(`if (job.data.a) { if (job.data.b) return; ${STORE} } ${STORE}`), ['job.data.a && job.data.b']);
  assert.deepEqual(exitsOf(`if (job.data.a || job.data.c) { if (job.data.b) return; } ${SEND}`), [
    '(job.data.a || job.data.c) && job.data.b',
  ]);
  assert.deepEqual(exitsOf(`switch (job.data.state) { case 'shut': return; default: break; } ${SEND}`), [`job.data.state === 'shut'`]);
  assert.deepEqual(exitsOf(`if (job.data.a) { await pool.query('delete from notes'); if (job.data.b) return; } ${SEND}`), []);
  assert.deepEqual(exitsOf(`if (job.data.a) { if (job.data.b) return; ${STORE} return; } ${STORE}`), ['job.data.a && job.data.b']);
  assert.deepEqual(exitsOf(`if (job.data.a) { if (job.name === 'other') return; } ${SEND}`), []);
});

test('asking whether there is a job is no way to end without the effect', () => {
  assert.deepEqual(exitsOf(`if (job !== null && job !== undefined) { ${SEND} }`), []);
  assert.deepEqual(exitsOf(`if (!job) return; if (!job.data) return; ${SEND}`), ['!job.data']);
});

test('each round of the loop over a batch is a whole job', () => {
  const chainWith = (handler: string) =>
    chainIn(
      `
      //- app.ts
      import PgBoss from 'pg-boss'; import nodemailer from 'nodemailer';
      const boss = new PgBoss(''); const mailer = nodemailer.createTransport({});
      async function greet(data) { if (data.muted) return; ${SEND} }
      await boss.send('greet', {});
      await boss.work('greet', async (jobs) => { ${handler} });`,
      'pg-boss:greet',
    );
  for (const handler of ['for (const job of jobs) await greet(job.data);', 'await Promise.all(jobs.map((job) => greet(job.data)));']) {
    const { exits, effects } = chainWith(handler);
    assert.deepEqual([exits?.map(({ condition }) => condition), effects[0].inLoop], [['data.muted'], undefined]);
  }
  const { exits, effects } = chainWith('for (const job of jobs) for (const one of job.data.people) await greet(one);');
  assert.deepEqual([exits, effects[0].inLoop], [undefined, true]);
});

test('a catch in a loop is said to be for one item', () => {
  const inLoop = (body: string) => chainOf(body).exits?.map((exit) => exit.inLoop);
  assert.deepEqual(inLoop(`for (const one of job.data.people) { try { ${SEND} } catch {} }`), [true]);
  assert.deepEqual(inLoop(`try { for (const one of job.data.people) { ${SEND} } } catch {}`), [undefined]);
});

test('a handler that only calls an unknown package has exits too', () => {
  assert.deepEqual(exitsOf('if (!job.data.list) return; enrol(job.data.list);', `import { enrol } from 'lists';`), ['!job.data.list']);
});

test('a helper that is called twice has its write in both places, and its read names the other call', () => {
  const files = `async function note() { await pool.query('select * from notes'); ${STORE} }`;
  const text = textOf(application(`await note();\n${SEND}\nawait note();`, { files }));
  assert.match(text, /read database {2}pool\.query \| notes · worker\.ts:7 · also reached from worker\.ts:5/);
  assert.match(text, /write database .*\ncalls note \| worker\.ts:3\nsend email.*\nwrite database .*\ncalls note \| worker\.ts:5/);
});

test('a throw in a catch comes only after a failure', () => {
  const { throws } = chainOf(`if (!job.data.to) throw new Error('nobody'); try { ${SEND} } catch { throw new Error('unsent'); }`);
  assert.deepEqual(
    throws?.map(({ onFailure }) => onFailure),
    [undefined, true],
  );
});

test('each caller of a query function gives its own statement', () => {
  const helpers = `async function ask(text: string, values?: unknown[]) { return pool.query(text, values); }
    async function first(text: string) { return (await ask(text)).rows[0]; }`;
  const tables = ['a', 'b', 'c', 'd', 'e'];
  const body = `await first('select * from people');
    const text = \`update orders set \${job.data.column} = 1\`; await ask(text);
    ${tables.map((table) => `await ask('delete from ${table}');`).join(' ')}`;
  assert.deepEqual(
    chainOf(body, helpers).effects.map(({ target, writes, mayWrite }) => [target, writes, mayWrite]),
    [['people', false, undefined], ...['orders', ...tables].map((table) => [table, true, undefined])],
  );
});

test('the statement of a Kysely template decides', () => {
  const [effect] = chainOf('await sql`update orders set total = ${job.data.total}`.execute(db);', `import { sql } from 'kysely';`).effects;
  assert.deepEqual([effect.target, effect.writes], ['orders', true]);
});

test('the statement that Drizzle’s client is given decides', () => {
  const drizzle = `import { drizzle } from 'drizzle-orm/node-postgres'; import { sql } from 'drizzle-orm'; const db = drizzle(pool);`;
  const body = 'await db.execute(sql`update orders set total = ${job.data.total}`); await db.select().from(people).execute();';
  assert.deepEqual(
    chainOf(body, drizzle).effects.map(({ writes, mayWrite }) => [writes, mayWrite]),
    [
      [true, undefined],
      [false, undefined],
    ],
  );
});

test('a variable that is read on one side of a choice, and then tested, may be unset', () => {
  const helper = `function hours() { const raw = typeof process !== 'undefined' ? process.env.HOURS : undefined; if (!raw) return 2; return Number(raw); }`;
  assert.deepEqual(
    chainOf(`await fs.writeFile('/a', hours());`, helper).config.map(({ required }) => required),
    [false],
  );
});

test('an imported object may have a push of its own', () => {
  const files = `import outbox from './outbox';
//- outbox.ts
import fs from 'node:fs/promises';
export default { async push(text) { await fs.writeFile('/a', text); } };`;
  assert.deepEqual(
    chainOf(`outbox.push('a');`, files).effects.map(({ kind }) => kind),
    ['file'],
  );
});

test('setting up a client as an emitter writes nothing', () => {
  assert.deepEqual(chainOf('redis.setMaxListeners(20);', `import Redis from 'ioredis'; const redis = new Redis();`).effects, []);
});

test('a state that the job never writes is no sign that it is done', () => {
  const signs = (state: string) =>
    chainOf(`const { rows: [order] } = await pool.query('select * from orders'); if (order.stage === '${state}') return;
      ${SEND} await pool.query("update orders set stage = 'told'");`).idempotency?.length;
  assert.deepEqual([signs('told'), signs('sample')], [1, undefined]);
});

test('the client that a script keeps to itself is not the worker’s', () => {
  const files = `import type { Pool } from 'pg'; declare const store: Pool;
//- fill.ts
import { Pool } from 'pg';
const own = new Pool({ connectionString: process.env.FILL_URL });
export async function fill() { await own.query('select 1'); }
//- fill-all.ts
import { fill } from './fill';
await fill();`;
  assert.deepEqual(chainOf(`await store.query('delete from notes');`, files).config, []);
});

const ROUTE = `import express from 'express'; const app = express();`;

test('a catch on the request’s way to the same function is told', () => {
  const text = (call: string) =>
    textOf(
      application('await tell();', {
        files: `${ROUTE} async function tell() { ${SEND} } app.post('/tell', async (req, res) => { ${call} });`,
      }),
    );
  assert.match(text('await tell();'), /a failure reaches the caller/);
  assert.match(text('try { await tell(); } catch {}'), /a failure is caught on the way/);
  assert.doesNotMatch(text('void tell();'), /On the request a failure/);
});

test('a listener that enqueues goes by its event', () => {
  const files = `import { enqueue } from './web'; export function listen(bus) { bus.on('joined', async (data) => { await enqueue(data); }); }`;
  assert.deepEqual(
    chainOf(SEND, files).producers[0].triggers?.map(({ name }) => name),
    [`bus.on('joined')`],
  );
});

test('one producer’s timer is not the schedule of a job that has other producers', () => {
  const header = (more: string) =>
    textOf(application(SEND, { files: `import { enqueue } from './web'; setInterval(() => enqueue(), 60_000); ${more}` })).split('\n')[0];
  assert.match(header(''), /every minute/);
  assert.doesNotMatch(header(`import { Queue } from 'bullmq'; export const again = () => new Queue('work').add('run', {});`), /every/);
});

const ADAPTERS = `
//- lanes.ts
import { Queue } from 'bullmq'; import { quickAddJob } from 'graphile-worker';
interface Lane { put(data: unknown): Promise<void> }
class InRedis implements Lane {
  constructor(private name: string) {}
  async put(data: unknown) { await new Queue(this.name).add('run', data); }
}
class InPostgres implements Lane {
  constructor(private name: string) {}
  async put(data: unknown) {
    await quickAddJob({}, this.name, data);
  }
}
export function lane(name: string): Lane { return process.env.REDIS_URL ? new InRedis(name) : new InPostgres(name); }
//- web.ts
import { lane } from './lanes';
const work = lane('work');
export async function invite() { await work.put({ id: 1 }); }`;

test('a call that may go through either of two libraries says so', () => {
  const text = textOf(ADAPTERS);
  assert.match(text, /the same call may go through BullMQ instead/);
  assert.match(text, /the same call may go through Graphile Worker instead/);
});

test('a delay that only some calls have is not said of all', () => {
  assert.match(textOf(application(SEND, { options: '{ delay: input.later ? 500 : undefined }' })), /delayed in some cases/);
});

test('the caller of a typed function gives the payload, though the function reads a field of it', () => {
  const chain = chainIn(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('work');
    export async function ask(payload: { id: string; token: string }) { await queue.add('run', payload, { jobId: payload.id }); }
    export async function route(id) { await ask({ id, token: 'a' }); }
    new Worker('work', async (job) => {});`);
  assert.deepEqual(
    chain.producers[0].payload?.fields.map(({ name }) => name),
    ['id', 'token'],
  );
});

test('a handler that is registered twice takes its steps once', () => {
  const chain = chainIn(`
    //- app.ts
    import { Queue, Worker } from 'bullmq'; import fs from 'node:fs/promises';
    async function save(job) { if (!job.data.text) return; await fs.writeFile('/a', job.data.text); }
    await new Queue('work').add('run', {});
    new Worker('work', save);
    new Worker('work', save, { concurrency: 2 });`);
  assert.deepEqual([chain.effects.length, chain.exits?.length], [1, 1]);
});

test('a failure that a listener hands to a promise fails the job', () => {
  const body = `await new Promise((resolve, reject) => { ffmpeg('a').on('end', resolve).on('error', reject).run(); });`;
  assert.deepEqual(
    chainOf(body, `import ffmpeg from 'fluent-ffmpeg';`).effects.map(({ contained }) => contained),
    [undefined],
  );
});

test('a step that only some jobs take has its condition', () => {
  const conditions = (body: string, files = '') => chainOf(body, files).effects.map(({ condition }) => condition);
  assert.deepEqual(conditions(`${STORE} if (job.data.loud) { ${SEND} }`), [undefined, 'job.data.loud']);
  assert.deepEqual(conditions(`if (job.data.old) return; ${STORE} ${SEND}`), [undefined, undefined]);
  assert.deepEqual(conditions(`if (job.data.loud) { ${SEND} return; } ${SEND}`), ['job.data.loud', '!job.data.loud']);
  assert.deepEqual(conditions(`${STORE} if (job.name === 'run') { ${SEND} }`), [undefined, undefined]);
  assert.deepEqual(conditions(`if (job.data.loud) await tell(); ${STORE} await tell();`, `async function tell() { ${SEND} }`), [
    undefined,
    undefined,
  ]);
});

test('work that is handed to a function runs where that function calls it', () => {
  const helper = `async function recorded(task: () => Promise<void>) { ${STORE} await task(); await fs.writeFile('/done', ''); }`;
  assert.deepEqual(
    chainOf(`await recorded(async () => { ${SEND} });`, helper).effects.map(({ kind }) => kind),
    ['database', 'email', 'file'],
  );
  const noting = `async function noted(task: () => Promise<void>) { ${STORE} await task(); ${STORE} }`;
  assert.deepEqual(exitsOf(`await noted(async () => { if (job.data.old) return; ${STORE} });`, noting), ['job.data.old']);
});

test('signs of idempotency say how many of the writes they stand over', () => {
  const upsert = `await pool.query('insert into notes values (1) on conflict do nothing');`;
  assert.match(textOf(application(`${upsert} ${SEND}`)), /^Signs of idempotency \| an upsert · over 1 of 2 writes$/m);
  assert.match(textOf(application(upsert)), /^Signs of idempotency \| an upsert$/m);
});

test('neither what a write sets nor what a service answers is a done-check', () => {
  const signs = (body: string) => chainOf(`${body} ${SEND} ${STORE}`).idempotency?.length;
  assert.equal(signs(`await pool.query("update orders set status = 'completed' where id = 1");`), undefined);
  assert.equal(signs(`await pool.query("update orders set seen = true where status = 'pending'");`), 1);
  const asksService = `const intent = await stripe.paymentIntents.retrieve('a'); if (intent.stage !== 'good') return;`;
  assert.equal(signs(`${asksService} await pool.query("update orders set stage = 'a'");`), undefined);
});

test('a catch around all of the work is said to take the error of any step', () => {
  assert.match(textOf(application(`try { ${STORE} ${SEND} } catch {}`)), /the error is caught · so is that of any other step/);
  assert.doesNotMatch(textOf(application(`${STORE} try { ${SEND} } catch {}`)), /any other step/);
});

test('piping a response is no further request', () => {
  const body = `const response = await http.get('/a').toPromise(); response.data.pipe(job.data.a).pipe(job.data.b);`;
  assert.equal(chainOf(body, `import { HttpService } from '@nestjs/axios'; const http = new HttpService();`).effects.length, 1);
});
