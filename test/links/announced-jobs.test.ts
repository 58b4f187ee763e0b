import { test } from 'node:test';
import { assertLinks } from './fixture';

const KAFKA = `
    //- feed.ts
    import { EventEmitter } from 'node:events';
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    const post = (topic) => kafka.producer().send({ topic, messages: [{ value: '' }] });
    post('orders'); /*producer:a*/
    post('refunds'); /*producer:b*/`;

test('a consumer that is an emitter has the listener of each object for its handler, and not one that only logs', () => {
  assertLinks(`${KAFKA}
    class Feed extends EventEmitter {
      constructor(private topic) { super(); }
      async open() {
        const consumer = kafka.consumer({ groupId: 'shop' });
        await consumer.subscribe({ topic: this.topic });
        await consumer.run({ eachMessage: async ({ message }) => { this.emit('entry', JSON.parse(message.value)); } });
      }
    }
    const [orders, refunds] = [new Feed('orders'), new Feed('refunds')];
    orders.on('entry', (entry) => console.log(entry));
    orders.on('entry', async (entry) => { await fetch(entry.url); }); /*handler:a*/
    refunds.on('entry', async (entry) => { await fetch(entry.bank); }); /*handler:b*/
    orders.open();
    refunds.open();`);
});

test('so has one that keeps an emitter in a field, and adds the listeners that it is given', () => {
  assertLinks(`${KAFKA}
    class Feed {
      private events = new EventEmitter();
      constructor(private topic) {}
      each(work) { this.events.on('entry', async (entry) => { await work(entry); }); }
      async open() {
        const consumer = kafka.consumer({ groupId: 'shop' });
        await consumer.subscribe({ topic: this.topic });
        await consumer.run({ eachMessage: async ({ message }) => { this.events.emit('entry', JSON.parse(message.value)); } });
      }
    }
    const [orders, refunds] = [new Feed('orders'), new Feed('refunds')];
    orders.each(async (entry) => { await fetch(entry.url); }); /*handler:a*/
    refunds.each(async (entry) => { await fetch(entry.bank); }); /*handler:b*/
    orders.open();
    refunds.open();`);
});

test('an emitter that announces each message under its topic has a branch for each listener', () => {
  assertLinks(`${KAFKA}
    class Feed extends EventEmitter {
      consumer = kafka.consumer({ groupId: 'shop' });
      async follow(topic, work) { await this.consumer.subscribe({ topic }); this.on(topic, work); }
      async open() { await this.consumer.run({ eachMessage: async ({ topic, message }) => { this.emit(topic, JSON.parse(message.value)); } }); }
    }
    const feed = new Feed();
    feed.follow('orders', async (entry) => { await fetch(entry.url); }); /*handler:a*/
    feed.follow('refunds', async (entry) => { await fetch(entry.bank); }); /*handler:b*/
    feed.open();`);
});

test('an event before or after work of its own leaves a function the handler', () => {
  assertLinks(`
    //- lane.ts
    import { EventEmitter } from 'node:events';
    import { Queue, Worker } from 'bullmq';
    const news = new EventEmitter();
    news.on('seen', async (job) => { await fetch(job.url); });
    const pack = async (data) => { await fetch(data.url); };
    new Worker('first', async (job) => { news.emit('seen', job); await pack(job.data); }); /*handler:a*/
    new Worker('last', async (job) => { await fetch('https://till.example'); news.emit('seen', job); }); /*handler:b*/
    new Queue('first').add('pack', {}); /*producer:a*/
    new Queue('last').add('pack', {}); /*producer:b*/`);
});

test('a consumer that a factory has subscribed takes those topics, and its handler is read for each', () => {
  assertLinks(`${KAFKA}
    async function subscribedTo(topics) {
      const consumer = kafka.consumer({ groupId: 'shop' });
      await consumer.subscribe({ topics });
      return consumer;
    }
    const byTopic = {
      orders: async (entry) => { await fetch(entry.value); }, /*handler:a*/
      refunds: async (entry) => { await fetch(entry.value); }, /*handler:b*/
    };
    const byTable = { baskets: async (entry) => { await fetch(entry.value); } };
    const onRow = async (entry) => { await byTable[JSON.parse(entry.value).table](entry); };
    const onEvent = async (entry) => { await byTopic[entry.topic](entry); };
    export async function main() {
      const consumer = await subscribedTo(['orders', 'refunds']);
      await consumer.run({ eachMessage: async ({ topic, message }) => {
        if (topic.startsWith('rows.')) await onRow({ topic, value: message.value });
        else await onEvent({ topic, value: message.value });
      } });
    }`);
});
