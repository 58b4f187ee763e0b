import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { translator } from '../../src/model/translate';
import { generateReproduction } from '../../src/reports/reproduction/generate';
import { Scanner } from '../../src/scan/scanner';
import { diskSource } from '../../src/workspace/disk-source';
import { layoutOf } from '../../src/workspace/layout';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { manifestFor } from '../brokers/program';
import { noRedis, startRedis } from '../brokers/servers';
import { scratchFolder } from '../editor/host/scratch';
import { jobtrail, runnableFolder, runTypeScript } from './application';

/** Writes the reproduction of the files' one chain. */
function reproduction(files, { name = 'repro.ts', language = 'en' } = {}) {
  const folder = runnableFolder({ 'package.json': manifestFor('bullmq', 'bull', 'pg-boss', 'graphile-worker'), ...files });
  const chains = () => new Scanner(diskSource([folder]), { cache: false }).scan().chains;
  const [chain, ...others] = chains();
  assert.deepEqual(others, []);
  const out = join(folder, name);
  const workspace = new OpenWorkspace(diskSource([folder]));
  const text = generateReproduction({ chain, declared: [], workspace, layout: layoutOf([folder]), out, translate: translator(language) });
  writeFileSync(out, text);
  return {
    folder,
    text,
    chain,
    chains,
    edit: (from, to) => writeFileSync(out, text.replace(from, to)),
    run: (args = [], env = {}) => runTypeScript(folder, [name, ...args], env),
  };
}

const SEEN = "console.log('seen', payload.photoId.toFixed(1))";

/** The registration, and the handler with what it makes of its arguments. */
const SHAPES = {
  'pg-boss': [`import PgBoss from 'pg-boss'; new PgBoss('').work('photos', handle);`, `([{ data: payload }]) => { ${SEEN}; }`],
  'Graphile Worker': [
    `import { run } from 'graphile-worker'; run({ taskList: { photos: handle } });`,
    `(payload, helpers) => { helpers.logger.info(helpers.job.id); ${SEEN}; }`,
  ],
  'Bee-Queue, with done': [
    `import Bee from 'bee-queue'; new Bee('photos').process(handle);`,
    `({ data: payload }, done) => { setImmediate(() => { ${SEEN}; done(); }); }`,
  ],
  Agenda: [
    `import { Agenda } from 'agenda'; new Agenda().define('photos', handle);`,
    `(job) => { const payload = job.attrs.data; ${SEEN}; }`,
  ],
  AMQP: [
    `import amqp from 'amqplib'; export async function start() { const channel = await (await amqp.connect('')).createChannel(); channel.consume('photos', handle); }`,
    `(message) => { const payload = JSON.parse(message.content.toString()); ${SEEN}; }`,
  ],
  Kafka: [
    `import { Kafka } from 'kafkajs'; const consumer = new Kafka({}).consumer({ groupId: 'g' }); consumer.subscribe({ topic: 'photos' }); consumer.run({ eachMessage: handle });`,
    `({ message }) => { const payload = JSON.parse(message.value.toString()); ${SEEN}; }`,
  ],
  SQS: [
    `import { Consumer } from 'sqs-consumer'; Consumer.create({ queueUrl: 'https://sqs.example/1/photos', handleMessage: handle });`,
    `(message) => { const payload = JSON.parse(message.Body); ${SEEN}; }`,
  ],
  Inngest: [
    `import { Inngest } from 'inngest'; export const resize = new Inngest({ id: 'a' }).createFunction({ id: 'resize' }, { event: 'photos' }, handle);`,
    `async ({ event, step }) => { const payload = event.data; await step.run('log', () => ${SEEN}); }`,
  ],
};

for (const [library, [registration, handler]] of Object.entries(SHAPES)) {
  test(`${library}: the handler is called with the library's job shape`, async () => {
    const { run, edit } = reproduction({
      'main.ts': `import { handle } from './handle';\n${registration}`,
      'handle.ts': `export const handle = ${handler};`,
    });
    edit(/const PAYLOAD = [^;]*;/, 'const PAYLOAD = { photoId: 7 };');
    const { status, stdout, stderr } = await run();
    assert.match(stdout, /^enqueue: succeeded[^]*^seen 7\.0\ntry 1 of \d+: completed/m, stderr);
    assert.equal(status, 0);
  });
}

test('without a record the payload is what the handler reads; the effects are listed, and nothing is run to write the file', async () => {
  const { folder, text, run } = reproduction(
    {
      'main.ts': `import { quickAddJob, run } from 'graphile-worker';
      import task from './task';
      export const send = (user, note) => quickAddJob({}, 'greet', { user, note, tone: 'warm' }, { maxAttempts: 2 });
      run({ taskList: { greet: task } });`,
      'task.ts': `import { appendFileSync } from 'node:fs';
      appendFileSync('loaded.txt', '');
      export default async function greet(payload) {
        appendFileSync(process.env.OUTBOX, payload.user.name.trim() + payload.tone);
        throw new Error('after the write');
      }`,
    },
    { name: 'repro.mjs' },
  );
  assert.deepEqual(JSON.parse(/const PAYLOAD = ([^;]*);/.exec(text)[1]), { user: { name: '…' }, tone: 'warm' });
  assert.match(text, /REAL EFFECTS.*\n\/\/ - appendFileSync \(task\.ts:4\) writes a file/);
  assert.equal(existsSync(join(folder, 'loaded.txt')), false);
  const { status, stdout } = await run(['--twice'], { OUTBOX: 'outbox.txt' });
  assert.match(stdout, /variable OUTBOX: set\n[^]*try 1 of 2: failed[^]*skipping a wait of 2718 ms\ntry 2 of 2: failed[^]*again/);
  assert.deepEqual([status, readFileSync(join(folder, 'outbox.txt'), 'utf8')], [1, '…warm'.repeat(4)]);
});

test('a class says what its constructor needs, and runs once that is supplied', async () => {
  const { run, edit } = reproduction({
    'main.ts': `import PgBoss from 'pg-boss';
      import { Mailer } from './mailer';
      const mailer = new Mailer(console);
      new PgBoss('').work('mail', mailer.send.bind(mailer));`,
    'mailer.ts': 'export class Mailer { constructor(private transport) {} async send([job]) { this.transport.log("sent", job.name); } }',
  });
  const refused = await run();
  assert.deepEqual([refused.status, refused.stdout], [2, '']);
  assert.match(refused.stderr, /first supply transport/);
  edit(']: TO_SUPPLY', ']: console');
  assert.match((await run()).stdout, /sent mail\ntry 1 of \d: completed/);
});

test('an exported object of a private class is used as it is', async () => {
  const { run } = reproduction({
    'main.ts': `import Bee from 'bee-queue';\nimport mailer from './mailer';\nnew Bee('mail').process(mailer.send);`,
    'mailer.ts': 'class Mailer {\n  async send(job) { console.log("sent", job.id); }\n}\nexport default new Mailer();',
  });
  assert.match((await run()).stdout, /sent repro-1\ntry 1 of \d: completed/);
});

test('a closure that does more than pass the job on is asked for, not guessed', () => {
  const bodies = [
    'await check(job); await save(job.data);',
    'if (job.data.fresh) await save(job.data);',
    'try { await save(job.data); } catch {}',
    'await save(db);',
  ];
  for (const body of bodies) {
    const { text } = reproduction({
      'main.ts': `import { Worker } from 'bullmq';
        import { check, save } from './store';
        export function start(db) { new Worker('photos', async (job) => { ${body} }); }`,
      'store.ts': 'export async function check(job) {}\nexport async function save(data) {}',
    });
    assert.match(text, /main\.ts:3.* is not exported.*\n.*needs db .*\n {4}handler: TO_SUPPLY/, body);
  }
});

test("the workspace's names stay text, and the file adds no chain to a scan", async () => {
  const name = 'a\n`${process.exit(9)}`*/\u2028"\'; process.exit(9); //';
  const { run, chain, chains } = reproduction(
    {
      'main.ts': `import { handle } from './it\\'s #1/处理';\nimport { run } from 'graphile-worker'; run({ taskList: { ${JSON.stringify(name)}: handle } });`,
      "it's #1/处理.ts": `export const handle = (payload, { job }) => { console.log(JSON.stringify(job.task_identifier), payload[${JSON.stringify(name)}]); };`,
    },
    { language: 'zh-CN' },
  );
  const { status, stdout, stderr } = await run();
  assert.ok(stdout.includes(JSON.stringify(name)), stderr);
  assert.match(stdout, /任务：完成/);
  assert.equal(status, 0);
  assert.deepEqual(chains(), [chain]);
});

describe('through a real Redis', { skip: noRedis }, () => {
  let redis;
  before(async () => (redis = await startRedis()));
  after(() => redis?.stop());

  test('Bull: a CommonJS handler in done style gets its retries, and the queue is thrown away', async () => {
    const { run, chain, chains } = reproduction(
      {
        'main.js': `const Bull = require('bull');
        const queue = new Bull('photos');
        exports.send = () => queue.add({ photoId: 7 }, { attempts: 3, backoff: { type: 'exponential', delay: 3600000 } });
        queue.process(require('./handle'));`,
        'handle.js': "module.exports = function handle(job, done) { done(job.attemptsMade < 2 ? new Error('not yet') : null); };",
      },
      { name: 'repro.cjs' },
    );
    const { status, stdout, stderr } = await run([], { REPRO_REDIS_PORT: redis.connection.port });
    assert.match(
      stdout,
      /^enqueue: succeeded[^]*try 1 of 3: failed[^]*3600000 ms[^]*10800000 ms\ntry 3 of 3: completed\njob: completed/,
      stderr,
    );
    assert.equal(status, 0);
    assert.deepEqual(chains(), [chain]);
  });

  test('BullMQ: retries with no wait, and an error that is not retried', async () => {
    const { run, chain, chains } = reproduction({
      'main.ts': `import { Queue, Worker } from 'bullmq';
        import { resize } from './resize';
        export const send = () => new Queue('photos').add('resize', { photoId: 7 }, { attempts: 5 });
        new Worker('photos', async ({ data, attemptsMade }) => { console.log('start'); await resize(data.photoId, attemptsMade); });`,
      'resize.ts': `import { UnrecoverableError } from 'bullmq';
        export async function resize(id, made) { throw made < 2 ? new Error('again') : new UnrecoverableError('no photo ' + id); }`,
    });
    const { status, stdout, stderr } = await run([], { REPRO_REDIS_PORT: redis.connection.port });
    assert.match(stdout, /try 3 of 5: failed: UnrecoverableError: no photo 7[^]*job: failed\n$/, stderr);
    assert.deepEqual([status, chains()], [1, [chain]]);
  });
});

test('of several handlers, the one in the stack trace is run, also from behind a symbolic link', async () => {
  const consumer = (name) =>
    `import PgBoss from 'pg-boss';\nimport { ${name} } from './${name}';\nexport const start = () => new PgBoss('').work('photos', ${name});`;
  const folder = runnableFolder({
    'a.ts': consumer('crop'),
    'b.ts': consumer('tint'),
    'crop.ts': "export function crop() { console.log('cropped'); }",
    'tint.ts': "export function tint() { console.log('tinted'); }",
    'job.json': JSON.stringify({
      name: 'photos',
      retry_limit: 0,
      data: {},
      state: 'failed',
      output: { stack: 'Error\n    at tint (/app/tint.ts:1:9)' },
    }),
  });
  symlinkSync(join(scratchFolder({ 'deep/er/.keep': '' }), 'deep/er'), join(folder, 'link'), 'junction');
  await jobtrail(folder, ['repro', 'photos', '--record', 'job.json', '--out', 'link/repro.js']);
  assert.match((await runTypeScript(folder, ['link/repro.js'], {})).stdout, /^tinted$/m);
});

test("the command masks the record, and neither replaces an edited file nor takes another chain's record", async () => {
  const folder = runnableFolder({
    'app.ts': `import { Queue, Worker } from 'bullmq';
      export const send = async () => { await new Queue('mail').add('welcome', {}); await new Queue('mail').add('bye', {}); };
      export async function handle(job) {}
      new Worker('mail', handle);`,
    'job.json': '{"name":"welcome","queueQualifiedName":"bull:mail","opts":{},"data":{"apiKey":"swordfish","__proto__":1}}',
  });
  const repro = (chain, out) => jobtrail(folder, ['repro', chain, '--out', out, '--record', 'job.json']);
  assert.equal((await repro('welcome', 'out/repro.ts')).status, 0);
  const text = readFileSync(join(folder, 'out/repro.ts'), 'utf8');
  assert.match(text, /apiKey was masked[^]*"apiKey": "\*\*\*",\n {2}\["__proto__"\]: 1/);
  assert.match(text, /app\.ts also registers the worker/);
  writeFileSync(join(folder, 'out/repro.ts'), text.replace('***', 'mine'));
  const refusals = [
    ['welcome', 'out/repro.ts', /left alone/],
    ['welcome', 'app.ts', /left alone/],
    ['bye', 'b.ts', /No record/],
    ['mail', 'b.ts', /one of these ids/],
  ];
  for (const [chain, out, cause] of refusals) {
    const { status, stderr } = await repro(chain, out);
    assert.match(stderr, cause);
    assert.equal(status, 2);
  }
});
