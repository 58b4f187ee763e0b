import assert from 'node:assert/strict';
import { test } from 'node:test';
import { translator } from '../../src/model/translate';
import { accountOf } from '../../src/reports/explanation';
import { accountMarkdown } from '../../src/reports/explanation-formats';
import { scratchFolder } from '../editor/host/scratch';
import { explainer, jobtrail } from './application';

const FILES = {
  'package.json': '{"dependencies":{"bullmq":"5.58.0","bull":"4.16.5"}}',
  'api/src/send.ts': `import { Queue } from 'bullmq';
const mail = new Queue('mail', { defaultJobOptions: { attempts: 3, backoff: 1000 } });
export const signUp = (user) => mail.add('welcome', { to: user.email, source: 'signup' });
export const invite = (user) => mail.add('welcome', { to: user.email, source: 'invite', by: user.host });
export const prune = () => new Queue('unserved').add('prune', {});`,
  'worker/src/welcome.ts': `import { writeFile } from 'node:fs/promises';
import { Worker } from 'bullmq';
export async function welcome(job) {
  const to = job.data.to.toLowerCase();
  await writeFile('/tmp/outbox', to);
  const answer = await fetch(process.env.MAIL_URL, { method: 'POST', body: to });
  if (!answer.ok) throw new Error(\`The mail service answered \${answer.status}\`);
  audit(to);
}
function audit(to) {
  return to.split('@')[1].length;
}
new Worker('mail', welcome);`,
  'legacy/jobs.js': `const Bull = require('bull');
const [resize, scan, archive] = [new Bull('resize'), new Bull('scan'), new Bull('archive')];
exports.uploaded = (fileId, width) => Promise.all([resize.add({ fileId, width }), scan.add({ fileId }), archive.add({ fileId })]);
resize.process(async (job) => job.data.width);
scan.process(async (job) => job.data.fileId);
archive.process(async (job) => job.data.fileId);`,
};
const explain = explainer(FILES);

const at = (error, ...lines) => [error, ...lines.map((line) => `    at async welcome (/app/src/welcome.ts:${line}:9)`)].join('\n');
const job = (stacktrace, more = {}) => ({
  id: '1',
  name: 'welcome',
  queueQualifiedName: 'bull:mail',
  data: { to: 'ada@example.com', source: 'signup' },
  opts: { attempts: 3, backoff: { type: 'fixed', delay: 1000 } },
  attemptsMade: stacktrace.length,
  stacktrace,
  timestamp: 1_700_000_000_000,
  processedOn: 1_700_000_002_000,
  finishedOn: 1_700_000_002_500,
  ...more,
});
const groupOf = async (record, options?) => (await explain(record, options)).groups[0];
const REFUSED = at('Error: The mail service answered 422', 7);

test('the comparison: fields, producers, retries, times, frames and effects', async () => {
  const { text } = await explain(job([REFUSED, REFUSED], { opts: { attempts: 2 } }));
  assert.match(text, /^mail \/ welcome\n {2}BullMQ job 1, failed after 2 tries/);
  assert.match(text, /signUp \(api\/src\/send\.ts:3\) sends such a payload, but with other retry options/);
  assert.match(text, /Not invite .*source has another value/);
  assert.match(text, /Stored: 2 tries and no backoff\.\n.*3 tries and fixed backoff.*queue default, api\/src\/send\.ts:2.*\n.*They differ/);
  assert.match(text, /started after 2 s\.\n.*Failed for good after 2\.5 s/);
  assert.match(text, /Tries 1 to 2: Error: The mail service answered 422\n.*in welcome \(worker\/src\/welcome\.ts:7\)/);
  assert.match(text, /writeFile .* ran again on a retry\.\n.*fetch .* ran again/);
  assert.match(text, /Suggested verdict: Downstream consumer/);
  assert.match((await explain(job([REFUSED]), { language: 'zh-CN' })).text, /建议结论：下游消费者/);
});

test('a record whose earlier traces were cut away has still failed', async () => {
  assert.equal((await groupOf(job([REFUSED], { attemptsMade: 3 }))).record.state, 'failed');
  assert.equal((await groupOf(job([REFUSED, REFUSED], { attemptsMade: 3 }))).record.state, 'completed');
});

test("a refused login points at the worker's credentials", async () => {
  const worker = `import { Worker } from 'bullmq';
    new Worker('mail', async (job) => { await fetch('https://mail.invalid', { headers: { key: process.env.MAIL_API_KEY } }); });`;
  const { groups } = await explainer({ 'worker.ts': worker })(job(Array(3).fill('Error: Invalid login: 535')));
  assert.deepEqual([groups[0].cause.verdict, groups[0].cause.names], ['worker-config', ['MAIL_API_KEY']]);
});

test('a field that is missing, null or of another type', async () => {
  for (const [to, found] of [
    [undefined, 'missing'],
    [null, 'null'],
    [7, 'number'],
  ]) {
    const { comparison, cause } = await groupOf(job([at('TypeError: no good', 4)], { data: { to, source: 'signup' } }));
    assert.deepEqual(
      comparison.gaps.map((gap) => [gap.field, gap.found, gap.at.line]),
      [['to', found, 4]],
    );
    assert.deepEqual([cause.verdict, comparison.repeated], ['payload-shape', []]);
  }
});

test('the error of a job that then completed belongs to the earlier try, whether or not a chain fits', async () => {
  for (const queueQualifiedName of ['bull:mail', 'bull:elsewhere']) {
    const { text } = await explain(job([REFUSED], { attemptsMade: 2, queueQualifiedName }));
    assert.match(text, /completed[^]*Try 1: Error: The mail service/);
    assert.equal(text.includes('No chain fits'), queueQualifiedName === 'bull:elsewhere');
  }
});

test('each cause, and none where the record does not decide', async () => {
  const causes = [
    [job([at('Error: MAIL_URL is not set', 6)]), 'variable-named'],
    [job([at('TypeError: Failed to parse URL from undefined', 6)]), 'variable-unset'],
    [job([at('Error: The mail service answered 503', 7), at('Error: EEXIST', 5)]), 'own-effect'],
    [
      job(['Error: duplicate key value violates unique constraint'], { attemptsMade: 3, opts: { attempts: 3, stackTraceLimit: 1 } }),
      'duplicate',
    ],
    [job([at('Error: The mail service answered 503', 7)], { opts: {} }), 'no-second-chance'],
    [job([], { failedReason: 'job stalled more than allowable limit' }), 'stalled'],
    [job([at('RangeError: odd', 11, 8)], { attemptsMade: 2 }), 'repeated'],
    [job([], { name: 'prune', queueQualifiedName: 'bull:unserved', processedOn: null, finishedOn: null }), 'no-consumer'],
    [job([at('RangeError: odd', 11, 8)]), undefined],
    [job([]), undefined],
  ];
  for (const [record, kind] of causes) assert.equal((await groupOf(record)).cause?.kind, kind);
});

test('frames are found from another system or from build output, and packages are left out', async () => {
  const framesOf = async (...frames) =>
    (await groupOf(job([['Error: The mail service answered 422', ...frames].join('\n    at ')]))).comparison.attempts[0];
  const windows = await framesOf('get (/app/node_modules/mailer/src/send.ts:1:1)', 'welcome (C:\\My Apps (x86)\\src\\welcome.ts:7:3)');
  assert.deepEqual(
    windows.frames.map(({ file, line }) => [file, line]),
    [['worker/src/welcome.ts', 7]],
  );
  const built = await framesOf('file:///app/dist/welcome.js:40:3');
  assert.deepEqual(
    built.frames.map(({ file, compiled }) => [file, compiled]),
    [['worker/src/welcome.ts', true]],
  );
  assert.deepEqual(
    built.effectsBefore.map(({ name }) => name),
    ['writeFile', 'fetch'],
  );
});

test('a record with no queue name is told by its payload, or lists the chains that it fits', async () => {
  const unnamed = (data) => ({ name: '__default__', opts: {}, data });
  const queues = ({ chains }) => chains.map((id) => /:(\w+)/.exec(id)[1]);
  assert.deepEqual(queues(await groupOf(unnamed({ fileId: 1, width: 80 }))), ['resize']);
  const {
    groups: [several],
    text,
  } = await explain(unnamed({ fileId: 1 }));
  assert.deepEqual([queues(several), several.comparison], [['archive', 'scan'], undefined]);
  assert.match(text, /It fits 2 chains\n.*archive.*\n.*scan/);
  assert.deepEqual(queues(await groupOf(unnamed({ fileId: 1 }), { chosen: [several.chains[1]] })), ['scan']);
  assert.deepEqual((await groupOf(job([], { queueQualifiedName: 'bull:elsewhere' }))).chains, []);
});

test('a dispatch on a payload field picks the chain', async () => {
  const { groups } = await explainer({
    'app.ts': `import { Queue, Worker } from 'bullmq';
      const queue = new Queue('events');
      export const both = async (id) => { await queue.add('event', { type: 'paid', id }); await queue.add('event', { type: 'sent', id }); };
      new Worker('events', async (job) => { switch (job.data.type) { case 'paid': return paid(job.data); case 'sent': return sent(job.data); } });
      async function paid(data) {}
      async function sent(data) {}`,
  })({ name: 'event', queueQualifiedName: 'bull:events', opts: {}, data: { type: 'sent', id: 1 } });
  assert.deepEqual(groups[0].chains, ['bullmq:events/sent']);
});

test('so does a dispatch on two fields', async () => {
  const { groups } = await explainer({
    'app.ts': `import { Queue, Worker } from 'bullmq';
      const desks = { mail: { async send() {}, async recall() {} }, stock: { async count() {} } };
      const later = (desk, errand) => new Queue('calls').add('call', { desk, errand });
      export const all = () => [later('mail', 'send'), later('mail', 'recall'), later('stock', 'count')];
      new Worker('calls', ({ data }) => desks[data.desk][data.errand](data));`,
  })({ name: 'call', queueQualifiedName: 'bull:calls', opts: {}, data: { desk: 'mail', errand: 'recall' } });
  assert.deepEqual(groups[0].chains, ['bullmq:calls/mail.recall']);
});

test('many records are grouped by chain and cause, the largest first', async () => {
  const refused = (id, status) => job([at(`Error: The mail service answered ${status} for user-${id}@example.com`, 7)], { id });
  const { groups } = await explain([job([at('TypeError', 4)], { data: {} }), refused('a', 422), refused('b', 422), refused('c', 500)]);
  assert.deepEqual(
    groups.map(({ ids, cause }) => [ids, cause.kind]),
    [
      [['a', 'b'], 'remote'],
      [['1'], 'field'],
      [['c'], 'remote'],
    ],
  );
});

test('secrets reach no result, and a record stays text in a note', async () => {
  const key = ['sk', 'live', 'a1b2c3d4e5f6g7'].join('_');
  const data = {
    to: '<img src=x>`\n## Retries',
    auth: { password: 'open sesame' },
    link: 'https://u:swordfish@db/x?token=abcdef',
    note: key,
    maxTokens: 5,
  };
  const explanation = await explain(job([at('Error: cannot sign in with open sesame', 7)], { data }));
  const [group] = explanation.groups;
  const markdown = accountMarkdown(accountOf(group, explanation.report), { translate: translator('en'), linkTo: (file) => file });
  for (const shown of [JSON.stringify(group), explanation.text, markdown]) assert.doesNotMatch(shown, /sesame|swordfish|abcdef|a1b2c3/);
  assert.deepEqual(group.record.masked, ['auth.password', 'link', 'note']);
  assert.match(markdown, /^- `` \{"to":"<img src=x>`\\n## Retries".* ``$/m);
});

test('a frame in a file that is named like a secret keeps its line', async () => {
  const { record } = await groupOf(job(['Error: no\n    at renew (/app/src/token.ts:7:3)\n  password: hunter2']));
  assert.equal(record.failures[0].stack, '    at renew (/app/src/token.ts:7:3)');
});

test('the command reads standard input, and refuses unusable input in one line', async () => {
  const folder = scratchFolder({ ...FILES, 'broken.json': '{"name":' });
  const piped = await jobtrail(folder, ['explain', '-', '--lang', 'zh-CN'], `${JSON.stringify(job([REFUSED]))}\nnonsense\n`);
  assert.match(piped.stdout, /下游消费者[^]*1 条内容无法读取\n {2}第 2 条/);
  assert.equal(piped.status, 0);
  for (const [file, cause] of [
    ['broken.json', /ends too early/],
    ['absent.json', /ENOENT/],
    ['.', /cannot be read \(EISDIR/],
  ]) {
    const { status, stderr } = await jobtrail(folder, ['explain', file]);
    assert.match(stderr, cause);
    assert.deepEqual([status, stderr.split('\n').length], [2, 2]);
  }
});
