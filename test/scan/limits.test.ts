import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkResult } from '../../src/reports/check-result';
import { sarifLog } from '../../src/reports/sarif';
import { scanText } from '../../src/reports/text';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { english } from '../links/fixture';
import { application, filesOf, scan } from '../worker/scan';

const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
const skippedIn = ({ skipped }) => skipped.map(({ file, line, reason }) => `${file}:${line} ${english(reason)}`);
const effectsIn = ({ chains }) => chains.find(({ id }) => id === 'bullmq:work/run').effects.map(({ kind }) => kind);

const TANGLE = `//- tangle.ts
const f0 = (x) => x;
${times(20, (n) => `export const f${n + 1} = (x) => f${n}(x + 'a') + f${n}(x + 'b');`)}
export const pick = (x) => ({ a: { run() {} } })[f20(x)];
`;
const tangled = (body) => application(body, { files: `import { pick } from './tangle';\n${TANGLE}` });
const CUT = "worker.ts:3 following pick('').run took more steps than the limit allows, so what lies behind it may be missing";

test('a call that takes too many steps is listed with its line, and the rest of the handler is reported', () => {
  const report = scan(tangled("pick('').run();\nawait mailer.sendMail({});"));
  assert.deepEqual(skippedIn(report), [CUT]);
  assert.deepEqual(effectsIn(report), ['email']);
  assert.match(scanText(report, { translate: english }), /worker\.ts:3 +following pick/);
  const log = sarifLog(checkResult(report, new Set(), true), { version: '1', translate: english, prefix: '' });
  const [{ locations }] = log.runs[0].invocations[0].toolExecutionNotifications;
  assert.deepEqual(locations[0].physicalLocation.region, { startLine: 3 });
});

test('it stays listed through edits elsewhere, and goes with its cause', () => {
  const files = filesOf(tangled("pick('').run();"));
  const scanner = new Scanner(memorySource(files));
  scanner.scan();
  scanner.setText('web.ts', `\n${files['web.ts']}`);
  assert.deepEqual(skippedIn(scanner.scan()), [CUT]);
  scanner.setText('tangle.ts', 'export const pick = () => ({ run() {} });');
  assert.deepEqual(skippedIn(scanner.scan()), []);
});

test('a skipped line hides no end of a chain, so an absence is still claimed', () => {
  const report = scan(`${tangled("pick('').run();")}//- lost.ts\nimport { Queue } from 'bullmq'; new Queue('lost').add('x', {});`);
  assert.deepEqual(skippedIn(report), [CUT]);
  assert.ok(report.findings.some(({ rule, file }) => rule === 'no-consumer' && file === 'lost.ts'));
});

test('once a scan has wasted many steps, further tangles are given up sooner', () => {
  const scanner = new Scanner(memorySource(filesOf(tangled(times(60, (n) => `pick('${n}').run();`)))));
  assert.equal(scanner.scan().skipped.length, 60);
  assert.ok(scanner.flow.allSteps < 6_000_000, `${scanner.flow.allSteps} steps`);
});

test('a question of several hundred thousand steps is answered', () => {
  const scanner = new Scanner(memorySource(filesOf(tangled("pick('').run();").replace('f20(x)]', 'f15(x)]'))));
  assert.deepEqual(scanner.scan().skipped, []);
  assert.ok(scanner.flow.allSteps > 300_000, `${scanner.flow.allSteps} steps`);
});

test('a walk goes through a long line of calls, and says where it stops', () => {
  const line = (length) =>
    application('await step0();', {
      files: `${times(length, (n) => `async function step${n}() { await step${n + 1}(); }`)}
        async function step${length}() { await mailer.sendMail({}); }`,
    });
  const [long, endless] = [scan(line(40)), scan(line(80))];
  assert.deepEqual([effectsIn(long), skippedIn(long)], [['email'], []]);
  assert.deepEqual(skippedIn(endless), ['worker.ts:68 more runs under a handler than the limit allows, so step64() was not followed']);
});

test('to learn whether a parameter is a queue, each call above it is looked at once, however many ways lead through it', () => {
  const layer = (name, below) => `function ${name}(target) {\n${times(30, () => `${below}(target);`)}\n}`;
  const report = scan(`//- web.js
import { Queue } from 'bullmq'; export const queue = new Queue('work');
function put(target) { target.add('x', {}); }
${layer('inner', 'put')}
${layer('outer', 'inner')}
${times(30, () => 'outer(new Set());')}`);
  assert.deepEqual([report.chains, skippedIn(report)], [[], []]);
});

const MADE_FROM_THEMSELVES = {
  'an object': `const box = { state: { client: mailer } };
    export function mark() { box.state = { ...box.state, done: true }; }`,
  'a list': `let clients = [mailer]; const box = { get state() { return { client: clients.find(Boolean) }; } };
    export function add(other) { clients = [...clients, other]; }`,
  'a slot': `const slots = { first: mailer }; const box = { state: { client: slots.first } };
    export function keep() { slots.first = slots.first; }`,
  'a field': `class Box { state = { client: mailer }; reset() { this.state = { client: this.state.client }; } }
    const box = new Box();`,
};

for (const [what, files] of Object.entries(MADE_FROM_THEMSELVES))
  test(`${what} that is made from itself reaches no limit`, () => {
    const report = scan(application('await box.state.client.sendMail({});', { files }));
    assert.deepEqual([effectsIn(report), skippedIn(report)], [['email'], []]);
  });

test('so do the keys of such an object', () => {
  const before = 'const box = { all: { id: 1 } }; box.all = { ...box.all, more: 2 };';
  const report = scan(application('', { before, payload: 'box.all' }));
  const { fields } = report.chains[0].producers[0].payload;
  assert.deepEqual([fields.map(({ name }) => name), skippedIn(report)], [['id', 'more'], []]);
});

test('functions that call each other from their callbacks are seen to be recursive', () => {
  const files = `const base = { api: { host: process.env.HOST_NAME }, http: { timeout: 5 } };
    const copy = (value) => (isObject(value) ? merge({}, value) : value);
    function merge(target, source) {
      const merged = {};
      Object.keys(target).forEach((key) => { merged[key] = copy(target[key]); });
      Object.keys(source).forEach((key) => { merged[key] = key in target ? merge(target[key], source[key]) : copy(source[key]); });
      return merged;
    }`;
  const scanner = new Scanner(
    memorySource(filesOf(application('await new Stripe(merge(base, job.data.options)).charges.create({});', { files }))),
  );
  assert.deepEqual(
    scanner.scan().chains[0].config.map(({ name }) => name),
    ['HOST_NAME'],
  );
  assert.ok(scanner.flow.allSteps < 3000, `${scanner.flow.allSteps} steps`);
});
