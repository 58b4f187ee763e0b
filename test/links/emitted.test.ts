import { test } from 'node:test';
import { assertLinks } from './fixture';

// Workers that pass each job on as an event of their own process.

test('the listeners of an emitter are the branches of a worker that emits the name of its job', () => {
  assertLinks(
    `
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    import { EventEmitter } from 'events';
    export const bus = new EventEmitter();
    export const other = new EventEmitter();
    export const lane = new Queue('main');
    new Worker('main', async (job) => { bus.emit(job.name, job.data); });
    //- use.ts
    import { lane, bus, other } from './lane';
    bus.on('mail', async (data) => { await fetch(data.url); }); /*handler:a*/
    bus.on('sms', async (data) => { await fetch(data.url); }); /*handler:b*/
    bus.on('idle', () => {});
    other.on('mail', async (data) => { await fetch(data.url); });
    export async function mail() { await lane.add('mail', {}); } /*producer:a*/
    export async function sms() { await lane.add('sms', {}); } /*producer:b*/
  `,
    ['bullmq:main/mail', 'bullmq:main/sms'],
  );
});

test('so are the methods that NestJS marks with `@OnEvent`', () => {
  assertLinks(`
    //- events.ts
    import { Injectable } from '@nestjs/common';
    import { EventEmitter2, OnEvent } from '@nestjs/event-emitter';
    import { Processor, WorkerHost, InjectQueue } from '@nestjs/bullmq';
    @Processor('events')
    export class Relay extends WorkerHost {
      constructor(private bus: EventEmitter2) { super(); }
      async process(job) { await this.bus.emitAsync(job.name, job.data); }
    }
    @Injectable()
    export class Shop {
      constructor(@InjectQueue('events') private lane) {}
      pay() { return this.lane.add('paid', {}); } /*producer:a*/
      ship() { return this.lane.add('shipped', {}); } /*producer:b*/
      @OnEvent('paid') async thank() { await fetch('a'); } /*handler:a*/
      @OnEvent('shipped') async track() { await fetch('b'); } /*handler:b*/
    }
  `);
});
