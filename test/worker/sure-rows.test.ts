import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, textOf } from './scan';

const chainOf = (body: string, files = '') => chainIn(application(body, { files }));
const exitsOf = (body: string, files = '') => (chainOf(body, files).exits ?? []).map(({ condition }) => condition);

const SEND = 'await mailer.sendMail({});';
const NEXT = `import { Queue } from 'bullmq'; import { randomUUID } from 'node:crypto'; const next = new Queue('next');`;

test('a call into a module that is not in the workspace is listed as not followed', () => {
  const names = (body: string) =>
    (chainOf(body, `import { stamp, Ledger } from './private/ledger';`).notFollowed ?? []).map(
      ({ name, reason }) => `${name} ${reason.key}`,
    );
  assert.deepEqual(names('stamp(job.data.id);'), ['stamp worker.missingModule']);
  assert.deepEqual(names('await stamp(job.data.id);'), ['stamp worker.missingModule']);
  assert.deepEqual(names('const ledger = new Ledger(); ledger.close(job.data.id);'), ['ledger.close worker.missingModule']);
  assert.deepEqual(names('const mark = stamp(job.data.id); const text = mark.label();'), ['stamp worker.missingModule']);
});

test('a constant argument picks one entry of a table', () => {
  const table = `const channels = { mail: { async tell() { ${SEND} } }, disk: { async tell() { await fs.writeFile('/a', ''); } } };`;
  const effects = (body: string, helper: string) =>
    chainOf(body, `${table} ${helper}`).effects.map(({ kind, possible }) => `${kind}${possible ? '?' : ''}`);
  const direct = 'async function tell(how: string) { await channels[how].tell(); }';
  assert.deepEqual(effects(`await tell('mail');`, direct), ['email']);
  assert.deepEqual(effects('await tell(job.data.user.how + 1);', direct), ['email?', 'file?']);
  assert.deepEqual(
    effects(`await tell({ how: 'disk' });`, 'async function tell({ how }) { const one = channels[how]; await one.tell(); }'),
    ['file'],
  );
  assert.deepEqual(
    effects(`await tell('disk');`, 'const pick = (how) => channels[how]; async function tell(how: string) { await pick(how).tell(); }'),
    ['file'],
  );
});

test('a return after the effect was had is no way to end without it', () => {
  assert.deepEqual(exitsOf(`${SEND} if (!job.data.copy) return; ${SEND}`), []);
  assert.deepEqual(exitsOf(`if (job.data.first) { ${SEND} } if (!job.data.copy) return; ${SEND}`), ['!job.data.copy']);
  const post = `await fetch('https://hooks.test/a', { method: 'POST' })`;
  assert.deepEqual(exitsOf(`const answer = ${post}; if (answer.ok) return; ${SEND}`), []);
  assert.deepEqual(exitsOf(`const answer = ${post}; if (!answer.ok) return; ${SEND}`), ['!answer.ok']);
  assert.deepEqual(exitsOf(`const answer = ${post}; if (answer.redirected) return; ${SEND}`), ['answer.redirected']);
});

test('a next job that only a catch sends is marked so', () => {
  const caught = `try { ${SEND} } catch { await next.add('undo', {}); await next.add('log', {}); } await next.add('log', {});`;
  assert.deepEqual(
    chainOf(caught, NEXT).edges.map(({ chain, onFailure }) => [chain, onFailure]),
    [
      ['bullmq:next/undo', true],
      ['bullmq:next/log', undefined],
    ],
  );
  assert.match(textOf(application(caught, { files: NEXT })), /Next +next\/undo \| only after a failure/);
});

test('only a job id that a second try gives again is a sign of idempotency', () => {
  const signs = (args: string) => (chainOf(`await next.add('go', ${args});`, NEXT).idempotency ?? []).map(({ name }) => name);
  assert.deepEqual(signs('{}, { jobId: `go-${job.data.id}` }'), ['jobId']);
  assert.deepEqual(signs('{}, { jobId: `go-${job.data.id}-${Date.now()}` }'), []);
  assert.deepEqual(signs('{}, { jobId: randomUUID() }'), []);
  assert.deepEqual(signs('{ jobId: job.id }'), []);
});

test('a table goes by its own name, and not by that of the field that holds it', () => {
  const target = (field: string) =>
    chainOf(
      'await new Store().wipe();',
      `import knex from 'knex'; const db = knex({}); class Store { ${field}; async wipe() { await db.table(this.table).del(); } }`,
    ).effects.map((effect) => effect.target);
  assert.deepEqual(target(`table = 'visits'`), ['visits']);
  assert.deepEqual(target('table: string'), [undefined]);
  assert.deepEqual(
    chainOf('await pool.query(`truncate table ${job.data.name}`);').effects.map((effect) => effect.target),
    [undefined],
  );
});

test('leaving because nothing was found is no done-check', () => {
  const signs = (test: string) =>
    chainOf(
      `const { rows } = await pool.query('select * from votes'); if (${test}) return; ${SEND} await pool.query('insert into tallies values (1)');`,
    ).idempotency?.map(({ kind }) => kind);
  assert.equal(signs('rows.length < 1'), undefined);
  assert.deepEqual(signs('rows.length > 0'), ['check']);
});

test('a request whose method is one of its options, and is not written out, may write', () => {
  const mayWrite = (options: string) =>
    chainOf(`await axios(${options});`, `import axios from 'axios';`).effects.map((one) => one.mayWrite);
  assert.deepEqual(mayWrite('{ method: job.data.verb, url: job.data.url }'), [true]);
  assert.deepEqual(mayWrite('{ url: job.data.url }'), [undefined]);
});

test("a connection that is made at start-up is not said to be the worker's alone", () => {
  const files = `import mongoose from 'mongoose'; mongoose.connect(process.env.MONGO_URL); const Visit = mongoose.model('Visit', {});`;
  const { config } = chainOf('await Visit.create({ zone: process.env.VISIT_ZONE });', files);
  assert.deepEqual(
    config.map(({ name, readByWeb }) => [name, readByWeb]),
    [
      ['VISIT_ZONE', false],
      ['MONGO_URL', true],
    ],
  );
});
