import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const SEND = 'await mailer.sendMail({});';
const LOAD = `const row = await pool.query('select 1 from lots');`;
const chainOf = (body: string, files = '') => chainIn(application(`${LOAD} ${body}`, { files }));
const mailOf = ({ effects }) => effects.find(({ kind }) => kind === 'email');
const exitsOf = ({ exits = [] }) => exits.map(({ kind, condition }) => `${kind} ${condition}`);
const throwsOf = ({ throws = [] }) => throws.map(({ name, condition }) => `${name} if ${condition}`);

for (const [way, body, files] of [
  ['a catch on the Promise.all', 'await Promise.all([mailer.sendMail({})]).catch(() => {});'],
  ['a try around a later await', 'const sent = mailer.sendMail({}); try { await sent; } catch {}'],
  ['a try around a later Promise.all', 'const all = [1, 2].map(() => mailer.sendMail({})); try { await Promise.all(all); } catch {}'],
  ['allSettled inside a try that throws again', 'try { await Promise.allSettled([mailer.sendMail({})]); } catch (error) { throw error; }'],
  [
    'a catch before a throw for something else',
    `try { ${SEND} } catch (error) { console.log(error); } if (!row.open) throw new Error('Shut');`,
  ],
  ['a .catch before such a throw', `await mailer.sendMail({}).catch(console.log); if (!row.open) throw new Error('Shut');`],
  ['allSettled before such a throw', `await Promise.allSettled([mailer.sendMail({})]); if (!row.open) throw new Error('Shut');`],
  ['the catch of a helper', 'await quietly(() => mailer.sendMail({}));', 'async function quietly(work) { try { await work(); } catch {} }'],
])
  test(`a failure is kept by ${way}`, () => {
    const chain = chainOf(body, files);
    assert.deepEqual([mailOf(chain).contained, exitsOf(chain)], [true, ['failure mailer.sendMail']]);
  });

for (const [way, body, files] of [
  [
    'a list of errors',
    `const errors = []; try { ${SEND} } catch (error) { errors.push(error); } if (errors.length > 0) throw new Error('Some');`,
  ],
  ['a flag', `let sent = false; try { ${SEND} sent = true; } catch {} if (!sent) throw new Error('Unsent');`],
  ['an empty result', `const sent = await mailer.sendMail({}).catch(() => null); if (!sent) throw new Error('Unsent');`],
  [
    'a result object',
    `const result = await send(); if (!result.ok) throw new Error('Unsent');`,
    `async function send() { try { ${SEND} return { ok: true }; } catch { return { ok: false }; } }`,
  ],
])
  test(`a caught failure fails the job through ${way}`, () => {
    const chain = chainOf(body, files);
    assert.deepEqual([mailOf(chain).contained, exitsOf(chain)], [undefined, []]);
  });

test('a throw that is stored and thrown later is listed', () => {
  const body = `let last; try { if (row.shut) throw new Error('Shut'); ${SEND} } catch (error) { last = error; } if (last) throw last;`;
  assert.ok(throwsOf(chainOf(body)).includes('Error: Shut if row.shut'));
});

test('a helper with a catch that is given the promise is named', () => {
  const files = 'async function settle(promise) { try { return [await promise]; } catch (error) { return [null, error]; } }';
  assert.equal(mailOf(chainOf('await settle(mailer.sendMail({}));', files)).handedTo, 'settle');
});

test('the second callback of then runs on failure', () => {
  assert.equal(mailOf(chainOf(`await fs.readFile('a').then(() => 1, () => mailer.sendMail({}));`)).onFailure, true);
});

test('a return with a call that fails the job is a throw, and no exit', () => {
  for (const chain of [
    chainOf(`if (!row) return giveUp(); ${SEND}`, `function giveUp() { throw new Error('Gone'); }`),
    chainOf(`await new Promise((done, fail) => { if (!row) return fail(new Error('Gone')); mailer.sendMail({}).then(done, fail); });`),
  ])
    assert.deepEqual([throwsOf(chain), exitsOf(chain)], [['Error: Gone if !row'], []]);
});

test("a package's assertion is a throw", () => {
  assert.deepEqual(throwsOf(chainOf(`invariant(row, 'Gone'); ${SEND}`, `import invariant from 'tiny-invariant';`)), [
    'invariant: Gone if !row',
  ]);
});

test('a return in the else of a throw, or in an earlier loop, is an exit', () => {
  assert.deepEqual(exitsOf(chainOf(`if (!row) throw new Error('Gone'); else if (row.sold) return; ${SEND}`)), ['return row.sold']);
  assert.deepEqual(exitsOf(chainOf(`for (const bid of row.bids) { if (bid.open) return; } ${SEND}`)), ['return bid.open']);
});

test('a step has the conditions that no branch around it shows', () => {
  const conditions = (body: string, files?: string) => mailOf(chainOf(body, files)).conditions;
  assert.deepEqual(conditions('return row.receipt ?? (await mailer.sendMail({}));'), ['!row.receipt']);
  assert.deepEqual(conditions('const post = row.open ? mailer : undefined; await post?.sendMail({});'), ['post']);
  assert.deepEqual(conditions(`for (const bid of row.bids) { if (bid.late) { if (bid.low) continue; } ${SEND} }`), [
    '!(bid.late && bid.low)',
  ]);
});

test("a helper's own condition applies to the work that it is handed", () => {
  const files = `async function locked(work) { const got = await pool.query('select 1 from locks'); if (!got) return; await work(); }`;
  assert.deepEqual(exitsOf(chainOf('await locked(() => mailer.sendMail({}));', files)), ['return !got']);
});

test('a clean-up in a finally is not what the job is for', () => {
  const { exits } = chainOf(
    `try { if (!row) return; await pool.query('update lots set open = false'); } finally { await fs.rm('upload'); }`,
  );
  assert.deepEqual(
    exits?.map(({ skipped }) => skipped?.name),
    ['pool.query'],
  );
});

test('code behind a return does nothing', () => {
  assert.equal(mailOf(chainOf(`return; ${SEND}`)), undefined);
});

test('a nested continue ends one job of a batch', () => {
  const fixture = `
//- app.ts
import PgBoss from 'pg-boss'; import nodemailer from 'nodemailer';
const mailer = nodemailer.createTransport({}); const boss = new PgBoss('');
boss.send('tell', {});
boss.work('tell', async (jobs) => { for (const job of jobs) { if (job.data.late) { if (job.data.low) continue; } ${SEND} } });`;
  assert.deepEqual(exitsOf(chainIn(fixture, 'pg-boss:tell')), ['return job.data.late && job.data.low']);
});
