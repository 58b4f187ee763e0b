import { test } from 'node:test';
import { amqpApplication, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('poison-message-loop', fixture);
const failing = (onError: string, queueOptions?: string) =>
  amqpApplication(`try { await pool.query('select 1'); channel.ack(message); } catch {\n${onError}\n}`, queueOptions);
const subscriber = (option: string, mark = '') => `
  //- app.ts
  import { MessageHandlerErrorBehavior, RabbitSubscribe } from '@golevelup/nestjs-rabbitmq';
  class Orders {
    @RabbitSubscribe({ exchange: 'shop', routingKey: 'paid', queue: 'work', ${option} }) ${mark}
    async paid(order) { await fetch('/a'); }
  }
  export const providers = [Orders];`;

test('nack requeues by default', () => {
  check(failing('channel.nack(message); /*warning*/'));
});

test('a dead-letter exchange does not stop a requeue', () => {
  check(failing('channel.reject(message, true); /*warning*/', `{ deadLetterExchange: 'dead' }`));
});

test('the same bytes are sent back', () => {
  check(failing(`channel.sendToQueue('work', message.content); /*warning*/`));
});

test('it is refused for good', () => {
  check(failing('channel.nack(message, false, false);'));
});

test('deliveries are counted', () => {
  check(failing('channel.nack(message, false, !message.fields.redelivered);'));
});

test('a header is counted', () => {
  check(failing(`if (message.properties.headers['x-retries'] < 3) channel.nack(message);`));
});

test('the queue limits deliveries', () => {
  check(failing('channel.reject(message);', `{ arguments: { 'x-queue-type': 'quorum', 'x-delivery-limit': 5 } }`));
});

test('RabbitSubscribe requeues what is thrown', () => {
  check(subscriber('', '/*warning*/'));
});

test('RabbitSubscribe is told not to', () => {
  check(subscriber('errorBehavior: MessageHandlerErrorBehavior.NACK'));
});

test('a bad result is refused', () => {
  check(
    amqpApplication(`
    const response = await fetch('/a', { method: 'POST' });
    if (response.ok) channel.ack(message);
    else channel.nack(message); /*warning*/`),
  );
});

test('a catch adds the same job again', () => {
  check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const [work, dead] = [new Queue('work'), new Queue('dead')];
    new Worker('work', async (job) => {
      try { await fetch('/a'); } catch { await work.add('run', job.data); } /*warning*/
    });`);
  check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const [work, dead] = [new Queue('work'), new Queue('dead')];
    new Worker('work', async (job) => {
      try { await fetch('/a'); } catch { await dead.add('run', job.data); } 
    });`);
});

test('a listener retries every failed job', () => {
  check(`
    //- app.ts
    import Queue from 'bull';
    const queue = new Queue('work');
    queue.process(() => fetch('/a'));
    queue.on('failed', async (job) => { await job.retry(); }); /*warning*/`);
  check(`
    //- app.ts
    import Queue from 'bull';
    const queue = new Queue('work');
    queue.process(() => fetch('/a'));
    queue.on('failed', async (job) => { if (job.attemptsMade < 5) await job.retry(); }); `);
});

test('a Kafka consumer seeks back', () => {
  check(`
    //- app.ts
    import { Kafka } from 'kafkajs';
    const consumer = new Kafka({}).consumer({ groupId: 'shop' });
    consumer.subscribe({ topic: 'work' });
    consumer.run({ eachMessage: async ({ topic, message: { offset } }) => {
      try { await fetch('/a'); } catch { consumer.seek({ topic, offset }); } /*warning*/
    } });`);
});

test('a decorated handler refuses for good', () => {
  check(`
    //- app.ts
    import { Nack, RabbitSubscribe } from '@golevelup/nestjs-rabbitmq';
    class Orders {
      @RabbitSubscribe({ exchange: 'shop', routingKey: 'paid', queue: 'work' })
      async paid() { try { await fetch('/a'); } catch { return new Nack(false); } }
    }
    export const providers = [Orders];`);
});

test('a failed message is published to where it came from', () => {
  check(
    amqpApplication(
      `try { await fetch('/a'); } catch { channel.publish(message.fields.exchange, message.fields.routingKey, message.content); } /*warning*/`,
    ),
  );
});
