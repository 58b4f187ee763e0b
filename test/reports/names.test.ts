import assert from 'node:assert/strict';
import { test } from 'node:test';
import { namesakes, namesFor, renaming, spellingsIn } from '../../src/reports/names';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { TICKET_APP } from '../map/shop';

const BULLMQ = "import { Queue, Worker } from 'bullmq';\n";

function scanned(more = {}) {
  const files = { ...TICKET_APP, ...more };
  const report = new Scanner(memorySource(files)).scan();
  const read = ({ file, line, column, endColumn }) => files[file].split('\n')[line - 1].slice(column - 1, endColumn - 1);
  const spelling = (name) => spellingsIn(report).find((one) => one.name === name);
  const rename = (name) => {
    const { literals, refusal } = renaming(spelling(name), report, read);
    return refusal?.key ?? literals.map((place) => `${place.file}:${place.line} ${read(place)}`).sort();
  };
  return { files, report, spelling, rename };
}

test('a rename finds the literal of each end, and no other', () => {
  const { rename } = scanned({ 'other.ts': `${BULLMQ}new Queue('wallet').add('issue', {});` });
  assert.deepEqual(rename('tickets'), ['api/server.ts:3 tickets', 'worker/issue.ts:10 tickets']);
  assert.deepEqual(rename('issue'), ['api/server.ts:5 issue', 'worker/issue.ts:11 issue']);
});

test('a constant that names a queue and its job renames both', () => {
  const { rename } = scanned({
    'a.ts': `${BULLMQ}const NAME = 'seats';\nnew Queue(NAME).add(NAME, {});\nnew Worker('seats', async (job) => {\n  if (job.name === 'seats') await fetch('');\n});`,
  });
  assert.deepEqual(rename('seats'), ['a.ts:2 seats', 'a.ts:4 seats', 'a.ts:5 seats']);
});

for (const [refusal, code] of [
  ['rename.unresolved', "export const replay = () => new Queue(globalThis.picked()).add('x', {});"],
  ['rename.computed', "new Queue('tick' + 'ets').add('issue', {});"],
  ['rename.computed', '// @enqueues tickets/issue\nglobalThis.send({});'],
]) {
  test(`${refusal}: ${code}`, () => assert.equal(scanned({ 'more.ts': BULLMQ + code }).rename('tickets'), refusal));
}

test('a guessed end refuses the rename', () => {
  const { report, rename } = scanned();
  report.chains.find(({ queue }) => queue === 'tickets').producers[0].guess = { id: 'name', reason: { key: 'checklist.none' } };
  assert.equal(rename('tickets'), 'rename.guessed');
});

test('the same text near a word for queues is offered as a guess', () => {
  const workspace = new OpenWorkspace(memorySource({ 'board.ts': "watchQueue({\n  name: 'tickets',\n});", 'db.ts': "table('tickets');" }));
  assert.deepEqual(namesakes('tickets', workspace, []), [{ file: 'board.ts', line: 2, column: 10, endLine: 2, endColumn: 17 }]);
});

test('completion offers the jobs of that queue, or the queues that have a worker', () => {
  const { report, spelling } = scanned({ 'more.ts': `${BULLMQ}new Queue('tickets').add('is', {});\nnew Queue('wa').add('x', {});` });
  const offered = (typed) => namesFor(spelling(typed), report).map(({ name }) => name);
  assert.deepEqual(offered('is'), ['issue']);
  assert.deepEqual(offered('wa'), ['sweep', 'tickets', 'wallet']);
});
