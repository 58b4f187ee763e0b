// Code that is written in another way, and does what it did.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Chain } from '../../src/model/chain';
import type { Report } from '../../src/model/report';
import { mixesBranches } from '../../src/reports/checklist/shared-worker';
import { app, HEAD, PACKAGE, review, SAVE, type Files } from './kiln';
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

for (const [old, now] of [
  ['pot && pot.shelf && pot.shelf.heat > 9', 'pot?.shelf?.heat > 9'],
  ["pot.state == 'dry'", "pot.state === 'dry'"],
  ['pot.isDry === true', 'pot.isDry'],
  ['pot.age > 86400', 'pot.age > 24 * 60 * 60'],
]) {
  test(`${old} is the same test as ${now}`, () => {
    const version = (condition: string): Files => app(`const pot = await db.pot.findFirst();\nif (${condition}) { ${SEND} }`);
    assert.doesNotMatch(review(version(old), version(now)), /Changed:/);
  });
}

test('a key is the same where one part is renamed and another is only worked out in another way', () => {
  const version = (start: string, key: string): Files =>
    edited(app(SAVE), [
      ['  await kiln.add', `  ${start}\n  await kiln.add`],
      ['{ attempts: 3 }', `{ jobId: \`${key}\` }`],
    ]);
  const before = version('const pot = id.trim(); const day = new Date();', '${pot}-${day}');
  assert.doesNotMatch(review(before, version('const pot = String(id); const today = new Date();', '${pot}-${today}')), /Duplicates|key/);
  assert.match(review(before, version('const pot = id.trim(); const day = new Date();', '${glaze}-${day}')), /Duplicates/);
});

test('a pattern that gives way to an interval of the same length is no other schedule', () => {
  const version = (when: string): Files =>
    app(SEND, '{ id }', { 'clock.ts': `import { kiln } from './api';\nawait kiln.upsertJobScheduler('fire', ${when}, { name: 'fire' });` });
  const before = version("{ pattern: '0 */2 * * * *' }");
  assert.doesNotMatch(review(before, version('{ every: 120000 }')), /schedule/i);
  assert.match(review(before, version('{ every: 60000 }')), /Schedule: it now runs every 1? ?min/);
});

test('a deletion that becomes a part of another write is not said to stop', () => {
  const before = app('await db.pot.update({ data: {} });\nawait db.lid.deleteMany({});');
  assert.deepEqual(boxes(review(before, app('await db.pot.update({ data: { lids: { deleteMany: {} } } });'))), []);
  assert.match(review(before, app('await db.pot.update({ data: {} });')), /no longer deletes rows in `db.lid.deleteMany`/);
});

test('an insert that goes is told without a box', () => {
  const text = review(app(`${SAVE}\nawait db.lid.create({ data: {} });`), app(SAVE));
  assert.match(text, /^Changed: one call of `db.lid.create` removed/m);
  assert.deepEqual(boxes(text), []);
});

test('a throw that gives way to a skip has one box', () => {
  const version = (exit: string, skip: string): Files =>
    app(`async function find() { const pot = await db.pot.findFirst(); if (!pot) { ${exit} } return pot; }
      const pot = await find(); ${skip} await db.lid.deleteMany({});`);
  const asked = boxes(review(version("throw new Error('Gone');", ''), version('return { gone: true };', "if ('gone' in pot) return;")));
  assert.equal(asked.length, 1);
  assert.match(asked[0], /no longer throws/);
});

test('a new branch of a dispatcher is no edit of the jobs beside it', () => {
  const fire = `if (job.name === 'fire') { ${SAVE} }`;
  const text = review(
    app(fire),
    app(
      `${fire}\nif (job.name === 'cool' || job.name === 'dry') {\nconsole.log(1);\nif (job.name === 'cool') await db.shelf.update({});\n}`,
    ),
  );
  assert.doesNotMatch(text, /kiln \/ fire/);
});

test('a deletion that a timer hands over to a new job has had its first run', () => {
  const SWEEP = 'await db.pot.deleteMany({ where: { cracked: true } });';
  const clock = (work: string): string =>
    `${HEAD}import cron from 'node-cron';\ncron.schedule('0 3 * * *', async function nightly() { ${work} });`;
  const before = { 'package.json': PACKAGE, 'clock.ts': clock(SWEEP) };
  const after = {
    'package.json': PACKAGE,
    'clock.ts': `import { Queue } from 'bullmq';\n${clock("await new Queue('sweep').add('sweep', {});")}\nnew Worker('sweep', async () => { ${SWEEP} });`,
  };
  assert.doesNotMatch(review(before, after), /first run|Timing:/);
});

test('a key that keeps all its parts raises no question, and one that several jobs lose raises one', () => {
  const keyed = (options: string): Files =>
    edited(app(SAVE), [
      [
        "await kiln.add('fire', { id }, { attempts: 3 });",
        `await kiln.add('fire', { id }, ${options});\nawait labels.add('print', {}, ${options});`,
      ],
    ]);
  const before = keyed('{ jobId: `${glaze}`, removeOnComplete: true, removeOnFail: 0 }');
  assert.doesNotMatch(review(before, edited(before, [['${glaze}`', '${glaze}_0`']])), /Duplicates/);
  const asked = boxes(review(before, keyed('{ removeOnComplete: true, removeOnFail: 0 }')));
  assert.equal(asked.length, 1);
  assert.match(asked[0], /What keeps the same job from being queued twice\? This holds for `kiln.* and `labels/);
});

test('jobs that move to another library are the same jobs, and share one box', () => {
  const version = (queue: string, workers: string): Files => ({
    'package.json': PACKAGE.replace('"bullmq"', '"bull": "4.0.0", "bullmq"'),
    'kiln.ts': `${HEAD.replace(/.*api.*/, '')}${queue}\nconst kiln = new Queue('kiln');\n${workers}
      export const load = (id) => Promise.all([kiln.add('fire', { id }), kiln.add('cool', { id })]);`,
  });
  const before = version(
    "import Queue from 'bull';",
    `kiln.process('fire', async (job) => { ${SAVE} });\nkiln.process('cool', async (job) => { ${SEND} });`,
  );
  const after = version(
    "import { Queue } from 'bullmq';",
    `new Worker('kiln', async (job) => {\nif (job.name === 'fire') { ${SAVE} }\nif (job.name === 'cool') { ${SEND} }\n});`,
  );
  const text = review(before, after);
  assert.doesNotMatch(text, /a new job|no worker handles|removed/);
  assert.equal(boxes(text).length, 1);
  assert.match(text, /jobs move from `bull` to `bullmq`/);
});

test('a write is not said to stop where a new function that is not followed takes its place', () => {
  const before = app('const saved = await db.lid.deleteMany({});\nconsole.log(saved);');
  const after = app('const saved = stackAll(job.data.id);\nconsole.log(saved);');
  after['worker.ts'] = `import { stackAll } from './missing';\n${after['worker.ts']}`;
  assert.doesNotMatch(review(before, after), /no longer deletes/);
});

test('a job is not given the steps of a branch beside it', () => {
  const job = (id: string, line: number): Chain =>
    ({
      id,
      queue: 'kiln',
      reach: {},
      consumers: [{ file: 'worker.ts', line: 1, dispatch: 'name', body: { file: 'worker.ts', line } }],
      effects: [{ file: 'worker.ts', line: 6, path: [] }],
    }) as unknown as Chain;
  const mixes = (...chains: Chain[]): boolean => mixesBranches(chains[0], { chains } as Report);
  assert.equal(mixes(job('cool', 8), job('fire', 5)), true);
  // Both labels fall through to the one step.
  assert.equal(mixes(job('cool', 4), job('fire', 5)), false);
});

test('an enqueue that is drawn out into a function has no new producer', () => {
  const wrapped = edited(app(SAVE), [
    [
      "  await kiln.add('fire', { id }, { attempts: 3 });\n}",
      "  await fire(id);\n}\nexport const fire = (id) => kiln.add('fire', { id }, { attempts: 3 });",
    ],
  ]);
  assert.doesNotMatch(review(app(SAVE), wrapped), /enqueued by/);
});

test('a query that the job no longer comes to has lost no part', () => {
  const version = (list: string, note: string): Files =>
    app(`for (const pot of ${list}) await mailer.sendMail({ to: pot.buyer });`, '{ id }', {
      'pots.ts': `${HEAD}export const soldOn = (shelf) => db.pot.findMany({ where: { shelf } });\n${note}`,
    });
  const before = version("await (await import('./pots')).soldOn(job.data.id)", 'export const shelf = 1;');
  assert.doesNotMatch(review(before, version('job.data.id', '')), /the query loses/);
});
