import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../request/scan';

const BULL = "import { Queue, Worker } from 'bullmq';\nimport express from 'express';\n";

const findingOf = (rule: string, code: string) =>
  scan(code).findings.find((finding) => finding.rule === rule && finding.severity !== 'info');

/** The fix turns `before` into `after`, and the finding is then gone. */
function assertMends(rule: string, code: string, before: string, after: string) {
  const lines = (BULL + code).split('\n');
  for (const { line, column = 1, old, text } of findingOf(rule, BULL + code)?.fix?.edits.toReversed() ?? []) {
    const current = lines[line - 1] ?? '';
    assert.equal(current.slice(column - 1, column - 1 + old.length), old);
    lines[line - 1] = current.slice(0, column - 1) + text + current.slice(column - 1 + old.length);
  }
  assert.equal(lines.join('\n'), BULL + code.replace(before, after));
  assert.equal(findingOf(rule, lines.join('\n')), undefined);
}

function assertNoFix(rule: string, code: string) {
  const finding = findingOf(rule, BULL + code);
  assert.ok(finding);
  assert.equal(finding.fix, undefined);
}

test('a near name is respelt where it is written', () => {
  const code = `const NAME = 'recipts';\nawait new Queue(NAME).add('send', {});\nnew Worker('receipts', async () => {});`;
  assertMends('no-consumer', code, 'recipts', 'receipts');
});

test("a job's near name is respelt", () => {
  const code = `await new Queue('mail').add('welcom', {});
    new Worker('mail', async (job) => { switch (job.name) { case 'welcome': return greet(job); case 'reset': return reset(job); } });`;
  assertMends('unhandled-job-name', code, "'welcom'", "'welcome'");
});

test('a dropped enqueue is awaited, but only in an async function', () => {
  const code = (mark: string) =>
    `const mail = new Queue('mail');\nexpress().post('/join', ${mark}(req, res) => { mail.add('send', {}); res.end(); });`;
  assertMends('enqueue-not-awaited', code('async '), 'mail.add', 'await mail.add');
  assertNoFix('enqueue-not-awaited', code(''));
});

test('dropped work is awaited, but a forEach is left alone', () => {
  const code = (work: string) => `new Worker('mail', async (job) => { ${work} });`;
  const post = "fetch('https://mail.example', { method: 'POST' });";
  assertMends('unawaited-work', code(post), 'fetch', 'await fetch');
  assertNoFix('unawaited-work', code(`job.data.ids.forEach(async () => { await ${post} });`));
});

test('a swallowed error is thrown again, unless the catch returns', () => {
  const code = (ending: string) => `await new Queue('mail').add('send', {}, { attempts: 3 });
new Worker('mail', async () => {
  try {
    await fetch('https://mail.example', { method: 'POST' });
  } catch (failure) {
    ${ending}
  }
});`;
  assertMends('error-swallowed', code('console.error(failure);'), 'error(failure);', 'error(failure);\n    throw failure;');
  assertNoFix('error-swallowed', code('return { sent: false };'));
});

test('misplaced retry options move together', () => {
  const code = `await new Queue('mail', { prefix: 'shop', attempts: 3, backoff: 500 }).add('send', {});`;
  assertMends('retry-option-ignored', code, 'attempts: 3, backoff: 500', 'defaultJobOptions: { attempts: 3, backoff: 500 }');
  assertNoFix('retry-option-ignored', code.replace("prefix: 'shop'", 'defaultJobOptions: { delay: 5 }'));
});
