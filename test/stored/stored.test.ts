import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { translator } from '../../src/model/translate';
import { checklistFileIn } from '../../src/reports/checklist/file';
import { incidentReport } from '../../src/reports/incident';
import { investigate } from '../notes/investigation';

// `0.1.0/.jobtrail` holds what that release stored for the application beside it. Those files must never be edited or made again.

const NOTE = '.jobtrail/notes/bullmq-loans-remind.md';
const CHECKLIST = '.jobtrail/checklist.md';
const open = (t) => investigate(t, 'stored/0.1.0', 'bullmq:loans/remind');
const jobtrail = (root, ...args) =>
  spawnSync(process.execPath, [join(__dirname, '../../dist/cli.js'), ...args, '--no-cache'], { cwd: root, encoding: 'utf8' });

test('a note opens with all its text, pins and ticked steps, and reading it changes nothing', async (t) => {
  const { notes, read, ticked } = await open(t);
  const stored = read(NOTE);
  const { parts, pins, others } = notes.view();
  assert.deepEqual(
    [parts.title, parts.status, parts.verdict, others],
    ['A second reminder never arrives', 'confirmed', 'payload-shape', []],
  );
  assert.equal(parts['request-time'], 'The route answers, and the job is stored without `dueOn`.');
  assert.equal(parts['worker-time'], /BullMQ job[^]*(?=\n\n\[e2)/.exec(stored)[0]);
  assert.deepEqual(
    pins.map(({ id, state, place, quote }) => [id, state, place?.line, quote]),
    [
      ['e1', 'same', 11, "await loans.add('remind', { loanId });"],
      ['e2', 'same', 5, 'const day = job.data.dueOn.slice(0, 10);'],
      ['e3', 'excerpt', undefined, 'job 41 failed on try 3 of 3'],
    ],
  );
  assert.deepEqual(
    ticked()
      .map(({ id }) => `  - ${id}\n`)
      .join(''),
    /^steps:\n([^]*?)^---/m.exec(stored)[1],
  );
  assert.equal(ticked().at(-1).place.line, 7);
  assert.equal(read(NOTE), stored);
});

test('its first edit anchors the ticked steps, and leaves all else as the release reads it', async (t) => {
  const { notes, read, rewrite, ticked } = await open(t);
  const stored = read(NOTE);
  notes.receive({ type: 'edit', id: 'a', note: NOTE, part: 'status', base: 'confirmed', value: 'open', serial: 1 });
  notes.save();
  assert.equal(read(NOTE).replace(/^stepCode:\n( {2}- .*\n){4}/m, ''), stored.replace('status: confirmed', 'status: open'));
  await rewrite('worker/remind.ts', '  const day', "  await fetch('https://example.invalid/ping');\n  const day");
  assert.deepEqual([ticked().length, ticked().at(-1).place.line], [9, 8]);
});

test('the record that was filed in it picks the route of a report', async (t) => {
  const { notebook, notes, chain } = await open(t);
  const note = { ...notebook.read(NOTE), file: NOTE, ticked: [], lost: [], stateOf: (pin) => notes.stateOf(NOTE, pin) };
  const text = incidentReport({ chain: chain(), findings: [], note }, translator('en'), () => undefined);
  assert.match(text, /follows the filed record\.\n\n1\. Trigger: `POST \/loans\/:id\/reminder`/);
});

test('a config holds, and a baseline accepts the findings that it lists', async (t) => {
  const { root, report, read } = await open(t);
  const { findings, chains, skipped } = report();
  assert.deepEqual(skipped, []);
  assert.equal(chains.find(({ queue }) => queue === 'archive').elsewhere, 'served');
  assert.equal(findings.find(({ rule }) => rule === 'retry-without-backoff').severity, 'error');
  for (const id of JSON.parse(read('.jobtrail/baseline.json')).findings)
    assert.ok(
      findings.some((finding) => finding.id === id),
      id,
    );
  // The application makes a queue on each request, for which that release had no rule.
  const left = JSON.parse(jobtrail(root, 'check', '--baseline', '.jobtrail/baseline.json', '--format', 'json').stdout).findings;
  assert.deepEqual(
    left.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule),
    ['queue-per-call'],
  );
});

test('a checklist keeps its ticks and answers, also when another scope is written to its file first', async (t) => {
  const { root, read } = await open(t);
  const answers = () =>
    read(CHECKLIST)
      .split('## Answered earlier')[0]
      .match(/^- \[x\].*(\n {2}.*)*/gm)
      ?.map((item) => item.replace(/.*?(?=<!--)/, ''));
  const stored = answers();
  assert.equal(stored.length, 3);
  jobtrail(root, 'checklist', '--chain', 'archive/store', '--out', CHECKLIST);
  assert.equal(answers(), undefined);
  jobtrail(root, 'checklist', '--chain', 'loans/remind', '--out', CHECKLIST);
  assert.deepEqual(answers(), stored);
  assert.doesNotMatch(read(CHECKLIST), /Answered earlier/);
});

test('the editor goes on with that checklist for its own scope, and gives others a file each', async (t) => {
  const { root } = await open(t);
  const fileFor = (scope, heading) => checklistFileIn(join(root, '.jobtrail'), scope, () => `## ${heading}`);
  assert.deepEqual(
    [
      fileFor({ chains: ['bullmq:loans/remind'] }, 'loans / remind'),
      fileFor({ chains: ['bullmq:archive/store'] }, 'archive / store'),
      fileFor({ since: 'origin/main' }, 'loans / remind, since origin/main'),
    ],
    ['checklist.md', 'checklist-archive-store.md', 'checklist-since-origin-main.md'].map((name) => join(root, '.jobtrail', name)),
  );
});
