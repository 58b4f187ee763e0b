import { test } from 'node:test';
import { assertLinks } from './fixture';

test('a queue name that is read from metadata stands for each decorated method', () => {
  assertLinks(
    `
    //- deco.ts
    import { SetMetadata } from '@nestjs/common';
    export const JOB = 'job';
    export const OnJob = (name: string) => SetMetadata(JOB, name);
    //- explorer.ts
    import PgBoss from 'pg-boss';
    import { Injectable } from '@nestjs/common';
    import { DiscoveryService, MetadataScanner, Reflector } from '@nestjs/core';
    import { JOB } from './deco';
    @Injectable() export class Jobs {
      boss = new PgBoss('x');
      constructor(private discovery: DiscoveryService, private scanner: MetadataScanner, private reflector: Reflector) {}
      async onModuleInit() {
        for (const { instance } of this.discovery.getProviders()) {
          for (const method of this.scanner.getAllMethodNames(Object.getPrototypeOf(instance))) {
            const name = this.reflector.get(JOB, instance[method]);
            if (name) await this.boss.work(name, (job) => instance[method](job));
          }
        }
      }
      add(name: string, data) { return this.boss.send(name, data); }
    }
    //- mail.ts
    import { Injectable } from '@nestjs/common';
    import { OnJob } from './deco';
    import { Jobs } from './explorer';
    @Injectable() export class Mail {
      constructor(private jobs: Jobs) {}
      ask() { return this.jobs.add('mail', {}); } /*producer:a*/
      @OnJob('mail') async handle(job) {} /*handler:a*/
      @OnJob('sms') async sms(job) {}
    }
    export const providers = [Mail];
  `,
    ['pg-boss:mail', 'pg-boss:sms'],
  );
});

test('a class that carries the metadata is handled by its one handling method', () => {
  assertLinks(`
    //- a.ts
    import { Worker, Queue } from 'bullmq';
    import { SetMetadata, Injectable, applyDecorators } from '@nestjs/common';
    const KEY = Symbol('queue');
    export function Consumes(options) { return applyDecorators(Injectable(), SetMetadata(KEY, options)); }
    export function start(instances) { for (const instance of instances) { const { queue } = Reflect.getMetadata(KEY, instance.constructor); new Worker(queue, (job) => instance.handle(job)); } }
    @Consumes({ queue: 'a' }) class A {
      handle(job) {} } /*handler:a*/
    export const all = [A];
    new Queue('a').add('x', {}); /*producer:a*/
  `);
});

test('a Kafka bus subscribes to each topic that a caller registers', () => {
  assertLinks(`
    //- bus.ts
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    class Bus {
      private consumer = kafka.consumer({ groupId: 'g' });
      private producer = kafka.producer();
      private handlers = new Map<string, (m) => Promise<void>>();
      async subscribe(topic: string, handler) { this.handlers.set(topic, handler); await this.consumer.subscribe({ topic }); }
      async start() {
        await this.consumer.run({ eachMessage: async ({ topic, message }) => { const handler = this.handlers.get(topic); if (handler) await handler(message); } });
      }
      publish(topic: string, m) { return this.producer.send({ topic, messages: [{ value: JSON.stringify(m) }] }); }
    }
    export const bus = new Bus();
    //- app.ts
    import { bus } from './bus';
    async function onA(m) {} /*handler:a*/
    async function onB(m) {} /*handler:b*/
    bus.subscribe('a', onA);
    bus.subscribe('b', onB);
    bus.start();
    bus.publish('a', {}); /*producer:a*/
    bus.publish('b', {}); /*producer:b*/
  `);
});

test('a Kafka consumer is subscribed in one file and run in another', () => {
  assertLinks(`
    //- k.js
    const { Kafka } = require('kafkajs');
    const kafka = new Kafka({});
    module.exports = { consumer: kafka.consumer({ groupId: 'g' }), producer: kafka.producer() };
    //- sub.js
    const { consumer, producer } = require('./k');
    for (const topic of ['a', 'b']) consumer.subscribe({ topic });
    producer.send({ topic: 'a', messages: [] }); /*producer:a*/
    //- run.js
    const { consumer } = require('./k');
    consumer.run({ eachMessage: async ({ message }) => {} }); /*handler:a*/
  `);
});

test('a Kafka consumer that branches on an event type still gets the types it ignores', () => {
  assertLinks(`
    //- a.ts
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    const consumer = kafka.consumer({ groupId: 'g' });
    const producer = kafka.producer();
    consumer.subscribe({ topic: 'orders' });
    function route(event) {
      switch (event.type) {
        case 'made': return make(event); /*handler:a*/
        case 'paid': return pay(event); /*handler:b*/
      }
    }
    consumer.run({ eachMessage: async ({ message }) => route(JSON.parse(message.value.toString())) }); /*handler:c*/
    const emit = (event) => producer.send({ topic: 'orders', messages: [{ value: JSON.stringify(event) }] });
    emit({ type: 'made' }); /*producer:a*/
    emit({ type: 'paid' }); /*producer:b*/
    emit({ type: 'lost' }); /*producer:c*/
  `);
});

test('a switch on the routing key lands in its branch', () => {
  assertLinks(`
    //- a.ts
    import amqp from 'amqp-connection-manager';
    const wrapper = amqp.connect([]).createChannel({ json: true, setup: async (channel) => {
      await channel.assertExchange('e', 'topic');
      await channel.bindQueue('q', 'e', 'a');
      await channel.bindQueue('q', 'e', 'b');
      await channel.consume('q', (msg) => {
        switch (msg.fields.routingKey) {
          case 'a': return a(msg); /*handler:a*/
          case 'b': return b(msg); /*handler:b*/
        }
      });
    } });
    wrapper.publish('e', 'a', {}); /*producer:a*/
    wrapper.publish('e', 'b', {}); /*producer:b*/
  `);
});

test('the arms of ts-pattern are branches, on the name or on the payload', () => {
  assertLinks(`
    //- w.ts
    import { Worker, Queue } from 'bullmq';
    import { match } from 'ts-pattern';
    new Worker('q', async (job) => match(job.name)
      .with('a', () => a(job)) /*handler:a*/
      .with('b', () => b(job)) /*handler:b*/
      .exhaustive());
    new Worker('r', async (job) => match(job.data)
      .with({ type: 'c' }, (data) => a(data)) /*handler:c*/
      .with({ type: 'd' }, (data) => b(data)) /*handler:d*/
      .exhaustive());
    const q = new Queue('q');
    q.add('a', {}); /*producer:a*/
    q.add('b', {}); /*producer:b*/
    new Queue('r').add('x', { type: 'c' }); /*producer:c*/
    new Queue('r').add('x', { type: 'd' }); /*producer:d*/
  `);
});

test('a method picked by the job name is its handler, and other methods are no jobs', () => {
  assertLinks(
    `
    //- a.ts
    import { Worker, Queue } from 'bullmq';
    class P {
      async process(job) { return this[job.name](job); }
      async a(job) {} /*handler:a*/
      async b(job) {} /*handler:b*/
    }
    const p = new P();
    new Worker('q', (job) => p.process(job));
    const q = new Queue('q');
    q.add('a', {}); /*producer:a*/
    q.add('b', {}); /*producer:b*/
  `,
    ['bullmq:q/a', 'bullmq:q/b'],
  );
});

test('a polling loop lands in the function that gets each message', () => {
  assertLinks(`
    //- p.ts
    import { SQSClient, ReceiveMessageCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
    const client = new SQSClient({});
    async function handleMessage(body) {} /*handler:a*/
    export async function poll() {
      const { Messages } = await client.send(new ReceiveMessageCommand({ QueueUrl: process.env.A_URL }));
      for (const message of Messages ?? []) await handleMessage(JSON.parse(message.Body));
    }
    client.send(new SendMessageCommand({ QueueUrl: process.env.A_URL, MessageBody: '' })); /*producer:a*/
  `);
});

test('a poller that fetches in one method and hands on in another lands in the given function', () => {
  assertLinks(`
    //- p.ts
    import { SQSClient, ReceiveMessageCommand, DeleteMessageCommand, SendMessageCommand } from '@aws-sdk/client-sqs';
    const client = new SQSClient({});
    export class Poller {
      constructor(private url: string, private onMessage: (m) => Promise<void>) {}
      private async receive() { const r = await client.send(new ReceiveMessageCommand({ QueueUrl: this.url })); return r.Messages ?? []; }
      async start() { while (true) { const ms = await this.receive(); for (const m of ms) await this.onMessage(m); } }
    }
    async function onA(m) {} /*handler:a*/
    async function onB(m) {} /*handler:b*/
    new Poller(process.env.A_URL, onA).start();
    new Poller(process.env.B_URL, onB).start();
    client.send(new SendMessageCommand({ QueueUrl: process.env.A_URL, MessageBody: '' })); /*producer:a*/
    client.send(new SendMessageCommand({ QueueUrl: process.env.B_URL, MessageBody: '' })); /*producer:b*/
  `);
});

test('a constructor function with prototype methods is a class', () => {
  assertLinks(`
    //- q.js
    var Queue = require('bull');
    function Mailer(name) { this.queue = new Queue('mail'); this.queue.process('send', this.deliver.bind(this)); }
    Mailer.prototype.push = function (data) { return this.queue.add('send', data); }; /*producer:a*/
    Mailer.prototype.deliver = function (job) { return 1; }; /*handler:a*/
    module.exports = new Mailer();
  `);
});

test('what a container resolves is known by its type argument', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { container, inject, injectable } from 'tsyringe';
    interface IQueue { add(name: string, data: object): Promise<void>; process(name: string, fn: (job) => Promise<void>): void }
    class BullQueue implements IQueue {
      private queues: Record<string, Queue> = {};
      async add(name: string, data: object) { this.queues[name] ??= new Queue(name); await this.queues[name].add(name, data); }
      process(name: string, fn) { new Worker(name, fn); }
    }
    container.registerSingleton<IQueue>('Queue', BullQueue);
    @injectable() class S { constructor(@inject('Queue') private q: IQueue) {}
      a() { this.q.add('a', {}); } /*producer:a*/
      b() { this.q.add('b', {}); } } /*producer:b*/
    const q = container.resolve<IQueue>('Queue');
    q.process('a', async (job) => {}); /*handler:a*/
    q.process('b', async (job) => {}); /*handler:b*/
  `);
});
