import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, scan } from '../worker/scan';

const DROPPED = 'mailer.sendMail({});';
const found = (fixture: string, rule = 'unawaited-work') => scan(fixture).findings.filter((finding) => finding.rule === rule);
const configured = (severity: string) =>
  application(DROPPED, { files: `\n//- .jobtrail/config.json\n{ "rules": { "unawaited-work": "${severity}" } }` });

test('an id survives moved code, and two like faults have two ids', () => {
  const ids = (body: string) => found(application(body)).map(({ id }) => id);
  assert.deepEqual(ids(`\n\n${DROPPED}`), ids(DROPPED));
  assert.equal(new Set(ids(`${DROPPED}\n${DROPPED}`)).size, 2);
});

test('a fault that two chains share is reported once', () => {
  const findings = found(application(DROPPED, { before: `await queue.add('other', {});` }));
  assert.deepEqual(
    findings.map(({ chain, otherChains }) => [chain, otherChains]),
    [['bullmq:work/other', ['bullmq:work/run']]],
  );
});

test('info appears once for a chain', () => {
  const findings = found(
    application('console.log([job.data.a, job.data.b].length); const both = [job.data.a, job.data.b];'),
    'payload-field-missing',
  );
  assert.deepEqual(
    findings.map(({ severity }) => severity),
    ['info'],
  );
});

test('config changes a severity, or switches a rule off', () => {
  assert.deepEqual(
    found(configured('error')).map(({ severity }) => severity),
    ['error'],
  );
  assert.deepEqual(found(configured('off')), []);
});

test('an ignore comment silences its own rule on its own line', () => {
  assert.deepEqual(
    found(application(`// jobtrail-ignore unawaited-work best effort\n${DROPPED}\n${DROPPED}`)).map(({ line }) => line),
    [5],
  );
  assert.equal(found(application(`${DROPPED} // jobtrail-ignore error-swallowed`)).length, 1);
});
