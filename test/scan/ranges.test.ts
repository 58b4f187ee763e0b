import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { application, chainIn, filesOf } from '../worker/scan';

test('a handler is followed into the functions that other files register', () => {
  const registered = (write) =>
    chainIn(
      application('await hooks.paid(job.data);', {
        files: `const hooks = {}; export function on(name, listener) { ${write}; }
//- hooks.ts
import { on } from './worker'; import { writeFile } from 'node:fs/promises';
on('paid', async () => { await writeFile('receipt', ''); });`,
      }),
    ).effects.map(({ kind }) => kind);
  assert.deepEqual(registered('hooks[name] = listener'), ['file']);
  assert.deepEqual(registered('const timed = (run) => run; hooks[name] = timed(listener)'), ['file']);
});

test('the callers that fill a store of data are not searched for', () => {
  const parsed = (write) => {
    const fixture = application('totals.day.round();', {
      files: `import { totals } from './totals';
//- totals.ts
export const totals = {}; export function record(name, amount) { ${write}; }
//- sales.ts
import { record } from './totals'; record('day', 5); const = ;`,
    });
    return new Scanner(memorySource(filesOf(fixture))).scan().skipped.map(({ file }) => file);
  };
  assert.deepEqual([parsed('totals[name] = amount'), parsed('totals[name] = amount * 2')], [['sales.ts'], []]);
});

test('what one question found by a search does not change the answer to another that makes none', () => {
  const files = filesOf(
    application('if (settings.mode === "loud") await mailer.sendMail({}); await fetch(settings.url);', {
      files: `import { settings } from './settings';
//- settings.ts
export let settings; export function load(given) { settings = given; }
//- start.ts
import { load } from './settings'; load({ lane: 'other', mode: 'quiet', url: process.env.HOOK_URL });
//- other.ts
import { Queue } from 'bullmq'; export const put = () => new Queue('other').add('x', {});`,
    }),
  );
  const searching = `import { settings } from './settings'; ${files['other.ts'].replace("'other'", 'settings.lane')}`;
  const reportOf = (other) => new Scanner(memorySource({ ...files, 'other.ts': other })).scan();
  const work = ({ chains }) => chains.find(({ id }) => id === 'bullmq:work/run');
  assert.ok(reportOf(searching).chains.some(({ id }) => id === 'bullmq:other/x'));
  assert.deepEqual(work(reportOf(searching)), work(reportOf(files['other.ts'])));
});

test('to decide a condition, other files are searched for writes to a lasting list, and not to one that a method makes', () => {
  const parsed = (members) => {
    const fixture = application('const url = table.rows().labels.length ? process.env.A : process.env.B; await url.get();', {
      files: `import { table } from './table';
//- table.ts
class Table { ${members} }
export const table = new Table();
//- chart.ts
export const add = (chart) => chart.labels.push('x'); const = ;`,
    });
    return new Scanner(memorySource(filesOf(fixture))).scan().skipped.map(({ file }) => file);
  };
  assert.deepEqual(parsed('all = { labels: [] }; rows() { return this.all; }'), ['chart.ts']);
  assert.deepEqual(parsed('rows() { return { labels: [] }; }'), []);
});

const ONLY_COMPUTING = {
  'what a schema of documents is made with': [
    "import { Schema } from 'prosemirror-model'; import { part } from './part'; const schema = new Schema({ nodes: part });",
    'schema.nodeFromJSON({});',
  ],
  'the items of a filtered list that is only read': [
    "import { part } from './part'; const chosen = () => [part, 1].slice(0).filter((one) => one.isOn); const parts = chosen();",
    'const all = [...parts];',
  ],
  'what an object that only formats was given': [
    `import { Printer } from './printer'; import { part } from './part'; const printer = new Printer(1, 2, part);
//- printer.ts
// The settings of a printer are its margins.
export class Printer { constructor(left: number, right: number, parts: Parts) { this.parts = parts; } print(): string { return this.parts.head(); } }`,
    'return printer.print();',
  ],
};

for (const [what, [files, body]] of Object.entries(ONLY_COMPUTING))
  test(`no file is parsed for ${what}`, () => {
    const fixture = application(body, { files: `${files}\n//- part.ts\nexport const part = {}; const = ;` });
    assert.deepEqual(new Scanner(memorySource(filesOf(fixture))).scan().skipped, []);
  });
