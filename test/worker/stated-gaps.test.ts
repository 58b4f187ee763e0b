// What the walk cannot follow is listed, and what it lists is said with the conditions that it stands under.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stepsOf } from '../../src/reports/incident-steps';
import { amqpApplication, application, chainIn, scan, textOf } from './scan';

const SEND = 'await mailer.sendMail({});';
const SAVE = `await pool.query('update notes set seen = true');`;
const chainOf = (body: string, files = '') => chainIn(application(body, { files }));
const gapsOf = (body: string, files = '') => (chainOf(body, files).notFollowed ?? []).map(({ name, reason }) => `${name} ${reason.key}`);
const effectsOf = (body: string, files = '') => chainOf(body, files).effects.map(({ kind, writes }) => `${kind} ${writes}`);

test('a method of the job that is no bookkeeping is listed as not followed', () => {
  assert.deepEqual(gapsOf('await job.announce(1); await job.updateProgress(1); job.log(1);'), ['job.announce worker.jobMethod']);
});

test('what is waited for is listed even where its object came out of a local map', () => {
  const body = 'const seen = new Map(); const shop = seen.get(job.data.id); await shop.restock();';
  assert.deepEqual(gapsOf(body), ['shop.restock worker.unknownCallee']);
});

test('a lost call is listed where it is waited for later, or only its verb is one of bookkeeping', () => {
  const body = `const stocked = shop.restock(); await Promise.race([shop.count()]); await stocked;
    await shop.commitOrder(); await shop.commitOffsets();`;
  assert.deepEqual(
    chainOf(body).notFollowed.map(({ name }) => name),
    ['shop.restock', 'shop.count', 'shop.commitOrder'],
  );
});

test('a promise that a plain function returns counts where a caller waits for it', () => {
  const helper = `import { Route53Client, ListZonesCommand } from '@aws-sdk/client-route-53';
    const dns = new Route53Client({});
    function zones() { return dns.send(new ListZonesCommand({})); }
    function label(shop) { return shop.label(); }`;
  assert.deepEqual(effectsOf('await zones();', helper), ['http false']);
  assert.deepEqual(gapsOf('await label(await found);', helper), ['shop.label worker.unknownCallee']);
  assert.deepEqual(gapsOf('const text = label(await found);', helper), []);
});

test('a parameter that is waited for is listed unless the function that it was given is followed', () => {
  const helper = 'async function run(task) { await task(); }';
  assert.deepEqual(gapsOf('await run(await lookUp);', helper), ['task worker.unknownCallee']);
  assert.deepEqual(gapsOf(`await run(async () => { ${SEND} });`, helper), []);
});

test('an unknown method of a record may be the model’s own', () => {
  const model = `import mongoose from 'mongoose'; const Parcel = mongoose.model('Parcel', schema);`;
  assert.deepEqual(gapsOf('const parcel = await Parcel.findById(1); await parcel.ship();', model), ['parcel.ship worker.modelMethod']);
});

test('the Steps row counts the calls not followed, and is there with no step too', () => {
  assert.match(textOf(application('await shop.restock();')), /^Steps \| no effect was found · may do more in 1 call not followed$/m);
});

test('a step has all its conditions, those of a helper’s early return too', () => {
  const helper = `async function tell(user) { if (user.muted) return; ${SEND} }`;
  const { effects } = chainOf(`if (job.data.urgent) await tell(job.data.user); await stripe.charges.create({});`, helper);
  assert.deepEqual(effects[0].conditions, ['job.data.urgent', '!user.muted']);
  assert.equal(effects[1].conditions, undefined);
});

test('a check that throws, and an exit that has a row, are no conditions of a step', () => {
  const { effects } = chainOf(`if (!job.data.id) throw new Error('id'); if (job.data.done) return; ${SEND}`);
  assert.equal(effects[0].conditions, undefined);
});

test('each way to a write has its own conditions', () => {
  const text = textOf(
    application('if (job.data.a) await save(); if (job.data.b) await save();', { files: `async function save() { ${SAVE} }` }),
  );
  assert.match(text, /only if job\.data\.a/);
});

test('the Steps row marks the writes that only some jobs make', () => {
  const text = textOf(application(`${SAVE} if (job.data.urgent) ${SEND}`));
  assert.match(text, /^Steps \| write database → send email \(in some cases\)$/m);
});

test('an exit names the call that it leaves out', () => {
  assert.match(
    textOf(application(`${SAVE} if (job.data.quiet) return; ${SEND}`)),
    /^job\.data\.quiet \| leaves before mailer\.sendMail \(worker\.ts:3\)/m,
  );
});

const wrapped = (wrapper: string, rest = '') => `
//- app.ts
import { Queue, Worker } from 'bullmq'; import pg from 'pg'; import nodemailer from 'nodemailer';
const pool = new pg.Pool(); const mailer = nodemailer.createTransport({});
const alerts = new Queue('alerts');
new Queue('work').add('run', {});
const around = (handler) => async (job) => { ${wrapper} };
async function tell(job) { ${SEND} }
const worker = new Worker('work', around(tell));
${rest}`;

test('a wrapper’s early return is an exit', () => {
  const { exits } = chainIn(wrapped('if (job.data.paused) return; return handler(job);'));
  assert.deepEqual(
    exits.map(({ condition, skipped }) => [condition, skipped.line]),
    [['job.data.paused', 6]],
  );
});

test('the writes of wrappers and listeners have rows of their own', () => {
  const listeners = `worker.on('failed', async () => { ${SAVE} }); worker.on('completed', async () => { ${SEND} });`;
  const text = textOf(wrapped(`${SAVE} return handler(job);`, listeners));
  assert.match(text, /^Around the handler \| writes found: write database$/m);
  assert.match(text, /^Failure listeners \| writes found: write database$/m);
  assert.match(text, /^Completion listeners \| writes found: send email$/m);
  assert.doesNotMatch(text, /Calls not followed/);
});

test('a job that a failure listener enqueues is not where the failed job goes', () => {
  const text = textOf(wrapped('return handler(job);', `worker.on('failed', () => alerts.add('page', {}));`));
  assert.match(text, /the failed job is kept forever; a listener may enqueue alerts\/page/);
  assert.match(text, /^A failure listener enqueues {2}alerts\/page/m);
});

test('a producer tells of a wrapper’s fallback', () => {
  const text = textOf(`
    //- app.ts
    import { Queue } from 'bullmq';
    const queue = await connected() ? new Queue('work') : undefined;
    async function submit(name, data) { if (queue) await queue.add(name, data); else await runHere(name, data); }
    await submit('run', {});`);
  assert.match(text, /^only if queue \| app\.ts:3 · otherwise it calls runHere \(app\.ts:3\)$/m);
});

test('the panel’s picture has what the tree says of a refused message, a first run and a possible job', () => {
  const keysOf = (chain, stage: string) =>
    stepsOf(chain).flatMap((step) => (step.stage === stage ? step.details.map((detail) => detail.key) : []));
  const [refusing] = scan(amqpApplication(`try { ${SEND} channel.ack(message); } catch { channel.nack(message, false, false); }`)).chains;
  assert.deepEqual(keysOf(refusing, 'retry'), ['worker.discards']);
  const [timer] = scan(`
    //- app.ts
    import { CronJob } from 'cron';
    CronJob.from({ cronTime: '0 3 * * *', onTick: () => {}, runOnInit: true, start: true });`).chains;
  assert.deepEqual(keysOf(timer, 'enqueue'), ['worker.schedule.atStart']);
  const edges = [{ file: 'app.ts', line: 1, kind: 'next', chain: 'bullmq:work/run', possible: true }];
  assert.deepEqual(keysOf({ ...timer, edges }, 'effect'), ['step.nextJob', 'step.possible']);
});

test('a caught failure tells of a throw that follows it', () => {
  const helper = `async function tell(errors) { try { ${SEND} } catch (error) { errors.count += 1; } }`;
  const body = `const errors = { count: 0 }; await tell(errors);\nif (errors.count) throw new Error('some failed');`;
  assert.match(textOf(application(body, { files: helper })), /a throw at worker\.ts:4 follows/);
});

test('an object that a helper may change turns no branch off', () => {
  const body = `const counts = { failed: 0 }; await tally(counts); if (counts.failed) ${SEND}`;
  assert.deepEqual(effectsOf(body, 'async function tally(counts) { counts.failed += 1; }'), ['email true']);
});

test('an error that a helper throws again is not called caught', () => {
  const { effects } = chainOf(`try { ${SEND} } catch (error) { await fail(error); }`, 'async function fail(error) { throw error; }');
  assert.equal(effects[0].contained, undefined);
});

test('what catchError runs comes after a failure', () => {
  const body = `await firstValueFrom(source.pipe(catchError(async () => { ${SAVE} })));`;
  assert.equal(chainOf(body, `import { catchError, firstValueFrom } from 'rxjs';`).effects[0].onFailure, true);
});

test('steps that are gathered run in parallel', () => {
  const { effects } = chainOf(`await Promise.all([tell(), tell()]); ${SAVE}`, `async function tell() { ${SEND} }`);
  assert.deepEqual(
    effects.map(({ inParallel }) => inParallel),
    [true, undefined],
  );
});

test('a field is not called read because its object is', () => {
  const text = textOf(application('await mailer.sendMail({ to: job.data.user.email });', { payload: `{ user: { email: '', age: 1 } }` }));
  assert.match(text, /^user\.age \| .*only a read of user as a whole was found$/m);
});

test('a route whose router is not seen to be mounted says that its path may be longer', () => {
  const routed = (mount: string) =>
    textOf(`//- app.ts\nimport express from 'express'; import { Queue } from 'bullmq'; const router = express.Router();
      router.post('/', () => new Queue('work').add('run', {})); ${mount}`);
  assert.match(routed(''), /^POST \/ \| .*its path may have a prefix/m);
  assert.doesNotMatch(routed(`express().use('/parcels', router);`), /may have a prefix/);
});

const STARTS: [code: string, row: RegExp][] = [
  [
    `const wanted = (process.env.LANES ?? '').split(','); if (wanted.includes('work')) new Worker('work', tell);`,
    /starts only if wanted\.includes\('work'\) \[LANES\]/,
  ],
  [
    `const starters = { work: () => new Worker('work', tell) }; for (const name of (process.env.LANES ?? 'work').split(',')) starters[name]();`,
    /starts only if .*LANES/,
  ],
  [`async function start() { if (!(await isLeader())) return; new Worker('work', tell); } start();`, /^starts only if isLeader\(\)/m],
];

test('what decides whether a worker starts is shown, also where it is worked out first', () => {
  const startOf = (code: string) => textOf(`//- app.ts\nimport { Worker } from 'bullmq'; async function tell() {}\n${code}`);
  for (const [code, row] of STARTS) assert.match(startOf(code), row);
  assert.match(
    startOf(`if (process.env.FIRST || process.env.FORCED) new Worker('work', tell);`),
    /^Worker {2}tell \| app\.ts:1 · starts only if process\.env\.FIRST \|\| process\.env\.FORCED$/m,
  );
  const table = `const lanes = [{ name: 'work', slots: process.env.SLOTS }]; for (const { name } of lanes) new Worker(name, tell);`;
  assert.doesNotMatch(startOf(table), /starts only if/);
});

test('the steps of several workers are kept apart', () => {
  const text = textOf(application(SEND, { files: `new Worker('work', async function note() { ${SAVE} });` }));
  assert.match(text, /^Steps \| .* · taken together over 2 workers$/m);
  assert.match(text, /^run \(worker\.ts:5\) \| /m);
});

test('an address that a package formats keeps its variables', () => {
  const files = `import { createPool, stringifyDsn, sql } from 'slonik';
    const address = stringifyDsn({ host: process.env.DB_HOST }) + '?ssl=true'; const db = await createPool(address);`;
  const { config } = chainOf('await db.query(sql.unsafe`delete from notes`);', files);
  assert.deepEqual(
    config.map(({ name }) => name),
    ['DB_HOST'],
  );
});

const CLIENTS: [imported: string, call: string, effects: string[]][] = [
  [
    `import { createPool, sql } from 'slonik'; const db = await createPool('');`,
    'db.query(sql.unsafe`delete from notes`)',
    ['database true'],
  ],
  [`import { initClient } from '@ts-rest/core'; const api = initClient({}, {});`, 'api.parcels.create({})', ['http true']],
  [`import { createClient } from '@connectrpc/connect'; const api = createClient({}, {});`, 'api.getParcel({})', ['http false']],
  [`import Admin from '@keycloak/keycloak-admin-client'; const admin = new Admin({});`, 'admin.users.create({})', ['http true']],
  [`import { NodeSSH } from 'node-ssh'; const ssh = new NodeSSH();`, `ssh.execCommand('ls')`, ['process true']],
  [`import { Wallet } from 'ethers'; const wallet = new Wallet('');`, 'wallet.sendTransaction({})', ['http true']],
  [`import acme from 'acme-client'; const client = new acme.Client({});`, 'client.createOrder({})', ['http true']],
  [
    `import { DataSource } from 'typeorm'; const notes = new DataSource({}).getRepository('notes');`,
    'notes.save(notes.create({}))',
    ['database true'],
  ],
  [
    `import { count } from 'drizzle-orm'; import { drizzle } from 'drizzle-orm/node-postgres'; const db = drizzle('');`,
    `db.select({ n: count() }).from('notes')`,
    ['database false'],
  ],
];

for (const [imported, call, effects] of CLIENTS)
  test(`the catalogue knows ${call}`, () => assert.deepEqual(effectsOf(`await ${call};`, imported), effects));

test('a message that every run acknowledges before the work is tried once', () => {
  const retryOf = (body: string) => stepsOf(scan(amqpApplication(body)).chains[0]).find(({ stage }) => stage === 'retry').details[0]?.key;
  assert.equal(retryOf(`if (message) { channel.ack(message); ${SEND} }`), 'worker.acknowledgesFirst');
  assert.notEqual(retryOf(`${SEND} channel.ack(message);`), 'worker.acknowledgesFirst');
  assert.notEqual(retryOf(`if (message.fields.redelivered) channel.ack(message); ${SEND}`), 'worker.acknowledgesFirst');
});

test('a catch keeps the errors that its helper does not throw on', () => {
  const isCaught = (helper: string) =>
    chainOf(`function explain(cause) { ${helper} } try { ${SEND} } catch (cause) { return { error: explain(cause) }; }`).exits?.some(
      ({ kind }) => kind === 'failure',
    ) ?? false;
  assert.equal(isCaught(`if (cause.name === 'AbortError') throw cause; return String(cause);`), true);
  assert.equal(isCaught(`if (cause.name === 'AbortError') throw new Error('stopped'); throw cause;`), false);
});

test('a write that records a send keeps that way, beside an earlier way to the same write', () => {
  const { effects } = chainOf(`
    async function markSeen() { ${SAVE} }
    async function deliver(note) { if (note.isOld) return markSeen(); ${SEND} await markSeen(); }
    async function attempt(note) { await deliver(note); }
    await attempt(job.data);`);
  const [write, send] = effects;
  assert.deepEqual(
    write.again?.map(({ after }) => after),
    [send.order],
  );
});
