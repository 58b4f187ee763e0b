import assert from 'node:assert/strict';
import { test } from 'node:test';
import { translator } from '../../src/model/translate';
import { explain } from '../../src/records/explain';
import { readRecords } from '../../src/records/read';
import { explanationText } from '../../src/reports/explanation-formats';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

const FILES = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0", "express": "^4.0.0", "nodemailer": "^6.0.0" } }',
  'api/jobs.ts': `import { Queue } from 'bullmq';
import express from 'express';
const tickets = new Queue('tickets');
export const byMail = (id) => tickets.add('issue', { id, buyer: { email: id + '@' } });
export const byPhone = (id) => tickets.add('issue', { id, buyer: { phone: id + '0' } });
express().post('/seats', ({ file }) => tickets.add('import-seats', { file: file.path }));
`,
  'worker/issue.ts': `import nodemailer from 'nodemailer';
const mailer = nodemailer.createTransport({ auth: { pass: process.env.SMTP_PASSWORD } });
export async function issue(job) {
  if (job.data.id < 0) throw new Error(\`There is no booking with the id \${job.data.id}\`);
  if (job.data.isTest) return;
  if (job.data.id > 9000) return;
  if (process.env.TICKET_MAIL !== 'smtp') return;
  await mailer.sendMail({ to: job.data.buyer, html: process.env.WALLET_API_KEY });
}
`,
  'worker/main.ts': `import { readFile } from 'node:fs/promises';
import { Worker } from 'bullmq';
import { issue } from './issue';
new Worker('tickets', async (job) => {
  if (job.name === 'issue') await issue(job);
  if (job.name === 'import-seats') await readFile(job.data.file);
});
`,
};
const code = { report: new Scanner(memorySource(FILES)).scan(), sourceFiles: Object.keys(FILES), declaredPayload: () => [] };
const explained = (text) => explain(readRecords(text), code);
const told = async (text) => explanationText(await explained(text), code.report, translator('en'), false);
const job = (name, data, more) =>
  JSON.stringify({ id: '1', queueName: 'tickets', name, data, opts: {}, attemptsMade: 1, finishedOn: 2, ...more });
const MAILED = { id: 1, buyer: { email: 'a' } };

test('a job that completed lists its ways to do nothing: the switch first, and none that its payload rules out', async () => {
  const text = await told(job('issue', MAILED));
  assert.match(
    text,
    /in 2 ways, the likeliest first\n +1\. .*TICKET_MAIL.*\(worker\/issue.ts:7\): it holds while TICKET_MAIL is unset\n +2\. job.data.id > 9000/,
  );
  assert.match(await told(job('issue', { ...MAILED, isTest: true })), /1\. job.data.isTest/);
});

test('a nested field tells the producers apart', async () => {
  assert.match(await told(job('issue', MAILED)), /byMail .* could have sent it\.\n +Not byPhone .*: it never sends buyer.email/);
});

const THROWN = 'Error: There is no booking with the id -4';
const TRACE = `${THROWN}\n    at issue (/srv/worker/issue.ts:4:30)\n    at async Worker.run (/srv/node_modules/bullmq/worker.js:1:1)`;

for (const [form, text] of Object.entries({
  'a stack trace': TRACE,
  'a log line': `2030-01-01T00:00:00Z ERROR ${THROWN}`,
  "Compose's log": `listening\n${TRACE}\nnext job`.replace(/^/gm, '\u001b[36mworker-1  |\u001b[0m '),
  'a structured log': JSON.stringify({ level: 50, msg: 'gave up', err: { stack: TRACE } }),
  'a trace from a bundle': `${THROWN}\r\n    at t (/srv/out/index.js:1:900)`,
})) {
  test(`${form} leads to the throw and its condition`, async () => {
    assert.match(await told(text), /^tickets \/ issue\n +An error from a log[^]*thrown at worker\/issue.ts:4 if job.data.id < 0/);
  });
}

test('a log is matched by frames or names, grouped, and masked', async () => {
  const chainsOf = async (text) => (await explained(text)).groups.map(({ chains, count }) => [chains.join(), count]);
  assert.deepEqual(await chainsOf(`${TRACE}\n${TRACE}\nTypeError: x\n    at /srv/worker/main.ts:6:40`), [
    ['bullmq:tickets/issue', 2],
    ['bullmq:tickets/import-seats', 1],
  ]);
  assert.deepEqual(await chainsOf('job import-seats failed'), [['bullmq:tickets/import-seats', 1]]);
  const unknown = await told('Error: postgres://app:hunter2secret@db is down');
  assert.match(unknown, /No chain fits/);
  assert.doesNotMatch(unknown, /hunter2/);
});

test('prose and a torn record are no log', () => {
  assert.throws(() => readRecords('The tickets are late.'), /record.notJson/);
  assert.throws(() => readRecords(job('issue', {}, { stacktrace: [TRACE] }).slice(0, -2)), /record.cutOff/);
});

test("a refused login names that service's credential, and a missing file the field that holds its path", async () => {
  const causeOf = async (text) => (await explained(text)).groups.map(({ cause }) => [cause.verdict, cause.kind, ...cause.names])[0];
  assert.deepEqual(await causeOf("job import-seats failed: ENOENT: no such file or directory, open '/app/a.csv'"), [
    'worker-config',
    'file-missing',
  ]);
  const failing = (name, data, failedReason) => causeOf(job(name, data, { failedReason }));
  assert.deepEqual(await failing('issue', MAILED, '535-5.7.8 Username and Password not accepted'), [
    'worker-config',
    'credential',
    'SMTP_PASSWORD',
  ]);
  assert.deepEqual(await failing('import-seats', { file: 'a' }, 'WRONGPASS invalid username-password pair'), [
    'worker-config',
    'credential',
  ]);
  assert.deepEqual(
    await failing('import-seats', { file: 'uploads/a.csv' }, "ENOENT: no such file or directory, open '/app/uploads/a.csv'"),
    ['worker-config', 'file-in-payload', 'file'],
  );
});
