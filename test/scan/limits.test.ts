import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Budgets } from '../../src/query/budgets';
import { LIMITS, WASTE } from '../../src/query/limits';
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

/** `pick` takes about 12 steps for each of 2^depth calls. */
const tangle = (depth: number, table: string) => `//- tangle.ts
const f0 = (x) => x;
${times(depth, (n) => `const f${n + 1} = (x) => f${n}(x + 'a') + f${n}(x + 'b');`)}
export const pick = (x) => (${table})[f${depth}(x)];
`;
/** The deepest tangle within the steps for one question. */
const DEEPEST = Math.floor(Math.log2(LIMITS.steps / 12));

/** An application with a further producer, whose lines from the third on are `body`. */
const tangled = (body: string, depth = DEEPEST + 1) =>
  application('await mailer.sendMail({});', {
    files: `//- late.ts
import { Queue } from 'bullmq'; import { pick } from './tangle';
const queue = new Queue('work');
${body}
${tangle(depth, "{ a: 'run' }")}`,
  });
const SEND = "queue.add(pick(''), {});";
const CUT = "late.ts:3 following pick('') took more steps than the limit allows, so what lies behind it may be missing";

test('the deepest question within the limit on steps is answered', () => {
  const scanner = new Scanner(memorySource(filesOf(tangled(SEND, DEEPEST))));
  assert.deepEqual(scanner.scan().skipped, []);
  assert.ok(scanner.flow.allSteps > LIMITS.steps / 2, `${scanner.flow.allSteps} steps`);
});

test('a name that takes too many steps is listed with its line, and the rest is reported', () => {
  const report = scan(tangled(SEND));
  assert.deepEqual(skippedIn(report), [CUT]);
  assert.deepEqual(effectsIn(report), ['email']);
  assert.match(scanText(report, { translate: english }), /late\.ts:3 +following pick/);
  const log = sarifLog(checkResult(report, new Set(), true), { version: '1', translate: english, prefix: '' });
  const [{ locations }] = log.runs[0].invocations[0].toolExecutionNotifications;
  assert.deepEqual(locations[0].physicalLocation.region, { startLine: 3 });
});

test('it stays listed through edits elsewhere, and goes with its cause', () => {
  const files = filesOf(tangled(SEND));
  const scanner = new Scanner(memorySource(files));
  scanner.scan();
  scanner.setText('web.ts', `\n${files['web.ts']}`);
  assert.deepEqual(skippedIn(scanner.scan()), [CUT]);
  scanner.setText('tangle.ts', "export const pick = () => 'run';");
  assert.deepEqual(skippedIn(scanner.scan()), []);
});

test('a skipped line hides no end of another queue, so an absence is still claimed there', () => {
  const report = scan(`${tangled(SEND)}//- lost.ts\nimport { Queue } from 'bullmq'; new Queue('lost').add('x', {});`);
  assert.deepEqual(skippedIn(report), [CUT]);
  assert.ok(report.findings.some(({ rule, file }) => rule === 'no-consumer' && file === 'lost.ts'));
});

test('once a scan has wasted many steps, further tangles are given up sooner', () => {
  const scanner = new Scanner(memorySource(filesOf(tangled(times(60, (n) => `queue.add(pick('${n}'), {});`)))));
  assert.equal(scanner.scan().skipped.length, 60);
  assert.ok(scanner.flow.allSteps < 6_000_000, `${scanner.flow.allSteps} steps`);
});

test('budgets are whole until a scan has wasted its share, and again in the next scan', () => {
  const budgets = new Budgets();
  budgets.giveUp({ span: {} }, 'steps', WASTE.steps - 1);
  assert.equal(budgets.allowance(LIMITS.steps), LIMITS.steps);
  budgets.giveUp({ span: {} }, 'steps', 1);
  assert.equal(budgets.allowance(LIMITS.steps), LIMITS.steps * WASTE.share);
  budgets.begin();
  assert.equal(budgets.allowance(LIMITS.steps), LIMITS.steps);
});

test('a tangle under a handler is given up early and listed on its chain, and the rest of the handler is reported', () => {
  const files = `import { pick } from './tangle';\n${tangle(20, '{ a: { run() {} } }')}`;
  const scanner = new Scanner(memorySource(filesOf(application("pick('').run();\nawait mailer.sendMail({});", { files }))));
  const report = scanner.scan();
  assert.deepEqual([effectsIn(report), skippedIn(report)], [['email'], []]);
  assert.deepEqual(
    report.chains[0].notFollowed?.map(({ line, reason }) => [line, reason.key]),
    [[3, 'worker.tooCostly']],
  );
  assert.ok(scanner.flow.allSteps < 2 * LIMITS.summarySteps, `${scanner.flow.allSteps} steps`);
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

test('the steps for a switch grow no faster than its cases', () => {
  const stepsFor = (cases: number) => {
    const body = `switch (job.name) {\n${times(cases, (n) => `case 'job-${n}': return fetch('/${n}/' + job.data.id);`)}\n}`;
    const scanner = new Scanner(memorySource(filesOf(application(body))));
    assert.ok(scanner.scan().chains.length >= cases);
    return scanner.flow.allSteps;
  };
  const [few, many] = [stepsFor(20), stepsFor(200)];
  assert.ok(many < 12 * few, `${many} steps against ${few}`);
});
