import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ScanCancelled, Scanner } from '../../src/scan/scanner';
import { english, linksOf } from '../links/fixture';

const VERSIONS = {
  'names.ts': ["export const LANE = 'mail';", "export const LANE = 'sms';", "export const LANE = process.env.LANE ?? 'fax';", 'export {};'],
  'index.ts': ["export * from './names'; export * from './lanes';", "export * from './lanes'; export const LANE = 'mail';"],
  'lanes.ts': [
    "import { Queue } from 'bullmq'; import { LANE } from './index'; export const lane = new Queue(LANE); export const put = (job) => lane.add(job, { id: 1 });",
    "import { Queue } from 'bullmq'; export const lane = new Queue('sms', { defaultJobOptions: { attempts: 3 } }); export const put = (job) => lane.add(job, {});",
    'export const lane = new Set(); export const put = (job) => lane.add(job);',
  ],
  'api.ts': [
    "import express from 'express'; import { put } from './index'; express().post('/join', () => { put('welcome'); });",
    "import { lane } from './lanes'; export const go = () => lane.add('reset', { id: 2 });",
    'export const nothing = 1;',
  ],
  'more.ts': ["import { put } from './lanes';\n\nput('reset');", '// nothing yet'],
  'worker.ts': [
    "import { Worker } from 'bullmq'; import { LANE } from './index'; import { work } from './work'; new Worker(LANE, work);",
    "import { Worker } from 'bullmq'; import { work } from './work'; new Worker('sms', (job) => { if (job.name === 'welcome') return work(job); });",
  ],
  'work.ts': [
    'export async function work(job) { await fetch(process.env.HOOK + job.data.id.toFixed()); }',
    "import { writeFile } from 'node:fs/promises'; export async function work() { try { await writeFile('x', ''); } catch {} }",
  ],
  '.env': ['LANE=mail', 'HOOK=on'],
};

const sourceOver = (files) => ({ roots: [''], list: () => Object.keys(files), read: (file) => files[file] });
const initial = () => Object.fromEntries(Object.entries(VERSIONS).map(([file, [text]]) => [file, text]));
const step = fc.record({
  kind: fc.constantFrom('edit', 'edit', 'edit', 'type', 'delete', 'rename'),
  file: fc.constantFrom(...Object.keys(VERSIONS)),
  version: fc.nat(3),
});

test('after any run of edits, renames and deletions, the result equals a cold scan', () => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), (steps) => {
      const disk = initial();
      const unsaved = {};
      const scanner = new Scanner(sourceOver(disk));
      scanner.scan();
      for (const { kind, file, version } of steps) {
        const text = VERSIONS[file][version % VERSIONS[file].length];
        if (kind === 'type' && file in disk) scanner.setText(file, (unsaved[file] = text));
        else {
          if (kind === 'rename' && file in disk) {
            disk[`moved-${file}`] = disk[file];
            scanner.refresh(`moved-${file}`);
          }
          if (kind === 'edit' || kind === 'type') disk[file] = text;
          else Reflect.deleteProperty(disk, file);
          Reflect.deleteProperty(unsaved, file);
          scanner.setText(file, undefined);
          scanner.refresh(file);
        }
        assert.deepEqual(scanner.scan(), new Scanner(sourceOver({ ...disk, ...unsaved })).scan());
      }
    }),
    { seed: 20_261_225, numRuns: 80 },
  );
});

test('a file with a syntax error keeps its last good chains; in a cold scan it is skipped and no absence is claimed', () => {
  const files = initial();
  const scanner = new Scanner(sourceOver(files));
  const before = linksOf(scanner.scan());
  const broken = `${files['worker.ts']} const = ;`;
  scanner.setText('worker.ts', broken);
  assert.equal(before.length, 2);
  assert.deepEqual(linksOf(scanner.scan()), before);

  const cold = new Scanner(sourceOver({ ...files, 'worker.ts': broken })).scan();
  assert.deepEqual(
    cold.skipped.map(({ file }) => file),
    ['worker.ts'],
  );
  assert.match(english(cold.skipped[0].reason), /syntax error on line 1/);
  assert.deepEqual(
    cold.findings.filter(({ rule }) => rule === 'no-consumer'),
    [],
  );
});

test('a scan that is cancelled at any point leaves the next one whole', () => {
  const expected = new Scanner(sourceOver(initial())).scan();
  for (const limit of [0, 3, 10, 30, 60]) {
    const scanner = new Scanner(sourceOver(initial()));
    let asked = 0;
    assert.throws(() => scanner.scan({ isCancelled: () => (asked += 1) > limit }), ScanCancelled);
    assert.deepEqual(scanner.scan(), expected);
  }
});

test('a workspace with no queue library parses nothing', () => {
  let parsed = 0;
  const report = new Scanner(sourceOver({ 'a.ts': 'const queue = []; queue.add(1, 2); const = ;' })).scan({
    onProgress: (count) => (parsed = count),
  });
  assert.deepEqual([parsed, report.chains, report.skipped], [0, [], []]);
});
