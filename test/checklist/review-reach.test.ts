// What a change does beyond its own lines, and what only seems changed because a scan traced it differently.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { boxes, edited, reviewOf } from './reviews';

type Files = Record<string, string>;
type Edits = [from: string, to: string][];

const PACKAGE = {
  'package.json':
    '{ "dependencies": { "bullmq": "5.30.0", "bull": "4.0.0", "pg-boss": "11.0.0", "nodemailer": "6.0.0", "express": "4.0.0", "axios": "1.0.0" } }',
};
const MAILER = "import nodemailer from 'nodemailer';\nconst mailer = nodemailer.createTransport({});";
const SEND = 'await mailer.sendMail({ to: job.data.id });';

const HIVES: Files = {
  ...PACKAGE,
  'queue.ts': `import { Queue } from 'bullmq';
export const hives = new Queue('hives', { defaultJobOptions: { attempts: 3 } });
export async function warn(id) {
  await hives.add('warn', { id });
}
`,
  'routes.ts': `import express from 'express';
import { warn } from './queue';
const app = express();
app.post('/swarm', async (req) => { await warn(req.body.id); });
async function weigh(id) {
  console.log('weighed');
}
app.post('/weigh', async (req) => { await weigh(req.body.id); });
`,
  'worker.ts': `import { Worker } from 'bullmq';
import axios from 'axios';
${MAILER}
new Worker('hives', async (job) => {
  ${SEND}
});
`,
};

function review(files: Files, edits: Edits, added: Files = {}): string {
  const after = { ...edited(files, edits), ...added };
  assert.doesNotMatch(reviewOf(files, after, 'zh-CN').replace(/`.*?`/g, ''), /[{}]|\bthe\b/);
  return reviewOf(files, after);
}

const asked = (text: string, about: RegExp): string[] => boxes(text).filter((box) => about.test(box));

test('a dedupe key changes only with an edit where it is written', () => {
  const files = edited(HIVES, [
    ["await hives.add('warn', { id });", "const jobId = `hive-${id}`;\n  await hives.add('warn', { id }, { jobId });"],
    ['warn(req.body.id)', "warn('north-' + req.body.id)"],
  ]);
  assert.doesNotMatch(review(files, [["'north-' + req.body.id", "'south-' + req.body.hive"]]), /dedupe key|key goes/);
  assert.match(review(files, [['`hive-', '`colony-']]), /dedupe key `hive-{id}` → `colony-{id}`/);
});

test('jobs that get their first worker are not a removed chain', () => {
  const files = edited(HIVES, [
    ["warn(id) {\n  await hives.add('warn', { id });", "warn(event) {\n  await hives.add('event', event);"],
    ['warn(req.body.id)', "warn({ type: 'swarm', id: req.body.id })"],
  ]);
  const worker = HIVES['worker.ts'].replace(SEND, `switch (job.data.type) { case 'swarm': ${SEND} break; case 'frost': console.log(1); }`);
  const text = review({ ...files, 'worker.ts': '' }, [], { 'worker.ts': worker });
  assert.match(text, /a new job|New job/);
  assert.doesNotMatch(text, /is removed|No worker was found/);
});

test('a variable is read now, or no longer, only where the diff adds or removes it', () => {
  const files = { ...HIVES, 'yard.ts': 'export function yard() { return process.env.YARD_NAME; }\nyard();\n' };
  const calling: Edits = [
    [SEND, `await mailer.verify(yard());${SEND}`],
    ["import axios from 'axios';", "import { yard } from './yard';"],
  ];
  assert.doesNotMatch(review(files, calling), /now reads/);
  const configured = {
    ...files,
    'package.json': PACKAGE['package.json'].replace('"axios"', '"config": "3.0.0", "axios"'),
    'config/custom-environment-variables.json': '{ "yard": "YARD_NAME" }',
    'yard.ts': "import config from 'config';\nexport function yard() { return config.get('yard'); }\nyard();\n",
  };
  assert.doesNotMatch(review(configured, calling), /now reads/);
  const read = 'await mailer.verify(process.env.FRAME_COUNT);';
  assert.match(review(HIVES, [[SEND, read + SEND]]), /now reads `FRAME_COUNT`/);
  const reading = edited(HIVES, [[SEND, read + read + SEND]]);
  assert.match(review(reading, [[read + read, '']]), /no longer reads `FRAME_COUNT`/);
  const moved: Edits = [
    [read + read, ''],
    ["new Worker('hives'", `new Worker('frames', async () => { ${read} });\nnew Worker('hives'`],
  ];
  assert.doesNotMatch(review(reading, moved), /no longer reads/);
});

test('an edit among adjacent functions is named by its own line', () => {
  const helpers = 'function smoke() {\n  console.log(1);\n}\nfunction lift() {\n  console.log(2);\n}\n';
  const files = edited(HIVES, [
    [SEND, `smoke(); lift(); ${SEND}`],
    ["new Worker('hives'", `${helpers}\n\nnew Worker('hives'`],
  ]);
  assert.match(review(files, [['log(2)', 'log(3)']]), /edits `lift` \(worker.ts:[89]\)/);
});

test('a new call that can fail after an email', () => {
  const relay = (body: string): Files => ({
    'relay.ts': `import PgBoss from 'pg-boss';\nconst boss = new PgBoss('');\nexport async function relay(next) { ${body} }`,
  });
  const ENQUEUE = 'await boss.send(next.queue, next.data);';
  const CALL = 'await relay(job.data.next);';
  const resends = (work: string, body = ENQUEUE, files = HIVES): string[] =>
    asked(
      review(
        files,
        [
          [SEND, work],
          ["import axios from 'axios';", "import { relay } from './relay';"],
        ],
        relay(body),
      ),
      /runs after/,
    );
  assert.match(resends(SEND + CALL).join(), /`relay` .* runs after `mailer.sendMail` .* has 3 tries/);
  assert.deepEqual(resends(CALL + SEND), []);
  assert.deepEqual(resends(`if (job.data.id) { ${SEND} } else { ${CALL} }`), []);
  assert.deepEqual(resends(SEND + CALL, `try { ${ENQUEUE} } catch {}`), []);
  assert.deepEqual(resends(SEND + CALL, ENQUEUE, edited(HIVES, [['attempts: 3', 'attempts: 1']])), []);
});

test('a stored schedule gets another id', () => {
  const rekeyed = (files: Files, ...edits: Edits): string[] => asked(review(files, edits), /now stored/);
  const boss = {
    ...PACKAGE,
    'cron.ts': `import PgBoss from 'pg-boss';
const boss = new PgBoss('');
const nightly = (name) => boss.schedule(name, '0 2 * * *', {});
nightly('feed');
nightly('count');
boss.work('feed', async () => {});
boss.work('count', async () => {});
`,
  };
  const keyed = rekeyed(boss, ["*', {})", "*', {}, { key: name })"]);
  assert.equal(keyed.length, 1);
  assert.match(keyed[0], /under the id `name` .* where it had none/);
  assert.deepEqual(rekeyed(boss, ["*', {})", "*', {}, { tz: 'UTC' })"]), []);

  const bull = edited(HIVES, [['export async', "hives.upsertJobScheduler('dawn', { every: 9000 }, { name: 'warn' });\nexport async"]]);
  assert.match(rekeyed(bull, ["'dawn'", "'dusk'"]).join(), /under the id `dusk` .* where it had `dawn`/);
  assert.deepEqual(rekeyed(bull, ["hives.upsertJobScheduler('dawn'", "const ID = 'dawn';\nhives.upsertJobScheduler(ID"]), []);
});

test('code begins to start a job that sends an email', () => {
  const starts = (files: Files, ...edits: Edits): string[] => asked(review(files, edits), /gains a start/);
  const fromWeigh: Edits[number] = ["console.log('weighed');", 'await warn(id);'];
  assert.match(starts(HIVES, fromWeigh).join(), /from `weigh` .* sends an email in `mailer.sendMail`/);
  const route = "app.post('/frost', async function frost(req) { await warn(req.body.hive); });\nasync function weigh";
  assert.match(starts(HIVES, ['async function weigh', route]).join(), /from `POST \/frost`/);
  assert.deepEqual(starts(HIVES, ["'/swarm'", "'/swarms'"]), []);
  assert.deepEqual(starts(HIVES, ['warn(req.body.id)', 'warn(req.body.hive)']), []);
  assert.deepEqual(starts(edited(HIVES, [[SEND, 'console.log(job);']]), fromWeigh), []);
});

test('a scheduled job that begins to enqueue one that only makes requests has no box', () => {
  const files = {
    ...edited(HIVES, [[SEND, "await axios.post('https://example.test/hives', job.data);"]]),
    'rounds.ts': `import { Queue, Worker } from 'bullmq';
import { warn } from './queue';
new Queue('rounds').add('round', {}, { repeat: { every: 60000 } });
new Worker('rounds', async function round() {
  console.log('round');
});
`,
  };
  assert.deepEqual(asked(review(files, [["console.log('round');", 'await warn(1);']]), /gains a start/), []);
});

test('a return that becomes a throw in a shared helper is asked about once', () => {
  const files = {
    ...PACKAGE,
    'check.ts': 'export function check(hive) {\n  if (hive.isEmpty) return;\n  console.log(hive);\n}\n',
    'jobs.ts': `import { Queue, Worker } from 'bullmq';
import { check } from './check';
new Queue('spring').add('open', {}, { attempts: 2 });
new Queue('autumn').add('close', {}, { attempts: 5 });
new Worker('spring', async (job) => { check(job.data); });
new Worker('autumn', async (job) => { check(job.data); });
`,
  };
  assert.equal(asked(review(files, [['return;', "throw new Error('Empty');"]]), /where the code returned/).length, 1);
});

test('a processor that adds to a pool lets the other jobs run side by side', () => {
  const files = {
    ...PACKAGE,
    'jobs.ts': `import Bull from 'bull';
const jars = new Bull('jars');
jars.add('fill', {});
jars.process('fill', 1, async () => {});
// more
`,
  };
  assert.match(review(files, [['// more', "jars.process('label', 3, async () => {});"]]), /4 jobs run at once/);
});

test('jobs that a listener removes are not kept forever', () => {
  const files = edited(HIVES, [['attempts: 3', 'attempts: 3, removeOnComplete: true']]);
  const kept: Edits[number] = [', removeOnComplete: true', ''];
  assert.match(review(files, [kept]), /forever/);
  const listener: Edits[number] = [`${SEND}\n});`, `${SEND}\n}).on('completed', (job) => job.remove());`];
  assert.deepEqual(asked(review(files, [kept, listener]), /forever/), []);
});
