import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFindings, scan } from '../worker/scan';

const service = (given: string, mark = '', plugins = '[]'): string => `
//- serverless.yml
service: shop
plugins: ${plugins}
provider: { name: aws, environment: { JOBS_URL: !Ref Jobs } }
functions:
  accept: { handler: accept.handler, environment: { LEDGER_URL: x } }
  book: { handler: book.handler, environment: ${given}, events: [{ sqs: { arn: !GetAtt Jobs.Arn } }] }
resources: { Resources: { Jobs: { Type: 'AWS::SQS::Queue' } } }
//- accept.js
import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
export const handler = () => new SQSClient().send(new SendMessageCommand({ QueueUrl: process.env.JOBS_URL, MessageBody: '{}' }));
//- book.js
export const handler = async () => { await fetch(process.env.LEDGER_URL); }; ${mark}`;

test('only the function that enqueues is given a variable', () => {
  assertFindings('worker-env-missing', service('{ OTHER: y }', '/*warning*/'));
  assertFindings('worker-env-missing', service('{ LEDGER_URL: y }'));
});

test('a plugin or a file that is not there may give it', () => {
  assertFindings('worker-env-missing', service('{ OTHER: y }', '', '[serverless-dotenv-plugin]'));
  assertFindings('worker-env-missing', service(`'\${file(secrets.yml)}'`));
});

test('the function is the process of its consumer', () => {
  const [consumer] = scan(service('{}')).chains.flatMap(({ consumers }) => consumers);
  assert.deepEqual(
    consumer?.processes?.map(({ name }) => name),
    ['book'],
  );
});
