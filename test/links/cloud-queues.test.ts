import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainTitle } from '../../src/reports/wording/chain';
import { assertLinks, chainOf, english, retryOf, scan } from './fixture';

test("Cloudflare's bindings lead to the Worker's queue, run and scheduled functions", () => {
  const report = assertLinks(
    `
    //- wrangler.toml
    name = "shop"
    main = "src/index.ts"
    triggers = { crons = ["0 * * * *"] } # /*producer:c*/
    [[queues.producers]]
    queue = "mail"
    binding = "OUTBOX"
    [[queues.consumers]]
    queue = "mail"
    max_retries = 5
    dead_letter_queue = "mail-dead"
    [[workflows]]
    name = "checkout"
    binding = "CHECKOUT"
    class_name = "Checkout"
    [[env.live.queues.producers]]
    queue = "mail-live"
    binding = "OUTBOX"
    //- src/post.ts
    export const post = (queue, letter) => queue.send(letter);
    //- src/index.ts
    import { WorkflowEntrypoint } from 'cloudflare:workers';
    import { post } from './post';
    export class Checkout extends WorkflowEntrypoint {
      /*handler:b*/ async run(event, step) {}
    }
    export default {
      async fetch(request, env) {
        /*producer:a*/ await env.OUTBOX.send({ to: 1 });
        /*producer:a*/ await post(env.OUTBOX, {});
        const { CHECKOUT } = env;
        /*producer:b*/ await CHECKOUT.create({ params: {} });
        await env.SOCKET.send('hello');
      },
      /*handler:a*/ async queue(batch, env) {},
      /*handler:c*/ async scheduled(event, env) {},
    };
  `,
    ['cloudflare:checkout', 'cloudflare:mail', 'cloudflare:shop'],
  );
  const mail = chainOf(report, 'cloudflare:mail');
  assert.deepEqual(
    [mail.producers[0].retry.attempts.value, mail.edges[0].chain, mail.consumers[0].processes[0].name],
    [6, 'cloudflare:mail-dead', 'shop'],
  );
});

test('two Workers may give one binding different queues, and a wrapper does not hide the handler', () => {
  const worker = (name, mark) => `
    //- ${name}/wrangler.jsonc
    { "name": "${name}", "main": "main.ts", // the entry
      "queues": { "producers": [{ "queue": "${name}", "binding": "JOBS" }], "consumers": [{ "queue": "${name}" }], } }
    //- ${name}/main.ts
    import { withSentry } from '@sentry/cloudflare';
    export default withSentry(() => ({}), {
      /*producer:${mark}*/ fetch: (request, env) => env.JOBS.send({}),
      /*handler:${mark}*/ async queue(batch) {},
    });`;
  assert.equal(retryOf(assertLinks(worker('east', 'a') + worker('west', 'b')), 'cloudflare:east').attempts.value, 4);
});

test('a Wrangler file with a syntax error is listed', () => {
  assert.deepEqual(
    scan({ 'wrangler.toml': 'name = \n[' }).skipped.map(({ reason }) => reason.key),
    ['links.skipped.wrangler'],
  );
});

test("Pub/Sub's subscriptions join listeners, routes and Firebase triggers to their topic, behind their filters", () => {
  const report = assertLinks(
    `
    //- bus.ts
    import { PubSub } from '@google-cloud/pubsub';
    export const pubsub = new PubSub();
    const orders = pubsub.topic('projects/shop/topics/orders');
    orders.createSubscription('billing', { filter: 'attributes.kind = "paid"', deadLetterPolicy: { deadLetterTopic: 'projects/shop/topics/dead', maxDeliveryAttempts: 7 } });
    const announce = (kind) => orders.publishMessage({ json: {}, attributes: { kind } });
    /*producer:a,b*/ announce('paid');
    /*producer:b*/ announce('viewed');
    /*producer:c,d*/ pubsub.topic('photos').publish(Buffer.from('{}'));
    //- listen.ts
    import { onMessagePublished } from 'firebase-functions/v2/pubsub';
    import express from 'express';
    import { pubsub } from './bus';
    pubsub.subscription('billing').on('message', /*handler:a*/ (message) => {});
    pubsub.subscription('billing').on('error', () => {});
    export const audit = onMessagePublished('orders', /*handler:b*/ (event) => {});
    pubsub.topic('photos').subscription('thumbs').on('message', /*handler:c*/ (message) => {});
    express().post('/push', /*handler:d*/ (req, res) => {});
    //- main.tf
    resource "google_pubsub_topic" "photos" { name = "photos" }
    resource "google_pubsub_subscription" "push" {
      name  = "photos-push"
      topic = google_pubsub_topic.photos.id
      push_config { push_endpoint = "\${var.host}/push" }
    }
  `,
    ['pubsub:orders/paid', 'pubsub:orders/viewed', 'pubsub:photos'],
  );
  assert.deepEqual([retryOf(report, 'pubsub:orders/paid').attempts.value, retryOf(report, 'pubsub:orders/viewed').attempts.value], [7, 1]);
  assert.deepEqual(
    chainOf(report, 'pubsub:orders/paid').edges.map(({ chain }) => chain),
    ['pubsub:dead'],
  );
});

test('Service Bus links senders and output bindings to receivers and both models of Functions', () => {
  const report = assertLinks(
    `
    //- sdk.ts
    import { ServiceBusAdministrationClient, ServiceBusClient } from '@azure/service-bus';
    const client = new ServiceBusClient('');
    new ServiceBusAdministrationClient('').createQueue('marks', { maxDeliveryCount: 3 });
    /*producer:a*/ client.createSender('marks').sendMessages({ body: {} });
    /*producer:c*/ client.createSender(process.env.OLD_QUEUE).sendMessages([{ body: {} }]);
    client.createReceiver('news', 'mailer').subscribe({ processMessage: /*handler:b*/ async (message) => {}, processError: async () => {} });
    client.createReceiver('marks', { subQueueType: 'deadLetter' }).subscribe({ processMessage: async () => {} });
    //- functions.ts
    import { app, output } from '@azure/functions';
    const [news, table] = [output.serviceBusTopic({ topicName: 'news' }), output.table({ tableName: 'news' })];
    app.serviceBusQueue('mark', { queueName: 'marks', handler: /*handler:a*/ async (message, context) => {
      /*producer:b*/ context.extraOutputs.set(news, {});
      context.extraOutputs.set(table, {});
    } });
    //- old/function.json
    { "bindings": [{ "type": "serviceBusTrigger", "queueName": "%OLD_QUEUE%" }, { "type": "serviceBus", "name": "next", "queueName": "marks" }] }
    //- old/index.js
    module.exports = /*handler:c*/ async function (context, message) {
      /*producer:a*/ context.bindings.next = message;
    };
  `,
    ['service-bus:$OLD_QUEUE', 'service-bus:marks', 'service-bus:marks/$DeadLetterQueue', 'service-bus:news'],
  );
  assert.deepEqual(
    chainOf(report, 'service-bus:marks').producers.map(({ retry }) => retry.attempts.value),
    [3, 3],
  );
  assert.equal(retryOf(report, 'service-bus:news').attempts.value, 10);
});

test('NATS links by wildcards, through loops and callbacks, and a stream by its consumers', () => {
  const report = assertLinks(`
    //- app.ts
    import { connect } from 'nats';
    const nc = await connect();
    const js = nc.jetstream();
    const manager = await nc.jetstreamManager();
    await manager.streams.add({ name: 'FILES', subjects: ['files.>'] });
    await manager.consumers.add('FILES', { durable_name: 'scan', filter_subject: 'files.added', max_deliver: 4 });
    export async function go(id, message) {
      /*producer:a,b*/ nc.publish('shop.paid');
      /*producer:b*/ nc.publish(\`shop.user.\${id}\`);
      nc.publish('shop');
      nc.publish(message.reply);
      /*producer:c*/ await js.publish('files.added');
      await js.publish('files.removed');
    }
    nc.subscribe('shop.*', { callback: /*handler:a*/ (error, message) => {} });
    export class Audit {
      start() { this.all = nc.subscribe('shop.>'); this.loop(); }
      /*handler:b*/ async loop() { for await (const message of this.all) console.log(message); }
    }
    export class Unused {
      send = (what) => /*unresolved*/ nc.publish(\`shop.\${what}\`);
    }
    const scanner = await js.consumers.get('FILES', 'scan');
    await scanner.consume({ callback: /*handler:c*/ (message) => {} });
  `);
  assert.deepEqual([retryOf(report, 'nats:shop.paid').attempts.value, retryOf(report, 'nats:files.added').attempts.value], [1, 4]);
});

test("NestJS's NATS transport has wildcards too", () => {
  assertLinks(
    `
    //- app.ts
    import { ClientProxyFactory, EventPattern, Transport } from '@nestjs/microservices';
    /*producer:a*/ ClientProxyFactory.create({ transport: Transport.NATS }).emit('user.joined', {});
    export class Users {
      @EventPattern('user.*') /*handler:a*/ any(data) {}
    }
  `,
    ['nats:user.joined'],
  );
});

test('croner and node-schedule are timers', () => {
  const report = assertLinks(
    `
    //- app.ts
    import { Cron } from 'croner';
    import schedule from 'node-schedule';
    /*producer:a*/ new Cron('0 1 * * *', { name: 'sweep', timezone: 'Asia/Tokyo' }, /*handler:a*/ () => {});
    /*producer:b*/ schedule.scheduleJob('digest', { rule: '0 2 * * *', tz: 'UTC' }, /*handler:b*/ () => {});
    export const next = new Cron('0 3 * * *').nextRun();
  `,
    ['cron:digest', 'cron:sweep'],
  );
  assert.deepEqual(chainOf(report, 'cron:sweep').producers[0].schedule, { cron: '0 1 * * *', timeZone: 'Asia/Tokyo' });
});

test('a poller that only decodes each message in a function is the handler itself', () => {
  assertLinks(`
    //- app.ts
    import { ServiceBusClient } from '@azure/service-bus';
    const client = new ServiceBusClient('');
    /*producer:a*/ client.createSender('rows').sendMessages({ body: {} });
    const revive = (body) => JSON.parse(JSON.stringify(body), (key, value) => value);
    /*handler:a*/ export async function drain(rows) {
      for (const message of await client.createReceiver('rows').receiveMessages(10)) {
        const batch = revive(message.body);
        rows.push(...batch.rows);
      }
    }
  `);
});

test('a queue that is known only as a variable is shown as that', () => {
  const [chain] = scan({ 'a.ts': "import { SQS } from 'aws-sdk'; new SQS().sendMessage({ QueueUrl: process.env.MAIL_URL });" }).chains;
  assert.equal(chainTitle(chain), '$MAIL_URL');
});

test('four bindings in a row are followed, and a fifth is listed as past the limit', () => {
  const scanThrough = (count) => {
    const hops = ['sns:first', ...Array.from({ length: count - 1 }, (_, index) => `sns:hop${index}`), 'sqs:last'];
    return scan({
      '.jobtrail/config.json': JSON.stringify({ bindings: hops.slice(1).map((to, index) => ({ from: hops[index], to })) }),
      'app.ts': `import { PublishCommand } from '@aws-sdk/client-sns';
        import { Consumer } from 'sqs-consumer';
        new PublishCommand({ TopicArn: 'arn:aws:sns:eu-west-1:1:first', Message: '' });
        Consumer.create({ queueUrl: 'https://sqs.example/1/last', handleMessage: async (message) => { await fetch(message.Body); } });`,
    });
  };
  const [at, past] = [scanThrough(4), scanThrough(5)];
  assert.deepEqual([chainOf(at, 'sns:first').consumers.length, at.skipped], [1, []]);
  assert.equal(chainOf(past, 'sns:first').consumers.length, 0);
  assert.deepEqual(
    past.skipped.map(({ file, reason }) => [file, english(reason)]),
    [['.jobtrail/config.json', 'more than 4 bindings lie between sns:first and its consumer, so they were not linked']],
  );
});
