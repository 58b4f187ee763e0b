import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, findingsOf, scan, textOf } from './scan';

const effectsOf = (body: string, files = '') =>
  chainIn(application(body, { files })).effects.map(({ name, writes }) => `${name} ${writes}`);

test('an upsert that counts is no sign of idempotency', () => {
  const files = `import { PrismaClient } from '@prisma/client'; const db = new PrismaClient();`;
  const signs = (body: string) => chainIn(application(body, { files })).idempotency?.length ?? 0;
  const byOrm = (value: string) => signs(`await db.tally.upsert({ where: { id: 1 }, create: { seen: 1 }, update: { seen: ${value} } });`);
  const bySql = (value: string) =>
    signs(`await pool.query('insert into tally values (1, 1) on conflict (id) do update set seen = ${value}');`);
  assert.deepEqual([byOrm('2'), byOrm('{ increment: 1 }')], [1, 0]);
  assert.deepEqual([bySql('excluded.seen + 1'), bySql('tally.seen + 1')], [1, 0]);
});

test('a queue that only dead letters feed says so', () => {
  const text = textOf(`
    //- app.ts
    import { PgBoss } from 'pg-boss'; const boss = new PgBoss('');
    await boss.createQueue('labels', { deadLetter: 'smudged' });
    await boss.work('labels', async () => {}); await boss.work('smudged', async () => {});
    await boss.send('labels', {});`);
  assert.match(text, /takes the dead letters of labels/);
  assert.doesNotMatch(text, /no producer found/);
});

test("asking a service's client for a model is no request", () => {
  const files = `import { GoogleGenerativeAI } from '@google/generative-ai'; const ai = new GoogleGenerativeAI('');`;
  assert.deepEqual(effectsOf(`const poet = ai.getGenerativeModel({}); await poet.generateContent('');`, files), [
    'poet.generateContent false',
  ]);
});

test('a synchronous read is listed where its result is converted at once', () => {
  assert.deepEqual(effectsOf(`const text = readFileSync('a').toString().trim();`, `import { readFileSync } from 'node:fs';`), [
    'readFileSync false',
  ]);
});

test('a command that looks for a program writes nothing, and its failure is no exit', () => {
  const files = `import { execSync } from 'node:child_process';
    function hasTool() { try { execSync('which convert'); return true; } catch { return false; } }`;
  const { effects, exits } = chainIn(application(`await fs.writeFile('tool', String(hasTool()));`, { files }));
  assert.deepEqual([effects.map(({ kind, writes }) => `${kind} ${writes}`), exits], [['process false', 'file true'], undefined]);
});

test('a throw is marked where a catch throws another error for it, or where only failed tries lead to it', () => {
  const marks = (rethrown: string) =>
    chainIn(
      application(`for (let round = 0; round < 3; round++) {
        try { const reply = await fetch('/a'); if (!reply.ok) throw new Error('Refused'); return; }
        catch (error) { if (round === 2) throw ${rethrown}; }
      }
      throw new Error('Spent');`),
    ).throws.map(({ name, replaced = false, onFailure = false }) => `${name} ${replaced} ${onFailure}`);
  assert.deepEqual(marks(`new Error('Down')`), ['Error: Refused true false', 'Error: Down false true', 'Error: Spent false true']);
  assert.deepEqual(marks('error'), ['Error: Refused false false', 'Error: Spent false true']);
});

test("a constructor's check makes a variable required, and an option that is spread in under its own test is not", () => {
  const files = `class Ledger {
      constructor() {
        const host = process.env.LEDGER_HOST;
        this.db = new pg.Pool({ ...(process.env.STAGE === 'local' && host ? { host } : {}) });
        this.book = process.env.LEDGER_BOOK;
        if (!this.book) throw new Error('No book');
      }
      async close() { await this.db.query('delete from drafts where book = $1', [this.book]); }
    }
    const ledger = new Ledger();`;
  const { config } = chainIn(application('await ledger.close();', { files }));
  assert.deepEqual(config.map(({ name, required, enforced = false }) => `${name} ${required} ${enforced}`).sort(), [
    'LEDGER_BOOK true true',
    'LEDGER_HOST false false',
    'STAGE false false',
  ]);
});

test("a variable that picks a client's option from a package's table is listed", () => {
  const files = `import { Regions } from 'places'; const host = Regions[process.env.REGION]; const ledger = new pg.Pool({ host });`;
  const { config } = chainIn(application(`await ledger.query('delete from drafts');`, { files }));
  assert.deepEqual(
    config.map(({ name }) => name),
    ['REGION'],
  );
});

test("Nitro's server code has the exports of the folders that its config lists, and not those for the browser", () => {
  const { effects } = chainIn(`
    //- nuxt.config.ts
    export default defineNuxtConfig({ imports: { dirs: ['widgets'] }, nitro: { imports: { dirs: ['server/tools/**'] } } });
    //- widgets/paint.ts
    export async function paint() { await fetch('/paint'); }
    //- server/tools/ping.ts
    async function ping() { await fetch('/ping'); }
    export { ping };
    //- server/plugins/work.ts
    import { Queue, Worker } from 'bullmq';
    new Queue('work').add('run', {});
    new Worker('work', async () => { await ping(); await paint(); });`);
  assert.deepEqual(
    effects.filter(({ guess }) => !guess).map(({ file }) => file),
    ['server/tools/ping.ts'],
  );
});

test('a catch that updates the record which could not be added swallows nothing', () => {
  const files = `import mongoose from 'mongoose'; const Seat = mongoose.model('Seat', {});`;
  const warnings = (values: string) => {
    const body = `const row = job.data; const seat = new Seat(row);
      try { await seat.save(); } catch { await Seat.updateOne({ id: row.id }, ${values}); }`;
    return findingsOf('error-swallowed')(scan(application(body, { files, options: '{ attempts: 3 }' }))).length;
  };
  assert.deepEqual([warnings('row'), warnings('{ broken: true }')], [0, 1]);
});
