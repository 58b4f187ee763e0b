import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainOf, scan } from '../links/fixture';

const linesOf = (report, id) => report.findings.filter(({ rule }) => rule === id).map(({ line }) => line);

const route = (onError) => `
    //- send.ts
    import { Client } from '@upstash/qstash';
    export const send = () => new Client().publishJSON({ url: 'https://shop.example/api/mail', retries: 2 });
    //- app/api/mail/route.ts
    import { headers } from 'next/headers';
    export async function POST(request) {
      try {
        await fetch('https://mail.example', { method: 'POST', headers: await headers() });
      } catch (error) {
        ${onError}
      }
      return new Response('ok');
    }`;

test('a route fails by its status, and has a request', () => {
  const [silent, answering] = [route('console.error(error);'), route("return new Response('', { status: 500 });")].map(scan);
  assert.deepEqual([linesOf(silent, 'error-swallowed'), linesOf(answering, 'error-swallowed')], [[5], []]);
  assert.deepEqual(linesOf(answering, 'request-context-in-worker'), []);
  assert.deepEqual(linesOf(answering, 'retry-without-idempotency'), [4]);
});

test('an output binding has no promise to wait for', () => {
  const { findings, chains } = scan(`
    //- app.ts
    import { app, output } from '@azure/functions';
    const next = output.serviceBusQueue({ queueName: 'next' });
    app.serviceBusQueue('first', { queueName: 'first', handler: async (message, context) => { context.extraOutputs.set(next, message); } });
  `);
  assert.equal(chains.length, 2);
  assert.deepEqual(
    findings.filter(({ severity }) => severity !== 'info'),
    [],
  );
});

const worker = (body) => `
    //- wrangler.json
    { "main": "main.ts", "env": { "production": { "queues": { "consumers": [{ "queue": "shop-mail" }, { "queue": "shop-sms" }] } } } }
    //- main.ts
    export default { async queue(batch, env) {
      ${body}
    } };`;

test('acknowledging a message that is skipped is not early, but acknowledging before the work is', () => {
  const work = "await fetch('https://mail.example', { method: 'POST' });";
  const skipping = worker(`for (const message of batch.messages) { if (!message.body.to) { message.ack(); continue; } } ${work}`);
  assert.deepEqual(
    [linesOf(scan(skipping), 'ack-before-work'), linesOf(scan(worker(`batch.ackAll(); ${work}`)), 'ack-before-work')],
    [[], [2]],
  );
});

test("a Worker of several queues has each queue's own code under it", () => {
  const report = scan(worker("if (batch.queue.includes('mail')) await fetch(env.MAIL_URL); else await fetch(env.SMS_URL);"));
  assert.deepEqual(
    chainOf(report, 'cloudflare:shop-sms').config.map(({ name }) => name),
    ['SMS_URL'],
  );
});

test('a callback that is kept for later is not inside the transaction', () => {
  const app = (wrapper) =>
    scan(`
    //- app.ts
    import { PutEventsCommand, EventBridgeClient } from '@aws-sdk/client-eventbridge';
    const pending = [];
    const keep = (effect) => { pending.push(effect); };
    const now = (effect) => effect();
    const announce = () => new EventBridgeClient().send(new PutEventsCommand({ Entries: [{ DetailType: 'joined' }] }));
    export async function join(db) {
      await db.transaction(async (tx) => {
        await tx.insert('users');
        await ${wrapper}(() => announce());
      });
    }
  `);
  assert.deepEqual(
    ['keep', 'now'].map((wrapper) => linesOf(app(wrapper), 'enqueue-in-transaction').length),
    [0, 1],
  );
});
