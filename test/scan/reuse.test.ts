import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { applyDelta, deltaOf } from '../../src/scan/report-delta';
import { Scanner } from '../../src/scan/scanner';
import { diskSource } from '../../src/workspace/disk-source';
import { memorySource } from '../../src/workspace/memory-source';

const task = (name, body, options = '{}') =>
  `import { Task } from '../task'; import { charge, note } from '../effects';
  export default class ${name} extends Task { get options() { return ${options}; } async perform(data) { ${body} } }`;

const VERSIONS = {
  'package.json': ['{ "scripts": { "worker": "node main.ts", "web": "node api.ts" } }'],
  'main.ts': ["import './worker';", "import './effects';\nimport './worker';", "import './effects';"],
  'retries.ts': ['export const RETRIES = { attempts: 3 };', 'export const RETRIES = { attempts: 5, backoff: 100 };'],
  'queue.ts': [
    "import Queue from 'bull'; export const queue = new Queue('tasks');",
    "import Queue from 'bull'; export const queue = new Queue('tasks', { defaultJobOptions: { removeOnComplete: true } });",
  ],
  'watch.ts': ["import { queue } from './queue'; queue.on('failed', (job) => console.error(job));", 'export {};'],
  'task.ts': [
    `import { queue } from './queue'; import { RETRIES } from './retries';
    export abstract class Task { schedule(data) { return queue.add({ name: this.constructor.name, data }, { ...RETRIES, ...this.options }); } }`,
    `import { queue } from './queue'; import { RETRIES } from './retries';
    export abstract class Task { schedule(data) { return queue.add({ name: this.constructor.name, data }, RETRIES); } }`,
  ],
  'tasks/Bill.ts': [
    task('Bill', 'await charge(data.id);'),
    task('Bill', 'await charge(data.order); await note();', '{ attempts: 1 }'),
    `import Greet from './Greet';\n${task('Bill', 'await new Greet().schedule({});')}`,
  ],
  'tasks/Greet.ts': [task('Greet', 'await note();'), task('Greet', 'await fetch(process.env.GREETER);'), 'export default 1;'],
  'tasks/Sweep.ts': [task('Sweep', 'await fetch(process.env.SWEEPER);')],
  'registry.ts': [
    "import type { Task } from './task'; export const tasks: Record<string, typeof Task> = {}; for (const [name, one] of load()) tasks[name] = one;",
  ],
  'worker.ts': [
    `import { queue } from './queue'; import { tasks } from './registry';
    queue.process(async (job) => { const Picked = tasks[job.data.name]; await new Picked().perform(job.data.data); });`,
  ],
  'effects.ts': [
    "import Stripe from 'stripe'; export const charge = (id) => new Stripe(process.env.KEY).charges.create({ id }); export const note = async () => {};",
    "export const charge = async () => {}; export const note = () => fetch(process.env.NOTES, { method: 'POST' });",
  ],
  'api.ts': [
    "import express from 'express'; import Bill from './tasks/Bill'; express().post('/bill', async () => { await new Bill().schedule({ id: 1 }); });",
    `import express from 'express'; import Greet from './tasks/Greet'; import { note } from './effects';
    express().post('/greet', async () => { await note(); new Greet().schedule({}); });`,
  ],
};
const initial = () => Object.fromEntries(Object.entries(VERSIONS).map(([file, [text]]) => [file, text]));

/** Types each text in turn, and holds every report against a cold scan's. */
function assertFollows(source, edits) {
  const scanner = new Scanner(source);
  const typed = new Map();
  scanner.scan();
  for (const [file, text] of edits) {
    scanner.setText(file, text);
    typed.set(file, text);
    const cold = new Scanner(source);
    for (const entry of typed) cold.setText(...entry);
    assert.deepEqual(scanner.scan(), cold.scan());
  }
}

test('edits to a registry of classes, to options in another file and to entry points give what a cold scan gives', () => {
  const edit = fc
    .tuple(fc.constantFrom(...Object.keys(VERSIONS).slice(1)), fc.nat(2), fc.nat(2))
    .map(([file, version, lines]) => [file, '\n'.repeat(lines) + VERSIONS[file][version % VERSIONS[file].length]]);
  fc.assert(
    fc.property(fc.array(edit, { minLength: 3, maxLength: 8 }), (edits) => assertFollows(memorySource(initial()), edits)),
    { seed: 7, numRuns: 40 },
  );
});

test('every place follows when any file of the example moves down', () => {
  const source = diskSource([join(__dirname, '../example')]);
  const files = source.list().filter((file) => file.endsWith('.ts'));
  assert.ok(files.length > 5);
  assertFollows(
    source,
    files.map((file) => [file, `\n\n${source.read(file)}`]),
  );
});

test('an edit to one handler leaves the chain of another untouched, and it is not sent again', () => {
  const scanner = new Scanner(memorySource(initial()));
  const before = scanner.scan();
  scanner.setText('tasks/Greet.ts', VERSIONS['tasks/Greet.ts'][1]);
  const after = scanner.scan();
  const delta = deltaOf(after, before);
  const [, greet, sweep] = delta.chains;
  assert.deepEqual([greet.id, sweep], ['bull:tasks/Greet', 2]);
  assert.deepEqual(applyDelta(delta, before), after);
});

test("a queue's backoff is idle or not as the tries of another job on it are edited", () => {
  const sending = (job, options) => `import { queue } from './queue'; queue.add('${job}', {}, ${options});`;
  const scanner = new Scanner(
    memorySource({
      'queue.ts': "import { Queue } from 'bullmq'; export const queue = new Queue('post', { defaultJobOptions: { backoff: 1000 } });",
      'card.ts': sending('card', '{}'),
      'parcel.ts': sending('parcel', '{}'),
    }),
  );
  const idleAfter = (options) => {
    scanner.setText('parcel.ts', sending('parcel', options));
    return scanner.scan().findings.flatMap(({ rule, chain }) => (rule === 'retry-option-ignored' ? chain : []));
  };
  assert.deepEqual(['{}', '{ attempts: 4 }', '{}'].map(idleAfter), [['bullmq:post/card'], [], ['bullmq:post/card']]);
});

const STORAGE = {
  'driver.ts': `import { S3Client, PutObjectCommand } from '@aws-sdk/client-s3';
    export class Driver {
      constructor(options) { this.client = new S3Client(options); }
      save() { return this.client.send(new PutObjectCommand({})); }
    }`,
  'photos.ts': "import { Driver } from './driver'; export const photos = new Driver({ region: process.env.PHOTO_REGION });",
  'bills.ts': "import { Driver } from './driver'; export const bills = new Driver({ region: process.env.BILL_REGION });",
  'worker.ts': `import { Worker } from 'bullmq'; import { bills } from './bills'; import { photos } from './photos';
    new Worker('bills', () => bills.save());
    new Worker('photos', () => photos.save());`,
};

test('a client that one line makes for several callers has the variables of its own caller, and follows edits there', () => {
  const { chains } = new Scanner(memorySource(STORAGE)).scan();
  assert.deepEqual(
    chains.map(({ config }) => config.map(({ name }) => name)),
    [['BILL_REGION'], ['PHOTO_REGION']],
  );
  assertFollows(memorySource(STORAGE), [['bills.ts', `\n${STORAGE['bills.ts'].replace('BILL_', 'INVOICE_')}`]]);
});

test('a look-up that ran out of steps is as bounded when it is checked after an edit', () => {
  const doubling = Array.from({ length: 16 }, (_, n) => `const f${n + 1} = (x) => f${n}(x + 'a') + f${n}(x + 'b');`).join('\n');
  const files = {
    'seed.ts': 'export const f0 = (x) => x;',
    'worker.ts': `import { Worker } from 'bullmq'; import { f0 } from './seed'; ${doubling}
      const hooks = { a: () => fetch(process.env.HOOK) };
      new Worker('hooks', async () => { await hooks[f16('')](); });`,
  };
  const scanner = new Scanner(memorySource(files));
  scanner.scan();
  const coldSteps = scanner.flow.allSteps;
  scanner.setText('seed.ts', `\n${files['seed.ts']}`);
  scanner.scan();
  const steps = scanner.flow.allSteps - coldSteps;
  assert.ok(steps <= 3 * coldSteps, `${steps} steps after the edit, and ${coldSteps} before it`);
});
