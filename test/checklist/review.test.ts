import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FAULTY_APP, jobtrailIn } from '../cli/command';
import { write } from '../notes/scratch';
import { repository } from './repository';
import { boxes, edited, reviewOf } from './reviews';

const APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0", "nodemailer": "^6.0.0", "pg": "^8.0.0" } }',
  'clients.ts': `import nodemailer from 'nodemailer';
import { Pool } from 'pg';
export const mailer = nodemailer.createTransport({});
export const db = new Pool();
export const codeOf = (id) => db.query('SELECT code FROM tickets', ['T-' + id]);
`,
  'api.ts': `import { Queue } from 'bullmq';
export const tickets = new Queue('tickets');
export async function book(id) {
  await tickets.add('issue', { id }, { delay: 60000 });
}
export async function cancel(id) {
  await tickets.add('refund', { id });
}
await tickets.add('digest', {}, { repeat: { pattern: '0 8 * * *' } });
`,
  'worker.ts': `import { Worker } from 'bullmq';
import { db, codeOf, mailer } from './clients';
async function issue(job) {
  await mailer.sendMail({ subject: 'Your ticket', html: ticket(await codeOf(job.data.id)) });
  await mailer.sendMail({ subject: 'Your receipt', html: receipt(job.data.id) });
}
async function refund(job) {
  await db.query('UPDATE tickets SET refunded = true WHERE id = $1', [await codeOf(job.data.id)]);
}
async function digest() {}
new Worker('tickets', async (job) => {
  if (job.name === 'issue') return issue(job);
  if (job.name === 'refund') return refund(job);
  if (job.name === 'digest') return digest();
});
`,
};

const review = (...edits) => reviewOf(APP, edited(APP, edits));

const RECEIPT = "  await mailer.sendMail({ subject: 'Your receipt', html: receipt(job.data.id) });\n";
const UPDATE = "  await db.query('UPDATE";

for (const [name, edits, ...expected] of [
  [
    'of two emails, the one that is gone is named, though the other was reworded',
    [
      [RECEIPT, ''],
      ['Your ticket', 'Your receipt and ticket'],
    ],
    /^Effects: the worker no longer sends an email in `mailer.sendMail` \(“Your receipt”, was worker.ts:5\)\. Is that meant to stop\?$/,
  ],
  [
    'a new email',
    [[UPDATE, `  await mailer.sendMail({ subject: 'Refunded' });\n${UPDATE}`]],
    /now sends an email .*“Refunded”, worker.ts:8/,
  ],
  [
    'a new deletion',
    [[UPDATE, `  await db.query(\`\n  DELETE FROM seats WHERE free\`);\n${UPDATE}`]],
    /now deletes rows .*“DELETE FROM seats”/,
  ],
  ['a longer delay', [['60000', '600000']], /^Timing: the delay goes from 1 min to 10 min \(api.ts:4\)/],
  ['a shorter delay', [['60000', '1000']]],
  ['a changed schedule', [['0 8 *', '0 9 *']], /now runs every day at 09:00 \(api.ts:9\), where it ran every day at 08:00/],
  [
    'a removed schedule',
    [["await tickets.add('digest'", "// await tickets.add('digest'"]],
    /no longer runs it every day at 08:00\. A stored schedule/,
  ],
  [
    'a new throw',
    [[RECEIPT, `  if (job.data.id < 0) throw new Error('No such ticket');\n${RECEIPT}`]],
    /`Error: No such ticket` \(worker.ts:5\) if `job.data.id < 0` now ends the job with no retry/,
  ],
  [
    'a new guard',
    [[RECEIPT, `  if (job.data.id > 9000) return;\n${RECEIPT}`]],
    /^Condition of `mailer.sendMail` .*: it is now skipped if `job.data.id > 9000`/,
  ],
  [
    'a new catch',
    [[RECEIPT, `  try { ${RECEIPT} } catch {}\n`]],
    /^Failures: an error in `mailer.sendMail` \(worker.ts:5\) no longer fails the job/,
  ],
  [
    'a new job',
    [
      ['export async function book', "await tickets.add('purge', {}, { repeat: { pattern: '0 3 * * *' } });\nexport async function book"],
      ["  if (job.name === 'digest')", "  if (job.name === 'purge') return db.query('DELETE FROM tickets');\n  if (job.name === 'digest')"],
    ],
    /^New job: .* runs every day at 03:00 \(api.ts:3\), with 1 try\. It deletes rows in .*“DELETE FROM tickets”.* What will its first run delete/,
  ],
  [
    'an email that moves to a function of its own is no change',
    [
      [RECEIPT, '  await sendReceipt(job);\n'],
      ['async function digest', `async function sendReceipt(job) {\n${RECEIPT}}\nasync function digest`],
    ],
  ],
]) {
  test(name, () => {
    const asked = boxes(review(...edits)).filter((box) => !box.startsWith('⚠'));
    assert.equal(asked.length, expected.length, asked.join('\n'));
    for (const [index, box] of expected.entries()) assert.match(asked[index], box);
    assert.doesNotMatch(boxes(reviewOf(APP, edited(APP, edits), 'zh-CN')).join(), /[{}]|\bthe\b/);
  });
}

test('chains that only share an edited helper take one line', () => {
  assert.equal(
    review(["'T-'", "'TK-'"]),
    'The change edits `codeOf` (clients.ts:5), in 2 chains (`tickets / issue` and `tickets / refund`). No box covers that, so read it in the diff.',
  );
});

test('a deletion comes before a changed delay', () => {
  const text = review(['60000', '600000'], [UPDATE, `  await db.query('DELETE FROM seats');\n${UPDATE}`]);
  assert.deepEqual(text.match(/(?<=^## )[^,]+/gm), ['tickets / refund', 'tickets / issue']);
});

test('check --since reports only new findings, also after a queue is renamed', (t) => {
  const { root } = repository(t, FAULTY_APP);
  const check = () => jobtrailIn(root, 'check', '--since', 'main');
  write(
    root,
    edited(FAULTY_APP, [
      ["'labels'", "'tags'"],
      ["'labels'", "'tags'"],
    ]),
  );
  assert.equal(check().status, 0);
  assert.match(check().stdout, /\d already on main/);
  write(root, { 'more.ts': FAULTY_APP['api.ts'].replace('labels', 'tags') });
  const { status, stdout } = check();
  assert.equal(status, 1);
  assert.match(stdout, /more\.ts:2/);
  assert.doesNotMatch(stdout, /^api\.ts/m);
  assert.equal(jobtrailIn(root, 'check', '--since', 'nowhere').status, 2);
});

test('a shortened wait is asked about, and a call that is not followed is left open', () => {
  const app = {
    'package.json': '{ "dependencies": { "@trigger.dev/sdk": "^3.0.0", "pass-maker": "^1.0.0" } }',
    'remind.ts': `import { task, wait } from '@trigger.dev/sdk';
import { pushPass } from 'pass-maker';
export const remind = task({ id: 'remind', run: async ({ id }) => {
  await wait.for({ days: 1 });
  await pushPass(id);
  await wait.for({ days: 10 });
} });
export const start = () => remind.trigger({ id: 1 });
`,
  };
  const text = reviewOf(app, edited(app, [['days: 10', 'days: 7']]));
  assert.equal(boxes(text).length, 1);
  assert.match(
    text,
    /now waits in `wait.for\({ days: 7 }\)` \(remind.ts:6\), and no longer in `wait.for\({ days: 10 }\)` \(was remind.ts:6\)/,
  );
  assert.match(text, /Left open: Not followed, .*`pushPass` \(remind.ts:5\)/);
});
