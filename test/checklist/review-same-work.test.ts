// Code that is written in another way, and does what it did.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { app, HEAD, review, SAVE, type Files } from './kiln';
import { boxes, edited } from './reviews';

const SEND = 'await mailer.sendMail({ to: job.data.id });';

test('a deletion that moves into a transaction is not new', () => {
  const before = app('await db.pot.delete({ where: { id: job.data.id } });');
  const after = app(
    'await db.$transaction(async (tx) => { const { id } = job.data; await tx.pot.delete({ where: { id }, select: { shelf: true } }); });',
  );
  assert.doesNotMatch(review(before, after), /deletes|new call/);
});

test('a second way to an email that the job sent already is no new email', () => {
  assert.doesNotMatch(review(app(SEND), app(`if (job.data.id > 9) { ${SEND} return; }\n${SEND}`)), /now sends/);
  assert.match(review(app(SAVE), app(SAVE + SEND)), /now sends an email/);
});

test('a test that is given a name is the same test', () => {
  const before = app(`if (job.data.id > 9 && job.data.id < 20) return;\n${SEND}`);
  const after = app(`const isBig = job.data.id > 9;\nif (isBig && job.data.id < 20) return;\n${SEND}`);
  assert.doesNotMatch(review(before, after), /Condition|skipped/);
});

test('a key whose variable is renamed is the same key', () => {
  const before = edited(app(SAVE), [['{ attempts: 3 }', '{ jobId: `fire-${glaze}` }']]);
  const after = edited(before, [
    ['(id, glaze)', '(id, coat)'],
    ['${glaze}', '${coat}'],
  ]);
  assert.doesNotMatch(review(before, after), /Changed:|Duplicates/);
});

test('an edit under a worker that several jobs share is told of the worker, and not of one job', () => {
  const version = (heat: number): Files =>
    app(`async function warm() { await db.pot.update({ data: { heat: ${heat} } }); }\nawait warm();`, '{ id }', {
      'cool.ts': "import { kiln } from './api';\nexport const cool = (id) => kiln.add('cool', { id });",
    });
  assert.match(review(version(1), version(2)), /under the worker of `kiln`, which several jobs share/);
});

test('an edit on the way to an enqueue is told as that', () => {
  const after = edited(app(SAVE), [['  await kiln.add', '  id = Number(id);\n  await kiln.add']]);
  assert.match(review(app(SAVE), after), /edits `load` .*, on the way to an enqueue of `kiln/);
});

test('a write that a catch made before is not new there', () => {
  const version = (receiver: string): Files => ({
    ...app(''),
    'worker.ts': `${HEAD}const mark = (id) => db.shelf.update({ where: { id } });
      new Worker('kiln', async (job) => { try { ${SAVE} } catch (error) { await ${receiver}; throw error; } });`,
  });
  const text = review(version('db.shelf.update({ where: { id: job.data.id } })'), version('mark(job.data.id)'));
  assert.deepEqual(boxes(text), []);
});
