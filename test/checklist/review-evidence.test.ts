// A box needs evidence in the diff. That two scans differ is not enough.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

const SEND = 'await mailer.sendMail({ to: job.data.id });';
const CLEAR = "await db.crate.deleteMany({ where: { state: 'empty' } });";
const SKIP = 'if (job.data.id > 9) return;';

const APP = {
  'package.json': '{ "dependencies": { "bullmq": "5.0.0", "nodemailer": "6.0.0", "@prisma/client": "5.0.0" } }',
  'options.ts': 'export const USUAL = { attempts: 3, removeOnComplete: true };\n',
  'api.ts': `import { Queue } from 'bullmq';
import { USUAL } from './options';
const crates = new Queue('crates', { defaultJobOptions: USUAL });
export const pack = (id) => crates.add('pack', { id });
`,
  'store.ts': `import { PrismaClient } from '@prisma/client';
export const db = new PrismaClient();
export const store = { async clear() { ${CLEAR} } };
`,
  'worker.ts': `import { Worker } from 'bullmq';
import nodemailer from 'nodemailer';
import { db, store } from './store';
const mailer = nodemailer.createTransport({});
async function pack(job) {
  ${SKIP}
  await store.clear();
  ${SEND}
}
new Worker('crates', pack);
`,
};

type Files = Record<string, string>;
const edit = (...edits: [string, string][]): Files => edited(APP, edits);
const asked = (before: Files, after: Files): string[] => boxes(reviewOf(before, after)).filter((box) => !/^(⚠|Verify)/.test(box));
const withoutQueue = edit(["export const pack = (id) => crates.add('pack', { id });", ''], ["new Worker('crates', pack);", '']);

const CASES: [name: string, before: Files, after: Files, ...boxes: RegExp[]][] = [
  ['a call that is removed outright', APP, edit(['await store.clear();', '']), /no longer deletes rows/],
  ['a call that is added outright', edit(['await store.clear();', '']), APP, /now deletes rows/],
  ['a call that stays, on an object that is no longer followed', APP, edit([`{ async clear() { ${CLEAR} } }`, 'globalThis.makeStore()'])],
  ['a write that gives way to a call with no known effect', APP, edit([CLEAR, "await globalThis.pool.run('clear');"])],
  [
    'a write that gives way to a call of the same name',
    edit([CLEAR, 'await db.crate.update({}).then(String);']),
    edit([CLEAR, 'await globalThis.shelf.update({});']),
  ],
  ['a deletion that a request did before', edit(['await store.clear();', "await fetch('https://crates.test/clear');"]), APP],
  ['a send that is removed beside new work on a date', APP, edit([SEND, 'const day = new Date(); day.setDate(1);']), /no longer sends/],
  [
    'a return that becomes a throw',
    APP,
    edit([SKIP, "if (job.data.id > 9) throw new Error('Full');"]),
    /where the code returned, it now throws `Error: Full` .* 3 tries/,
  ],
  [
    'a throw that takes the place of an assertion',
    edit([SKIP, 'globalThis.check(job);']),
    edit([SKIP, "if (job.data.id > 9) throw new Error('Full');"]),
  ],
  ['a test that a new call may make now', APP, edit([SKIP, 'await globalThis.admit(job);'])],
  [
    'shared options that a queue no longer takes',
    APP,
    edit([', { defaultJobOptions: USUAL }', '']),
    /no longer tried again/,
    /now kept forever/,
  ],
  ['a job that is removed with its work', APP, withoutQueue],
  [
    'a job that is written anew under another name',
    APP,
    {
      ...withoutQueue,
      'boxes.ts': `${APP['worker.ts'].replace("'crates'", "'boxes'").replace('{ Worker }', '{ Queue, Worker }')}await new Queue('boxes').add('fill', { id: 1 });`,
    },
    /^Deploy: no worker handles `crates \/ pack`/,
  ],
];

for (const [name, before, after, ...expected] of CASES) {
  test(name, () => {
    const found = asked(before, after);
    assert.equal(found.length, expected.length, reviewOf(before, after));
    for (const [index, box] of expected.entries()) assert.match(found[index], box);
    assert.doesNotMatch(reviewOf(before, after, 'zh-CN').replace(/`.*?`/g, ''), /[{}]|\bthe\b/);
  });
}

test('what gets no box is still told', () => {
  assert.match(
    reviewOf(APP, withoutQueue),
    /^Changed: the job is removed, and any that are still queued will not run. It is the one that deletes rows/m,
  );
  assert.match(
    reviewOf(APP, edit(['job.data.id > 9', 'job.data.size > 9'])),
    /^Changed: .*a new or rewritten condition, `job.data.size > 9`/m,
  );
});

test('all the names that lose their worker share one box', () => {
  const version = (suffix: string): Files => ({
    'jobs.ts': `import { Queue, Worker } from 'bullmq';
export const lift = () => new Queue('lift${suffix}').add('one', {});
export const drop = () => new Queue('drop${suffix}').add('one', {});
new Worker('lift${suffix}', async function onLift() {});
new Worker('drop${suffix}', async function onDrop() {});`,
  });
  const [box, ...others] = asked(version(''), version('-2'));
  assert.match(box, /^Deploy: no worker handles `drop \/ one` and `lift \/ one`/);
  assert.deepEqual(others, []);
});

test('one habit at several places is one box', () => {
  const route = (path: string): string =>
    `app.post('${path}', (request, response) => {\n  crates.add('pack', { id: 1 });\n  response.end();\n});\n`;
  const api = `import express from 'express';\n${APP['api.ts']}const app = express();\n${route('/a')}${route('/b')}`;
  const [box, ...others] = boxes(reviewOf(APP, { ...APP, 'api.ts': api }));
  assert.match(box, /promise from `add` is dropped.* \(api.ts:8\) Likewise at api.ts:12\.$/);
  assert.equal(others.length, 1);
  assert.match(others[0], /gains a start from `POST \/a` .* and `POST \/b`/);
});

test('a field that an unedited producer lacks is new only where the worker newly needs it', () => {
  const needing = edit([SKIP, 'job.data.label.trim();']);
  assert.match(boxes(reviewOf(APP, needing)).join(), /New: .*`label`/);
  const other = "import { Queue } from 'bullmq';\nexport const repack = (data) => new Queue('crates').add('pack', data);";
  assert.deepEqual(boxes(reviewOf({ ...needing, 'other.ts': other }, needing)), []);
});
