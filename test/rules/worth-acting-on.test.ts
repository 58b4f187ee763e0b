import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFindings, MAIL, scan } from '../request/scan';

const DB = `import { Queue, Worker } from 'bullmq';
  import { PrismaClient } from '@prisma/client';
  import { createTransport } from 'nodemailer';
  const [db, mailer, letters] = [new PrismaClient(), createTransport({}), new Queue('letters', { defaultJobOptions: { attempts: 3 } })];`;

test('one secret that several producers send is one finding, which answers to the ids of all', () => {
  const fixture = `import { mail } from './queue';
    await mail.add('welcome', { key: process.env.POST_API_KEY }); // !warning
    //- reset.ts
    import { mail } from './queue';
    await mail.add('welcome', { key: process.env.POST_API_KEY });${MAIL}`;
  assertFindings('secret-in-payload', fixture);
  const finding = scan(fixture).findings.find(({ rule }) => rule === 'secret-in-payload');
  assert.deepEqual(finding?.formerIds, ['secret-in-payload:reset.ts:key']);
  assert.equal(finding.related.at(-1)?.file, 'reset.ts');
});

test('an enqueue in a transaction is a warning only where the worker can miss rows, or a rollback can follow', () => {
  const code = (before: string, after: string, work: string, mark: string) => `${DB}
    await db.$transaction(async () => {
      await db.member.${before}({ where: { id: 1 } });
      await letters.add('send', { id: 1 }); // !${mark}
      ${after}
    });
    new Worker('letters', async (job) => { await ${work}({ where: { id: job.data.id } }); });`;
  assertFindings('enqueue-in-transaction', code('update', '', 'db.member.findUnique', 'warning'));
  assertFindings('enqueue-in-transaction', code('update', 'await db.seat.create({});', 'mailer.sendMail', 'warning'));
  assertFindings('enqueue-in-transaction', code('update', '', 'mailer.sendMail', 'info'));
  assertFindings('enqueue-in-transaction', code('findFirst', '', 'db.member.findUnique', 'info'));
});

test('an analytics event gives no promise to wait for', () => {
  assertFindings(
    'unawaited-work',
    `${DB}
    import { PostHog } from 'posthog-node';
    const events = new PostHog('key');
    new Worker('letters', async () => { events.capture({ event: 'sent' }); });`,
  );
});

test('a caught notice that a helper starts beside the awaited work is only worth a look', () => {
  assertFindings(
    'unawaited-work',
    `${DB}
    async function close(id) {
      await db.ticket.update({ where: { id } });
      mailer.sendMail({ to: 'desk@example.com' }).catch(console.error); // !info
    }
    new Worker('letters', async (job) => { await close(job.data.id); });`,
  );
});

test("a send under a key of the application's own steps is not repeated with its loop", () => {
  const code = (check: string, mark: string) => `${DB}
    const steps = { async once(key, work) { ${check} return await work(); } };
    await letters.add('send', {});
    new Worker('letters', async (job) => {
      for (const to of job.data.all)
        await steps.once(\`mail-\${to}\`, async () => { await mailer.sendMail({ to }); }); ${mark}
    });`;
  // The helper's check stands over the send, and so guards it.
  assertFindings('retry-without-idempotency', code("if ((await db.step.findFirst({ where: { key } })).state === 'completed') return;", ''));
  assertFindings('retry-without-idempotency', code('', '// !warning'));
});

test('a client that answers with its errors fails no loop, unless the code throws them', () => {
  const code = (then: string, mark: string) => `${DB}
    import { Resend } from 'resend';
    const post = new Resend('key');
    await letters.add('send', {});
    new Worker('letters', async (job) => {
      for (const to of job.data.all) {
        const { error } = await post.emails.send({ to }); // !${mark}
        if (error) ${then};
      }
    });`;
  assertFindings('retry-without-idempotency', code('continue', 'info'));
  assertFindings('retry-without-idempotency', code('throw error', 'warning'));
});

test('a remote call whose failure is caught uses up no tries', () => {
  assertFindings(
    'retry-without-backoff',
    `${DB} // !info
    await letters.add('send', {});
    new Worker('letters', async () => { try { await mailer.sendMail({}); } catch (error) { console.error(error); } });`,
  );
});

test('failures are heard where the function that the handler hands the job to logs them', () => {
  assertFindings(
    'no-failure-path',
    `${DB}
    await letters.add('send', {}, { removeOnFail: true });
    async function deliver(data) { try { await mailer.sendMail(data); } catch (error) { console.error(error); } }
    async function route(job) { return deliver(job.data); }
    new Worker('letters', async (job) => { await route(job); });`,
  );
});

test('an id that many producers leave out is optional by design', () => {
  const code = (count: number) => `${DB}
    await letters.add('send', { body: 'a', authorId: 1 });
    await letters.add('send', { body: 'b' });
    ${"await letters.add('send', { body: 'c' });\n".repeat(count - 1)}
    new Worker('letters', async ({ data }) => { await db.letter.create({ data: { body: data.body, authorId: data.authorId } }); });`;
  const severities = (count: number) =>
    scan(code(count)).findings.flatMap(({ rule, severity }) => (rule === 'payload-field-missing' ? [severity] : []));
  assert.deepEqual(severities(2), ['warning', 'warning']);
  assert.deepEqual(severities(3), ['info']);
});

const publishing = (path: string, body: string, mark: string) => `import { Client } from '@upstash/qstash';
  const qstash = new Client({ token: 't' });
  await qstash.publishJSON({ url: \`\${process.env.APP_URL}/api/jobs/close-old-tickets\`, body: { id: '1' } });
  await qstash.publishJSON({ url: \`\${process.env.APP_URL}/api/jobs/${path}\`, body: ${body} }); ${mark}
  //- package.json
  { "dependencies": { "next": "15.0.0" } }
  //- app/api/jobs/close-old-tickets/route.ts
  import { z } from 'zod';
  const signed = (request) => request.headers.has('signature');
  export async function POST(request) {
    if (!signed(request)) return new Response('', { status: 401 });
    const { success } = z.object({ id: z.string() }).safeParse(await request.json());
    return Response.json({ success });
  }`;

test('a URL that lacks one word of a route beside it is a slip', () => {
  assertFindings('no-consumer', publishing('close-tickets', "{ id: '1' }", '// !warning'));
  assertFindings('no-consumer', publishing('open-accounts', "{ id: '1' }", '// !info'));
});

test("a schema holds for a message whose request's signature is checked first", () => {
  assertFindings('payload-field-missing', publishing('close-old-tickets', "{ key: '1' }", '// !error'));
});

const INNGEST = `
  //- client.ts
  import { Inngest } from 'inngest';
  export const inngest = new Inngest({ id: 'shop' });`;

test('a function is unserved where the served list is kept in another file, and a local has its name', () => {
  assertFindings(
    'no-consumer',
    `import { serve } from 'inngest/next';
    import { inngest } from './client';
    import { all } from './all';
    serve({ client: inngest, functions: all });
    await inngest.send({ name: 'lease/due', data: {} }); // !warning
    //- all.ts
    export const all = [];
    //- renewal.ts
    import { inngest } from './client';
    export const renewal = inngest.createFunction({ id: 'renew' }, { event: 'lease/due' }, async ({ event }) => {
      const { renewal } = event.data;
      return renewal.id;
    });${INNGEST}`,
  );
});

test("flow control in a function's trigger has no effect", () => {
  assertFindings(
    'retry-option-ignored',
    `import { inngest } from './client';
    inngest.createFunction({ id: 'renew' }, { event: 'lease/due', concurrency: 1 }, async () => {}); // !warning${INNGEST}`,
  );
});

test('a callback that a wrapper gives to step.run is inside that step', () => {
  assertFindings(
    'retry-without-idempotency',
    `import { createTransport } from 'nodemailer';
    import { inngest } from './client';
    const mailer = createTransport({});
    const toolsOf = ({ step }) => ({ task: async (key, work) => await step.run(key, work) });
    async function remind(all, tools) {
      for (const to of all) await tools.task(to, async () => { await mailer.sendMail({ to }); });
    }
    await inngest.send({ name: 'lease/due', data: {} });
    inngest.createFunction({ id: 'remind' }, { event: 'lease/due' }, async (run) => await remind(run.event.data.all, toolsOf(run)));${INNGEST}`,
  );
});

test('a word that is set behind a test of a secret is no secret', () => {
  assertFindings(
    'secret-in-payload',
    `import { mail } from './queue';
    export async function hook(request) {
      if (request.header('signature') === process.env.HOOK_SECRET) {
        let kind;
        if (request.body.photo) kind = 'image';
        else kind = 'text';
        await mail.add('welcome', { kind });
      }
    }${MAIL}`,
  );
});

test('a bundle hides a missing consumer only if it holds the name', () => {
  const code = (name: string, mark: string) => `import { Queue } from 'bullmq';
    await new Queue('maill').add('send', {}); ${mark}
    //- vendor/player.js
    ${`var queue=new Worker("${name}");`.repeat(400)}${MAIL}`;
  assertFindings('no-consumer', code('decoder', '// !warning'));
  assertFindings('no-consumer', code('maill', ''));
});

test('a letter too many in a short word is a slip, and another letter is not', () => {
  const code = (name: string, mark: string) => `import { Queue, Worker } from 'bullmq';
    await new Queue('${name}').add('send', {}); // !${mark}
    new Worker('prices-get', async () => {});`;
  assertFindings('no-consumer', code('prices-gett', 'warning'));
  assertFindings('no-consumer', code('prices-set', 'info'));
});

test('a library that is loaded beside other modules is no guess', () => {
  const { chains } = scan(`const [{ join }, { tasks }] = await Promise.all([import('node:path'), import('@trigger.dev/sdk')]);
    await tasks.trigger('resize', { file: join('a', 'b') });`);
  assert.deepEqual(
    chains.map(({ id, producers }) => [id, producers.map(({ guess }) => guess)]),
    [['trigger:resize', [undefined]]],
  );
});

test('a missing handler is one finding, however many producers send its job', () => {
  assertFindings(
    'unhandled-job-name',
    `import { Queue, Worker } from 'bullmq';
    const letters = new Queue('letters');
    await letters.add('farewell', { late: true }); // !error
    await letters.add('farewell', { late: false });
    new Worker('letters', async (job) => { switch (job.name) { case 'welcome': return; default: throw new Error('unknown'); } });`,
  );
});

const ROUTED = `import express from 'express';
  import { Queue, Worker } from 'bullmq';
  const [app, letters] = [express(), new Queue('letters')];
  new Worker('letters', async (job) => { switch (job.name) { case 'welcome': return; default: throw new Error('unknown'); } });`;

test('a job without a handler is only worth a look while nothing calls its enqueue, unless its name is a slip', () => {
  const code = (use: string, mark: string) => `${ROUTED}
    app.post('/join', async () => { await letters.add('welcome', {}); ${use} });
    export const sayGoodbye = async () => { await letters.add('farewell', {}); }; // !${mark}
    export const greetAgain = async () => { await letters.add('welcomme', {}); }; // !error
    export default app;
    //- listen.ts
    import app from './app';
    app.listen(3000);
    //- package.json
    { "scripts": { "start": "tsx app.ts" } }`;
  assertFindings('unhandled-job-name', code('', 'info'));
  assertFindings('unhandled-job-name', code('await sayGoodbye();', 'error'));
});

test('the callers that drop the promise of one wrapper make one finding', () => {
  assertFindings(
    'enqueue-not-awaited',
    `${ROUTED}
    export async function greet() { await letters.add('welcome', {}); }
    app.post('/join', (request, response) => { greet(); response.end(); }); // !warning
    app.post('/invite', (request, response) => { greet(); response.end(); });`,
  );
});

test('a call that is dropped in both branches of an if is one finding', () => {
  assertFindings(
    'unawaited-work',
    `${DB}
    new Worker('letters', async (job) => {
      if (job.data.copy) mailer.sendMail({ to: job.data.copy }); // !warning
      else mailer.sendMail({ to: job.data.to });
    });`,
  );
});

test('a swallowed error is only worth a look where the next daily run does the work', () => {
  const code = (pattern: string, mark: string) => `${DB}
    await letters.add('sweep', {}, { repeat: { pattern: '${pattern}' } });
    new Worker('letters', async () => { try { await db.letter.deleteMany({}); } catch (error) { console.error(error); } }); // !${mark}`;
  assertFindings('error-swallowed', code('0 4 * * *', 'info'));
  assertFindings('error-swallowed', code('0 4 1 * *', 'warning'));
});

test('a finding that moved from a command to its send answers to the id that it had', () => {
  const { findings } = scan(`${DB}
    import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    const sqs = new SQSClient();
    await letters.add('send', {});
    new Worker('letters', async () => {
      const command = new SendMessageCommand({ QueueUrl: process.env.ONWARD_URL, MessageBody: '{}' });
      try { await sqs.send(command); } catch (error) { console.error(error); }
    });`);
  assert.ok(findings.find(({ rule }) => rule === 'error-swallowed')?.formerIds?.includes('error-swallowed:app.ts:SendMessageCommand'));
});
