import { test } from 'node:test';
import { assertLinks } from './fixture';

// What names a job may be encoded, sent beside the payload, or read by the poller itself.

test('a compressed payload is dispatched on', () => {
  assertLinks(`
    //- q.ts
    import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
    import { Consumer } from 'sqs-consumer';
    import zlib from 'zlib';
    import superjson from 'superjson';
    const c = new SQSClient();
    const send = (e) => c.send(new SendMessageCommand({ QueueUrl: process.env.URL, MessageBody: zlib.deflateSync(JSON.stringify(e)).toString('base64') }));
    const table = { a: async (e) => { await fetch(e.x); }, /*handler:a*/
      b: async (e) => { await fetch(e.y); } }; /*handler:b*/
    Consumer.create({ queueUrl: process.env.URL, handleMessage: async (m) => { const e = JSON.parse(zlib.unzipSync(Buffer.from(m.Body, 'base64')).toString()); await table[e.type](e); } });
    export const a = () => send({ type: 'a' }); /*producer:a*/
    export const b = () => send({ type: 'b' }); /*producer:b*/
  `);
});

test('a payload that a package serialises is dispatched on', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import superjson from 'superjson';
    const q = new Queue('all');
    const send = (e) => q.add('job', superjson.stringify(e));
    new Worker('all', async (j) => { const e = superjson.parse(j.data); switch (e.type) {
     case 'a': await fetch(e.x); break; /*handler:a*/
     case 'b': await fetch(e.y); break; } }); /*handler:b*/
    export const a = () => send({ type: 'a' }); /*producer:a*/
    export const b = () => send({ type: 'b' }); /*producer:b*/
  `);
});

test('an attribute of an SQS message names its job', () => {
  assertLinks(`
    //- q.ts
    import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
    import { Consumer } from 'sqs-consumer';
    const c = new SQSClient();
    const send = (type, e) => c.send(new SendMessageCommand({ QueueUrl: process.env.URL, MessageAttributes: { type: { DataType: 'String', StringValue: type } }, MessageBody: JSON.stringify(e) }));
    Consumer.create({ queueUrl: process.env.URL, handleMessage: async (m) => { const e = JSON.parse(m.Body); switch (m.MessageAttributes.type.StringValue) {
     case 'a': await fetch(e.x); break; /*handler:a*/
     case 'b': await fetch(e.y); break; } } }); /*handler:b*/
    export const a = () => send('a', {}); /*producer:a*/
    export const b = () => send('b', {}); /*producer:b*/
  `);
});

test('a header of a Kafka message names its job', () => {
  assertLinks(`
    //- q.ts
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({}); const producer = kafka.producer(); const consumer = kafka.consumer({ groupId: 'g' });
    const send = (type, v) => producer.send({ topic: 't', messages: [{ headers: { type }, value: JSON.stringify(v) }] });
    consumer.subscribe({ topic: 't' }); consumer.run({ eachMessage: async ({ message }) => { switch (message.headers.type.toString()) {
      case 'a': return fetch(message.value); /*handler:a*/
      case 'b': return fetch(message.value); } } }); /*handler:b*/
    export const a = () => send('a', {}); /*producer:a*/
    export const b = () => send('b', {}); /*producer:b*/
  `);
});

test('a poller dispatches in its own loop', () => {
  assertLinks(`
    //- q.ts
    import { SQSClient, SendMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
    const c = new SQSClient();
    const send = (e) => c.send(new SendMessageCommand({ QueueUrl: process.env.URL, MessageBody: JSON.stringify(e) }));
    export async function poll() { while (true) { const r = await c.send(new ReceiveMessageCommand({ QueueUrl: process.env.URL }));
     for (const m of r.Messages ?? []) { const e = JSON.parse(m.Body); switch (e.type) {
     case 'a': await fetch(e.x); break; /*handler:a*/
     case 'b': await fetch(e.y); break; } } } } /*handler:b*/
    export const a = () => send({ type: 'a' }); /*producer:a*/
    export const b = () => send({ type: 'b' }); /*producer:b*/
  `);
});

test('a poller makes its command in one function and sends it in another', () => {
  assertLinks(`
    //- q.ts
    import { SQSClient, SendMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
    const c = new SQSClient();
    const send = (e) => c.send(new SendMessageCommand({ QueueUrl: process.env.URL, MessageBody: JSON.stringify(e) }));
    const work = async ({ message, db }) => { const e = JSON.parse(message.Body); const go = async () => {
     if (e.type === 'a') { await fetch(e.x); return; } /*handler:a*/
     if (e.type === 'b') { await fetch(e.y); return; } }; /*handler:b*/
     await go(); };
    const timed = async ({ command }) => await Promise.race([c.send(command), new Promise(() => {})]);
    export async function poll(db) {
     const ask = () => new ReceiveMessageCommand({ QueueUrl: process.env.URL });
     const one = async ({ message }) => { await work({ message, db }); return message.ReceiptHandle; };
     while (true) { const r = await timed({ command: ask() }); const all = r.Messages ?? []; await Promise.all(all.map((message) => one({ message }))); } }
    export const a = () => send({ type: 'a' }); /*producer:a*/
    export const b = () => send({ type: 'b' }); /*producer:b*/
  `);
});

test('a job that is copied field by field, and whose class is found by its metadata', () => {
  assertLinks(`
    //- store.ts
    import Bull from 'bull';
    export class Store {
      private lane = new Bull('main');
      put(job: { kind: string; body: unknown }) { return this.lane.add(job); }
      listen(run: (job: any) => Promise<void>) {
        this.lane.process(async (raw) => {
          const job = { kind: raw.data.kind, body: raw.data.body };
          return run(job);
        });
      }
    }
    //- jobs.ts
    export function Handles(kind: string): ClassDecorator {
      return function (target) { Reflect.defineMetadata('kind', kind, target); };
    }
    export abstract class Base {
      async execute(job) { const result = await this.handle(job); return result; }
      abstract handle(job): Promise<void>;
    }
    @Handles('mail')
    export class Mail extends Base { async handle(job) { await fetch('a'); } } /*handler:a*/
    @Handles('sms')
    export class Sms extends Base { async handle(job) { await fetch('b'); } } /*handler:b*/
    export const ALL = [Mail, Sms];
    //- worker.ts
    import { Injectable } from '@nestjs/common';
    import { ModuleRef } from '@nestjs/core';
    import { Store } from './store';
    import { ALL, Base } from './jobs';
    const classFor = (job) => ALL.find((one) => job.kind === Reflect.getMetadata('kind', one));
    @Injectable()
    export class Runner {
      constructor(private store: Store, private box: ModuleRef) {}
      start() { this.store.listen(this.run.bind(this)); }
      async run(job) {
        const found = classFor(job);
        const made = this.box.get<Base>(found);
        await made.execute(job);
      }
      mail() { return this.store.put({ kind: 'mail', body: {} }); } /*producer:a*/
      sms() { return this.store.put({ kind: 'sms', body: {} }); } /*producer:b*/
    }
  `);
});
