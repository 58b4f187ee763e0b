import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, retryOf } from './fixture';

test('a job of nest-pg-boss is injected and handled by its own decorators', () => {
  assertLinks(
    `
    //- jobs.ts
    import { createJob } from '@apricote/nest-pg-boss';
    export const MailJob = createJob<{ a: string }>('mail');
    //- mail.ts
    import { Injectable } from '@nestjs/common';
    import { JobService } from '@apricote/nest-pg-boss';
    import { MailJob } from './jobs';
    @Injectable() export class Mail {
      constructor(@MailJob.Inject() private jobs: JobService<{ a: string }>) {}
      ask() { return this.jobs.send({ a: 'x' }, {}); } /*producer:a*/
      @MailJob.Handle() async handle(job) {} /*handler:a*/
    }
  `,
    ['pg-boss:mail'],
  );
});

test('the names of nestjs-sqs meet on the URL that the module gives them', () => {
  assertLinks(
    `
    //- m.ts
    import { SqsModule, SqsService, SqsMessageHandler } from '@ssut/nestjs-sqs';
    import { Module, Injectable } from '@nestjs/common';
    @Injectable() class H {
      constructor(private sqs: SqsService) {}
      go() { this.sqs.send('out', { id: '1', body: {} }); } /*producer:a*/
      @SqsMessageHandler('in', false) async on(m) {} /*handler:a*/
    }
    @Module({ imports: [SqsModule.register({ consumers: [{ name: 'in', queueUrl: 'https://h/1/orders' }], producers: [{ name: 'out', queueUrl: 'https://h/1/orders' }] })], providers: [H] }) class M {}
  `,
    ['sqs:orders'],
  );
});

test('a named RabbitMQ subscriber listens where the module says', () => {
  assertLinks(
    `
    //- a.ts
    import { RabbitMQModule, RabbitSubscribe, AmqpConnection } from '@golevelup/nestjs-rabbitmq';
    import { Module, Injectable } from '@nestjs/common';
    @Injectable() class H {
      constructor(private amqp: AmqpConnection) {}
      go() { this.amqp.publish('e', 'a.b', {}); } /*producer:a*/
      @RabbitSubscribe({ name: 'h' }) async on(m) {} /*handler:a*/
    }
    @Module({ imports: [RabbitMQModule.forRoot({ exchanges: [{ name: 'e', type: 'topic' }], handlers: { h: { exchange: 'e', routingKey: 'a.*', queue: 'q' } } })], providers: [H] }) class M {}
  `,
    ['amqp:e/a.b'],
  );
});

test('taskDirectory names the folder of Graphile tasks', () => {
  assertLinks(
    `
    //- package.json
    {"dependencies":{"graphile-worker":"0.16.6"}}
    //- t.ts
    import { run, quickAddJob } from 'graphile-worker';
    run({ taskDirectory: \`\${__dirname}/jobs\` });
    quickAddJob({}, 'a', {}); /*producer:a*/
    //- jobs/a.ts
    export default async (p) => {}; /*handler:a*/
  `,
    ['graphile-worker:a'],
  );
});

test('triggerAndSubscribe starts a Trigger.dev task', () => {
  assertLinks(`
    //- t.ts
    import { task, tasks } from '@trigger.dev/sdk/v3';
    export const t = task({ id: 'a', run: async (p) => {} }); /*handler:a*/
    export const u = task({ id: 'b', run: async (p) => {
      await t.triggerAndSubscribe({}); /*producer:a*/
      await tasks.trigger<typeof t>('a', {}); /*producer:a*/
    } });
  `);
});

test('an update-with-start operation starts a workflow', () => {
  assertLinks(
    `
    //- w.ts
    import { proxyActivities } from '@temporalio/workflow';
    export async function wf() {} /*handler:a*/
    //- m.ts
    import { Worker } from '@temporalio/worker';
    import { Client, WithStartWorkflowOperation } from '@temporalio/client';
    import { wf } from './w';
    Worker.create({ taskQueue: 'q', workflowsPath: require.resolve('./w') });
    new WithStartWorkflowOperation(wf, { taskQueue: 'q', workflowId: 'x' }); /*producer:a*/
  `,
    ['temporal:q/wf'],
  );
});

test('pg-boss enqueues by upsert and by flow', () => {
  assertLinks(`
    //- jobs.ts
    import { PgBoss } from 'pg-boss';
    const boss = new PgBoss('');
    boss.work('crop', async () => {}); /*handler:crop*/
    boss.work('store', async () => {}); /*handler:store*/
    boss.upsert('crop', {}, { singletonKey: 'one' }); /*producer:crop*/
    boss.flow([{ ref: '1', name: 'crop' }, { ref: '2', name: 'store', dependsOn: ['1'] }]); /*producer:crop,store*/
  `);
});

test('a subscriber whose exchange or name cannot be followed is unresolved', () => {
  assertLinks(
    `
    //- listen.ts
    import { RabbitSubscribe } from '@golevelup/nestjs-rabbitmq';
    import type { Channel } from 'amqplib';
    import { pick } from 'elsewhere';
    export async function listen(channel: Channel) {
      const { queue } = await channel.assertQueue('');
      await channel.bindQueue(queue, pick(), '#');
      await channel.consume(queue, () => {}); /*unresolved*/
    }
    class Audit {
      @RabbitSubscribe({ name: 'audit' }) record() {} /*unresolved*/
    }
    export const providers = [Audit];
  `,
    [],
  );
});

test('the job_key of SQL add_job is a dedupe key, and options merged by lodash are read', () => {
  const report = assertLinks(`
    //- db/digest.sql
    select graphile_worker.add_job('digest', job_key := 'daily');
    //- add.ts
    import { quickAddJob } from 'graphile-worker';
    import { merge } from 'lodash-es';
    quickAddJob({}, 'export', {}, merge({}, { maxAttempts: 9 }, { maxAttempts: 4 }));
  `);
  const { value, option, constant, file } = retryOf(report, 'graphile-worker:digest').dedupeKey;
  assert.deepEqual({ value, option, constant, file }, { value: 'daily', option: 'job_key', constant: true, file: 'db/digest.sql' });
  assert.equal(retryOf(report, 'graphile-worker:export').attempts.value, 4);
});

test('a client that arrives lazily or on a request context is known by how it is called', () => {
  assertLinks(`
    //- flows.ts
    import '@temporalio/workflow';
    export async function ship() {} /*handler:ship*/
    //- worker.ts
    import { Worker } from '@temporalio/worker';
    import PgBoss from 'pg-boss';
    Worker.create({ taskQueue: 'main', workflowsPath: require.resolve('./flows') });
    new PgBoss('').work('bill', async () => {}); /*handler:bill*/
    //- router.ts
    import { initTRPC } from '@trpc/server';
    import lazy from 'some-lazy';
    const client = lazy.of('temporal');
    export const route = initTRPC.create().procedure.mutation(async ({ ctx }) => {
      await (await client).workflow.start('ship', { taskQueue: 'main' }); /*producer:ship*/
      await ctx.temporal.workflow.start('ship', { taskQueue: 'main' }); /*producer:ship*/
      await ctx.boss.send('bill', {}); /*producer:bill*/
      await ctx.mailer.send('bill', {});
    });
  `);
});

test('a setting that a schema renames goes by its environment variable', () => {
  assertLinks(
    `
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { z } from 'zod';
    const common = z.object({ PORT: z.string() }).transform((env) => ({ port: env.PORT }));
    const mail = common.and(z.object({ MAIL: z.string() }).transform((env) => ({ queue: env.MAIL }))).parse(process.env);
    const sms = z.object({ SMS: z.string().default('texts') }).transform((env) => ({ queue: env.SMS })).parse(process.env);
    new Queue(mail.queue).add('one', {}); /*producer:mail*/
    new Queue(sms.queue).add('one', {}); /*producer:sms*/
    new Worker(process.env.MAIL, async () => {}); /*handler:mail*/
    new Worker('texts', async () => {}); /*handler:sms*/
  `,
    ['bullmq:$MAIL/one', 'bullmq:texts/one'],
  );
});
