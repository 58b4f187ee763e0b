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
  check(failing('channel.nack(message);', `{ arguments: { 'x-queue-type': 'quorum', 'x-delivery-limit': 5 } }`));
});

test('RabbitSubscribe requeues what is thrown', () => {
  check(subscriber('', '/*warning*/'));
});

test('RabbitSubscribe is told not to', () => {
  check(subscriber('errorBehavior: MessageHandlerErrorBehavior.NACK'));
});
