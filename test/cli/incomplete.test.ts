import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { message } from '../../src/model/message';
import { gapsIn } from '../../src/reports/gaps';
import { scratch, write } from '../notes/scratch';
import { FAULTY_APP, jobtrailIn } from './command';

const CONFIG = '.jobtrail/config.json';
const SOUND_APP = { ...FAULTY_APP, 'api.ts': FAULTY_APP['api.ts'].replace('id: 1', 'parcel: { grams: 1 }') };
const HUGE = `${SOUND_APP['worker.ts']}${'\n'.repeat(3e6)}`;

const INCOMPLETE = {
  'a worker with a syntax error': [{ ...SOUND_APP, 'worker.ts': `${SOUND_APP['worker.ts']}const = ;` }, /worker\.ts was not analysed/],
  'source files past the size limit': [{ ...SOUND_APP, 'a.ts': HUGE, 'b.ts': HUGE }, /a\.ts and 1 other file were not analysed/],
  'a misspelt severity': [{ ...SOUND_APP, [CONFIG]: '{ "rules": { "no-consumer": "eror" } }' }, /config\.json has a fault/],
  'a config with merge markers': [
    { ...SOUND_APP, [CONFIG]: '<<<<<<< ours\n{}\n=======\n{ }\n>>>>>>> theirs\n' },
    /config\.json has a fault/,
  ],
  'a deployment that is not YAML': [{ ...SOUND_APP, 'compose.yaml': 'services:\n  web: [\n' }, /compose\.yaml was not analysed/],
  'an empty folder': [{}, /no JavaScript or TypeScript source/],
  'a config that excludes everything': [{ ...SOUND_APP, [CONFIG]: '{ "exclude": ["**"] }' }, /no JavaScript or TypeScript source/],
};

for (const [name, [files, cause]] of Object.entries(INCOMPLETE)) {
  test(`${name} makes a check incomplete, which fails it only with --strict`, (t) => {
    const root = scratch(t, files);
    const lenient = jobtrailIn(root, 'check', '--format', 'sarif');
    assert.equal(lenient.status, 0);
    assert.match(lenient.stderr, /^jobtrail: The check is incomplete.*--strict.*\n$/);
    assert.match(lenient.stderr, cause);
    const [invocation] = JSON.parse(lenient.stdout).runs[0].invocations;
    assert.equal(invocation.executionSuccessful, false);
    assert.ok(invocation.toolExecutionNotifications.some(({ level, message }) => level === 'error' && cause.test(message.text)));

    const strict = jobtrailIn(root, 'check', '--strict', '--fail-on', 'none', '--format', 'json');
    assert.equal(strict.status, 1);
    assert.match(strict.stderr, cause);
    assert.match(JSON.parse(strict.stdout).incomplete.join(), cause);
  });
}

test('bundles, excluded files and code without jobs leave a check complete', (t) => {
  const extras = { 'chart.js': 'f(a);'.repeat(5000), 'map.min.js': HUGE, 'vendor/big.js': HUGE, [CONFIG]: '{ "exclude": ["vendor"] }' };
  for (const files of [{ ...SOUND_APP, ...extras }, { 'index.ts': 'export const answer = 42;' }]) {
    const { status, stderr, stdout } = jobtrailIn(scratch(t, files), 'check', '--strict', '--format', 'sarif');
    assert.deepEqual([status, stderr, JSON.parse(stdout).runs[0].invocations[0].executionSuccessful], [0, '', true]);
  }
});

test('a folder that cannot be read is a gap, and a line at which a limit was reached is none', () => {
  const unreadable = { file: 'jobs', reason: message('workspace.unreadable', { code: 'EACCES' }) };
  const limit = { file: 'a.ts', line: 3, reason: message('links.skipped.steps', { code: 'f()' }) };
  assert.deepEqual(gapsIn([unreadable, limit]), [unreadable]);
});

test('--strict writes no baseline from an incomplete check', (t) => {
  const root = scratch(t, { ...FAULTY_APP, 'a.ts': HUGE });
  assert.equal(jobtrailIn(root, 'check', '--strict', '--write-baseline', 'baseline.json').status, 1);
  assert.equal(existsSync(join(root, 'baseline.json')), false);
});

test('stale entries of a baseline are told in every format, unless the check is incomplete', (t) => {
  const id = 'no-consumer:old.ts:bullmq:gone';
  const root = scratch(t, { ...SOUND_APP, 'baseline.json': Buffer.from(`\ufeff{ "version": 1, "findings": ["${id}"] }`, 'utf16le') });
  const check = (format) => jobtrailIn(root, 'check', '--strict', '--baseline', 'baseline.json', '--format', format);
  const text = check('text');
  assert.equal(text.status, 0);
  assert.match(text.stdout, /1 entry of the baseline no longer matches a finding.*\n {2}no-consumer:old\.ts:bullmq:gone\n$/);
  assert.deepEqual(JSON.parse(check('json').stdout).staleInBaseline, [id]);
  assert.deepEqual(JSON.parse(check('sarif').stdout).runs[0].invocations[0].toolExecutionNotifications[0].properties.staleInBaseline, [id]);
  write(root, { 'old.ts': HUGE });
  assert.deepEqual(JSON.parse(check('json').stdout).staleInBaseline, []);
});
