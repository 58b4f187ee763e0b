import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

const SAVE = 'await db.loan.update({ where: { id }, data: { noted: true } });';
const COUNT = 'await db.shelf.update({ where: { id }, data: { out: 1 } });';
const SEND = 'await mailer.sendMail({ subject: id });';
const BODY = `${SAVE}\n  ${COUNT}\n  ${SEND}`;
const START = "new Worker('loans', async (job) => { await remind(job.data.id); }, { connection, lockDuration: 5 * 60_000 });";

const APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0", "nodemailer": "^6.0.0", "@prisma/client": "^5.0.0" } }',
  'redis.ts': `export const connection = { host: 'redis', password: process.env.REDIS_PASSWORD, tls: {} };`,
  'api.ts': `import { Queue } from 'bullmq';
import { connection } from './redis';
const loans = new Queue('loans', { connection });
export async function lend(id) {
  await loans.add('remind', { id });
}
`,
  'worker.ts': `import { UnrecoverableError, Worker } from 'bullmq';
import nodemailer from 'nodemailer';
import { PrismaClient } from '@prisma/client';
import { connection } from './redis';
const mailer = nodemailer.createTransport({});
const db = new PrismaClient();
async function remind(id) {
  ${BODY}
}
${START}
`,
};

type Edit = [from: string, to: string];
const review = (...edits: Edit[]): string => reviewOf(APP, edited(APP, edits));
const withBody = (body: string): typeof APP => edited(APP, [[BODY, body]]);
const between = (before: string, after: string): string => reviewOf(withBody(before), withBody(after));
const inTransaction = (code: string): string => `await db.$transaction(async () => { ${code} });`;

function onlyBox(text: string): string {
  assert.equal(boxes(text).length, 1, text);
  return boxes(text)[0];
}

test('a new transaction is asked about the steps that a rollback does not undo', () => {
  assert.match(onlyBox(between(BODY, inTransaction(BODY))), /^Transaction: inside the new .* sends an email in `mailer.sendMail`/);
  assert.deepEqual(boxes(between(BODY, `${inTransaction(SAVE + COUNT)}\n${SEND}`)), []);
});

test('writes that lose their transaction are named', () => {
  const text = between(`${inTransaction(`${SAVE}\n${COUNT}`)}\n${SEND}`, BODY);
  assert.match(onlyBox(text), /the one around `db.loan.update` .* and `db.shelf.update` .* is gone/);
});

test('a send that changes places with a write is asked about, and two writes are not', () => {
  assert.match(onlyBox(between(BODY, [SEND, SAVE, COUNT].join('\n'))), /^Order: `mailer.sendMail` .* now runs before `db.loan.update`/);
  assert.deepEqual(boxes(between(BODY, [COUNT, SAVE, SEND].join('\n'))), []);
});

test('a loop that becomes Promise.all is asked about its load, unless it runs in batches', () => {
  const loop = `for (const id of await db.loan.findMany()) { ${SEND} }`;
  const all = (list: string): string => `await Promise.all(${list}.map(async (id) => { ${SEND} }));`;
  assert.match(onlyBox(between(loop, all('(await db.loan.findMany())'))), /^Load: `mailer.sendMail` .* at once/);
  assert.deepEqual(boxes(between(loop, `for (const part of split(await db.loan.findMany())) ${all('part')}`)), []);
});

test('an option that a shared connection loses is asked about, unless it may be given in another way', () => {
  assert.match(onlyBox(review([', tls: {}', ''])), /no longer gets `connection.tls`/);
  assert.deepEqual(boxes(review([', tls: {}', ', ...secure()'])), []);
  assert.deepEqual(boxes(review(["host: 'redis', password: process.env.REDIS_PASSWORD, tls: {}", 'url: process.env.REDIS_URL'])), []);
});

test('a shorter lock has a box, and a longer one is only told', () => {
  assert.match(onlyBox(review(['5 * 60_000', '10_000'])), /`lockDuration` of `new Worker` .* from 5 min to 10 s/);
  const longer = review(['5 * 60_000', '600_000']);
  assert.match(longer, /option `lockDuration` `300000` → `600000`/);
  assert.deepEqual(boxes(longer), []);
});

test("a test around the worker's registration is no condition of its effects", () => {
  const text = review([START, `if (process.env.ROLE === 'worker') ${START}`]);
  assert.match(boxes(text).join('\n'), /Condition of `new Worker` .* which starts the worker: .* Does some process still take/);
  assert.doesNotMatch(text, /which sends an email/);
});

test('a skip that says why has a box only where it rests on a variable', () => {
  const skip = (condition: string): string => `if (${condition}) { console.log('skipped'); return; }\n${BODY}`;
  assert.match(onlyBox(between(BODY, skip("process.env.MAIL === 'off'"))), /now skipped if `process.env.MAIL === 'off'`/);
  const helper = "function isOpen(id) { if (id < 0) { console.warn('closed'); return false; } return true; }";
  assert.deepEqual(boxes(between(BODY, `${helper}\nif (!isOpen(id)) return;\n${BODY}`)), []);
});

test('steps of several kinds that go together share a box', () => {
  assert.match(onlyBox(between(`${SEND}\nawait db.hold.deleteMany({});`, '')), /no longer deletes rows .* and sends an email/);
});

test('a missing await that is put in raises no question for a job with one try', () => {
  assert.deepEqual(boxes(between(BODY.replace('await mailer', 'mailer'), BODY)), []);
});

test('a new throw before any send has no box', () => {
  const text = between(BODY, `if (id < 0) throw new UnrecoverableError(id);\n${BODY}`);
  assert.deepEqual(boxes(text), []);
  assert.match(text, /^Changed: the worker now throws `UnrecoverableError`/m);
});

test('a producer that lacks a field in both versions is no matter of the rollback', () => {
  const before = edited(APP, [
    ['export async function lend', "export const renew = () => loans.add('remind', { day: 1 });\nexport async function lend"],
    ['remind(job.data.id)', 'remind(job.data.id.trim())'],
  ]);
  assert.doesNotMatch(reviewOf(before, edited(before, [['job.data.id.trim()', 'idOf(job)']])), /Rollback/);
});

test('a field that a producer drops is asked about while the worker reads it as before', () => {
  const before = edited(APP, [
    ["'remind', { id }", "'remind', { id, reader: id.reader }"],
    ['await remind(job.data.id);', 'await remind(job.data.id); audit(job.data.reader);'],
  ]);
  const dropped = edited(before, [[', reader: id.reader', '']]);
  assert.match(onlyBox(reviewOf(before, dropped)), /no longer sends `reader`, and the worker still reads it/);
  assert.deepEqual(
    boxes(reviewOf(before, edited(dropped, [[' audit(job.data.reader);', '']]))).filter((box) => box.startsWith('Payload')),
    [],
  );
});

test('a condition is not named after a deletion far under its call', () => {
  const body = (condition: string): string => `async function tidy() { await db.hold.deleteMany({ where: { id } }); }
  async function note() { ${SAVE} await tidy(); }
  if (${condition}) await note();`;
  assert.match(onlyBox(between(body('id > 1'), body('id > 2'))), /^Condition of `note` .* which writes to the database/);
});

test('a field that both ends rename is asked about, though the worker guards its read', () => {
  const named = (field: string): typeof APP =>
    edited(APP, [
      ["'remind', { id }", `'remind', { id, ${field}: 1 }`],
      ['await remind(job.data.id);', `if (job.data.${field}) await remind(job.data.id);`],
    ]);
  assert.match(boxes(reviewOf(named('late'), named('overdue')))[0], /^Deploy: jobs already queued have `late`, .* and no `overdue`/);
});

test('an analytics event is no work that a retry must not repeat', () => {
  const event = "new (await import('posthog-node')).PostHog('key').capture({ event: 'reminded' });";
  const retried = edited(APP, [['{ id });', '{ id }, { attempts: 3 });']]);
  assert.deepEqual(boxes(reviewOf(retried, edited(retried, [[SAVE, `${event}\n${SAVE}`]]))), []);
});

test('a new test around a new write is no change of a condition', () => {
  assert.deepEqual(boxes(between(BODY, `if (id > 9) await db.fine.update({ where: { id }, data: { due: 1 } });\n${BODY}`)), []);
});

test('a long test is told by the part that it gains or loses', () => {
  const body = (condition: string): string => `if (${condition}) return;\n${BODY}`;
  const text = between(body("id < 0 || id === 'a||b' || (id > 5 && id < 9)"), body("id < 0 || id === 'a||b'"));
  assert.match(onlyBox(text), /the test that skips it \(worker.ts:8\) loses `\|\| \(id > 5 && id < 9\)`/);
});

test('a write that a producer waited for, and now leaves to the job, is asked about', () => {
  const exported = edited(APP, [
    ['async function remind', 'export async function remind'],
    ['const loans =', "import { remind } from './worker';\nexport async function renew(id) {\n  await remind(id);\n}\nconst loans ="],
  ]);
  const text = reviewOf(exported, edited(exported, [['await remind(id);', "await loans.add('remind', { id });"]]));
  assert.match(onlyBox(text), /^Timing: `renew` .* waited for `remind` \(was api.ts:5\)/);
  const waiting = "const job = await loans.add('remind', { id }); await job.waitUntilFinished(events);";
  assert.deepEqual(boxes(reviewOf(exported, edited(exported, [['await remind(id);', waiting]]))), []);
});

test('another job name for a worker that takes all is a new producer, and no new job', () => {
  const text = review([
    'export async function lend',
    "export const renew = (id) => loans.add('renew', { id });\nexport async function lend",
  ]);
  assert.match(text, /a new job name, enqueued by `renew` for the worker that the queue already has/);
  assert.deepEqual(boxes(text), []);
});

test('a transaction by decorator is asked about the unknown calls that it waits for', () => {
  const before = edited(APP, [
    [
      'async function remind(id) {',
      "import { burn } from 'disc-burner';\nconst remind = (id) => new Desk().remind(id);\nclass Desk {\n  async remind(id) {",
    ],
    [`${SEND}\n}`, 'await burn(id);\n} }'],
  ]);
  const text = reviewOf(before, edited(before, [['  async remind', '  @Transaction()\n  async remind']]));
  assert.match(onlyBox(text), /inside the new transaction .* waits for `burn`/);
});

test('rows that are deleted and inserted again are asked about the time between, unless a transaction covers it', () => {
  const refill = 'await db.hold.deleteMany({ where: { loanId: id } });\nawait db.hold.createMany({ data: [] });';
  assert.match(onlyBox(between(BODY, `${refill}\n${BODY}`)), /`db.hold.createMany` .* fills the table again/);
  assert.deepEqual(boxes(between(BODY, `${inTransaction(refill)}\n${BODY}`)), []);
  const queries = `[${refill.replaceAll('await ', '').replaceAll(';', ',')}]`;
  assert.deepEqual(boxes(between(BODY, `await db.$transaction(${queries});\n${BODY}`)), []);
  assert.deepEqual(boxes(between(BODY, `const queries = ${queries};\nawait db.$transaction(queries);\n${BODY}`)), []);
});

test("a missing await that is put in before a job's only write raises no question about retries", () => {
  const retried = (body: string): typeof APP => edited(withBody(body), [['{ id });', '{ id }, { attempts: 3, backoff: 5000 });']]);
  assert.deepEqual(boxes(reviewOf(retried(SEND.replace('await ', '')), retried(SEND))), []);
});

test('a second schedule is told as a further one', () => {
  const daily = "await loans.upsertJobScheduler('dawn', { pattern: '0 6 * * *' }, { name: 'remind', data: { id: 0 } });\n";
  const before = edited(APP, [['export async function lend', `${daily}export async function lend`]]);
  const after = edited(before, [[daily, daily + daily.replace('dawn', 'dusk').replace('0 6', '0 18')]]);
  assert.match(boxes(reviewOf(before, after)).join('\n'), /it now also runs every day at 18:00/);
});
