import { test } from 'node:test';
import { assertLinks } from './fixture';

test('a handle that a method hands back is the same handle', () => {
  assertLinks(`
    //- ends.ts
    import Bull from 'bull';
    import PgBoss from 'pg-boss';
    import Agenda from 'agenda';
    const mail = await new Bull('mail').isReady();
    mail.process(/*handler:a*/ async () => {});
    /*producer:a*/ mail.add({});
    const jobs = await new PgBoss('db').start();
    jobs.work('sms', /*handler:b*/ async () => {});
    /*producer:b*/ jobs.send('sms');
    const timer = new Agenda().database('db').processEvery('1 minute');
    timer.define('fax', /*handler:c*/ async () => {});
    /*producer:c*/ timer.now('fax');
  `);
});

test("the callback of assertQueue is told the queue's name", () => {
  assertLinks(`
    //- ends.js
    const amqp = require('amqplib/callback_api');
    amqp.connect('url', (error, link) => link.createChannel((error, ch) => {
      ch.assertQueue('jobs', {}, (error, ok) => {
        ch.bindQueue(ok.queue, 'shop', 'paid');
        ch.consume('jobs', /*handler:a*/ () => {});
      });
      /*producer:a*/ ch.publish('shop', 'paid', Buffer.from(''));
    }));
  `);
});

test('a queue may be named after a class', () => {
  assertLinks(
    `
    //- ends.ts
    import { Queue, Worker } from 'bullmq';
    import { snakeCase } from 'lodash';
    class OrderPaid {}
    const announce = (event) => new Queue(snakeCase(event.constructor.name)).add('x', event);
    new Worker('order_paid', /*handler:a*/ async () => {});
    /*producer:a*/ announce(new OrderPaid());`,
    ['bullmq:order_paid/x'],
  );
});

test('a job that SQL adds goes to the branch that its payload names', () => {
  assertLinks(`
    //- worker.ts
    import { run } from 'graphile-worker';
    run({ taskList: { event: async (payload) => {
      switch (payload.type) {
        /*handler:a*/ case 'paid': return pay();
        case 'sent': return send();
      }
    } } });
    //- trigger.sql
    /*producer:a*/ select graphile_worker.add_job('event', json_build_object('type', 'paid', 'id', 1));
  `);
});

test("a constructor's parameter is known by its type where it comes from a package's object", () => {
  assertLinks(`
    //- base.ts
    import { Kafka, Producer, Consumer } from 'kafkajs';
    export abstract class Listener { abstract topic: string; abstract onMessage(data): Promise<void>;
      constructor(protected consumer: Consumer) {}
      async listen() { await this.consumer.subscribe({ topic: this.topic }); await this.consumer.run({ eachMessage: async ({ message }) => { const d = this.parse(message); await this.onMessage(d); } }); }
      parse(m) { return JSON.parse(m.value.toString()); } }
    export abstract class Publisher { abstract topic: string; constructor(private producer: Producer) {}
      async publish(data) { await this.producer.send({ topic: this.topic, messages: [{ value: JSON.stringify(data) }] }); } }
    //- a.ts
    import { Listener, Publisher } from './base';
    export class AL extends Listener { topic = 'a'; /*handler:a*/ async onMessage() {} }
    export class BL extends Listener { topic = 'b'; /*handler:b*/ async onMessage() {} }
    export class AP extends Publisher { topic = 'a'; }
    export class BP extends Publisher { topic = 'b'; }
    new AL(x.consumer).listen(); new BL(x.consumer).listen();
    /*producer:a*/ new AP(x.producer).publish({});
    /*producer:b*/ new BP(x.producer).publish({});
  `);
});

test('a one-letter name in a URL is more definite than a hole', () => {
  assertLinks(`
    //- s.ts
    import { SQSClient, SendMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
    import { Consumer } from 'sqs-consumer';
    const sqs = new SQSClient({});
    const url = (name) => \`\${process.env.SQS_BASE}/\${name}\`;
    export const send = (name, b) => sqs.send(new SendMessageCommand({ QueueUrl: url(name), MessageBody: JSON.stringify(b) }));
    export class Base { constructor(name) { Consumer.create({ queueUrl: url(name), handleMessage: this.onMessage.bind(this) }).start(); }
      async onMessage(m) { const body = JSON.parse(m.Body); await audit(m); await this.handle(body); } async handle(b) { throw new Error('abstract'); } }
    class A extends Base { constructor() { super('a'); } /*handler:a*/ async handle() {} }
    class B extends Base { constructor() { super('b'); } /*handler:b*/ async handle() {} }
    new A(); new B();
    /*producer:a*/ send('a', {});
    /*producer:b*/ send('b', {});
  `);
});

test("lodash's mapValues and forEach keep each key with its value", () => {
  assertLinks(`
    //- q.js
    const _ = require('lodash'); const Queue = require('bull');
    const H = { a: /*handler:a*/ async () => {},
      b: /*handler:b*/ async () => {} };
    const queues = _.mapValues(H, (h, name) => new Queue(name));
    _.forEach(H, (h, name) => queues[name].process(h));
    /*producer:a*/ queues.a.add({});
    /*producer:b*/ queues.b.add({});
  `);
});

test('Inversify gives what is bound to a token', () => {
  assertLinks(`
    //- k.ts
    import { Queue, Worker } from 'bullmq';
    import { injectable, inject, Container } from 'inversify';
    const T = { Q: Symbol.for('Q') };
    const c = new Container(); c.bind(T.Q).toConstantValue(new Queue('a'));
    @injectable() export class S { constructor(@inject(T.Q) private q: Queue) {} go() { /*producer:a*/ this.q.add('x', {}); } }
    new Worker('a', /*handler:a*/ async () => {});
  `);
});

test('tsyringe gives what is registered under a token', () => {
  assertLinks(`
    //- k.ts
    import { Queue, Worker } from 'bullmq';
    import { injectable, inject, container } from 'tsyringe';
    container.register('MailQueue', { useValue: new Queue('a') });
    @injectable() export class S { constructor(@inject('MailQueue') private q: Queue) {} go() { /*producer:a*/ this.q.add('x', {}); } }
    new Worker('a', /*handler:a*/ async () => {});
  `);
});

test('the task of an add_job query may be a named replacement', () => {
  assertLinks(`
    //- jobs.ts
    import { run } from 'graphile-worker';
    run({ taskList: { mail: /*handler:a*/ async () => {} } });
    const later = (task) => db.query('select graphile_worker.add_job(identifier => :task::text)', { replacements: { task } });
    /*producer:a*/ later('mail');
  `);
});

test("a Lambda that an unread script bundles is found by its path's end", () => {
  assertLinks(`
    //- template.yaml
    Transform: AWS::Serverless-2016-10-31
    Resources:
      Mail:
        Type: AWS::SQS::Queue
      Send:
        Type: AWS::Serverless::Function
        Properties:
          CodeUri: dist/send/
          Handler: handler.handler
          Events:
            Each:
              Type: SQS
              Properties:
                Queue: !GetAtt Mail.Arn
    //- src/lambdas/send/handler.ts
    export const handler = /*handler:a*/ async () => {};
    //- src/api.ts
    import { SQS } from '@aws-sdk/client-sqs';
    /*producer:a*/ new SQS().sendMessage({ QueueUrl: 'https://sqs.example/1/Mail' });
  `);
});

test('a handle survives a global under a short name, a promise that is resolved by then, and chunks', () => {
  assertLinks(`
    //- ends.ts
    import { Inngest } from 'inngest';
    import { chunk } from 'lodash';
    const g = globalThis as any;
    g.events ??= new Inngest({ id: 'shop' });
    const ready = () => new Promise((resolve) => Promise.resolve(g.events).then(resolve));
    g.events.createFunction({ id: 'mail' }, { event: 'mail' }, /*handler:a*/ async () => {});
    export async function mailAll(users) {
      const client = await ready();
      for (const part of chunk(users.map((data) => ({ name: 'mail', data })), 10)) /*producer:a*/ await client.send(part);
    }
  `);
});
