// Code that is written in another way, and does what it did.
import assert from 'node:assert/strict';
import { test } from 'node:test';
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

test('a write that becomes a part of another is not said to stop', () => {
  const before = app('await db.pot.create({ data: {} });\nawait db.lid.create({ data: {} });');
  assert.deepEqual(boxes(review(before, app('await db.pot.create({ data: { lid: { create: {} } } });'))), []);
  assert.match(review(before, app('await db.pot.create({ data: {} });')), /no longer writes to the database in `db.lid.create`/);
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
