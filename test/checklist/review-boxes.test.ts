import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

const APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0", "nodemailer": "^6.0.0", "@prisma/client": "^5.0.0" } }',
  'clients.ts': `import nodemailer from 'nodemailer';
import { PrismaClient } from '@prisma/client';
export const mailer = nodemailer.createTransport({});
export const db = new PrismaClient();
export const setting = (name) => process.env[name];
`,
  'limits.ts': 'export const LEAST_FINE = 5;\n',
  'site.ts': 'export const isOpen = process.env.LIBRARY_TOKEN;\n',
  'api.ts': `import { Queue } from 'bullmq';
export const loans = new Queue('loans', { defaultJobOptions: { attempts: 3 } });
export async function lend(loan) {
  if (loan.days > 14) await loans.add('remind', { id: loan.id });
}
await loans.upsertJobScheduler('purge', { pattern: '0 3 * * *' }, { name: 'purge' });
`,
  'worker.ts': `import { Worker } from 'bullmq';
import { db, mailer, setting } from './clients';
import { LEAST_FINE } from './limits';
import { loans } from './api';
async function remind(job) {
  const loan = await db.loan.findUnique({ where: { id: job.data.id } });
  if (loan.fine < LEAST_FINE) return;
  if (loan.state !== 'open') return;
  await mailer.sendMail({ to: loan.email });
}
async function purge() {
  const cards = await db.card.findMany({ where: { state: 'expired' } });
  for (const card of cards) await db.card.delete({ where: { id: card.id } });
}
new Worker('loans', async (job) => {
  if (job.name === 'remind') return remind(job);
  if (job.name === 'purge') return purge();
});
`,
};

type Edit = [from: string, to: string];

const SEND = '  await mailer.sendMail';
const BRANCH = "  if (job.name === 'remind')";
const LEND = 'export async function lend';
const handled = (body: string): Edit => [BRANCH, `  if (job.name === 'count') {\n${body}\n return; }\n${BRANCH}`];
const enqueued = (options = '{}'): Edit => [LEND, `export const count = () => loans.add('count', {}, ${options});\n${LEND}`];
const scheduled: Edit = [LEND, `await loans.upsertJobScheduler('count', { every: 60000 }, { name: 'count' });\n${LEND}`];
const UPSERT = 'await db.total.upsert({ where: { id: 1 }, create: {}, update: {} });';
const CREATE_EACH = 'for (const row of await db.loan.findMany()) await db.total.create({ data: row });';

const CASES: [name: string, edits: Edit[], ...boxes: RegExp[]][] = [
  [
    'a rewritten guard is quoted in both forms, with what it guards',
    [['loan.fine < LEAST', 'loan.fine <= LEAST']],
    /^Condition of `mailer.sendMail` \(worker.ts:9\), which sends an email: it is now skipped if `loan.fine <= LEAST_FINE` \(worker.ts:7\), where it was skipped if `loan.fine < LEAST_FINE`\. Who starts/,
  ],
  [
    'a constant in another file',
    [['= 5', '= 50']],
    /`LEAST_FINE`, on which `loan.fine < LEAST_FINE` rests, goes from `5` to `50` \(limits.ts:1\)/,
  ],
  [
    'a removed guard',
    [["  if (loan.state !== 'open') return;\n", '']],
    /it is no longer skipped if `loan.state !== 'open'` \(was worker.ts:8\)/,
  ],
  [
    'the guard of an enqueue',
    [['days > 14', 'days > 7']],
    /which enqueues this job: it now runs only if `loan.days > 7` .* ran only if `loan.days > 14`/,
  ],
  [
    'the query that finds what is deleted',
    [["state: 'expired'", "state: { not: 'valid' }"]],
    /which deletes rows: the query now has `state: { not: 'valid' }` .* where it had `state: 'expired'`\. What is now deleted/,
  ],
  ['a filter before a deletion', [['of cards)', 'of cards.filter((one) => !one.isHeld))']], /its list now drops an item if `one.isHeld`/],
  [
    'merged and inverted guards',
    [
      [
        `if (loan.fine < LEAST_FINE) return;\n  if (loan.state !== 'open') return;\n`,
        "if (loan.fine >= LEAST_FINE && loan.state === 'open')",
      ],
    ],
  ],
  [
    'a constant that is drawn out',
    [
      ["!== 'open'", '!== OPEN'],
      ['async function remind', "const OPEN = 'open';\nasync function remind"],
    ],
  ],
  ['another way to the same value', [["if (loan.state !== 'open')", "const { state } = loan;\n  if (state !== 'open')"]]],
  ['a skip that logs why', [[SEND, `  if (loan.isStaff) { console.log('Staff get no reminder'); return; }\n${SEND}`]]],
  ['a check that the record is there', [['  if (loan.fine', '  if (!loan) return;\n  if (loan.fine']]],
  [
    'a new write before an error is thrown again',
    [
      [
        `${SEND}({ to: loan.email });`,
        `try { ${SEND}({ to: loan.email }); } catch (error) { if (error.isFinal) await db.loan.update({}); throw error; }`,
      ],
    ],
    /^Failures: after an error the worker now calls `db.loan.update` .* if `error.isFinal`\. It then still throws, and the job has 3 tries/,
  ],
  ['a new job that only upserts, beside the old branches', [scheduled, handled(UPSERT)]],
  [
    'a new scheduled job that only enqueues an email',
    [scheduled, handled("await loans.add('remind', { id: 1 });")],
    /gains a start .* on a schedule, and has a step that sends an email/,
  ],
  [
    'a new job that adds rows in a loop',
    [enqueued(), handled(CREATE_EACH)],
    /partway through its loop, the retry runs `db.total.create` again/,
  ],
  ['the same in a transaction', [enqueued(), handled(`await db.$transaction(async () => { ${CREATE_EACH} });`)]],
  [
    'a new job that overwrites many rows',
    [scheduled, handled('await db.loan.updateMany({ where: { fine: 0 }, data: { note: null } });')],
    /matching `fine: 0`\. Its first run changes every row/,
  ],
  [
    'a new job that empties a column of each row that it finds',
    [scheduled, handled('for (const { id } of await db.loan.findMany()) await db.loan.update({ where: { id }, data: { email: null } });')],
    /^New job: the handler at worker.ts:\d+ runs every minute .* It empties columns/,
  ],
  [
    'a constant that gives way to a setting',
    [
      ['loan.fine < LEAST_FINE', 'loan.fine < job.data.least'],
      ['{ id: loan.id }', '{ id: loan.id, least: loan.least }'],
    ],
  ],
  ['a test that moves into a helper', [["loan.state !== 'open'", '!setting(loan).isOpen()']]],
  [
    'a test that becomes a switch',
    [["if (loan.state !== 'open') return;", "switch (loan.state) { case 'open': break; default: return; }"]],
  ],
  ['more tries', [['attempts: 3', 'attempts: 30']]],
  [
    "a queue's options that are removed",
    [[', { defaultJobOptions: { attempts: 3 } }', '']],
    /^Retries: a failed job is no longer tried again/,
  ],
  ['a new job that nothing enqueues', [handled(UPSERT)]],
  [
    'a fixed id, with failed jobs kept',
    [enqueued("{ jobId: 'count', removeOnComplete: true }"), handled(UPSERT)],
    /^Duplicates: the job always has the same id .* a failed job is kept forever/,
  ],
  [
    'a schedule that replaces the stored one',
    [['0 3 *', '0 3,15 *']],
    /where it ran every day at 03:00\. Does the work assume the old interval/,
  ],
  ['a fixed id, with failed jobs removed', [enqueued("{ jobId: 'count', removeOnComplete: true, removeOnFail: true }"), handled(UPSERT)]],
  ['a variable that the application already read', [['to: loan.email', "to: loan.email, sign: setting('LIBRARY_TOKEN') ?? ''"]]],
  [
    'a new variable is linked where it is named, and not at the getter',
    [['to: loan.email', "to: loan.email, sign: setting('POST_TOKEN') ?? ''"]],
    /`POST_TOKEN` \(worker.ts:9\)/,
  ],
  [
    'a removed schedule that the code prunes',
    [
      ["await loans.upsertJobScheduler('purge', { pattern: '0 3 * * *' }, { name: 'purge' });", "await loans.removeJobScheduler('purge');"],
      ["  if (job.name === 'purge') return purge();\n", ''],
    ],
  ],
];

for (const [name, edits, ...expected] of CASES) {
  test(name, () => {
    const [english, chinese] = ['en', 'zh-CN'].map((language) => reviewOf(APP, edited(APP, edits), language));
    const asked = boxes(english).filter((box) => !/^(⚠|Verify)/.test(box));
    assert.equal(asked.length, expected.length, english);
    for (const [index, box] of expected.entries()) assert.match(asked[index], box);
    assert.doesNotMatch(chinese.replace(/`.*?`/g, ''), /[{}]|\bthe\b/);
  });
}

test('an evident skip, and a new job with no risk, are told without a box', () => {
  const text = reviewOf(
    APP,
    edited(APP, [[SEND, `  // Staff pay no fines.\n  if (loan.isStaff) return;\n${SEND}`], scheduled, handled(UPSERT)]),
  );
  assert.match(text, /^Changed: `mailer.sendMail` is now skipped if `loan.isStaff`/m);
  assert.match(text, /^Changed: a new job, .* runs every minute .* It writes to the database in `db.total.upsert`/m);
});

test('a secret that a condition rests on is not quoted', () => {
  const before = edited(APP, [[SEND, `  const DOOR_PASSWORD = 'sesame';\n  if (job.data.word !== DOOR_PASSWORD) return;\n${SEND}`]]);
  const text = reviewOf(before, edited(before, [['sesame', 'barley']]));
  assert.match(text, /The change edits `remind`/);
  assert.doesNotMatch(text, /sesame|barley/);
});

test('a variable that a guard compares is followed to a changed constant', () => {
  const guard = `  const due = new Date(Date.now() - GRACE_DAYS * 86400000);\n  if (loan.endsAt > due) return;\n${SEND}`;
  const before = edited(APP, [
    [SEND, guard],
    ['async function remind', 'const GRACE_DAYS = 3;\nasync function remind'],
  ]);
  const [box, ...others] = boxes(reviewOf(before, edited(before, [['GRACE_DAYS = 3', 'GRACE_DAYS = 1']])));
  assert.match(box, /`GRACE_DAYS`, on which `loan.endsAt > due` rests, goes from `3` to `1`/);
  assert.deepEqual(others, []);
});
