import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, scan } from './fixture';

/** A stack whose own constructs make a queue `<id>Queue` for each id, and attach the export of that name in `work.ts`. */
const stackOf = (...ids: string[]): string => `
    //- stack.ts
    import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
    import { NodejsFunction } from 'aws-cdk-lib/aws-lambda-nodejs';
    import * as sqs from 'aws-cdk-lib/aws-sqs';
    import { Construct } from 'constructs';
    class Lane extends Construct {
      queue: sqs.Queue;
      constructor(scope, id) { super(scope, id); this.queue = new sqs.Queue(this, 'Queue', { queueName: id + 'Queue' }); }
    }
    class Runner extends Construct {
      fn: NodejsFunction;
      constructor(scope, handler) { super(scope, handler); this.fn = new NodejsFunction(this, 'Fn', { entry: 'work.ts', handler }); }
    }
    export function build(app) {
      ${ids.map((id) => `new Runner(app, '${id}').fn.addEventSource(new SqsEventSource(new Lane(app, '${id}').queue));`).join('\n')}
    }`;

const SENDER = `
    //- send.ts
    import { SendMessageCommand, SQSClient, type SendMessageCommandInput } from '@aws-sdk/client-sqs';
    const send = (QueueUrl) => new SQSClient().send(new SendMessageCommand({ QueueUrl, MessageBody: JSON.stringify({ id: 1 }) }));`;

test('a function inside Middy is the handler, and its middleware is not', () => {
  assertLinks(`${stackOf('Used', 'Hooked', 'Last', 'Own', 'Traced')}${SENDER}
    send('https://sqs.test/1/UsedQueue'); /*producer:used*/
    send('https://sqs.test/1/HookedQueue'); /*producer:hooked*/
    send('https://sqs.test/1/LastQueue'); /*producer:last*/
    send('https://sqs.test/1/OwnQueue'); /*producer:own*/
    send('https://sqs.test/1/TracedQueue'); /*producer:traced*/
    //- work.ts
    import middy from '@middy/core';
    import bodies from '@middy/sqs-json-body-parser';
    import { wrapHandler } from '@sentry/aws-serverless';
    async function used(event) {} /*handler:used*/
    async function hooked(event) {} /*handler:hooked*/
    async function last(event) {} /*handler:last*/
    async function own(event) {} /*handler:own*/
    async function traced(event) {} /*handler:traced*/
    const standard = (work) => middy(work).use([bodies()]);
    export const Used = middy(used).use(bodies()).use(bodies());
    export const Hooked = middy(hooked).before(async (request) => {}).onError(async (request) => {});
    export const Last = middy({ timeoutEarlyInMillis: 0 }).use(bodies()).handler(last);
    export const Own = standard(own);
    export const Traced = wrapHandler(middy(wrapHandler(traced)).use(bodies()));`);
});

test('behind a parser with an envelope, a function is handed the payloads', () => {
  const report = assertLinks(`${stackOf('Mail')}${SENDER}
    send('https://sqs.test/1/MailQueue'); /*producer*/
    //- work.ts
    import { SqsEnvelope } from '@aws-lambda-powertools/parser/envelopes';
    import { parser } from '@aws-lambda-powertools/parser/middleware';
    import middy from '@middy/core';
    import { schema } from 'schemas';
    async function mail(letters) { for (const letter of letters) await fetch(letter.to.url); } /*handler*/
    export const Mail = middy(mail).use(parser({ schema, envelope: SqsEnvelope }));`);
  assert.deepEqual(
    report.findings.filter(({ rule }) => rule === 'payload-field-missing').map(({ id }) => id),
    ['payload-field-missing:send.ts:to'],
  );
});

test("a request that a wrapper is handed whole, under the SDK's type, is its caller's", () => {
  assertLinks(`${stackOf('Mail')}${SENDER}
    send('https://sqs.test/1/MailQueue'); /*producer*/
    class Outbox {
      private async post(input: SendMessageCommandInput) { return await new SQSClient().send(new SendMessageCommand(input)); }
      async mail(id) { await this.post({ QueueUrl: 'https://sqs.test/1/MailQueue', MessageBody: JSON.stringify({ id }) }); } /*producer*/
    }
    const post = (input: SendMessageCommandInput) => new SQSClient().send(new SendMessageCommand({ DelaySeconds: 1, ...input }));
    post({ QueueUrl: 'https://sqs.test/1/MailQueue' }); /*producer*/
    //- work.ts
    export async function Mail(event) {} /*handler*/`);
});

test('so is a request to a topic or a bus', () => {
  const { chains, unresolved } = scan(`
    //- send.ts
    import { EventBridgeClient, PutEventsCommand, type PutEventsCommandInput } from '@aws-sdk/client-eventbridge';
    import { PublishCommand, SNSClient, type PublishCommandInput } from '@aws-sdk/client-sns';
    const announce = (input: PublishCommandInput) => new SNSClient().send(new PublishCommand(input));
    const put = (input: PutEventsCommandInput) => new EventBridgeClient().send(new PutEventsCommand(input));
    announce({ TopicArn: 'arn:aws:sns:eu:1:orders' });
    put({ Entries: [{ EventBusName: 'main', DetailType: 'paid' }] });`);
  assert.deepEqual([chains.map(({ id }) => id), unresolved], [['eventbridge:main/paid', 'sns:orders'], []]);
});

test("an example file's placeholder is no queue's URL, and no topic's ARN", () => {
  const report = assertLinks(
    `${SENDER}
    import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
    import { GetQueueUrlCommand } from '@aws-sdk/client-sqs';
    send(process.env.LETTERS); /*producer*/
    send(process.env.PARCELS);
    send(process.env.CARDS);
    const { QueueUrl } = await new SQSClient().send(new GetQueueUrlCommand({ QueueName: process.env.NAME }));
    send(QueueUrl);
    new SNSClient().send(new PublishCommand({ TopicArn: process.env.NEWS }));
    //- work.ts
    import { Consumer } from 'sqs-consumer';
    Consumer.create({ queueUrl: process.env.LETTERS, handleMessage: async (message) => {} }); /*handler*/
    //- .env.example
    LETTERS=todo
    PARCELS=todo
    NEWS=todo
    CARDS=https://sqs.test/1/cards
    NAME=stamps`,
    ['sns:$NEWS', 'sqs:$LETTERS', 'sqs:$PARCELS', 'sqs:cards', 'sqs:stamps'],
  );
  assert.deepEqual(
    ['sns:$NEWS', 'sqs:$PARCELS'].map((id) => chainOf(report, id).formerIds),
    [['sns:todo'], ['sqs:todo']],
  );
});

const WORK = `
    //- work.ts
    export async function Invoices(event) {} /*handler:invoices*/
    export async function StockSync(event) {} /*handler:stock*/
    export async function MailFast(event) {}
    export async function MailSlow(event) {}
    export async function RefundsDlq(event) {}`;
const LANES = stackOf('Invoices', 'StockSync', 'MailFast', 'MailSlow', 'RefundsDlq');

test('a variable that nothing fills is guessed to hold the one queue that it is named after', () => {
  const report = assertLinks(`${LANES}${WORK}${SENDER}
    send(process.env.SQS_INVOICE_QUEUE_URL); /*producer:invoices*/
    send(process.env.STOCK_QUEUE ?? ''); /*producer:stock*/
    send(process.env.MAIL_QUEUE_URL);
    send(process.env.REFUNDS_QUEUE_URL);
    send(process.env.PARTNER_INVOICES_URL);
    send(process.env.QUEUE_URL);
    //- .env.example
    STOCK_QUEUE=todo`);
  const { producers, formerIds } = chainOf(report, 'sqs:StockSyncQueue');
  assert.deepEqual([producers[0].guess.id, formerIds], ['resource-variable', ['sqs:$STOCK_QUEUE', 'sqs:todo']]);
});

test("a variable's value beats its name", () => {
  assertLinks(`${LANES}${WORK}${SENDER}
    send(process.env.INVOICES_QUEUE_URL);
    //- .env.example
    INVOICES_QUEUE_URL=https://sqs.test/2/ledger`);
});

const CONSTRUCTS = `${SENDER}
    export const handler = () => send(process.env.OUT); /*producer*/
    //- work.ts
    export async function handler(event) {} /*handler*/
    //- other.ts
    export async function handler(event) {}
    //- stack.ts
    import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
    import { NodejsFunction, type NodejsFunctionProps } from 'aws-cdk-lib/aws-lambda-nodejs';
    import { Queue } from 'aws-cdk-lib/aws-sqs';
    import { Construct } from 'constructs';`;

test('a subclass of a queue or a function is that construct', () => {
  const report = assertLinks(
    `${CONSTRUCTS}
    class Lane extends Queue {
      constructor(scope, id) { super(scope, id, { queueName: id + '-lane', deadLetterQueue: { queue: new Queue(scope, 'dead'), maxReceiveCount: 2 } }); }
    }
    class Small extends NodejsFunction {
      constructor(scope, id, props: NodejsFunctionProps) { super(scope, id, { memorySize: 128, ...props }); }
    }
    class Drain extends Small {
      constructor(scope, id, queue) { super(scope, id, { entry: id + '.ts' }); this.addEventSource(new SqsEventSource(queue)); }
    }
    export function build(app) {
      const [mail, stock] = [new Lane(app, 'mail'), new Lane(app, 'stock')];
      new Drain(app, 'work', mail);
      new Small(app, 'other', { entry: 'other.ts', events: [new SqsEventSource(stock)] });
      new Small(app, 'api', { entry: 'send.ts', environment: { OUT: mail.queueUrl } });
    }`,
    ['sqs:mail-lane', 'sqs:stock-lane'],
  );
  assert.equal(chainOf(report, 'sqs:mail-lane').producers[0].retry.attempts.value, 2);
});

test('queues with one id in several constructs are told apart by the ids of those', () => {
  const stack = (more: string): string => `${CONSTRUCTS}
    class Pipeline extends Construct {
      queue: Queue;
      constructor(scope, id, entry) {
        super(scope, id);
        this.queue = new Queue(this, 'Inbox', { deadLetterQueue: { queue: new Queue(this, 'Dead'), maxReceiveCount: 2 } });
        new NodejsFunction(this, 'Fn', { entry }).addEventSource(new SqsEventSource(this.queue));
      }
    }
    export function build(app) {
      const mail = new Pipeline(app, 'Mail', 'work.ts');
      new NodejsFunction(app, 'api', { entry: 'send.ts', environment: { OUT: mail.queue.queueUrl } });
      ${more}
    }`;
  assertLinks(stack(''), ['sqs:Inbox']);
  const report = assertLinks(stack("new Pipeline(app, 'Stock', 'other.ts');"), ['sqs:MailInbox', 'sqs:StockInbox']);
  const { formerIds, edges, producers } = chainOf(report, 'sqs:MailInbox');
  assert.deepEqual(
    [formerIds, edges.map(({ chain }) => chain), producers[0].retry.attempts.value],
    [['sqs:$OUT', 'sqs:Inbox'], ['sqs:MailDead'], 2],
  );
});
