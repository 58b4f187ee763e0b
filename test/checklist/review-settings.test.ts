import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

const APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0", "nodemailer": "^6.0.0", "@prisma/client": "^5.0.0", "node-cron": "^3.0.0" } }',
  'queue.ts': `import { Queue } from 'bullmq';
export const plots = new Queue('plots', { connection: { port: 6379 } });
`,
  'api.ts': `import { plots } from './queue';
export async function rent(plot) {
  await plots.add('greet', { id: plot.id, tenant: plot.tenant }, { attempts: 3, priority: 7 });
}
await plots.upsertJobScheduler('water', { pattern: '0 6 2 * *' }, { name: 'water' });
`,
  'worker.ts': `import { Worker } from 'bullmq';
import nodemailer from 'nodemailer';
import { PrismaClient } from '@prisma/client';
const mailer = nodemailer.createTransport({});
const db = new PrismaClient();
async function greet(job) {
  const { id, tenant } = job.data;
  if (tenant) console.log(tenant.name);
  await mailer.sendMail({ subject: id });
}
async function water() {
  await db.tap.update({ where: { id: 1 }, data: { open: true } });
}
new Worker('plots', async (job) => {
  if (job.name === 'greet') return greet(job);
  if (job.name === 'water') return water();
},
{ lockDuration: 1000 });
`,
};

type Edit = [from: string, to: string];
const review = (...edits: Edit[]): string => reviewOf(APP, edited(APP, edits));

test('a field that was read before, and is always sent, is not newly needed', () => {
  const text = review(['if (tenant) console.log', 'console.log']);
  assert.match(text, /The change edits `greet`/);
  assert.doesNotMatch(text, /now needs/);
});

test('an edit to the call that makes the queue or the worker touches all its chains', () => {
  assert.match(review(['6379', 'port()']), /edits `new Queue` \(queue.ts:2\), in 2 chains/);
  assert.match(review(['lockDuration: 1000', 'lockDuration: lock()']), /edits `new Worker` \(worker.ts:14\), in 2 chains/);
});

test('a queue that a getter makes is found, and another queue of the file is not touched', () => {
  const before = edited(APP, [
    [
      "export const plots = new Queue('plots', { connection: { port: 6379 } });",
      `export const plots = new Queue('plots');
class Shed {
  get queue() { return (this.made ||= new Queue('shed', { connection: { port: 6379 } })); }
  lock() { return this.queue.add('lock', {}); }
}
new Shed().lock();`,
    ],
  ]);
  assert.match(reviewOf(before, edited(before, [['6379', 'port()']])), /edits `new Queue` \(queue.ts:4\), in one chain \(`shed/);
});

test("a new branch in the worker's call does not touch the other jobs", () => {
  const text = review([
    "  if (job.name === 'water')",
    "  if (job.name === 'mow') return console.log('mown');\n  if (job.name === 'water')",
  ]);
  assert.match(text, /plots \/ mow/);
  assert.doesNotMatch(text, /plots \/ (greet|water)/);
});

test("an edit of one job's entry in a worker's list does not touch the others", () => {
  const before = {
    'package.json': '{ "dependencies": { "graphile-worker": "^0.16.0" } }',
    'run.ts': `import { run, parseCronItems } from 'graphile-worker';
await run({
  taskList: { rake: async () => {}, prune: async () => {} },
  parsedCronItems: parseCronItems([{ task: 'rake', match: '0 1 * * *' }]),
});`,
  };
  const text = reviewOf(before, edited(before, [["* *' }", "* *', options: { queueName: 'yard' } }"]]));
  assert.match(text, /^Changed: option `queueName: "yard"` added$/m);
  assert.doesNotMatch(text, /prune/);
});

test('a schedule is asked about only where its interval changes, and each run sends or deletes something', () => {
  const moved = review(['0 6 2', '30 9 5']);
  assert.match(moved, /^Changed: schedule at 06:00.* → at 09:30/m);
  assert.deepEqual(boxes(moved), []);
  assert.deepEqual(boxes(review(['0 6 2', '0 6 *'])), []);
  const deleting = edited(APP, [['db.tap.update', 'db.tap.delete']]);
  for (const pattern of ['0 6 *', '* 6 2', '0 6 31'])
    assert.match(reviewOf(deleting, edited(deleting, [['0 6 2', pattern]])), /assume the old interval/);
});

test('a timer that enqueues at another hour is told without a box', () => {
  const timer = "import cron from 'node-cron';\ncron.schedule('0 4 * * *', () => rent({}));\nexport async function rent";
  const before = edited(APP, [['export async function rent', timer]]);
  const text = reviewOf(before, edited(before, [['0 4 *', '0 5 *']]));
  assert.match(text, /schedule every day at 04:00 → every day at 05:00/);
  assert.deepEqual(boxes(text), []);
});

test('a new job that inserts and then tidies up is asked what a retry repeats', () => {
  const text = review(
    ['export async function rent', "export const sow = () => plots.add('sow', {}, { attempts: 5 });\nexport async function rent"],
    [
      "  if (job.name === 'water')",
      `  if (job.name === 'sow') {
    const bed = await db.bed.create({ data: {} });
    await db.weed.deleteMany({ where: { bedId: { in: [bed.id] }, pulled: true } });
    return;
  }
  if (job.name === 'water')`,
    ],
  );
  assert.match(text, /New job: .* the retry runs `db.bed.create` again/);
});

test('a field that the worker begins to read is asked about where no producer sends it', () => {
  const read: Edit = ['subject: id', 'subject: id, ...(job.data.warden && { cc: job.data.warden })'];
  assert.match(review(read), /Payload: the worker now reads `warden` \(worker.ts:9\), which no enqueue sends \(api.ts:3\)/);
  assert.doesNotMatch(review(read, ['id: plot.id', 'id: plot.id, warden: plot.warden']), /Payload:/);
  assert.doesNotMatch(review(read, ['id: plot.id', '...plot, id: plot.id']), /Payload:/);
});

test('a literal option that comes, goes or changes is named, without a box', () => {
  const cases: [Edit, string][] = [
    [[', priority: 7', ''], 'option `priority: 7` removed'],
    [['priority: 7', 'priority: 2 * 4'], 'option `priority` `7` → `8`'],
    [['priority: 7', 'priority: 7, lifo: true'], 'option `lifo: true` added'],
    [['attempts: 3', 'attempts: 4'], 'tries 3 → 4'],
  ];
  for (const [edit, told] of cases) assert.deepEqual(review(edit).match(/^(Changed|- \[).*/gm), [`Changed: ${told}`]);
});

test('an option that moves to a constant is no change, and a secret one is not quoted', () => {
  const moved = review(['priority: 7', '...URGENT'], ['export async', 'const URGENT = { priority: 7 };\nexport async']);
  assert.doesNotMatch(moved, /option/);
  assert.match(review(['priority: 7', "priority: 7, token: 'sesame'"]), /option `token: \*\*\*` added/);
});
