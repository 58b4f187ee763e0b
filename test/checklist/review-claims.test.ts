// A box claims no more than the code bears out, and is asked once.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { identityOf, phrase } from '../../src/reports/checklist/phrase';
import { app, HEAD, PACKAGE, review, SAVE, type Files } from './kiln';
import { boxes, edited } from './reviews';

test('the guard of a new call is not paired with the old guard of another', () => {
  const helper = 'async function cool(id) { await db.pot.update({ where: { id }, data: { heat: 0 } }); }';
  const before = app(`if (job.data.id !== 7) { ${SAVE} }`);
  const after = app(`${helper}\nif (job.data.id === 7) { await cool(job.data.id); return; }\n${SAVE}`);
  assert.doesNotMatch(review(before, after), /Condition/);
  assert.match(review(before, edited(before, [['!== 7', '=== 7']])), /Condition of `db.pot.update`/);
});

const withGlaze = (work: string): Files => app(`${SAVE}\n${work}`, '{ id, glaze }');
const STORE = 'await db.pot.update({ data: { glaze: job.data.glaze } });';

test('a field that is only read unguarded would be undefined, and one box says so', () => {
  const text = review(app(SAVE), withGlaze(STORE));
  assert.match(text, /the worker now reads the field `glaze`/);
  assert.doesNotMatch(text, /needs|Verify/);
  assert.match(text, /Deploy: jobs already queued have no `glaze`.* would get `undefined`/);
  const back = review(withGlaze(STORE), app(SAVE));
  assert.match(back, /Rollback: new jobs lack `glaze`, and the old worker reads it unguarded.* would get `undefined`/);
  assert.doesNotMatch(back, /cannot run them/);
});

test('a field without which the worker throws is needed', () => {
  const strict = withGlaze('job.data.glaze.trim();');
  assert.match(review(app(SAVE), strict), /now needs `glaze`[^]*reads it unguarded\. Add a default/);
  assert.match(review(strict, app(SAVE)), /the old worker needs `glaze`.* cannot run them/);
});

test('a reworded box is recognised as the item of the full checklist', () => {
  const item = phrase('checklist.rollback.needs', { names: ['glaze'] });
  assert.deepEqual(identityOf({ ...phrase('review.field.undefinedBefore'), standsFor: item }), identityOf(item));
});

for (const [use, work, isAsked] of [
  ['a log', 'console.log(`glaze ${job.data.glaze}`);', false],
  ['a log, by way of a variable', 'const { glaze: coat } = job.data; console.info({ coat });', false],
  ['a job id', "await labels.add('print', {}, { jobId: `label-${job.data.glaze}` });", false],
  ['a log and a job id', "const { glaze } = job.data; console.log(glaze); await labels.add('print', {}, { jobId: glaze });", false],
  ['an option of a request', "const options = { headers: job.data.glaze }; await axios.get('https://kiln.test', options);", false],
  ['a log and a row', `console.log(job.data.glaze); ${STORE}`, true],
  ['a log and a row, by way of a variable', 'const coat = job.data.glaze; console.log(coat); await db.pot.update({ coat });', true],
  ['the body of a request', "await axios.post('https://kiln.test', { glaze: job.data.glaze });", true],
  ['the payload of the next job', "await labels.add('print', { glaze: job.data.glaze }, { jobId: 'label' });", true],
] as const) {
  test(`a field that goes into ${use} has ${isAsked ? 'a' : 'no'} box`, () => {
    assert.equal(/Deploy: jobs already/.test(review(app(SAVE), withGlaze(work))), isAsked);
    assert.equal(/Rollback/.test(review(withGlaze(work), app(SAVE))), isAsked);
  });
}

const nightly = (pattern: string): string => `await kiln.add('fire', { id: 1 }, { repeat: { pattern: '${pattern}' } });`;
const clock = (code: string): Files => ({ 'clock.ts': `import { kiln } from './api';\n${code}\n` });

test('a schedule whose function nothing calls is not said to run', () => {
  const plan = `export async function plan() { ${nightly('0 3 * * *')} }`;
  const IF_CALLED = /03:00, but only if `plan` is called, and no call of it was found/;
  const scheduled = app(SAVE, '{ id }', clock(plan));
  assert.match(review(app(SAVE), scheduled), IF_CALLED);
  assert.match(review({ 'package.json': PACKAGE }, scheduled), IF_CALLED);
  assert.doesNotMatch(review(app(SAVE), app(SAVE, '{ id }', clock(`${plan}\nawait plan();`))), /only if/);
});

test('a file with a syntax error hides no schedule of another file', () => {
  const version = (code: string, shelf: string): Files =>
    app("await (await import('./shelf')).stack();", '{ id }', { ...clock(code), 'shelf.ts': shelf });
  const shelf = `${HEAD}export async function stack() { await db.pot.update({}); }`;
  const broken = shelf.replace('export', '<<<<<<< ours\nexport');
  const before = version(nightly('0 3 * * *'), shelf);
  assert.match(review(before, version(nightly('0 * * * *'), broken)), /not known[^]*Schedule: it now runs every hour/);
  assert.match(review(before, version('', broken)), /not known[^]*Schedule: the code no longer runs it/);
  assert.doesNotMatch(review(before, edited(before, [["await kiln.add('fire', { id: 1 }", '<<<<<<< ours\n(( `']])), /Schedule:/);
});

test('deletions that give way to updates in several chains share a box', () => {
  const version = (method: string): Files =>
    app(`await db.pot.${method}({ where: { id: job.data.id } });`, '{ id }', {
      'labels.ts': `${HEAD}new Worker('labels', async (job) => {\nawait db.label.${method}({ where: { id: job.data.id } });\n});\n`,
    });
  const asked = boxes(review(version('delete'), version('update')));
  assert.equal(asked.length, 1);
  assert.match(asked[0], /gives way to an update of its table: `db.pot.update` .* and `db.label.update`/);
});

test('a new job that enqueues before it updates its row can enqueue twice', () => {
  const asked = (work: string): string => review({ 'package.json': PACKAGE, 'labels.ts': app('')['labels.ts'] }, app(work));
  const print = (options: string): string => `await labels.add('print', {}, ${options});`;
  assert.match(asked(print('{}') + SAVE), /If `db.pot.update` .* fails, the retry enqueues `labels.*` again/);
  const guard = "const pot = await db.pot.findFirst(); if (pot.status === 'done') return;";
  const mark = "await db.pot.update({ data: { status: 'done' } });";
  assert.match(asked(guard + print('{}') + mark), /the retry enqueues/);
  assert.doesNotMatch(asked(guard + mark + print('{}') + SAVE), /the retry enqueues/);
  assert.doesNotMatch(asked(SAVE + print('{}')), /the retry enqueues/);
  assert.doesNotMatch(asked(print('{ jobId: job.data.id }') + SAVE), /the retry enqueues/);
});

test('a new job is not said to enqueue what only one of several targets would', () => {
  const asked = (key: string): string =>
    review(
      { 'package.json': PACKAGE, 'labels.ts': app('')['labels.ts'] },
      app(`const ways = { loud: { async go() { await labels.add('print', {}); } }, quiet: { async go() { ${SAVE} } } };
        await ways[${key}].go();`),
    );
  assert.match(asked("'loud'"), /enqueues `labels/);
  assert.doesNotMatch(asked('job.data.user.way + 1'), /enqueues `labels/);
});
