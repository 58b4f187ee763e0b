// What a review says of retries, keys and deletions.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, reviewOf } from './reviews';

interface Version {
  /** The body of the handler. */
  work: string;
  more?: string;
  options?: string;
}

const app = ({ work, more = '', options = '{ attempts: 3, backoff: 5000 }' }: Version): Record<string, string> => ({
  'package.json': '{ "dependencies": { "bullmq": "5.0.0", "nodemailer": "6.0.0", "@prisma/client": "5.0.0", "mongodb": "6.0.0" } }',
  'api.ts': `import { Queue } from 'bullmq';
const kilns = new Queue('kilns');
export async function book(kilnId, shelf) {
  await kilns.add('fire', { id: kilnId }, ${options});
}`,
  'worker.ts': `import { Queue, Worker } from 'bullmq';
import nodemailer from 'nodemailer';
import { PrismaClient } from '@prisma/client';
import { MongoClient } from 'mongodb';
const mailer = nodemailer.createTransport({});
const db = new PrismaClient(), mongo = new MongoClient('').db(), labels = new Queue('labels');
new Worker('labels', async () => {});
${more}
new Worker('kilns', async (job) => {
${work}
});`,
});

function review(before: Version | string, after: Version | string): string {
  const [old, now] = [before, after].map((version) => app(typeof version === 'string' ? { work: version } : version));
  assert.doesNotMatch(reviewOf(old, now, 'zh-CN').replace(/`.*?`/g, ''), /[{}]|\bthe\b/);
  return reviewOf(old, now);
}

const lines = (...code: string[]): string => code.join('\n');
const once = (work: string, more?: string): Version => ({ work, more, options: '{}' });
const keyed = (key?: string): Version => ({ work: LOAD, options: key ? `{ deduplication: { id: ${key} } }` : '{}' });
const inTransaction = (...work: string[]): string => lines('await db.$transaction(async (tx) => {', ...work, '});');

const LOAD = 'const kiln = await db.kiln.findUnique({ where: { id: job.data.id } });';
const SEND = 'await mailer.sendMail({ to: job.data.id });';
const GUARD = lines(LOAD, "if (kiln.state !== 'hot') return;");
const COOL = "await db.kiln.update({ where: { id: job.data.id }, data: { state: 'cold' } });";
const UNLOAD = 'await db.shelf.update({ where: { id: job.data.id }, data: { pots: 0 } });';
const SETTINGS = `async function settings() {
  const found = await db.settings.findFirst();
  if (!found) await db.settings.create({ data: {} });
}`;
const labelled = (options: string): string =>
  lines(
    LOAD,
    'if (kiln.isBroken || kiln.isOutForItsYearlyInspection || kiln.isLentToAnotherStudio || kiln.labelsSent) return;',
    inTransaction(
      'await tx.pot.createMany({ data: [] });',
      'const pots = await tx.pot.findMany();',
      `for (const pot of pots) await labels.add('print', {}, ${options});`,
      'await tx.kiln.update({ where: { id: job.data.id }, data: { labelsSent: true } });',
    ),
  );
const POTS = "mongo.collection('pots')";
const DROP = 'await db.pot.deleteMany({ where: { id: { in: ids } } });';
const found = (where: string): string =>
  `const pots = await db.pot.findMany({ where: { ${where} } });\nconst ids = pots.map((pot) => pot.id);`;
const throughHelper = (where: string): Version => ({
  work: lines(found(where), 'await drop(ids);'),
  more: `async function drop(ids) { ${DROP} }`,
});
const collected = (condition: string): string =>
  lines('const ids = [];', `for (const pot of await db.pot.findMany()) if (${condition}) ids.push(pot.id);`, DROP);

const BOXES: [name: string, before: Version | string, after: Version | string, ...boxes: RegExp[]][] = [
  [
    'first retries, with a guard over another write',
    once(lines('await settings();', SEND), SETTINGS),
    { work: lines('await settings();', SEND), more: SETTINGS },
    /`mailer.sendMail` \S+ can run again\. Is a second run harmless/,
  ],
  [
    'first retries name the enqueue, and the part of the guard that the job sets',
    once(labelled('{}')),
    labelled('{}'),
    /with 3 tries, `labels.add` \S+ can run again, and a rollback .* Does `kiln.labelsSent` /,
  ],
  [
    'a job id from a row that a rollback takes back',
    labelled('{}'),
    labelled('{ jobId: `pot-${pot.id}` }'),
    /holds `pot.id` .*`tx.pot.createMany`/,
  ],
  ['a job id from a row that was there', labelled('{}'), labelled('{ jobId: `kiln-${kiln.id}` }')],
  ["a new key with a record's id", keyed(), keyed('`fire-${kilnId}`')],
  ['a new key with no id', keyed(), keyed('`fire-${shelf}`'), /Can two jobs that should both run share/],
  ['a key that loses a part', keyed('`${kilnId}-${shelf}`'), keyed('`fire-${kilnId}`'), /Can two jobs that should both run share/],
  ['a key that gains the time', keyed('`fire-${kilnId}`'), keyed('`fire-${kilnId}-${Date.now()}`'), /from being queued twice/],
  ['a new step behind a change of state', lines(GUARD, COOL), lines(GUARD, COOL, UNLOAD), /^Retries: `db.shelf.update` .* has set `state`/],
  ['a step that moves behind a change of state', lines(GUARD, SEND, COOL), lines(GUARD, COOL, SEND), /^Retries: `mailer.sendMail`/],
  ['a new step before a change of state', lines(GUARD, COOL), lines(GUARD, UNLOAD, COOL)],
  ['a new step behind a change of state, with one try', once(lines(GUARD, COOL)), once(lines(GUARD, COOL, UNLOAD))],
  [
    'a new step behind a state that the guard lets through',
    lines(GUARD, COOL.replace('cold', 'hot')),
    lines(GUARD, COOL.replace('cold', 'hot'), UNLOAD),
  ],
  [
    'a new step behind the state of another table',
    lines(GUARD, COOL.replace('kiln', 'pot')),
    lines(GUARD, COOL.replace('kiln', 'pot'), UNLOAD),
  ],
  ['a new step in the transaction of a change of state', lines(GUARD, inTransaction(COOL)), lines(GUARD, inTransaction(COOL, UNLOAD))],
  [
    'a deletion that gives way to an upsert',
    {
      work: lines('await clear();', 'await db.pot.create({ data: {} });'),
      more: 'async function clear() {\nawait db.pot.deleteMany({});\n}',
    },
    {
      work: lines('await clear();', 'await db.pot.upsert({ where: { id: 1 }, create: job.data, update: job.data });'),
      more: 'async function clear() {}',
    },
    /no longer deletes rows .* and now updates that table in `db.pot.upsert`/,
  ],
  [
    'a deletion that becomes a flag',
    'await db.pot.deleteMany({ where: { kilnId: job.data.id } });',
    'await db.pot.updateMany({ where: { kilnId: job.data.id }, data: { gone: true } });',
    /no longer deletes rows .* and now updates that table in `db.pot.updateMany`/,
  ],
  [
    'one row becomes all',
    `await ${POTS}.deleteOne({ cracked: true });`,
    `await ${POTS}.deleteMany({ cracked: true });`,
    /now has `deleteMany.*had `deleteOne/,
  ],
  [
    'a filter that is an argument',
    `await ${POTS}.deleteMany({ cracked: true, sold: false });`,
    `await ${POTS}.deleteMany({ cracked: true });`,
    /loses `sold: false`/,
  ],
  [
    'a part of a query that moves to another column',
    `await db.pot.deleteMany({ where: { madeAt: { gte: job.data.id }, soldAt: { lte: new Date() } } });`,
    `await db.pot.deleteMany({ where: { soldAt: { gte: job.data.id } } });`,
    /now has `soldAt: { gte: job.data.id }`.* loses `madeAt/,
  ],
  [
    'a deletion that is drawn out for other rows',
    lines(found('sold: false'), DROP),
    throughHelper('cracked: true'),
    /^Condition .*`cracked: true`.*`sold: false`/,
  ],
  ['a deletion that is drawn out as it was', lines(found('sold: false'), DROP), throughHelper('sold: false')],
  [
    'a deletion whose table is named by a constant that changes',
    { work: 'await mongo.collection(TABLE).deleteMany({});', more: "const TABLE = 'trial_pots';" },
    { work: 'await mongo.collection(TABLE).deleteMany({});', more: "const TABLE = 'pots';" },
    /deletes rows: the query now has `pots` .* had `trial_pots`/,
  ],
  ['a key with other words around its id', keyed('`fire-${kilnId}`'), keyed('`burn-${kilnId}`')],
  ['a deletion that is inlined as it was', throughHelper('cracked: true'), lines(found('cracked: true'), DROP)],
  [
    'a deletion that is inlined for other rows',
    throughHelper('cracked: true'),
    lines(found('sold: false'), DROP),
    /^Condition .*`sold: false`.*`cracked: true`/,
  ],
  [
    'what is put on the list of a deletion',
    collected('pot.age > 30'),
    collected('pot.age > 3'),
    /^Condition .* deletes rows.*`pot.age > 3`/,
  ],
];

for (const [name, before, after, ...expected] of BOXES) {
  test(name, () => {
    const asked = boxes(review(before, after));
    assert.equal(asked.length, expected.length, asked.join('\n'));
    for (const [index, box] of expected.entries()) assert.match(asked[index] ?? '', box);
  });
}

test('a new early return inside a rewritten test is told as a skip', () => {
  const skip = "if (year > 2030) { console.log('Not built yet'); return; }";
  const text = review(
    lines(LOAD, `if (kiln.builtAt) { ${SEND} }`),
    lines(LOAD, 'const year = kiln.builtAt ? kiln.builtAt.getFullYear() : null;', `if (year) { ${skip} ${SEND} }`),
  );
  assert.match(text, /`mailer.sendMail` is now skipped if `year > 2030`/);
  assert.doesNotMatch(text, /rewritten as `year >/);
});
