import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf } from './fixture';

const SENDS = `
    //- src/send.ts
    import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
    import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
    import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    const announce = (StringValue) =>
      new SNSClient().send(new PublishCommand({ TopicArn: process.env.TOPIC, MessageAttributes: { kind: { StringValue } } }));
    const put = (Source, DetailType) => new EventBridgeClient().send(new PutEventsCommand({ Entries: [{ EventBusName: process.env.BUS, Source, DetailType }] }));
    export async function handler() {
      /*producer:queue*/ await new SQSClient().send(new SendMessageCommand({ QueueUrl: process.env.JOBS, MessageBody: JSON.stringify({ id: 1 }) }));
      /*producer:queue,topic*/ await announce('paid');
      /*producer:topic*/ await announce('viewed');
      /*producer:bus*/ await put('shop', 'shipped');
      await put('shop', 'lost');
    }
    //- src/work.ts
    /*handler:queue*/ export async function fromQueue(event) { await fetch(process.env.LEDGER_URL); }
    /*handler:topic*/ export async function fromTopic(event) {}
    /*handler:bus*/ export async function fromBus(event) {}
    /*handler:timer*/ export async function onTime() {}
    export async function fromStorage() {}`;

/** The same system, in whichever tool it is written. */
function assertSystem(infrastructure) {
  const report = assertLinks(SENDS + infrastructure);
  const jobs = chainOf(report, 'sqs:jobs');
  const { attempts, backoff } = jobs.producers[0].retry;
  assert.deepEqual([attempts.value, attempts.origin, backoff.value.delayMs], [4, 'queue', 120_000]);
  assert.deepEqual(
    jobs.edges.map(({ chain }) => chain),
    ['sqs:dead'],
  );
  assert.deepEqual(jobs.formerIds, ['sqs:$JOBS']);
  assert.equal(jobs.consumers[0].processes[0].source, 'lambda');
  assert.deepEqual(
    ['sns:orders/paid', 'sns:orders/viewed', 'eventbridge:main/shipped'].map((id) => retryOf(report, id).attempts.value),
    [4, 3, 3],
  );
  return report;
}

test('CDK: constructs are followed through factories and props', () => {
  const report = assertSystem(`
    //- infra/stack.ts
    import { aws_events as events, aws_sns as sns, Duration, Stack } from 'aws-cdk-lib';
    import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
    import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
    import { NodejsFunction } from 'aws-cdk-lib/aws-lambda-nodejs';
    import { LambdaSubscription, SqsSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
    import { Queue, type IQueue } from 'aws-cdk-lib/aws-sqs';
    import { join } from 'node:path';
    const lambda = (scope, handler, environment = {}) => new NodejsFunction(scope, handler, { entry: join(__dirname, '../src/work.ts'), handler, environment });
    class Api extends Stack {
      constructor(scope, props: { jobs: IQueue; topic: sns.ITopic; bus: events.IEventBus }) {
        super(scope, 'api');
        const api = new NodejsFunction(this, 'api', { entry: 'src/send.ts', environment: { JOBS: props.jobs.queueUrl, TOPIC: props.topic.topicArn, LEDGER_URL: 'x' } });
        api.addEnvironment('BUS', props.bus.eventBusName);
      }
    }
    export function build(app) {
      const jobs = new Queue(app, 'Jobs', { queueName: 'jobs', visibilityTimeout: Duration.minutes(2), deadLetterQueue: { queue: new Queue(app, 'dead'), maxReceiveCount: 4 } });
      const [topic, bus] = [new sns.Topic(app, 'orders'), new events.EventBus(app, 'main')];
      lambda(app, 'fromQueue').addEventSource(new SqsEventSource(jobs));
      topic.addSubscription(new SqsSubscription(jobs, { filterPolicy: { kind: sns.SubscriptionFilter.stringFilter({ allowlist: ['paid'] }) } }));
      topic.addSubscription(new LambdaSubscription(lambda(app, 'fromTopic')));
      new events.Rule(app, 'a', { eventBus: bus, eventPattern: { detailType: ['shipped'] } }).addTarget(new LambdaFunction(lambda(app, 'fromBus')));
      new events.Rule(app, 'b', { eventBus: bus, eventPattern: { source: ['aws.s3'] }, targets: [new LambdaFunction(lambda(app, 'fromStorage'))] });
      /*producer:timer*/ new events.Rule(app, 'nightly', { schedule: events.Schedule.cron({ minute: '0', hour: '3' }), targets: [new LambdaFunction(lambda(app, 'onTime'))] });
      new Api(app, { jobs, topic, bus });
    }
  `);
  assert.equal(chainOf(report, 'cron:nightly').producers[0].schedule.cron, '0 3 * * *');
  assert.ok(report.findings.some(({ rule, file }) => rule === 'worker-env-missing' && file === 'src/work.ts'));
  assert.deepEqual(
    report.findings.filter(({ rule }) => rule === 'no-producer'),
    [],
  );
});

test('Terraform: locals, for_each, local modules and archives', () => {
  assertSystem(`
    //- infra/main.tf
    locals { handlers = toset(["fromQueue", "fromTopic", "fromBus", "onTime"]) }
    data "archive_file" "code" { source_dir = "\${path.module}/../src" }
    module "jobs" {
      source = "./queue"
      name   = "jobs"
    }
    resource "aws_lambda_function" "work" {
      for_each = local.handlers
      filename = data.archive_file.code.output_path
      handler  = "work.\${each.key}"
    }
    resource "aws_lambda_function" "api" {
      filename = data.archive_file.code.output_path
      handler  = "send.handler"
      environment {
        variables = merge({ JOBS = module.jobs.queue.url }, { TOPIC = aws_sns_topic.orders.arn, BUS = aws_cloudwatch_event_bus.main.name })
      }
    }
    resource "aws_sns_topic" "orders" {}
    resource "aws_cloudwatch_event_bus" "main" { name = "main" }
    resource "aws_lambda_event_source_mapping" "jobs" {
      event_source_arn = module.jobs.queue.arn
      function_name    = aws_lambda_function.work["fromQueue"].arn
    }
    resource "aws_sns_topic_subscription" "paid" {
      topic_arn     = aws_sns_topic.orders.arn
      endpoint      = module.jobs.queue.arn
      filter_policy = <<-JSON
        { "kind": [{ "prefix": "pa" }] }
      JSON
    }
    resource "aws_sns_topic_subscription" "all" {
      topic_arn = aws_sns_topic.orders.arn
      endpoint  = aws_lambda_function.work["fromTopic"].arn
    }
    resource "aws_cloudwatch_event_rule" "shipped" {
      event_bus_name = aws_cloudwatch_event_bus.main.name
      event_pattern  = jsonencode({ source = ["shop"], "detail-type" = ["shipped"] })
    }
    resource "aws_cloudwatch_event_target" "shipped" {
      rule = aws_cloudwatch_event_rule.shipped.name
      arn  = aws_lambda_function.work["fromBus"].arn
    }
    resource "aws_scheduler_schedule" "nightly" { /*producer:timer*/
      schedule_expression = "rate(1 day)"
      target { arn = aws_lambda_function.work["onTime"].arn }
    }
    //- infra/queue/main.tf
    variable "name" {}
    variable "tries" { default = 4 }
    resource "aws_sqs_queue" "dead" { name = "dead" }
    resource "aws_sqs_queue" "this" {
      name                       = var.name
      visibility_timeout_seconds = 120
      redrive_policy             = jsonencode({ deadLetterTargetArn = aws_sqs_queue.dead.arn, maxReceiveCount = var.tries })
    }
    output "queue" { value = aws_sqs_queue.this }
  `);
});

test('SAM: events and resources', () => {
  assertSystem(`
    //- template.yaml
    Resources:
      dead: { Type: AWS::SQS::Queue }
      jobs:
        Type: AWS::SQS::Queue
        Properties: { VisibilityTimeout: 120, RedrivePolicy: { maxReceiveCount: 4, deadLetterTargetArn: !GetAtt dead.Arn } }
      orders: { Type: AWS::SNS::Topic }
      main: { Type: AWS::Events::EventBus }
      Paid:
        Type: AWS::SNS::Subscription
        Properties: { TopicArn: !Ref orders, Endpoint: !GetAtt jobs.Arn, FilterPolicy: { kind: [{ anything-but: viewed }] } }
      Shipped:
        Type: AWS::Events::Rule
        Properties: { EventBusName: !Ref main, EventPattern: { detail-type: [shipped] }, Targets: [{ Arn: !GetAtt C.Arn }] }
      Api:
        Type: AWS::Serverless::Function
        Properties: { Handler: src/send.handler, Environment: { Variables: { JOBS: !Ref jobs, TOPIC: !Ref orders, BUS: !Ref main } } }
      A:
        Type: AWS::Serverless::Function
        Properties: { Handler: src/work.fromQueue, Events: { E: { Type: SQS, Properties: { Queue: !GetAtt jobs.Arn } } } }
      B:
        Type: AWS::Serverless::Function
        Properties: { Handler: src/work.fromTopic, Events: { E: { Type: SNS, Properties: { Topic: !Ref orders } } } }
      C:
        Type: AWS::Serverless::Function
        Properties: { Handler: src/work.fromBus }
      D:
        Type: AWS::Serverless::Function
        Properties: { Handler: src/work.onTime, Events: { E: { Type: Schedule, Properties: { Schedule: rate(1 day) } } } } # /*producer:timer*/
  `);
});

test('serverless.ts: functions that other files describe', () => {
  assertSystem(`
    //- src/functions.ts
    const here = (folder) => folder.split(process.cwd())[1].substring(1);
    export const a = { handler: \`\${here(__dirname)}/work.fromQueue\`, events: [{ sqs: { arn: { 'Fn::GetAtt': ['jobs', 'Arn'] } } }] };
    //- serverless.ts
    import { a } from './src/functions';
    const config = {
      provider: { environment: { JOBS: { Ref: 'jobs' }, TOPIC: { Ref: 'orders' }, BUS: 'main' } },
      functions: {
        a,
        api: { handler: 'src/send.handler' },
        b: { handler: 'src/work.fromTopic', events: [{ sns: { arn: { Ref: 'orders' } } }] },
        c: { handler: 'src/work.fromBus', events: [{ eventBridge: { eventBus: 'main', pattern: { 'detail-type': ['shipped'] } } }] },
        d: { handler: 'src/work.onTime', events: [/*producer:timer*/ { schedule: 'rate(1 day)' }] },
      },
      resources: { Resources: {
        dead: { Type: 'AWS::SQS::Queue' },
        jobs: { Type: 'AWS::SQS::Queue', Properties: { VisibilityTimeout: 120, RedrivePolicy: { maxReceiveCount: 4, deadLetterTargetArn: { 'Fn::GetAtt': ['dead', 'Arn'] } } } },
        orders: { Type: 'AWS::SNS::Topic' },
        paid: { Type: 'AWS::SNS::Subscription', Properties: { TopicArn: { Ref: 'orders' }, Endpoint: { 'Fn::GetAtt': ['jobs', 'Arn'] }, FilterPolicy: { kind: ['paid'] } } },
      } },
    };
    module.exports = config;
  `);
});

test("a remote module's function is a marked guess, and a variable in an injected environment stays where it is read", () => {
  const report = assertLinks(`
    //- infra/main.tf
    module "inbox" { source = "acme/queue/aws" }
    module "worker" {
      source       = "acme/function/aws"
      code_dir     = "\${var.root}/reader/dist"
      handler_name = "read"
      env_vars     = { INBOX_URL = module.inbox.queue_url }
    }
    resource "aws_lambda_event_source_mapping" "inbox" {
      event_source_arn = module.inbox.queue_arn
      function_name    = module.worker.function_name
    }
    //- lambdas/reader/src/index.ts
    import { SQS } from 'aws-sdk';
    /*handler:a*/ export async function read() {}
    const make = (deps) => async () => {
      /*producer:a*/ await new SQS().sendMessage({ QueueUrl: deps.env.INBOX_URL }).promise();
    };
    export const write = make({ env: process.env });
  `);
  assert.equal(chainOf(report, 'sqs:inbox').consumers[0].guess.id, 'function-entry');
});

test('SST 2: stacks that use one another, typed events and bound queues', () => {
  const report = assertLinks(
    `
    //- stacks/main.ts
    import { EventBus, Queue, use } from 'sst/constructs';
    export function Events({ stack }) { return new EventBus(stack, 'bus', { defaults: { retries: 9 } }); }
    export function Work({ stack }) {
      use(Events).subscribe('user.joined', { handler: 'src/work.joined' });
      new Queue(stack, 'Mail', { consumer: 'src/work.mail' });
    }
    //- src/work.ts
    import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    import { createEventBuilder, EventHandler } from 'sst/node/event-bus';
    import { Queue } from 'sst/node/queue';
    const Joined = createEventBuilder({ bus: 'bus' })('user.joined', {});
    /*producer:a*/ export const signUp = () => Joined.publish({});
    export const joined = EventHandler(Joined, /*handler:a*/ async () => {
      /*producer:b*/ await new SQSClient().send(new SendMessageCommand({ QueueUrl: Queue.Mail.queueUrl }));
    });
    /*handler:b*/ export async function mail() {}
  `,
    ['eventbridge:bus/user.joined', 'sqs:Mail'],
  );
  assert.equal(retryOf(report, 'eventbridge:bus/user.joined').attempts.value, 10);
});

test('SST 3: components and links', () => {
  const report = assertLinks(
    `
    //- infra/queues.ts
    export const mail = new sst.aws.Queue('Mail', { dlq: { queue: new sst.aws.Queue('Dead').arn, retry: 5 }, visibilityTimeout: '1 minute' });
    export const news = new sst.aws.SnsTopic('News');
    export const bus = new sst.aws.Bus('Bus');
    //- infra/work.ts
    import { bus, mail, news } from './queues';
    mail.subscribe('src/work.mail');
    news.subscribeQueue('ToMail', mail.arn);
    bus.subscribe('All', { handler: 'src/work.events' });
    //- src/work.ts
    import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
    import { Resource } from 'sst';
    import { bus } from 'sst/aws/bus';
    import { event } from 'sst/event';
    const Paid = event.builder({})('order.paid', {});
    /*producer:a*/ export const announce = () => new SNSClient().send(new PublishCommand({ TopicArn: Resource.News.arn }));
    /*producer:b*/ export const pay = () => bus.publish(Resource.Bus, Paid, {});
    /*handler:a*/ export async function mail() {}
    export const events = bus.subscriber([Paid], /*handler:b*/ async (event) => {});
  `,
    ['eventbridge:Bus/order.paid', 'sns:News', 'sqs:Mail'],
  );
  const { attempts, backoff } = retryOf(report, 'sns:News');
  assert.deepEqual([attempts.value, backoff.value.delayMs], [5, 60_000]);
});

test("a function's handler is found among the entries of a bundler", () => {
  assertLinks(`
    //- template.yaml
    Resources:
      Mail:
        Type: AWS::SQS::Queue
        Properties:
          QueueName: mail
      Sender:
        Type: AWS::Lambda::Function
        Properties:
          Handler: send-mail.handler
      Feed:
        Type: AWS::Lambda::EventSourceMapping
        Properties:
          FunctionName: !Ref Sender
          EventSourceArn: !GetAtt Mail.Arn
    //- webpack.config.js
    module.exports = {
      entry: {
        // 'send-mail': './src/old.ts',
        'send-mail': './src/post.ts',
      },
    };
    //- src/old.ts
    export async function handler(event) { await fetch('b'); }
    //- src/post.ts
    export async function handler(event) { await fetch('a'); } /*handler:a*/
    //- src/shop.ts
    import { SQS } from '@aws-sdk/client-sqs';
    export const pay = () => new SQS({}).sendMessage({ QueueUrl: 'https://sqs.test/1/mail', MessageBody: '{}' }); /*producer:a*/
  `);
});

test('a poller that hides what it receives for a time of its own has that wait between tries', () => {
  const report = assertLinks(`
    //- post.ts
    import { SQSClient, SendMessageCommand, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
    const [sqs, QueueUrl] = [new SQSClient({}), 'https://q/1/letters'];
    sqs.send(new SendMessageCommand({ QueueUrl, MessageBody: '{}' })); /*producer:a*/
    export async function poll() { /*handler:a*/
      const { Messages } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, VisibilityTimeout: 120 }));
      for (const message of Messages) await fetch(message.Body);
    }`);
  const { value, origin } = report.chains[0].producers[0].retry.backoff;
  assert.deepEqual([value.delayMs, origin], [120_000, 'consumer']);
});
