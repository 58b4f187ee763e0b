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
