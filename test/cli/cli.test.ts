import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { version } from '../../package.json';
import { application } from '../editor/application';
import { checkout, scratchFolder } from '../editor/host/scratch';

const { top, folders } = application();
const env = { ...process.env, XDG_CACHE_HOME: scratchFolder() };
const jobtrail = (...args) =>
  spawnSync(process.execPath, [join(checkout, 'dist/cli.js'), ...args], { env, encoding: 'utf8', maxBuffer: 1e8 });

test('--help and --version, with help in Chinese on request', () => {
  assert.equal(jobtrail('--version').stdout, `${version}\n`);
  assert.match(jobtrail('--help').stdout, /scan[^]*check[^]*checklist/);
  assert.equal(jobtrail('help', 'scan').stdout, jobtrail('scan', '--help').stdout);
  assert.match(jobtrail('scan', '--lang', 'zh-CN', '--help').stdout, /输出格式/);
});

test('scan prints the chains as text and exits with 0, whatever it finds', () => {
  const { stdout, stderr, status } = jobtrail('scan', ...folders);
  assert.match(stdout, /^mail \/ welcome → sendWelcome .*\n {2}Producer {2}queueWelcome +api\/signup\.ts:4$/m);
  assert.match(stdout, /payload-field-missing/);
  assert.deepEqual([status, stderr], [0, '']);
  assert.doesNotMatch(jobtrail('scan', top, '--filter', 'invoice').stdout, /sendWelcome/);
  assert.match(jobtrail('scan', top, '--lang=zh-CN').stdout, /生产者/);
});

test('JSON has messages as text, and the same bytes with a cold cache, a warm one or none', () => {
  const [cold, warm, none] = [[], [], ['--no-cache']].map((more) => jobtrail('scan', top, '--format', 'json', ...more).stdout);
  assert.equal(warm, cold);
  assert.equal(none, cold);
  const { schemaVersion, findings, unresolved } = JSON.parse(cold);
  assert.deepEqual([schemaVersion, typeof findings[0].message, typeof unresolved[0].reason], [1, 'string', 'string']);
});

test("a report larger than a pipe's buffer arrives whole", () => {
  const large = application().top;
  writeFileSync(join(large, 'api/many.ts'), `import { mail } from './queues';\n${"mail.add('welcome', {});\n".repeat(300)}`);
  const { stdout } = jobtrail('scan', large, '--format', 'json');
  assert.ok(stdout.length > 200_000);
  assert.equal(JSON.parse(stdout).chains[0].producers.length, 301);
});

test('a wrong call or unusable input is one line on standard error, and status 2', () => {
  const calls = [
    ['scan', join(top, 'no\nsuch')],
    ['scan', join(top, 'api/signup.ts')],
    ['scan', top, '--format', 'xml'],
    ['scan', top, '--lang', 'tlh'],
    ['scna'],
    ['scan', '--formt'],
    ['check', top, '--baseline', join(top, 'none.json')],
    ['check', top, '--baseline', join(top, 'api/package.json')],
  ];
  for (const call of calls) {
    const { status, stdout, stderr } = jobtrail(...call);
    assert.deepEqual([status, stdout], [2, ''], call.join(' '));
    assert.match(stderr, /^jobtrail: .+\n$/);
  }
});

test('check fails at or above its threshold, in every format', () => {
  for (const format of ['text', 'json', 'sarif']) assert.equal(jobtrail('check', top, '--format', format).status, 1);
  assert.equal(jobtrail('check', top, '--fail-on', 'none').status, 0);
  const mended = application().top;
  writeFileSync(
    join(mended, 'api/signup.ts'),
    "import { mail } from './queues';\nexport const go = () => mail.add('welcome', { address: 'a' });\n",
  );
  assert.equal(jobtrail('check', mended, '--fail-on', 'error').status, 0);
  assert.equal(jobtrail('check', mended, '--fail-on', 'info').status, 1);
});

test('SARIF gives each result its rule, place, other end and fingerprint', () => {
  const log = JSON.parse(jobtrail('check', top, '--format', 'sarif').stdout);
  const [{ tool, results }] = log.runs;
  const result = results.find(({ ruleId }) => ruleId === 'payload-field-missing');
  const { artifactLocation, region } = result.locations[0].physicalLocation;
  assert.deepEqual([log.version, artifactLocation.uri, region.startLine], ['2.1.0', 'api/signup.ts', 4]);
  assert.equal(tool.driver.rules[result.ruleIndex].shortDescription.text, 'A needed field is not sent');
  assert.ok(result.relatedLocations.some(({ physicalLocation }) => physicalLocation.artifactLocation.uri === 'worker/welcome.ts'));
  assert.equal(typeof result.partialFingerprints['jobtrailFindingId/v1'], 'string');
});

test('a baseline accepts old findings, also after their code has moved, and no new ones', () => {
  const old = application().top;
  const baseline = join(old, '.jobtrail/baseline.json');
  assert.equal(jobtrail('check', old, '--write-baseline', baseline).status, 0);
  const signup = readFileSync(join(old, 'api/signup.ts'), 'utf8');
  writeFileSync(join(old, 'api/signup.ts'), `\n\n${signup}`);
  assert.equal(jobtrail('check', old, '--baseline', baseline).status, 0);
  writeFileSync(join(old, 'api/signup-again.ts'), signup);
  const { status, stdout } = jobtrail('check', old, '--baseline', baseline);
  assert.equal(status, 1);
  assert.match(stdout, /^api\/signup-again\.ts:4 .*payload-field-missing/m);
  assert.doesNotMatch(stdout, /^api\/signup\.ts/m);
});
