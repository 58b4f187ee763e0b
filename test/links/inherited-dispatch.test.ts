import { test } from 'node:test';
import { assertLinks } from './fixture';

const COURIERS = `
    //- base.ts
    import amqp from 'amqplib';
    export const channel = await (await amqp.connect('')).createChannel();
    export abstract class Listener {
      abstract lane: string;
      abstract take(task): Promise<void>;
      async start() { await channel.consume(this.lane, async (message) => { await this.take(JSON.parse(message.content.toString())); }); }
    }
    //- courier.ts
    import { Listener } from './base';
    export abstract class Courier extends Listener {
      abstract carrier;
      async take(task) { /*handler:other*/
        switch (task.kind) {
          case 'greet': return this.greet(task); /*handler:greet*/
          case 'warn': return this.warn(task); /*handler:warn*/
        }
      }
      async greet(task) { await this.carrier.deliver(task.to, 'hello'); }
      async warn(task) { await this.carrier.deliver(task.to, 'careful'); }
    }
    //- couriers.ts
    import { Courier } from './courier';
    class Post { async deliver(to, text) { await fetch('post'); } }
    class Wire { async deliver(to, text) { await fetch('wire'); } }
    export class ByPost extends Courier { lane = 'courier.post'; carrier = new Post(); }
    export class ByWire extends Courier { lane = 'courier.wire'; carrier = new Wire(); }
    //- api.ts
    import { channel } from './base';
    const body = (task) => Buffer.from(JSON.stringify(task));`;

test('a dispatch that subclasses inherit is the handler, and not the service that its cases end in', () => {
  assertLinks(`${COURIERS}
    channel.sendToQueue('courier.post', body({ kind: 'greet', to: 1 })); /*producer:greet*/
    channel.sendToQueue('courier.wire', body({ kind: 'warn', to: 1 })); /*producer:warn*/`);
});

test('a queue name with a run-time part reaches the branch that its payload names, or else the whole handler', () => {
  assertLinks(`${COURIERS}
    export const greet = (way) => channel.sendToQueue(\`courier.\${way}\`, body({ kind: 'greet', to: 1 })); /*producer:greet*/
    export const wave = (way) => channel.sendToQueue(\`courier.\${way}\`, body({ kind: 'wave', to: 1 })); /*producer:other*/`);
});
