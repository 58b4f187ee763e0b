import assert from 'node:assert/strict';
import { test } from 'node:test';
import { amqpApplication, application, assertFindings, chainIn, scan, textOf } from './scan';

const SEND = 'await mailer.sendMail({});';
const WRITE = `await pool.query('update seats set sold = true');`;

test('a next job behind a call with several targets is only possible', () => {
  const files = `import { Queue } from 'bullmq'; const [red, blue] = [new Queue('red'), new Queue('blue')];
    const lanes = { red: { async post() { await red.add('paint', {}); } }, blue: { async post() { await blue.add('paint', {}); } } };`;
  const edges = (body: string) =>
    chainIn(application(body, { files })).edges.map(({ chain, possible }) => `${chain}${possible ? '?' : ''}`);
  const any = 'await lanes[job.data.user.lane + 1].post();';
  assert.deepEqual(edges(any), ['bullmq:red/paint?', 'bullmq:blue/paint?']);
  assert.deepEqual(edges(`${any} await lanes.blue.post();`), ['bullmq:blue/paint', 'bullmq:red/paint?']);
  assert.match(textOf(application(any, { files })), /Next.*red.* \| possibly/);
});

test('an acknowledgement may depend on the option that waives it', () => {
  const code = (condition: string, mark = '') => `
//- app.ts
import amqp from 'amqplib';
const channel = await (await amqp.connect('')).createChannel();
async function listen(options = {}) {
  await channel.consume('work', async (message) => { ${mark}
    await keep(message.content);
    if (${condition}) channel.ack(message);
  }, { noAck: options.noAck ?? false });
}
listen();`;
  assertFindings('never-acknowledged', code('!options.noAck'));
  assertFindings('never-acknowledged', code('options.noAck', '/*warning*/'));
});

test('a call on each of a filtered list of senders is followed', () => {
  const files = `const senders = [{ isOn: () => true, async send() { ${SEND} } }];
    async function tell(options = {}) {
      const ready = (options.senders ?? senders).filter((one) => one.isOn());
      for (const sender of ready) await sender.send();
    }`;
  assert.deepEqual(
    chainIn(application('await tell();', { files })).effects.map(({ kind }) => kind),
    ['email'],
  );
});

test('what a wrapper writes around the handler is listed', () => {
  const [chain] = scan(`
//- app.ts
import { Queue, Worker } from 'bullmq'; import pg from 'pg'; import fs from 'node:fs/promises';
const pool = new pg.Pool();
new Queue('work').add('run', {});
function serve(handle) {
  new Worker('work', async (job) => {
    ${WRITE}
    try { await handle(job.data); } catch (error) { console.error(error); }
  });
}
serve(async (data) => { await fs.writeFile('/a', data.text); });`).chains;
  assert.deepEqual(
    chain?.notFollowed?.map(({ name, reason }) => `${name} ${reason.key}`),
    ['pool.query worker.inWrapper'],
  );
});

test('a message that is refused for good has no unlimited tries', () => {
  const text = (refusal: string) => textOf(amqpApplication(`try { ${SEND} channel.ack(message); } catch { ${refusal} }`));
  assert.match(text('channel.nack(message, false, false);'), /decided by the worker’s code \| a failed message is refused/);
  assert.match(text('channel.nack(message);'), /Retry.*unlimited/);
});

test('a catch that sends failed work again decides the tries of what it catches', () => {
  const body = `${WRITE} try { ${SEND} } catch { channel.sendToQueue('work', message.content); } channel.ack(message);`;
  assert.match(textOf(amqpApplication(body)), /decided by the worker’s code \| .*for the errors that it catches/);
});

test('a timer may also run when it is made', () => {
  const text = (args: string) => textOf(`\n//- app.ts\nimport { CronJob } from 'cron';\nconst tick = () => {};\nnew CronJob(${args});`);
  assert.match(text(`'0 0 * * *', tick, null, true, 'UTC', null, true`), /once when the timer is made/);
  assert.match(text(`{ cronTime: '0 0 * * *', onTick: tick, runOnInit: true }`), /once when the timer is made/);
  assert.doesNotMatch(text(`'0 0 * * *', tick, null, true`), /once when/);
});

test('neither a plain write nor a create-or-update is a done-check', () => {
  const files = `import { Sequelize } from 'sequelize'; const Seat = new Sequelize('').define('Seat', {});`;
  const signs = (body: string) => (chainIn(application(body, { files })).idempotency ?? []).map(({ kind }) => kind);
  const find = 'const seat = await Seat.findOne({});';
  assert.deepEqual(signs(`${find} await seat.update({ status: 'pending' }); ${SEND}`), []);
  assert.deepEqual(signs(`${find} if (!seat) await Seat.create({}); else await Seat.update({ row: 1 }, { where: {} });`), ['upsert']);
});

test('a record that a helper updates in a loop is no checkpoint in the job', () => {
  const files = `import { Sequelize } from 'sequelize'; const Seat = new Sequelize('').define('Seat', {});`;
  const body = `for (const row of job.data.rows) { await job.update({ row }); ${SEND} }`;
  assert.equal(chainIn(application(body, { files })).idempotency?.length, 1);
  const ofRecord = `async function fill(seat: Model, rows) { for (const row of rows) { await seat.update({ row }); ${SEND} } }`;
  const text = textOf(`
//- app.ts
import { Worker } from 'bullmq'; import nodemailer from 'nodemailer'; import { Model } from 'sequelize'; ${files}
const mailer = nodemailer.createTransport({});
${ofRecord}
new Worker('work', async (job) => fill(await Seat.findOne({}), job.data.rows));`);
  assert.doesNotMatch(text, /done-check/);
});

test('an error that is caught again inside a catch is not passed on', () => {
  const files = `async function note() { try { ${WRITE} } catch (error) { throw error; } }`;
  const { exits = [] } = chainIn(application(`try { ${SEND} } catch { try { await note(); } catch {} }`, { files }));
  assert.deepEqual(
    exits.map(({ kind, someErrors }) => `${kind} ${someErrors}`),
    ['failure undefined'],
  );
});
