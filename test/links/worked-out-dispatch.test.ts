import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf } from './fixture';

const LANE = `
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    const lane = new Queue('shop');`;

test('a table that is indexed by what is made of the name lands in the entry of each job that is sent', () => {
  const report = assertLinks(`${LANE}
    const table = {
      receipt: async (data) => { await fetch(data.url); }, /*handler:a*/
      refund: async (data) => { await fetch(data.bank); }, /*handler:b*/
    };
    new Worker('shop', (job) => table[job.name.toLowerCase()](job.data)); /*handler:c*/
    lane.add('RECEIPT', {}); /*producer:a*/
    lane.add('Refund', {}); /*producer:b*/
    lane.add('restock', {}); /*producer:c*/`);
  assert.equal(chainOf(report, 'bullmq:shop/RECEIPT').consumers[0].dispatch, 'name');
});

test('a method whose name is put together from the job is its handler', () => {
  assertLinks(`${LANE}
    import { camelCase, upperFirst } from 'lodash';
    class Till {
      async 'onPrintReceipt'(data) { await fetch(data.url); } /*handler:a*/
      async 'onCountCash'(data) { await fetch(data.bank); } /*handler:b*/
      open() { new Worker('shop', (job) => this[\`on\${upperFirst(camelCase(job.name))}\`](job.data)); }
    }
    new Till().open();
    lane.add('print-receipt', {}); /*producer:a*/
    lane.add('count-cash', {}); /*producer:b*/`);
});

test('a name that is split into a service and a method lands in that method', () => {
  assertLinks(`${LANE}
    const desks = {
      mail: { async send(data) { await fetch(data.url); } }, /*handler:a*/
      stock: { async count(data) { await fetch(data.shelf); } }, /*handler:b*/
    };
    new Worker('shop', (job) => { const [desk, errand] = job.name.split('.'); return desks[desk][errand](job.data); });
    lane.add('mail.send', {}); /*producer:a*/
    lane.add('stock.count', {}); /*producer:b*/`);
});

test('a test of how the name starts is a dispatch, also for a name with a run-time part', () => {
  assertLinks(`${LANE}
    new Worker('shop', async (job) => {
      if (job.name.startsWith('mail:')) return fetch(job.data.url); /*handler:a*/
      if (job.name.startsWith('stock:')) return fetch(job.data.shelf); /*handler:b*/
    });
    export const mail = (id) => lane.add(\`mail:\${id}\`, {}); /*producer:a*/
    lane.add('stock:count', {}); /*producer:b*/`);
});

test('what only some names do on the way to the shared work is no dispatch', () => {
  assertLinks(`${LANE}
    const pack = async (data) => { await fetch(data.url); };
    new Worker('shop', async (job) => { /*handler:a*/
      if (job.name.startsWith('rush')) await fetch('https://bell.example');
      await pack(job.data);
    });
    lane.add('rush-order', {}); /*producer:a*/
    lane.add('order', {}); /*producer:a*/`);
});

test('where it takes two fields to pick the code, a job goes by both, and is still found by either', () => {
  const report = assertLinks(
    `${LANE}
    const desks = {
      mail: {
        async send(to) { await fetch(to); }, /*handler:a*/
        async recall(to) { await fetch(to); }, /*handler:b*/
      },
      stock: { async count(shelf) { await fetch(shelf); } }, /*handler:c*/
    };
    new Worker('shop', ({ data }) => desks[data.desk][data.errand](...data.args));
    const later = (desk, errand, ...args) => lane.add('call', { desk, errand, args });
    later('mail', 'send', 1); /*producer:a*/
    later('mail', 'recall', 1); /*producer:b*/
    later('stock', 'count', 1); /*producer:c*/`,
    ['bullmq:shop/mail.recall', 'bullmq:shop/mail.send', 'bullmq:shop/stock.count'],
  );
  const { formerIds, consumers } = chainOf(report, 'bullmq:shop/stock.count');
  assert.deepEqual(formerIds, ['bullmq:shop/call', 'bullmq:shop/count', 'bullmq:shop/stock']);
  assert.deepEqual([consumers[0].dispatch, consumers[0].furtherDispatch], ['data.desk', 'data.errand']);
});

test('a wrapper may write the field that names the job into the payload that it was given', () => {
  assertLinks(`${LANE}
    const table = {
      receipt: async (job) => { await fetch(job.data.url); }, /*handler:a*/
      refund: async (job) => { await fetch(job.data.bank); }, /*handler:b*/
    };
    new Worker('shop', (job) => table[job.data.errand](job));
    function later(errand, data) { data.errand = errand; return lane.add('errand', data); }
    later('receipt', { url: 1 }); /*producer:a*/
    later('refund', { bank: 1 }); /*producer:b*/`);
});

test('an entry that is handed to a step in the middle of the work is no handler', () => {
  assertLinks(`${LANE}
    const converters = { csv: async (row) => fetch(row), xml: async (row) => fetch(row) };
    async function store(rows, convert) { for (const row of rows) await convert(row); }
    async function load(job, format) {
      const rows = await fetch(job.data.url);
      await store(rows, converters[format]);
      await fetch('https://bell.example');
    }
    new Worker('shop', async (job) => { await fetch(job.data.user); await load(job, job.data.format); }); /*handler:a*/
    const later = (data) => lane.add('load', data); /*producer:a*/
    later({ format: 'csv' });
    later({ format: 'xml' });`);
});

test('a wrapper is found where it is the fallback of a function that may be passed in', () => {
  assertLinks(`${LANE}
    const send = (name) => lane.add(name, {});
    export const order = (deps) => (deps.send ?? send)('receipt'); /*producer:a*/
    new Worker('shop', async (job) => { await fetch(job.data.url); }); /*handler:a*/`);
});

test('classes that a list names are searched for marked methods, and the job comes through a bus with rest parameters', () => {
  assertLinks(`
    //- desk.ts
    import { Injectable, SetMetadata } from '@nestjs/common';
    import { ModuleRef, Reflector } from '@nestjs/core';
    import { Queue, Worker } from 'bullmq';
    export const Errand = (name, lane) => SetMetadata('errand', { name, lane });
    const listeners = {};
    const announce = async (event, ...args) => { for (const listener of listeners[event]) await listener(...args); };
    @Injectable() export class Desk {
      private errands = {};
      constructor(private ref: ModuleRef) {}
      open(classes) {
        const reflector = this.ref.get(Reflector);
        for (const type of classes) {
          const clerk = this.ref.get<any>(type);
          for (const key of Object.getOwnPropertyNames(Object.getPrototypeOf(clerk))) {
            const mark = reflector.get('errand', clerk[key]);
            if (mark) this.errands[mark.name] = { lane: mark.lane, run: clerk[key].bind(clerk) };
          }
        }
        listeners.arrived = [(...[, job]) => this.run(job)];
        for (const lane of ['front', 'back']) new Worker(lane, (job) => announce('arrived', lane, job));
      }
      run({ name, data }) { return this.errands[name].run(data); }
      later(name) { return new Queue(this.errands[name].lane).add(name, {}); }
    }
    //- app.ts
    import { Injectable, Module } from '@nestjs/common';
    import { Desk, Errand } from './desk';
    @Injectable() class Clerk {
      constructor(private desk: Desk) {}
      sell() { return this.desk.later('receipt'); } /*producer:a*/
      close() { return this.desk.later('count'); } /*producer:b*/
      @Errand('receipt', 'front') async print(data) { await fetch(data.url); } /*handler:a*/
      @Errand('count', 'back') async count(data) { await fetch(data.shelf); } /*handler:b*/
    }
    @Module({ providers: [Desk, Clerk] }) export class App { constructor(private desk: Desk) {} onModuleInit() { this.desk.open([Clerk]); } }`);
});

test('of several classes on one queue whose methods share a name, a job lands in the one whose mark names it', () => {
  assertLinks(`
    //- app.ts
    import { Inject, Injectable, Module, SetMetadata } from '@nestjs/common';
    import { DiscoveryService, MetadataScanner, Reflector } from '@nestjs/core';
    import { Queue, Worker } from 'bullmq';
    const Does = (job) => SetMetadata('does', { job });
    @Injectable() class Receipts {
      @Does('receipt') async handle(data) { await fetch(data.url); } } /*handler:a*/
    @Injectable() class Refunds {
      @Does('refund') async handle(data) { await fetch(data.bank); } } /*handler:b*/
    @Injectable() class Floor {
      constructor(@Inject('LANE') private lane, private discovery: DiscoveryService, private reflector: Reflector, private scanner: MetadataScanner) {}
      onModuleInit() {
        const clerks = this.discovery.getProviders().map(({ instance }) => ({ instance, keys: this.scanner.getAllMethodNames(instance) }));
        new Worker(this.lane, async (job) => { for (const clerk of clerks) await this.offer(clerk, job); });
      }
      async offer({ instance, keys }, job) {
        const own = keys.filter((key) => { const mark = this.reflector.get('does', instance[key]); return mark && mark.job === job.name; });
        for (const key of own) await instance[key](job.data);
      }
    }
    @Module({}) export class App {
      static open() { const lane = { provide: 'LANE', useValue: 'shop' }; return { module: App, providers: [lane, Floor, Receipts, Refunds] }; }
    }
    new Queue('shop').add('receipt', {}); /*producer:a*/
    new Queue('shop').add('refund', {}); /*producer:b*/`);
});

test('a loop that asks each handler whether it takes the job lands in those that do', () => {
  assertLinks(`${LANE}
    class Mailer { takes = ['receipt'];
      async run(data) { await fetch(data.url); } } /*handler:a*/
    class Ledger { takes = ['receipt', 'refund'];
      async run(data) { await fetch(data.bank); } } /*handler:a,b*/
    const clerks = [new Mailer(), new Ledger()];
    new Worker('shop', async (job) => { for (const clerk of clerks) if (clerk.takes.includes(job.name)) await clerk.run(job.data); });
    lane.add('receipt', {}); /*producer:a*/
    lane.add('refund', {}); /*producer:b*/`);
});

test('routes that a pattern picks among land in the one that fits', () => {
  assertLinks(`${LANE}
    const routes = [
      { pattern: /^mail\\./, run: async (data) => { await fetch(data.url); } }, /*handler:a*/
      { pattern: /^stock\\./, run: async (data) => { await fetch(data.shelf); } }, /*handler:b*/
    ];
    new Worker('shop', async (job) => { await routes.find(({ pattern }) => pattern.test(job.name)).run(job.data); });
    lane.add('mail.receipt', {}); /*producer:a*/
    lane.add('stock.count', {}); /*producer:b*/`);
});

test('a job that is named after its own file lands in the class that the worker imports from there', () => {
  assertLinks(`${LANE}
    import Receipt from './receipt';
    new Worker('shop', async (job) => { const { default: Errand } = await import(job.name); await new Errand().run(job.data); });
    lane.add(Receipt.file, {}); /*producer:a*/
    //- receipt.ts
    export default class Receipt { static file = import.meta.url;
      async run(data) { await fetch(data.url); } } /*handler:a*/`);
});

test('a match on a validated copy of the job is a dispatch on its name', () => {
  assertLinks(`${LANE}
    import { match } from 'ts-pattern';
    import { z } from 'zod';
    const serve = (schema, work) => new Worker('shop', (input) => work(schema.safeParse({ name: input.name, data: input.data }).data));
    serve(z.object({}), async (job) =>
      match(job)
        .with({ name: 'receipt' }, async ({ data }) => fetch(data.url)) /*handler:a*/
        .with({ name: 'refund' }, async ({ data }) => fetch(data.bank)) /*handler:b*/
        .exhaustive());
    lane.add('receipt', {}); /*producer:a*/
    lane.add('refund', {}); /*producer:b*/`);
});

test('an AMQP message whose type is also its routing key lands in that type’s branch', () => {
  assertLinks(`
    //- bus.ts
    import { connect } from 'amqplib';
    const channel = await (await connect('amqp://broker')).createChannel();
    await channel.bindQueue('parcels', 'events', 'parcel.*');
    await channel.consume('parcels', async (message) => { /*handler:c*/
      const event = JSON.parse(message.content.toString());
      switch (event.type) {
        case 'parcel.sent': return await fetch('a'); /*handler:a*/
        case 'parcel.lost': return await fetch('b'); /*handler:b*/
      }
    });
    const publish = (event) => channel.publish('events', event.type, Buffer.from(JSON.stringify(event)));
    export const a = () => publish({ type: 'parcel.sent' }); /*producer:a*/
    export const b = () => publish({ type: 'parcel.lost' }); /*producer:b*/
    export const c = () => channel.publish('events', 'parcel.found', Buffer.from(JSON.stringify({ type: 'other' }))); /*producer:c*/`);
});

test('a payload that a schema parses asynchronously is still dispatched', () => {
  assertLinks(`
    //- jobs.ts
    import { Queue, Worker } from 'bullmq';
    import { z } from 'zod';
    const Event = z.object({ type: z.string() });
    new Worker('parcels', async (job) => {
      const event = await Event.parseAsync(job.data);
      switch (event.type) {
        case 'sent': return await fetch('a'); /*handler*/
        case 'lost': return await fetch('b');
      }
    });
    export const a = () => new Queue('parcels').add('event', { type: 'sent' }); /*producer*/`);
});
