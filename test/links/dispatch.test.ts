import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIMITS } from '../../src/query/limits';
import { assertLinks, chainOf, english, scan } from './fixture';

const API = `
    //- api.ts
    import { Queue } from 'bullmq';
    const mail = new Queue('mail');
    /*producer:a*/ mail.add('welcome', {});
    /*producer:b*/ mail.add('reset', {});
    /*producer:c*/ mail.add('other', {});
`;

test('a switch gives each job its branch, and a default that only throws takes none', () => {
  assertLinks(`${API}
    //- worker.ts
    import { Worker } from 'bullmq';
    new Worker('mail', async ({ name }) => {
      switch (name) {
        /*handler:a*/ case 'welcome': return greet();
        /*handler:b*/ case 'reset': await reset(); break;
        default: throw new Error('unknown');
      }
    });`);
});

test('ifs dispatch too, and the code after them takes the other jobs', () => {
  assertLinks(`${API}
    //- worker.ts
    import { Worker } from 'bullmq';
    new Worker('mail', async (job) => {
      /*handler:a,b*/ if (job.name === 'welcome' || job.name === 'reset') {
        return greet();
      }
      /*handler:c*/ await generic(job);
    });`);
});

test('a table lands in its entry, also where a helper looks it up', () => {
  assertLinks(`${API}
    //- worker.ts
    import { Worker } from 'bullmq';
    /*handler:a*/ async function greet() {}
    class Reset {
      /*handler:b*/ async run() {}
    }
    const table = new Map([['welcome', greet], ['reset', new Reset().run]]);
    const find = (name) => table.get(name);
    new Worker('mail', async (job) => find(job.name)(job.data));`);
});

test('a list that is searched by name, and a base method that leaves the work to an abstract one', () => {
  assertLinks(`${API}
    //- worker.ts
    import { Worker } from 'bullmq';
    abstract class Errand {
      async handle(job) { console.log(job.id); return await this.process(job); }
      abstract process(job);
    }
    class Welcome extends Errand { name = 'welcome';
      /*handler:a*/ process() {} }
    class Reset extends Errand { name = 'reset';
      /*handler:b*/ process() {} }
    const errands = [new Welcome(), new Reset()];
    new Worker('mail', async (job) => errands.find((errand) => errand.name === job.name).handle(job));`);
});

test('workers that share one table show each entry once', () => {
  assertLinks(
    `
    //- worker.ts
    import { Queue, Worker } from 'bullmq';
    const table = {
      /*handler:a*/ welcome: async () => {},
      unused: async () => {},
    };
    for (const lane of ['mail', 'sms']) new Worker(lane, (job) => table[job.name](job));
    /*producer:a*/ new Queue('sms').add('welcome', {});
  `,
    ['bullmq:mail/unused', 'bullmq:sms/welcome'],
  );
});

test('a payload field is the job where producers set it, and a class registry is known by its type', () => {
  const report = assertLinks(
    `
    //- errands.ts
    import Queue from 'bull';
    export const lane = new Queue('errands');
    export abstract class Errand {
      later(input) { return lane.add({ kind: this.constructor.name, input }); }
      abstract perform(input);
    }
    export abstract class Nightly extends Errand { protected tidy(input) {} }
    export class Sweep extends Nightly {
      /*handler:a*/ perform(input) { return this.tidy(input); } }
    export class Greet extends Errand {
      /*handler:b*/ perform() {} }
    //- worker.ts
    import { loadAll } from 'loading';
    import { Errand, Greet, Nightly, lane } from './errands';
    const all: Record<string, typeof Errand> = {};
    for (const [name, found] of loadAll()) all[name] = found;
    lane.process(async (job) => new all[job.data.kind]().perform(job.data.input));
    /*producer:b*/ new Greet().later({});
    for (const name in all) {
      const Found = all[name];
      if (!(Found.prototype instanceof Nightly)) continue;
      /*producer:a*/ new Found().later({});
    }
  `,
    ['bull:errands/Greet', 'bull:errands/Sweep'],
  );
  assert.equal(chainOf(report, 'bull:errands/Greet').consumers[0].dispatch, 'data.kind');
});

test('a branch on a field that no producer sets is no dispatch', () => {
  assertLinks(
    `
    //- worker.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('mail', /*handler:a*/ async (job) => {
      switch (job.data.plan) { case 'free': return slow(); case 'paid': return fast(); }
    });
    export const go = (user) => /*producer:a*/ new Queue('mail').add('welcome', { plan: user.plan });
  `,
    ['bullmq:mail/welcome'],
  );
});

test('wrappers that only call their argument are skipped, and a service that a handler uses is not', () => {
  assertLinks(`
    //- worker.ts
    import { Queue, Worker } from 'bullmq';
    import { wrap } from 'tracing';
    const timed = (fn) => async function (...args) { console.time(); return await fn.apply(this, args); };
    /*handler:a*/ async function greet() {}
    new Worker('mail', wrap('span', timed(greet)));
    export function start(texter) {
      new Worker('sms', /*handler:b*/ async (job) => { for (const to of job.data.all) await texter.text(to); });
    }
    start({ text() {} });
    /*producer:a*/ new Queue('mail').add('x', {});
    /*producer:b*/ new Queue('sms').add('x', {});`);
});

test('a job whose name is not known is unresolved where workers dispatch', () => {
  assertLinks(
    `
    //- worker.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('mail', async (job) => { if (job.name !== 'welcome') return; await greet(); });
    export const go = (row) => /*unresolved*/ new Queue('mail').add(row.kind, {});
  `,
    ['bullmq:mail/welcome'],
  );
});

test('the variable that switches a registration on is shown with its default', () => {
  const report = assertLinks(`
    //- worker.ts
    import { Worker } from 'bullmq';
    function start() { new Worker('mail', async () => {}, { concurrency: 4 }); }
    if (process.env.RUN_MAIL === 'yes') start();`);
  const [{ flags, concurrency }] = chainOf(report, 'bullmq:mail').consumers;
  assert.deepEqual([concurrency, flags.map(({ name, onByDefault }) => [name, onByDefault])], [4, [['RUN_MAIL', false]]]);
});

test('a variable that Next.js sets itself is no switch', () => {
  const report = assertLinks(`
    //- instrumentation.ts
    import { Worker } from 'bullmq';
    if (process.env.NEXT_RUNTIME === 'nodejs') new Worker('mail', async () => {});`);
  assert.equal(chainOf(report, 'bullmq:mail').consumers[0].flags, undefined);
});

test('a switch with one case, after which the work goes on, takes no job away from the handler', () => {
  assertLinks(`
    //- hooks.ts
    import { Queue, Worker } from 'bullmq';
    const hooks = new Queue('hooks');
    export const opened = () => hooks.add('opened', { event: 'opened' }); /*producer:a*/
    export const closed = () => hooks.add('closed', { event: 'closed' }); /*producer:a*/
    new Worker('hooks', /*handler:a*/ async (job) => {
      switch (job.data.event) { case 'opened': if (await isMuted()) return; }
      await fetch(job.data.url, { method: 'POST' });
    });`);
});

const ERRANDS = `
    //- api.ts
    import { Queue } from 'bullmq';
    const send = (input) => new Queue('desk').add('errand', input);
    /*producer:a*/ send({ verb: 'weigh' });
    /*producer:b*/ send({ verb: 'stamp' });
    //- worker.ts
    import { Worker } from 'bullmq';`;
const UNSPLIT = ERRANDS.replace('const send', '/*producer:c*/ const send').replaceAll(/\/\*producer:[ab]\*\//g, '');

const line = (length) =>
  Array.from({ length }, (_, n) => `async function step${n}(input) { await step${n + 1}(input); }`).join('\n') +
  `
    async function step${length}(input) {
      switch (input.verb) {
        /*handler:a*/ case 'weigh': return fetch('/scales');
        /*handler:b*/ case 'stamp': return fetch('/stamps');
      }
    }`;

test('a dispatch on any field is found far down, as far as the limit', () => {
  const worker = (length) => `\nnew Worker('desk', async (job) => { await step1(job.data); });\n${line(length)}`;
  const report = assertLinks(ERRANDS + worker(LIMITS.handOffs), ['bullmq:desk/stamp', 'bullmq:desk/weigh']);
  assert.deepEqual(chainOf(report, 'bullmq:desk/weigh').formerIds, ['bullmq:desk/errand']);
  const { chains, skipped } = scan(ERRANDS + worker(LIMITS.handOffs + 1));
  assert.deepEqual(
    [chains.map(({ id }) => id), skipped.map(({ reason }) => reason.key)],
    [['bullmq:desk/errand'], ['links.limit.handOffs']],
  );
});

test('work that follows the branches is an epilogue', () => {
  assertLinks(`${ERRANDS}
    new Worker('desk', async ({ data }) => {
      switch (data.verb) {
        /*handler:a*/ case 'weigh': await fetch('/scales'); break;
        /*handler:b*/ case 'stamp': await fetch('/stamps'); break;
      }
      await fetch('/done/' + data.id);
    });`);
});

const NO_DISPATCH = {
  'a test in the middle': "if (['weigh', 'stamp'].includes(data.verb)) await fetch('/more'); await fetch('/all');",
  'a switch that picks a text':
    "let url; switch (data.verb) { case 'weigh': url = '/a'; break; case 'stamp': url = '/b'; } await fetch(url);",
  'a switch whose results feed the work':
    "let body; switch (data.verb) { case 'weigh': body = await fetch('/a'); break; case 'stamp': body = await fetch('/b'); } await fetch('/all', { body });",
  'a switch after which the payload goes on':
    "switch (data.verb) { case 'weigh': await fetch('/a'); break; case 'stamp': await fetch('/b'); } await fetch('/all', { body: data });",
  'a switch in one of several steps': "await fetch('/first', { body: data }); await step0(data);",
};

for (const [what, body] of Object.entries(NO_DISPATCH))
  test(`${what} is no dispatch`, () => {
    assertLinks(`${UNSPLIT}\nnew Worker('desk', /*handler:c*/ async ({ data }) => { ${body} });\n${line(0)}`, ['bullmq:desk/errand']);
  });

test('a default is for other jobs where it works, and not where it logs, whatever either is called', () => {
  const worker = (marker, call) => `${API}
    //- worker.ts
    import { Worker } from 'bullmq';
    import pino from 'pino';
    const backlog = { async sync(job) { await fetch('/'); } };
    const shout = (text) => { pino().warn(text); };
    new Worker('mail', async (job) => {
      switch (job.name) {
        /*handler:a,b*/ case 'welcome': case 'reset': return greet();
        ${marker} default: ${call};
      }
    });`;
  assertLinks(worker('/*handler:c*/', 'await backlog.sync(job)'));
  assertLinks(worker('', 'shout(job.name)'));
});

test('a member that its enum lacks is said not to exist', () => {
  const { unresolved } = assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    enum Names { Desk = 'desk', Weigh = 'weigh' }
    /*unresolved*/ new Queue(Names.Desk).add(Names.Wiegh, {});
    /*unresolved*/ new Queue(Names.Deks).add(Names.Weigh, {});`);
  assert.deepEqual(
    unresolved.map(({ reason }) => english(reason)),
    ['the job name is Names.Wiegh, which does not exist', 'the queue name is Names.Deks, which does not exist'],
  );
});

test('a function that is registered for each of its jobs lands in the branch of each, and not in a table of texts', () => {
  assertLinks(`
    //- app.ts
    import Queue from 'bull';
    const TEXTS = { mow: { start: 'Mowing' }, rake: { start: 'Raking' } };
    async function run(job) {
      console.log(TEXTS[job.name].start);
      switch (job.name) {
        case 'mow': /*handler:mow*/
          return await fetch('https://mow.test');
        case 'rake': /*handler:rake*/
          return await fetch('https://rake.test');
      }
    }
    const lawn = new Queue('lawn');
    for (const name of ['mow', 'rake']) lawn.process(name, run);
    await lawn.add('mow', {}); /*producer:mow*/
    await lawn.add('rake', {}); /*producer:rake*/
  `);
});

test('a table of templates that only make an argument of the work is no dispatch', () => {
  const fixture = `
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const letters = { hello: (user) => ({ text: user.name }), bye: (user) => ({ text: user.id }) };
    new Worker('post', async ({ data }) => { /*handler*/
      const letter = letters[data.kind];
      const user = await fetch('https://users.test/' + data.id);
      await fetch('https://post.test', letter(user));
    });
    await new Queue('post').add('send', { kind: 'hello', id: 1 }); /*producer*/
  `;
  assertLinks(fixture, ['bullmq:post/send']);
});

test('a delay that starts at zero and may be set later is known only at run time', () => {
  const { chains } = assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    let delay = 0;
    if (process.argv[2]) delay = Date.parse(process.argv[2]) - Date.now();
    new Worker('post', () => fetch('https://post.test')); /*handler*/
    await new Queue('post').add('send', {}, { delay }); /*producer*/
  `);
  assert.equal(chains[0].producers[0].retry.delayMs.value, null);
});

test('a table of functions is the dispatch though the message may be put back afterwards', () => {
  assertLinks(`
    //- r.ts
    import amqp from 'amqplib'; import { z } from 'zod';
    const Req = z.object({ method: z.string() });
    function read(msg, schema) { const raw = JSON.parse(msg.content.toString()); const { error, data } = schema.safeParse(raw); return { data, raw, error }; }
    export class Server { constructor(private ch: amqp.Channel, name: string, private routes: Record<string, Function>) { ch.consume(name, (m) => { if (m) { this.on(m); } }); }
     private async run(name, params) { const f = this.routes[name]; const r = await f(...params); return r; }
     private async on(m) { const { data: req } = read(m, Req); if (!req) return; const res: any = {};
      res.result = await this.run(req.method, req.params);
      if (!res.result) { await this.drop(req, m); return; }
      this.ch.ack(m); }
     private async drop(req, m) { await fetch(req.id); this.ch.nack(m); } }
    export const call = (ch: amqp.Channel, q, method) => ch.sendToQueue(q, Buffer.from(JSON.stringify({ method })));
    //- u.ts
    import { Server, call } from './r';
    async function mail() { await fetch('a'); } /*handler:a*/
    async function sms() { await fetch('a'); } /*handler:b*/
    export const s = (ch) => new Server(ch, 'rpc', { mail, sms });
    export const a = (ch) => call(ch, 'rpc', 'mail'); /*producer:a*/
    export const b = (ch) => call(ch, 'rpc', 'sms'); /*producer:b*/`);
});

test('messages with no routing key go by the field that their consumer switches on', () => {
  assertLinks(`
    //- q.ts
    import amqp from 'amqplib';
    const ch = await (await amqp.connect('')).createChannel();
    await ch.assertExchange('events', 'fanout');
    const { queue } = await ch.assertQueue('', { exclusive: true });
    await ch.bindQueue(queue, 'events', '');
    ch.consume(queue, async (m) => { const event = JSON.parse(m.content.toString());
      switch (event.kind) {
        case 'mail': return await fetch('a'); /*handler:a*/
        case 'sms': return await fetch('b'); } }); /*handler:b*/
    const tell = (kind) => ch.publish('events', '', Buffer.from(JSON.stringify({ kind })));
    export const a = () => tell('mail'); /*producer:a*/
    export const b = () => tell('sms'); /*producer:b*/`);
});

test('the cases of a switch on true are tests', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('main');
    new Worker('main', async (job) => { switch (true) {
     case job.name === 'mail': return fetch('a'); /*handler:a*/
     case job.name === 'sms': return fetch('b'); } }); /*handler:b*/
    export const a = () => q.add('mail', {}); /*producer:a*/
    export const b = () => q.add('sms', {}); /*producer:b*/`);
});

test("a branch for one topic may go on to tell that topic's messages apart", () => {
  assertLinks(`
    //- q.ts
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({ brokers: [] });
    const consumer = kafka.consumer({ groupId: 'g' });
    await consumer.subscribe({ topics: ['orders', 'stock'] });
    await consumer.run({ eachMessage: async ({ topic, message }) => {
      const event = JSON.parse(message.value.toString());
      if (topic === 'orders') await onOrder(event);
      else if (topic === 'stock') await onStock(event); } }); /*handler:c*/
    async function onOrder(event) { switch (event.kind) {
      case 'paid': return await fetch('a'); /*handler:a*/
      case 'sent': return await fetch('b'); } } /*handler:b*/
    async function onStock(event) { await fetch(event.url); }
    const tell = (topic, kind) => kafka.producer().send({ topic, messages: [{ value: JSON.stringify({ kind }) }] });
    export const a = () => tell('orders', 'paid'); /*producer:a*/
    export const b = () => tell('orders', 'sent'); /*producer:b*/
    export const c = () => tell('stock', 'counted'); /*producer:c*/`);
});

test("a Lambda function's dispatch on an attribute counts for a producer that has the queue's URL", () => {
  assertLinks(`
    //- serverless.yml
    service: shop
    provider:
      name: aws
    functions:
      work:
        handler: work.handler
        events:
          - sqs: arn:aws:sqs:eu-west-1:1:later
    //- work.ts
    export async function handler(event) { for (const record of event.Records) await run(record.messageAttributes?.kind?.stringValue, JSON.parse(record.body)); }
    async function run(kind, data) { switch (kind.toString()) {
      case 'mail': return await fetch(data.a); /*handler:a*/
      case 'sms': return await fetch(data.b); } } /*handler:b*/
    //- send.ts
    import { SQS } from '@aws-sdk/client-sqs';
    const later = (kind) => new SQS({}).sendMessage({ QueueUrl: 'https://sqs.eu-west-1.amazonaws.com/1/later', MessageBody: '{}',
      MessageAttributes: { kind: { DataType: 'String', StringValue: kind } } });
    export const a = () => later('mail'); /*producer:a*/
    export const b = () => later('sms'); /*producer:b*/`);
});

test('a subscription with a wildcard lands in the entry for each subject', () => {
  assertLinks(`
    //- base.ts
    import { connect } from 'nats';
    export abstract class Base {
      private messages: any;
      protected abstract handlers(): { subject: string; handler: (d: any) => Promise<void> }[];
      async start() {
        const table = new Map(this.handlers().map((h) => [h.subject, h]));
        const nc = await connect();
        for await (const msg of nc.subscribe('mail.>')) await this.one(msg, table);
      }
      private async one(msg, table: Map<string, any>) {
        const found = table.get(msg.subject);
        if (!found) return;
        await found.handler(JSON.parse(msg.data.toString()));
      }
    }
    //- mail.ts
    import { connect } from 'nats';
    import { Base } from './base';
    export class Mail extends Base {
      protected handlers() { return [
        { subject: 'mail.invite', handler: async () => { await fetch('a'); } }, /*handler:a*/
        { subject: 'mail.reset', handler: async () => { await fetch('b'); } }, /*handler:b*/
      ]; }
    }
    export const a = async () => (await connect()).publish('mail.invite'); /*producer:a*/
    export const b = async () => (await connect()).publish('mail.reset'); /*producer:b*/
  `);
});

test('a poller that keeps its messages in a field, and is handed its table', () => {
  assertLinks(`
    //- base.ts
    import { connect } from 'nats';
    export interface Entry { subject: string; handler: (data: unknown) => Promise<void> }
    export abstract class Base {
      private messages: any;
      protected abstract entries(): Entry[];
      async start() { await this.poll(new Map(this.entries().map((entry) => [entry.subject, entry]))); }
      private async poll(table: Map<string, Entry>) {
        this.messages = (await connect()).subscribe('mail.>');
        for await (const message of this.messages) await this.one(message, table);
      }
      private async one(message, table: Map<string, Entry>) {
        const found = table.get(message.subject);
        if (found) await found.handler(JSON.parse(message.data.toString()));
      }
    }
    //- mail.ts
    import { connect } from 'nats';
    import { Base } from './base';
    export class Mail extends Base {
      protected entries() {
        return [
          { subject: 'mail.invite', handler: async () => { await fetch('a'); } }, /*handler:a*/
          { subject: 'mail.reset', handler: async () => { await fetch('b'); } }, /*handler:b*/
        ];
      }
    }
    export const invite = async () => (await connect()).publish('mail.invite'); /*producer:a*/
    export const reset = async () => (await connect()).publish('mail.reset'); /*producer:b*/
  `);
});

test('a table of letters that the work only renders is no dispatch', () => {
  assertLinks(`
    //- mail.ts
    import { Queue, Worker } from 'bullmq';
    const lane = new Queue('mail');
    const welcome = (data) => \`<p>\${data.name}</p>\`;
    const reset = (data) => \`<p>\${data.link}</p>\`;
    const LETTERS = { welcome: { subject: 'Hello', render: welcome }, reset: { subject: 'Reset', render: reset } };
    new Worker('mail', async (job) => { /*handler:a*/
      const letter = LETTERS[job.data.kind];
      await fetch('a', { headers: { subject: letter.subject }, body: letter.render(job.data) });
    });
    export const a = () => lane.add('x', { kind: 'welcome' }); /*producer:a*/
  `);
});
