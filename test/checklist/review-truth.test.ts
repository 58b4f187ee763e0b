// A review claims only what the code shows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

interface Version {
  /** The body of the handler. */
  work: string;
  more?: string;
  api?: string;
  options?: string;
}

const app = ({ work, more = '', api = '', options = '{ attempts: 3 }' }: Version): Record<string, string> => ({
  'package.json':
    '{ "dependencies": { "bullmq": "5.0.0", "nodemailer": "6.0.0", "@prisma/client": "5.0.0", "pigeon-post": "1.0.0", "knex": "3.0.0", "ioredis": "5.0.0" } }',
  'api.ts': `import { Queue } from 'bullmq';
export const plots = new Queue('plots');
export async function rent(id) {
  await plots.add('water', { id }, ${options});
}
${api}
`,
  'worker.ts': `import { Worker, UnrecoverableError } from 'bullmq';
import nodemailer from 'nodemailer';
import { PrismaClient } from '@prisma/client';
import { release } from 'pigeon-post'; import Knex from 'knex'; import Redis from 'ioredis';
import { plots } from './api';
const mailer = nodemailer.createTransport({});
const db = new PrismaClient(), knex = Knex({}), redis = new Redis();
${more}
new Worker('plots', async (job) => {
${work}
});
`,
});

const SEND = 'await mailer.sendMail({ to: job.data.id });';
const SAVE = 'await db.plot.update({ where: { id: job.data.id } });';
const LOAD = 'const plot = await db.plot.findFirst();';
const DRY = "if (job.data.id > 9) throw new Error('Dry');";
const FINAL = "if (job.data.id > 9) throw new UnrecoverableError('Dry');";
const caught = (work: string, handler = ''): string => `try { ${work} } catch (error) { ${handler} }`;
const PASS_FINAL = 'if (error instanceof UnrecoverableError) throw error;';
const once = (work: string): Version => ({ work, options: '{}' });

function review(before: Version | string, after: Version | string): string {
  const [old, now] = [before, after].map((version) => app(typeof version === 'string' ? { work: version } : version));
  assert.doesNotMatch(reviewOf(old, now, 'zh-CN').replace(/`.*?`/g, ''), /[{}]|\bthe\b/);
  return reviewOf(old, now);
}

const BOXES: [name: string, before: Version | string, after: Version | string, ...boxes: RegExp[]][] = [
  ['a new throw before any send', SAVE, DRY + SAVE],
  ['a new throw after a send', SEND, SEND + DRY, /`Error: Dry` .* comes after `mailer.sendMail` .* has 3 tries/],
  ['a new throw under a catch that throws all again', caught(SEND, 'throw error;'), caught(SEND + DRY, 'throw error;'), /is new/],
  ['a new throw under a catch that passes on others only', caught(SEND, PASS_FINAL), caught(SEND + DRY, PASS_FINAL)],
  ['a new throw of the type that the catch passes on', caught(SEND, PASS_FINAL), caught(SEND + FINAL, PASS_FINAL), /with no retry/],
  ['a final throw that a catch replaces', caught(SEND, 'throw new Error();'), caught(SEND + FINAL, 'throw new Error();')],
  ['a throw with other words', DRY + SAVE, DRY.replace('Dry', 'This plot has had no rain for weeks') + SAVE],
  ['an error that is wrapped now', caught(SEND, 'throw error;'), caught(SEND, "throw new Error('Not saved');")],
  [
    'a new throw, with an unknown number of tries',
    { work: SEND, options: '{ attempts: id.tries }' },
    { work: SEND + DRY, options: '{ attempts: id.tries }' },
  ],
  ['a catch that now throws, with one try', once(caught(SEND)), once(caught(SEND, 'throw error;'))],
  ['a catch that now throws, with retries', caught(SAVE, 'return;'), caught(SAVE, 'throw error;'), /may `db.plot.update` .* run again/],
  ['a catch that now throws, as the job gets its retries', once(caught(SAVE)), caught(SAVE, 'throw error;'), /^Idempotency/],
  ['a catch that now throws some errors', caught(SAVE), caught(SAVE, PASS_FINAL)],
  [
    'a new catch over a read that the work needs',
    LOAD + caught(SEND),
    caught(LOAD + caught(SEND)),
    /an error in `db.plot.findFirst` .* no longer fails the job/,
  ],
  ['a new catch over a read alone', LOAD + SAVE, caught(LOAD) + SAVE],
  ['a new catch that is followed by a throw', SAVE, `let failed; ${caught(SAVE, 'failed = error;')} if (failed) throw failed;`],
  ['a write in a catch that then returns', caught(SEND, 'throw error;'), caught(SEND, `if (error.code) { ${SAVE} return; } throw error;`)],
  [
    'a new early return on a flag that a call gives',
    SAVE,
    `const { isPaid } = await release({ id: job.data.id });\nif (!job.data.trial && !isPaid) return;\n${SAVE}`,
    /now reads `trial` .* which no enqueue sends/,
  ],
  [
    'a job that enqueues itself through a helper',
    SAVE,
    {
      work: `${SAVE}\nawait again(job.data.id);`,
      more: "async function again(id) {\nawait plots.add('water', { id }, { delay: 9, attempts: 3 });\n}",
    },
    /the job now enqueues itself, in `plots.add`/,
  ],
  [
    'an email that a call which is not followed may send',
    SEND,
    'await release(job.data.id);',
    /now calls `release` .* Is that work still done/,
  ],
  [
    'an email that is only sent after an error',
    caught(SAVE),
    caught(SAVE, SEND),
    /`mailer.sendMail` \(worker.ts:10\) \(only after an error\)/,
  ],
  ['a field that new jobs lack too is left to its finding', SAVE, `${SAVE} job.data.bed.trim();`],
  ['a deletion in the middle of a chain of calls', '', "await knex('plots').delete().where('dry', true);", /now deletes rows/],
  ['an update that goes to a cache now', SAVE, "await redis.set('plot', 1);"],
];

for (const [name, before, after, ...expected] of BOXES) {
  test(name, () => {
    const text = review(before, after);
    const asked = boxes(text).filter((box) => !/^(⚠|✖|Verify)/.test(box));
    assert.equal(asked.length, expected.length, text);
    for (const [index, box] of expected.entries()) assert.match(asked[index], box);
  });
}

test('the call to fail in an experiment is one that can fail the job', () => {
  const work = `${SEND}\n${caught('await db.note.create({});')}\n${SAVE}`;
  assert.match(review(once(work), work), /Verify: Make `db.plot.update` .* throw once/);
  const detached = `${SEND}\n${caught(SAVE)}`;
  assert.doesNotMatch(review(once(detached), detached), /Verify/);
});

test("a new job's insert is not repeated by a failure in another branch", () => {
  const added = (work: string): string => reviewOf({ 'package.json': app({ work })['package.json'] }, app({ work }));
  assert.match(added(`await db.note.create({}); ${SAVE}`), /the retry runs `db.note.create` again/);
  assert.doesNotMatch(added(`if (job.data.id) { await db.note.create({}); return; } ${SAVE}`), /the retry runs/);
});

test('a field that is read in a way that is not followed is still needed', () => {
  assert.doesNotMatch(review('job.data.id.trim();', 'release().data.id.trim();'), /no longer needs/);
  assert.match(review('job.data.id.trim();', 'release();'), /no longer needs `id`/);
});

test("a new producer's options are no change, and one producer's change names it", () => {
  const other = (delay: number): Version => ({
    work: SAVE,
    api: `export function extend(id) { return plots.add('water', { id }, { attempts: 3, delay: ${delay} }); }`,
  });
  assert.match(review(SAVE, other(1000)), /^Changed: now enqueued by `extend`$/m);
  assert.match(review(other(1000), other(2000)), /^Changed: delay 1 s → 2 s for `extend`$/m);
});

test('one call with two effects is one new call', () => {
  const more = 'async function tidy() {\nawait db.note.deleteMany({});\nawait db.plot.updateMany({});\n}';
  assert.match(review({ work: '', more }, { work: 'await tidy();', more }), /a new call of `tidy`/);
});

test('a variable that the worker may have read before is not new', () => {
  assert.match(review(SAVE, `${SAVE} release(process.env.WELL);`), /now reads `WELL`/);
  assert.doesNotMatch(review(`${SAVE} release(release().WELL);`, `${SAVE} release(process.env.WELL);`), /now reads/);
});

test('a producer that is unresolved now is not said to be gone', () => {
  const before = app({ work: SAVE });
  const text = reviewOf(before, edited(before, [["plots.add('water'", "new Queue(id.queue).add('water'"]]));
  assert.doesNotMatch(text, /no longer enqueue/);
});

test('chains of one name are told apart by their library', () => {
  const before = {
    ...app({ work: SAVE }),
    'old.ts': "import Bull from 'bull';\nnew Bull('plots').process('water', async (job) => job.data.id);\n",
  };
  assert.match(reviewOf(before, edited(before, [['=> job.data.id', '=> job.data.id + 1']])), /`plots \/ water \(bull\)`/);
});

test('a field that the worker now needs, and that queued jobs lack', () => {
  const before = app({ work: SAVE });
  const after = edited(before, [
    ['{ id }', "{ id, bed: 'north' }"],
    [SAVE, `${SAVE} job.data.bed.trim();`],
  ]);
  assert.match(reviewOf(before, after), /Deploy: jobs already queued have no `bed`/);
});

test('a field that is now read under a condition is still needed', () => {
  assert.doesNotMatch(review(SEND, `${LOAD} if (plot.isDry) { ${SEND} }`), /no longer needs/);
});

test('a send that the worker leaves to its copy in an unedited file is not gone', () => {
  const before = {
    ...app({ work: SEND }),
    'notice.ts': `import nodemailer from 'nodemailer';\nconst mailer = nodemailer.createTransport({});\nexport async function notify(job) { ${SEND} }`,
  };
  const after = edited(before, [
    [SEND, 'await notify(job);'],
    ['import { plots }', "import { notify } from './notice';\nimport { plots }"],
  ]);
  assert.deepEqual(boxes(reviewOf(before, after)), []);
});

test('a workflow that is still exported is not said to have no worker', () => {
  const before = {
    'package.json':
      '{ "dependencies": { "@temporalio/client": "1.11.0", "@temporalio/worker": "1.11.0", "@temporalio/workflow": "1.11.0" } }',
    'flows.ts': `export async function sow() {}
export async function sowAgain() {}`,
    'worker.ts': `import { Worker } from '@temporalio/worker';
export const run = (taskQueue) => Worker.create({ taskQueue, workflowsPath: require.resolve('./flows') });`,
    'api.ts': `import { Client } from '@temporalio/client';
export const start = () => new Client().workflow.start('sow', { taskQueue: 'beds', workflowId: 'one' });`,
  };
  const text = reviewOf(before, edited(before, [["start('sow'", "start('sowAgain'"]]));
  assert.match(text, /no longer enqueued by `start`/);
  assert.doesNotMatch(text, /no worker handles|is removed/);
});

test('a worker that is removed is one box, and not one for each of its steps', () => {
  const before = app({ work: DRY + SEND + SAVE });
  const asked = boxes(reviewOf(before, { ...before, 'worker.ts': '' })).filter((box) => !/^(⚠|✖)/.test(box));
  assert.deepEqual(
    asked.map((box) => box.split(':')[0]),
    ['Deploy'],
  );
});

test('a new call that sends an email and reports on it is one box', () => {
  const more = `async function notify(job) {\n${SEND}\nawait fetch('https://log.example', { method: 'POST' });\n}`;
  const asked = boxes(review({ ...once(''), more }, { ...once('await notify(job);'), more }));
  assert.equal(asked.length, 1);
  assert.match(asked[0], /now sends an email in `notify`/);
});

test('a new workflow that is started on one of its queues is not said to be unfed on the others', () => {
  const before = {
    'package.json': '{ "dependencies": { "@temporalio/client": "1.11.0", "@temporalio/worker": "1.11.0" } }',
    'flows.ts': 'export async function sow() {}\n',
    'worker.ts': `import { Worker } from '@temporalio/worker';
await Worker.create({ taskQueue: 'beds', workflowsPath: require.resolve('./flows') });
await Worker.create({ taskQueue: 'pots', workflowsPath: require.resolve('./flows') });`,
    'api.ts': `import { Client } from '@temporalio/client';
const client = new Client();
export const inBeds = () => client.workflow.start('sow', { taskQueue: 'beds' });
export const inPots = () => client.workflow.start('sow', { taskQueue: 'pots' });
`,
  };
  const text = reviewOf(before, {
    ...before,
    'flows.ts': `${before['flows.ts']}export async function reap() {}`,
    'api.ts': `${before['api.ts']}export const end = () => client.workflow.start('reap', { taskQueue: 'beds' });`,
  });
  assert.match(text, /## beds \/ reap/);
  assert.doesNotMatch(text, /pots \/ reap|What starts it/);
});

test('a job that had no worker is no new fault when its queue gets a worker for another', () => {
  const before = { 'api.ts': "import { Queue } from 'bullmq';\nconst plots = new Queue('plots');\nawait plots.add('weed', {});" };
  const worker =
    "import { Worker } from 'bullmq';\nnew Worker('plots', async (job) => { switch (job.name) { case 'water': return; default: throw new Error(); } });";
  const text = reviewOf(before, { ...before, 'worker.ts': worker });
  assert.match(text, /plots \/ water/);
  assert.doesNotMatch(text, /New: No worker/);
});

test('a delay is questioned only for a job that is given something', () => {
  const delayed = (payload: string): string[] => {
    const version = (options: string) => edited(app({ work: SAVE, options }), [["'water', { id }", `'water', ${payload}`]]);
    return boxes(reviewOf(version('{}'), version('{ delay: 500000 }')));
  };
  assert.match(delayed('{ id }').join(), /^Timing/);
  assert.deepEqual(delayed('{}'), []);
});

test('a fault is not new where the first of its places is gone', () => {
  const sender = "import { plots } from './api';\nawait plots.add('water', { id: 1, key: process.env.PUMP_API_KEY });";
  const after = { ...app({ work: SAVE }), 'second.ts': sender };
  assert.match(reviewOf(app({ work: SAVE }), after), /New: `key` holds a credential/);
  assert.doesNotMatch(reviewOf({ ...after, 'first.ts': sender }, after), /New: `key`/);
});

test('a fault that moves to another file is not new', () => {
  const sender = "import { plots } from './api';\nawait plots.add('water', { id: 1, key: process.env.PUMP_API_KEY });";
  assert.doesNotMatch(
    reviewOf({ ...app({ work: SAVE }), 'first.ts': sender }, { ...app({ work: SAVE }), 'second.ts': sender }),
    /New: `key`/,
  );
});

test('options that are now spread from something unknown are not said to be gone', () => {
  const version = (options: string): Version => ({ work: SAVE, options });
  const named = version('{ delay: id.options.delay, jobId: id.options.jobId }');
  assert.doesNotMatch(review(named, version('{ ...id.options }')), /delay|key/);
  assert.match(review(named, version('{}')), /delay set at run time → none/);
});

test('chains that share a section say once what was not followed', () => {
  const version = (attempts: number) =>
    edited(
      app({
        work: `switch (job.name) { case 'water': await release(1); return; case 'weed': await release(2); return; }`,
        api: `await plots.add('weed', {}, { attempts: ${attempts} });`,
        options: `{ attempts: ${attempts} }`,
      }),
      [['; return; case', '; return;\ncase']],
    );
  assert.equal(reviewOf(version(3), version(2)).match(/Not followed/g)?.length, 1);
});

test('a condition before an enqueue in a worker is asked about once, and not for each of the two jobs', () => {
  const version = (limit: number): Record<string, string> => ({
    ...app({ work: `if (job.data.id > ${limit}) await beds.add('dig', {});`, more: "import { beds } from './beds';" }),
    'beds.ts':
      "import { Queue, Worker } from 'bullmq';\nexport const beds = new Queue('beds');\nnew Worker('beds', () => fetch('https://beds.test'));",
  });
  assert.equal(boxes(reviewOf(version(1), version(2))).length, 1);
});

test('a branch for another queue, and a binding that the change also declares, raise no question', () => {
  const version = (branch: string, declared: string): Record<string, string> => ({
    'package.json': '{ "devDependencies": { "wrangler": "4.0.0" } }',
    'wrangler.toml': `name = "garden"\nmain = "index.ts"\n[[queues.consumers]]\nqueue = "plots"\n[[queues.consumers]]\nqueue = "beds"\n${declared}`,
    'index.ts': `export default { async queue(batch, env) {\n${branch}\nawait fetch('https://pump.test', { method: 'POST' });\n} };`,
  });
  const branch = "if (batch.queue.includes('beds')) { await env.SEEDS.list(); return; }";
  const asked = (declared: string): string => boxes(reviewOf(version('', ''), version(branch, declared))).join('\n');
  assert.doesNotMatch(asked('[[r2_buckets]]\nbinding = "SEEDS"'), /Condition|SEEDS/);
  assert.match(asked(''), /needs `SEEDS`/);
});

test('a timer that moves to another file is neither new nor gone', () => {
  const head = "import cron from 'node-cron';\nimport { sweep } from './sweep';\n";
  const shared = {
    'package.json': '{ "dependencies": { "node-cron": "3.0.0", "@prisma/client": "5.0.0" } }',
    'sweep.ts':
      "import { PrismaClient } from '@prisma/client';\nexport async function sweep() { await new PrismaClient().visit.deleteMany({}); }",
  };
  const before = { ...shared, 'main.ts': `${head}cron.schedule('0 * * * *', () => { console.log('hourly'); sweep(); });` };
  const text = reviewOf(before, { ...shared, 'timers.ts': `${head}export function arm() { cron.schedule('0 * * * *', sweep); }` });
  assert.doesNotMatch(text, /New job|is gone|is new|is removed/);
});

test('a query counts only for the calls that get its own result out of Promise.all', () => {
  const version = (where: string): string => `
    const [plots, beds] = await Promise.all([db.plot.findMany({ where: { ${where} } }), db.bed.findMany({ where: { dry: true } })]);
    for (const bed of beds) await mailer.sendMail({ to: bed.owner });
    for (const plot of plots) await db.plot.update({ where: { id: plot.id } });`;
  const [box, ...others] = boxes(review(version('size: 1'), version('size: 2')));
  assert.match(box, /^Condition of `db.plot.update`/);
  assert.deepEqual(others, []);
});

test('a worker that was there but unresolved brings no new warning', () => {
  const version = (queue: string): Record<string, string> => ({
    ...app({ work: SAVE }),
    'worker.ts': `import { Worker } from 'bullmq';\nimport { water } from './water';\nexport const serve = (name) => new Worker(name, water);\nserve(${queue});`,
    'water.ts': `import nodemailer from 'nodemailer';\nconst mailer = nodemailer.createTransport({});\nexport async function water(job) { ${caught(SEND)} }`,
  });
  const text = reviewOf(version('process.argv[2]'), version("'plots'"));
  assert.doesNotMatch(text, /⚠ New|workers 0/);
  assert.match(reviewOf({ ...version("'plots'"), 'worker.ts': '' }, version("'plots'")), /⚠ New/);
});

test('a new job that deletes the records it is sent for is asked what refers to them, and one that sweeps what it matches', () => {
  const asked = (where: string): string[] => {
    const added = `import { Queue, Worker } from 'bullmq';\nimport { PrismaClient } from '@prisma/client';\nconst db = new PrismaClient();
      await new Queue('beds').add('clear', { id: 1 });\nnew Worker('beds', (job) => db.bed.deleteMany({ where: { ${where} } }));`;
    return boxes(reviewOf(app({ work: SAVE }), { ...app({ work: SAVE }), 'beds.ts': added }));
  };
  assert.match(asked('plotId: job.data.id').join(), /What else refers to those rows/);
  assert.match(asked('dry: true').join(), /What does that match in production/);
});

test('a throw that only puts the job off is no failure', () => {
  const more = "import { DelayedError } from 'bullmq';";
  const work = `if (job.data.id > 9) { await job.moveToDelayed(Date.now() + 5000, job.token); throw new DelayedError(); } ${SAVE}`;
  assert.doesNotMatch(review({ work: SAVE, more }, { work, more }), /Failures/);
});
