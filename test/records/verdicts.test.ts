import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { parse } from 'yaml';
import { noRedis, startProgram, startRedis } from '../brokers/servers';
import { checkout } from '../editor/host/scratch';
import { jobtrail, runnableFolder, runTypeScript } from './application';

const ORDER = { id: 'o1', email: 'ada@example.com', postcode: 'N1 9GU', currency: 'gbp', totalCents: 1250, weightKg: 0.25 };

describe('the four faults of the example, from a real failure to a passing reproduction', { skip: noRedis }, () => {
  const folder = runnableFolder();
  const services = { paymentsBusy: false, received: [] };
  let redis, server, queue, stopWorker;

  const edit = (file, from, to) => writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(from, to));

  /** The variables that compose.yml gives a service, pointed at this test's servers. */
  function environmentOf(service) {
    const base = `http://127.0.0.1:${server.address().port}`;
    const values = { MAIL_URL: `${base}/mail`, PAYMENTS_URL: `${base}/payments`, CARRIER_URL: `${base}/carrier` };
    const { environment } = parse(readFileSync(join(folder, 'compose.yml'), 'utf8'), { merge: true }).services[service];
    const { host, port } = redis.connection;
    const given = Object.fromEntries(Object.entries(values).filter(([name]) => name in environment));
    return { ...given, REDIS_HOST: host, REDIS_PORT: port, REPRO_REDIS_PORT: port, DATA_DIR: join(folder, 'data') };
  }

  function statusFor(url, body) {
    if (url === '/carrier/shipments' && !Number.isInteger(body.grams)) return 422;
    if (url === '/payments/refunds' && services.paymentsBusy) {
      services.paymentsBusy = false;
      return 503;
    }
    services.received.push(url);
    return 200;
  }

  before(async () => {
    cpSync(join(checkout, 'test/example'), folder, { recursive: true, filter: (path) => !/example.(node_modules|\.jobtrail)/.test(path) });
    redis = await startRedis();
    server = createServer(async (request, response) => response.writeHead(statusFor(request.url, await json(request))).end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    queue = new Queue('orders', { connection: redis.connection });
    stopWorker = await startProgram(process.execPath, ['--import', 'tsx', 'src/worker/main.ts'], {
      cwd: folder,
      env: environmentOf('worker'),
      ready: /Worker ready/,
    });
  });

  after(async () => {
    await stopWorker?.();
    await queue?.close();
    server?.close();
    await redis?.stop();
  });

  /** Calls the API's own function in a process of its own, and gives the job that it enqueued once that has ended. */
  async function request(call, name) {
    const earlier = (await queue.getJobs()).map(({ id }) => id);
    writeFileSync(
      join(folder, 'request.ts'),
      `
      import * as api from './src/api/orders';
      import { saveOrder } from './src/store/orders';
      const order = ${JSON.stringify(ORDER)};
      saveOrder(order).then(() => api.${call}).then(() => process.exit(0));`,
    );
    const { status, stderr } = await runTypeScript(folder, ['request.ts'], environmentOf('web'));
    assert.equal(status, 0, stderr);
    for (; ; await setTimeout(50)) {
      await queue.getDelayed().then((jobs) => Promise.allSettled(jobs.filter((job) => job?.name === name).map((job) => job.promote())));
      const ended = (await queue.getJobs(['failed', 'completed'])).find((job) => job.name === name && !earlier.includes(job.id));
      if (ended) return ended;
    }
  }

  async function investigate(job) {
    writeFileSync(join(folder, 'job.json'), JSON.stringify(job));
    const {
      groups: [group, ...others],
    } = JSON.parse((await jobtrail(folder, ['explain', 'job.json', '--format', 'json'])).stdout);
    assert.deepEqual([group.chains, others], [[`bullmq:orders/${job.name}`], []]);
    const written = await jobtrail(folder, ['repro', group.chains[0], '--record', 'job.json', '--out', 'repro.ts']);
    assert.equal(written.status, 0, written.stderr);
    return group;
  }

  const reproduce = (...flags) => runTypeScript(folder, ['repro.ts', ...flags], environmentOf('worker'));

  async function assertFailsAs(job) {
    const { status, stdout, stderr } = await reproduce();
    assert.match(stdout, /^enqueue: succeeded/m, stderr);
    const errors = [...stdout.matchAll(/^try \d of \d: failed: (.*)/gm)].map(([, error]) => error);
    assert.deepEqual(
      errors,
      job.stacktrace.map((stack) => stack.split('\n')[0]),
    );
    assert.equal(status, 1);
  }

  async function assertPasses(...flags) {
    const { status, stdout, stderr } = await reproduce(...flags);
    assert.match(stdout, /^try \d of \d: completed\njob: completed$/m, stderr);
    assert.equal(status, 0);
    return stdout;
  }

  test('payload shape', async () => {
    const job = await request("reissueInvoice('o1')", 'write-invoice');
    const { cause, comparison } = await investigate(job);
    assert.deepEqual(cause, {
      kind: 'field',
      verdict: 'payload-shape',
      names: ['currency'],
      at: { file: 'src/worker/write-invoice.ts', line: 7 },
    });
    assert.deepEqual(
      comparison.producers.map(({ name, fit }) => [name, fit]),
      [
        ['reissueInvoice', 'likely'],
        ['placeOrder', 'possible'],
      ],
    );
    await assertFailsAs(job);

    // The fault is the producer's, so the mended one gives the new payload.
    edit('src/api/orders.ts', '{ orderId: order.id });\n}', '{ orderId: order.id, currency: order.currency });\n}');
    const mended = await investigate(await request("reissueInvoice('o1')", 'write-invoice'));
    assert.deepEqual([mended.record.state, mended.cause], ['completed', undefined]);
    rmSync(join(folder, 'data/invoices'), { recursive: true });
    await assertPasses();
    assert.match(readFileSync(join(folder, 'data/invoices/o1.txt'), 'utf8'), /12\.50 GBP/);
  });

  test('worker config', async () => {
    const job = await request('placeOrder(order)', 'send-confirmation');
    const { cause } = await investigate(job);
    assert.deepEqual([cause.verdict, cause.kind, cause.names], ['worker-config', 'variable-missing', ['MAIL_URL']]);
    assert.match(readFileSync(join(folder, 'repro.ts'), 'utf8'), /"MAIL_URL", .*not given to the worker in compose\.yml/);
    await assertFailsAs(job);

    edit('compose.yml', '      PAYMENTS_URL:', '      MAIL_URL: ${MAIL_URL}\n      PAYMENTS_URL:');
    assert.match(await assertPasses(), /variable MAIL_URL: set/);
    assert.ok(services.received.includes('/mail/messages'));
  });

  test('retry path', async () => {
    const busyOnce = () => {
      rmSync(join(folder, 'data/credit-notes'), { recursive: true, force: true });
      services.paymentsBusy = true;
    };
    busyOnce();
    const job = await request("cancelOrder('o1')", 'refund-order');
    const { cause, comparison } = await investigate(job);
    assert.deepEqual([cause.verdict, cause.kind, cause.at], ['retry-path', 'own-effect', { file: 'src/worker/refund-order.ts', line: 9 }]);
    assert.ok(comparison.repeated.some(({ name }) => name === 'writeFile'));
    assert.ok(!comparison.repeated.some(({ name }) => name === 'fetch'), 'no retry got as far as the payment');
    busyOnce();
    await assertFailsAs(job);

    edit('src/worker/refund-order.ts', "'wx'", "'w'");
    busyOnce();
    assert.match(await assertPasses('--twice'), /try 1 of 3: failed.*503[^]*try 2 of 3: completed[^]*again[^]*try 1 of 3: completed/);
    assert.equal(services.received.filter((url) => url === '/payments/refunds').length, 2);
  });

  test('downstream consumer', async () => {
    const job = await request("markPacked('o1')", 'book-shipment');
    const { cause } = await investigate(job);
    assert.deepEqual([cause.verdict, cause.at], ['downstream-consumer', { file: 'src/worker/book-shipment.ts', line: 6 }]);
    await assertFailsAs(job);

    edit('src/worker/book-shipment.ts', 'order.weightKg', 'Math.round(order.weightKg * 1000)');
    await assertPasses();
    assert.ok(services.received.includes('/carrier/shipments'));
    assert.deepEqual(await (await queue.client).keys('*jobtrail-repro*'), []);
  });
});
