import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf } from './fixture';

test('an Inngest event reaches only the functions whose trigger its payload may pass', () => {
  const report = assertLinks(`
    //- app.ts
    import { Inngest } from 'inngest';
    const client = new Inngest({ id: 'shop' });
    export const byAir = () => client.send({ name: 'parcel/ready', data: { way: 'air' } }); /*producer:air,any*/
    export const bySea = () => client.send({ name: 'parcel/ready', data: { way: 'sea' } }); /*producer:other,any*/
    export const byWish = (request) => client.send({ name: 'parcel/ready', data: request.body }); /*producer:air,other,any*/
    client.createFunction({ id: 'air' }, { event: 'parcel/ready', if: "event.data.way == 'air'" }, async () => 1); /*handler:air*/
    client.createFunction({ id: 'other' }, { event: 'parcel/ready', if: 'event.data.way != "air" && event.data.kg > 2' }, async () => 2); /*handler:other*/
    client.createFunction({ id: 'any' }, { event: 'parcel/ready', if: "event.data.way == 'rail' || event.data.rush" }, async () => 3); /*handler:any*/`);
  assert.deepEqual(chainOf(report, 'inngest:parcel/ready/air').formerIds, ['inngest:parcel/ready']);
});

test('the `submit` of a Trigger.dev hook enqueues its task', () => {
  assertLinks(`
    //- task.ts
    import { task } from '@trigger.dev/sdk';
    export const resize = task({ id: 'resize', run: async ({ url }) => fetch(url) }); /*handler*/
    //- form.tsx
    import { useTaskTrigger } from '@trigger.dev/react-hooks';
    export function Form({ token }) {
      const { submit } = useTaskTrigger('resize', { accessToken: token });
      return <button onClick={() => submit({ url: 'a' })} />; /*producer*/
    }`);
});

test('a setting that no file gives names a queue where both ends read it, also through a schema', () => {
  assertLinks(`
    //- settings.ts
    import config from 'config';
    import { z } from 'zod';
    export const settings = z.object({ lanes: z.object({ in: z.string(), out: z.string() }) }).parse(config.broker);
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { settings } from './settings';
    export const push = () => new Queue(settings.lanes.in).add('x', {}); /*producer:in*/
    export const answer = () => new Queue(settings.lanes.out).add('x', {}); /*producer:out*/
    new Worker(settings.lanes.in, async () => 1); /*handler:in*/
    new Worker(settings.lanes.out, async () => 2); /*handler:out*/`);
});

test('a NestJS transport of the application’s own links by pattern, under the library that it is built on', () => {
  const report = assertLinks(
    `
    //- transport.ts
    import { ClientProxy, Server } from '@nestjs/microservices';
    import { PubSub } from '@google-cloud/pubsub';
    export class TopicClient extends ClientProxy { broker = new PubSub(); }
    export class TopicServer extends Server { broker = new PubSub(); }
    //- main.ts
    import { NestFactory } from '@nestjs/core';
    import { TopicServer } from './transport';
    NestFactory.createMicroservice({}, { strategy: new TopicServer() });
    //- votes.ts
    import { EventPattern } from '@nestjs/microservices';
    import { TopicClient } from './transport';
    export class Votes {
      constructor(private client: TopicClient) {}
      cast() { this.client.emit('vote', {}); } /*producer*/
      @EventPattern('vote') count() {} /*handler*/
    }`,
    ['pubsub:vote'],
  );
  assert.equal(report.chains[0].producers[0].retry.attempts.value, null);
});

test('an empty name beside a variable’s is no first shard of it, so the caller picks the variable', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { load } from 'ts-dotenv';
    const env = load({});
    class Lanes {
      private lanes = new Map();
      constructor() { this.open('in', env.IN_LANE); this.open('out', env.OUT_LANE); }
      private open(kind, name) {
        if (name) this.lanes.set(kind, { name });
        else this.lanes.set(kind, { name: '' });
      }
      send(kind) { return new Queue(this.lanes.get(kind).name).add('x', {}); }
    }
    const lanes = new Lanes();
    export const go = () => lanes.send('in'); /*producer*/
    new Worker(process.env.IN_LANE, async () => 1); /*handler*/
    new Worker(process.env.OUT_LANE, async () => 2);`);
});
