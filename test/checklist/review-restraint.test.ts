// Edits that look like the ones with a box, where that box would be untrue or would only repeat the diff.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { app, HEAD, review, SAVE, type Files } from './kiln';
import { boxes, edited } from './reviews';

const SEND = "await mailer.sendMail({ to: 'potter' });";
const tried = (work: string, handling: string): string => `try { ${work} } catch (error) { ${handling} }`;
const sql = (statement: string): string => `await db.$executeRawUnsafe(\`${statement}\`);`;
const POST = "await axios.post('https://kiln.test', job.data);";

for (const [name, before, after, told] of [
  [
    'a catch that collects the failure',
    SAVE,
    `const failed = []; ${tried(SAVE, 'failed.push(job.id);')} return { failed };`,
    /are now caught/,
  ],
  ['a catch that hands the job back', SAVE, tried(SAVE, 'await job.discard();'), /are now caught/],
  ['a new request', SAVE, POST + SAVE, /a new call of `axios.post`/],
  ['a throw that goes with its test', `if (job.data.id > 9) throw new Error('Hot'); ${SAVE}`, SAVE, /no longer throws `Error: Hot`/],
  ['a plain `if` around an old write', SAVE, `if (job.data.id > 9) { ${SAVE} }`, /now skipped unless `job.data.id > 9`/],
  [
    'a further part of a test before an enqueue',
    `if (job.id > 1) await labels.add('print', {});`,
    `if (job.id > 1 && job.id < 9) await labels.add('print', {});`,
    /now skipped unless/,
  ],
  ['a scratch table that is dropped', SAVE, sql('DROP TABLE IF EXISTS scratch') + SAVE, /a new call/],
  [
    'a WHERE inside a WITH',
    sql('with hot as (select id from pot where heat > 9) update pot set heat = 0 from hot'),
    sql('with hot as (select id from pot where heat > 8) update pot set heat = 0 from hot'),
    /The change edits/,
  ],
  [
    'a test whose function gains an argument',
    `if (fits(job.data.id)) { ${SEND} }`,
    `if (fits(job.data.id, job.id)) { ${SEND} }`,
    /rewritten/,
  ],
] as const) {
  test(`${name} has no box`, () => {
    const text = review(app(before), app(after));
    assert.deepEqual(
      boxes(text).filter((box) => !/^(⚠|Verify)/.test(box)),
      [],
    );
    assert.match(text, told);
  });
}

test('a throw that gives way to a return is asked about', () => {
  const version = (exit: string): Files => app(`if (job.data.id > 9) ${exit}; ${SAVE}`);
  assert.match(review(version("throw new Error('Hot')"), version('return')), /Failures: the worker no longer throws `Error: Hot`/);
});

test('a new call inside an old `try` is not taken for an old call that is now caught', () => {
  const mark = 'await db.pot.update({ where: { id: job.data.id }, data: { cracked: true } });';
  assert.doesNotMatch(review(app(tried(SEND, mark)), app(tried(mark + SEND, mark))), /now caught|no longer fails/);
  assert.doesNotMatch(review(app(SAVE + tried(SEND, '')), app(SAVE + tried(mark + SEND, ''))), /now caught|no longer fails/);
});

test('a new job that only makes requests is not asked about duplicates', () => {
  assert.doesNotMatch(review({ 'package.json': app('')['package.json'] }, app(POST + SAVE)), /Is a duplicate harmless/);
});

test('a new route is not said to cause the email of a job further down', () => {
  const before = app("await labels.add('print', {});");
  const route = "import express from 'express';\nimport { load } from './api';\nexpress().post('/pots', async () => { await load(1); });";
  assert.doesNotMatch(review(before, { ...before, 'routes.ts': route }), /gains a start/);
});

test('a timer that begins to enqueue a job is not taken for its schedule', () => {
  const version = (work: string): Files =>
    app(SAVE, '{ id }', {
      'sweep.ts': `import cron from 'node-cron';\nimport { load } from './api';\ncron.schedule('0 3 * * *', async function sweep() { ${work} });`,
    });
  assert.doesNotMatch(review(version(''), version('if (Math.random()) await load(1);')), /Schedule:/);
});

test('a name that is no longer used is not a removed job while its worker takes every name', () => {
  const once = "await labels.add('tag', {}); await labels.add('print', {});";
  const text = review(app(once), app("await labels.add('print', {});"));
  assert.match(text, /no enqueue under this name is found any more/);
  assert.doesNotMatch(text, /will not run/);
});

test('a field that is sent as null in one version has no new type', () => {
  const version = (value: string): Files => app('await db.pot.update({ data: { glaze: job.data.glaze } });', `{ glaze: ${value} }`);
  assert.doesNotMatch(review(version('null'), version('[]')), /Deploy|→/);
  assert.match(review(version("'matt'"), version('new Date()')), /hold `glaze` as `string`/);
});

test('a field that the old payload may have lacked too is no new finding', () => {
  const version = (payload: string): Files => app('job.data.glaze.trim();', payload);
  assert.deepEqual(boxes(review(version('{ ...JSON.parse(id) }'), version('{ id }'))), []);
});

test('the deploy and the rollback of a renamed field share a box, and so do the chains that gain one field', () => {
  const before = app('job.data.tint.trim();', '{ tint: id }');
  const [box, ...more] = boxes(
    review(
      before,
      edited(before, [
        ['data.tint', 'data.coat'],
        ['tint: id', 'coat: id'],
      ]),
    ),
  );
  assert.match(box, /^Deploy: .* no `coat`.* Rollback: .* `tint`/);
  assert.deepEqual(more, []);

  const both = (field: string, read: string): Files =>
    app(`${read} await labels.add('print', { ${field} });`, `{ id, ${field} }`, {
      'labels.ts': `${HEAD}new Worker('labels', async (job) => { ${read} });`,
    });
  const asked = boxes(review(both('', ''), both("size: 'l'", 'job.data.size.trim();')));
  assert.equal(asked.length, 1);
  assert.match(asked[0], /no `size`.* Likewise at/);
});

test('a timer that is put in front of another is not taken for it', () => {
  const timer = (time: string, work: string): string => `cron.schedule('${time}', () => ${work}());`;
  const version = (timers: string): Files =>
    app(SAVE, '{ id }', {
      'clock.ts': `${HEAD}import cron from 'node-cron';
async function count() { await db.pot.count(); }
async function sweep() { await db.pot.findMany(); }
async function weigh() { await db.clay.findMany(); }
export function main() { ${timer('0 1 * * *', 'count')}\n${timers} }`,
    });
  const text = review(version(timer('0 3 * * *', 'sweep')), version(`${timer('* * * * *', 'weigh')}\n${timer('0 3 * * *', 'sweep')}`));
  assert.match(text, /a new job, `weigh`/);
  assert.doesNotMatch(text, /Schedule:/);
});

test('the jobs that one function stops enqueuing share a box', () => {
  const version = (work: string): Files =>
    app(SAVE, '{ id }', { 'api.ts': app('')['api.ts'].replace(/await kiln.*/, `console.log(id); ${work}`) });
  const text = review(version("await kiln.add('fire', { id }); await labels.add('print', {});"), version(''));
  assert.deepEqual(boxes(text).filter((box) => /no longer enqueues/.test(box)).length, 1, text);
});

test('a deletion that only follows an error is not what a first run deletes', () => {
  const nightly = (work: string): string =>
    review({ 'package.json': app('')['package.json'] }, app(work, "{}, { repeat: { pattern: '0 3 * * *' } }"));
  assert.match(nightly('await db.pot.deleteMany({});'), /first run delete/);
  assert.doesNotMatch(nightly(tried(POST, 'await db.pot.deleteMany({});')), /first run delete/);
});

test('a deletion far under a call that makes other writes is not asked about', () => {
  const helpers = `async function prune() { await db.tag.deleteMany({}); }
    async function retag() { await prune(); await db.tag.updateMany({}); }`;
  const asked = (call: string): string => review(app(`${helpers} ${SAVE}`), app(`${helpers} ${SAVE}\n${call}`));
  assert.match(asked('await prune();'), /now deletes rows/);
  assert.doesNotMatch(asked('await retag();'), /now deletes rows/);
});

test('a helper that is given nothing is not said to have been in the transaction', () => {
  const version = (work: string): Files =>
    app(`const { stamp } = await import('./stamp');\n${work}`, '{ id }', {
      'stamp.ts': `${HEAD}export async function stamp() { await db.stamp.create({}); }`,
    });
  const work = `await stamp();\n${SAVE}\nawait db.shelf.update({});`;
  const [box = ''] = boxes(review(version(`await db.$transaction(async () => {\n${work}\n});`), version(work)));
  assert.match(box, /^Transaction: the one around `db.pot.update`/);
  assert.doesNotMatch(box, /stamp/);
});

test('a timer that goes by another name has not stopped', () => {
  const version = (name: string): Files =>
    app(SAVE, '{ id }', {
      'clock.ts': `${HEAD}import { CronJob } from 'cron';
export function early() { const job = new CronJob('0 1 * * *', async () => { await db.pot.count(); }); job.start(); }
export function late() { const ${name} = new CronJob('0 3 * * *', async () => { await db.clay.findMany(); }); ${name}.start(); }`,
    });
  assert.doesNotMatch(review(version('job'), version('nightly')), /no longer runs/);
});

test('a new variable that is tested under another name is not needed', () => {
  const relay = (use: string): string => review(app(SAVE), app(`const relay = process.env.KILN_RELAY;\n${use}\n${SAVE}`));
  assert.match(relay('await axios.get(relay);'), /now needs `KILN_RELAY`/);
  assert.doesNotMatch(relay('if (relay) { const url = new URL(relay); await axios.get(url); }'), /now needs/);
});

test('a new deletion by id is not asked what it matches', () => {
  const text = review(app(''), app('await db.tag.deleteMany({ where: { potId: job.data.id } });'));
  assert.match(text, /now deletes rows .* still expect those rows/);
});
