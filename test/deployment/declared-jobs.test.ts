import assert from 'node:assert/strict';
import { test } from 'node:test';
import { crontabEntries } from '../../src/deployment/crontab';
import { committedValue, exampleGrant } from '../../src/deployment/dotenv';
import { lambdaFunctions, sqsQueues } from '../../src/deployment/lambdas';
import { skippedManifests } from '../../src/deployment/manifests';
import { sqlJobs, sqlProducers } from '../../src/deployment/sql';
import { open } from '../workspace/open';

test('committed env files give names, and never secrets', () => {
  const workspace = open({
    '.env': 'export P = shop # note\r\nQ="${P}-mail"\r\nAPI_KEY=abc\nDB=postgres://u:p@h/d\nPASSWORD_RESET_QUEUE=reset',
    '.env.example': 'Q=example\nON=true',
    '.env.local': 'MINE=x',
    'package.json': { dependencies: { 'dotenv-expand': '^12.0.0' } },
  });
  assert.deepEqual(
    ['Q', 'ON', 'PASSWORD_RESET_QUEUE', 'API_KEY', 'DB', 'MINE'].map((name) => committedValue(workspace, 'src/a.ts', name)?.value),
    ['shop-mail', 'true', 'reset', undefined, undefined, undefined],
  );
  assert.deepEqual(
    [true, false].map((isSwitch) => exampleGrant(workspace, 'a.ts', 'ON', isSwitch)?.value),
    ['true', undefined],
  );
});

test('a SAM template gives queues, variables and mapped events', () => {
  const workspace = open({
    'src/send.ts': '',
    'template.yaml': `Resources:
  Mail:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Sub \${AWS::StackName}-mail
      RedrivePolicy: { deadLetterTargetArn: { 'Fn::GetAtt': [Dead, Arn] }, maxReceiveCount: 4 }
  Dead: { Type: 'AWS::SQS::Queue' }
  Send:
    Type: AWS::Serverless::Function
    Properties: { CodeUri: dist, Handler: send.run, Environment: { Variables: { OUT: !Ref Dead, OTHER: x } } }
  Feed:
    Type: AWS::Lambda::EventSourceMapping
    Properties: { FunctionName: !GetAtt Send.Arn, EventSourceArn: !GetAtt Mail.Arn }`,
  });
  assert.deepEqual(
    sqsQueues(workspace).map((q) => [q.name, q.maxReceiveCount?.value, q.deadLetter?.queue]),
    [
      ['*-mail', 4, 'Dead'],
      ['Dead', undefined, undefined],
    ],
  );
  assert.deepEqual(
    lambdaFunctions(workspace).map((f) => [
      f.file,
      f.exportName,
      f.queueVariables.map((v) => v.queue),
      f.events.map((e) => [e.queue, e.at.line]),
    ]),
    [['src/send.ts', 'run', ['Dead'], [['*-mail', 11]]]],
  );
});

test('Serverless variables and included files are followed', () => {
  const [send] = lambdaFunctions(
    open({
      'jobs/send.js': '',
      'serverless.yml': "provider: { name: aws }\ncustom:\n  queue: mail-${opt:stage, 'dev'}\nfunctions:\n  - ${file(functions.yml)}",
      'functions.yml':
        'send:\n  handler: jobs/send.handler\n  events:\n    - sqs:\n        arn: arn:aws:sqs:${aws:region}:1:${self:custom.queue}\n' +
        '        functionResponseType: ReportBatchItemFailures',
    }),
  );
  assert.deepEqual([send.file, send.events[0].queue, send.events[0].reportsBatchFailures], ['jobs/send.js', 'mail-*', true]);
});

test('a flood of aliases is skipped with a reason, and a Helm template without one', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `x${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);
  const workspace = open({
    'compose.yml': ['services:', 'x0: &a0 x', ...levels].join('\n'),
    'templates/a.yaml': 'kind: Deployment\n{{- if .A }}',
  });
  assert.deepEqual(
    skippedManifests(workspace).map(({ file, reason }) => [file, reason.key]),
    [['compose.yml', 'workspace.yamlTooLarge']],
  );
});

test('add_job and add_jobs are read, outside comments', () => {
  const jobs = sqlJobs(`-- graphile_worker.add_job('no')
    SELECT graphile_worker.add_job('mail', json_build_object('id', f(1, 2)), max_attempts := 3), add_job('timescale', '1h');
    select graphile_worker.add_job($1::text); select graphile_worker.add_jobs(array[('sms', '{"to":1}')::graphile_worker.job_spec]);`);
  assert.deepEqual(
    jobs.map(({ task, payload }) => [task, payload.fields.map(({ name }) => name)]),
    [
      [{ kind: 'string', value: 'mail' }, ['id']],
      [{ kind: 'placeholder', index: 1 }, []],
      [{ kind: 'string', value: 'sms' }, ['to']],
    ],
  );
  assert.equal(jobs[0].maxAttempts?.kind === 'number' && jobs[0].maxAttempts.value, 3);
});

test('a name is lifted to the trigger or call that gives it, and dumps are left out', () => {
  const jobs = sqlProducers(
    open({
      '1.sql': `create function on_row() returns trigger as $$ begin perform graphile_worker.add_job(TG_ARGV[0]); end $$;
      create function later(task text) returns void as $f$ select graphile_worker.add_job('shop_' || task) $f$;`,
      '2.sql': "create trigger t after insert on a\n for each row execute function on_row('index');\nselect later(task => 'sweep');",
      'schema.sql': "-- PostgreSQL database dump\nselect graphile_worker.add_job('index');",
    }),
  );
  assert.deepEqual(
    jobs.map(({ task, at, via }) => [task.kind === 'string' && task.value, at.file, at.line, via[0].line]),
    [
      ['index', '2.sql', 1, 1],
      ['shop_sweep', '2.sql', 3, 2],
    ],
  );
});

test('a crontab line gives its task, options and payload', () => {
  const entries = crontabEntries('# * * * * * no\r\n0  4 * * 1 digest ?max=2 {kind:"a:b", more:{deep:1}}\r\n');
  assert.deepEqual(
    entries.map((e) => [e.task, e.cron, e.line, e.maxAttempts, e.payloadFields]),
    [['digest', '0 4 * * 1', 2, 2, ['kind', 'more']]],
  );
});
