import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Budgets } from '../../src/query/budgets';
import { LIMITS } from '../../src/query/limits';
import { linksOf, scan } from '../links/fixture';

const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
const QUEUE = "//- api.ts\nimport { Queue } from 'bullmq'; const queue = new Queue('work');\n";

/** For each limit, a program that needs `count` of it to find the job `last`. */
const PROGRAMS = {
  callDepth: (count) =>
    `${QUEUE}const f1 = (x) => x;\n${times(count - 1, (n) => `const f${n + 2} = (x) => f${n + 1}(x);`)}\nqueue.add(f${count}('last'), {});`,
  values: (count) => `${QUEUE}for (const name of [${"'first', ".repeat(count - 1)}'last']) queue.add(name, {});`,
  wrappers: (count) =>
    `${QUEUE}function put1(name) { queue.add(name, {}); }\n${times(count - 1, (n) => `function put${n + 2}(name) { put${n + 1}(name); }`)}\nput${count}('last');`,
  // A hundred calls of `put`, and for each of them every call of `inner`.
  contexts: (count) =>
    `${QUEUE}function put(name) { queue.add(name, {}); }\nfunction inner(name) {\n${times(100, () => 'put(name);')}}\n${times(Math.ceil(count / 100) - 1, () => "inner('last');")}`,
  passers: (count) =>
    `${QUEUE}function put1(lane) { lane.add('last', {}); }\n${times(count - 1, (n) => `function put${n + 2}(lane) { put${n + 1}(lane); }`)}\nput${count}(queue);`,
  writers: (count) =>
    `${QUEUE}let kept; function keep1(name) { kept = name; }\n${times(count - 1, (n) => `function keep${n + 2}(name) { keep${n + 1}(name); }`)}\nkeep${count}('last');\nexport function put() { queue.add(kept, {}); }`,
  combinations: (count) =>
    `${QUEUE}const pick = (list) => list[Math.random()];\nqueue.add('last', {});\nqueue.add(\`\${pick(['a', 'b'])}\${pick([${times(Math.ceil(count / 2), (n) => `'${n}',`)}])}\`, {});`,
  textLength: (count) => `${QUEUE}queue.add('last', {});\nqueue.add('${'a'.repeat(count - 1)}' + 'b', {});`,
  textHoles: (count) => `${QUEUE}queue.add('last', {});\nqueue.add(\`a${'${Date.now()}'.repeat(count)}\`, {});`,
  nameLength: (count) => `${QUEUE}queue.add('${'-'.repeat(count - 4)}last'.replace(/-/g, ''), {});`,
  folded: (count) => `${QUEUE}queue.add([${"'first', ".repeat(count - 1)}'last'].reduce((_, name) => name, ''), {});`,
  spelled: (count) => `${QUEUE}queue.add('last', {});\nArray.from({ length: ${count} }, (_, index) => queue.add('shard' + index, {}));`,
  makings: (count) =>
    `${QUEUE}let name; const load = async () => 'last';\n${times(count, (n) => `export async function start${n}() { name = await load(); }`)}\nexport function put() { queue.add(name, {}); }`,
  choices: (count) =>
    `${QUEUE}const lanes = { ${times(count, (n) => `q${n}: new Queue('q${n}'),`)} };\nlanes[process.argv[2]].add('last', {});`,
  fittingQueues: (count) =>
    `${QUEUE}import { Worker } from 'bullmq';\n${times(count, (n) => `new Worker('shard-${n}', async () => {});`)}\nnew Queue('shard-' + Date.now()).add('last', {});`,
  flowLevels: (count) =>
    `${QUEUE}import { FlowProducer } from 'bullmq';\nnew FlowProducer().add(${"{ name: 'first', queueName: 'work', children: [".repeat(count)}{ name: 'last', queueName: 'work' }${'] }'.repeat(count)});`,
  namesakes: (count) => `//- desk.js
import { Queue } from 'bullmq';
export class Desk { post(name) { new Queue('work').add(name, {}); } }
//- main.js
import { Desk } from './desk'; import { ask } from './clerk'; ask(new Desk());
//- clerk.js
export const ask = (given) => given.post('last');
${times(count - 1, (n) => `//- other${n}.js\n({ post() {} }).post();`)}`,
};

const cutsIn = ({ skipped }) => [...new Set(skipped.map(({ reason }) => reason.key))];

for (const [limit, program] of Object.entries(PROGRAMS))
  test(`${limit}: a program at the limit is followed, and one past it is listed`, () => {
    const at = scan(program(LIMITS[limit]));
    assert.deepEqual([at.chains.some(({ job }) => job === 'last'), cutsIn(at)], [true, []]);
    assert.deepEqual(cutsIn(scan(program(LIMITS[limit] + 1))), [`links.limit.${limit}`]);
  });

test('caseSplits: a program at the limit is followed, and one past it is listed', () => {
  const program = (count) =>
    `${QUEUE}${times(count, (n) => `for (const p${n} of ['a', 'b'])`)} queue.add(${times(count, (n) => `p${n} +`)} '', {});`;
  const at = scan(program(LIMITS.caseSplits));
  assert.deepEqual([at.chains.length, cutsIn(at)], [2 ** LIMITS.caseSplits, []]);
  assert.deepEqual(cutsIn(scan(program(LIMITS.caseSplits + 1))), ['links.limit.caseSplits']);
});

test('contextSteps: callers are followed while their steps together are within the limit', () => {
  const tangle = `const f0 = (x) => x;\n${times(15, (n) => `const f${n + 1} = (x) => f${n}(x + 'a') + f${n}(x + 'b');`)}`;
  const program = (callers) =>
    `${QUEUE}${tangle}\nfunction put(name) { queue.add(name, {}); }\n${times(callers, (n) => `function via${n}(name) { put(f15('').slice(0, 0) + name); }\nvia${n}('last');`)}`;
  assert.deepEqual(cutsIn(scan(program(1))), []);
  assert.ok(cutsIn(scan(program(8))).includes('links.limit.contextSteps'));
});

test('steps and nesting: a query may take exactly as many as the limits say', () => {
  const budgets = new Budgets();
  const step = () => budgets.enter() && (budgets.leave(), true);
  const count = (take) =>
    budgets.query(() => {
      let taken = 0;
      while (take()) taken += 1;
      return taken;
    });
  assert.deepEqual([count(step), count(() => budgets.enter())], [LIMITS.steps, LIMITS.nesting]);
});

test('bindings: exchanges that are bound in a row are followed to the limit, and listed past it', () => {
  const program = (count) => `//- api.ts
import amqp from 'amqplib';
const channel = await (await amqp.connect('')).createChannel();
${times(count, (n) => `channel.bindExchange('x${n}', 'x${n + 1}', 'last');`)}
channel.bindQueue('work', 'x0', 'last');
channel.consume('work', async () => {});
channel.publish('x${count}', 'last', Buffer.from(''));`;
  const at = scan(program(LIMITS.bindings));
  assert.deepEqual([linksOf(at).length, cutsIn(at)], [1, []]);
  assert.deepEqual(cutsIn(scan(program(LIMITS.bindings + 1))), ['links.limit.bindings']);
});

/** Programs that go through `count` steps of something that has no limit of its own. Each has one link. */
const WORKER = "import { Worker } from 'bullmq'; new Worker('work', async (job) => { await fetch(job.data); });\n";
const UNBOUNDED = {
  'variables between a job and its dispatch': (count) =>
    `${QUEUE}import { Worker } from 'bullmq';
new Worker('work', async (job) => { const v0 = job.name; ${times(count, (n) => `const v${n + 1} = v${n};`)}
if (v${count} === 'last') await fetch('a'); else if (v${count} === 'other') await fetch('b'); });
queue.add('last', {});`,
  'variables between a table and the call of its entry': (count) =>
    `${QUEUE}${WORKER}const table = { put(name) { queue.add(name, {}); } };
export function run(key) { const v0 = table[key]; ${times(count, (n) => `const v${n + 1} = v${n};`)} v${count}('last'); }`,
  'calls between a relay and its handler': (count) =>
    `${QUEUE}${WORKER}function pass0(data) { new Queue(data.to).add('last', {}); }
${times(count, (n) => `function pass${n + 1}(data) { pass${n}(data); }`)}
new Worker('later', async (job) => pass${count}(job.data));
new Queue('later').add('wait', { to: 'work' });`,
};

for (const [title, program] of Object.entries(UNBOUNDED))
  test(`no count bounds the ${title}`, () => {
    const [few, many] = [1, title.startsWith('calls') ? LIMITS.wrappers - 1 : 40].map((count) => scan(program(count)));
    const linked = ({ chains }) => chains.map(({ id, producers, consumers }) => `${id} ${producers.length} ${consumers.length}`);
    assert.ok(linked(few).includes('bullmq:work/last 1 1'));
    assert.deepEqual([linked(many), cutsIn(many)], [linked(few), []]);
  });

test("every alternative of a topic's regular expression counts", () => {
  const report = scan(`//- api.ts
import { Kafka } from 'kafkajs';
const consumer = new Kafka({}).consumer({ groupId: 'all' });
consumer.subscribe({ topic: /^shop-(${times(30, (n) => `t${n}|`).replaceAll('\n', '')}last)$/ });
consumer.run({ eachMessage: async () => {} });
new Kafka({}).producer().send({ topic: 'shop-last', messages: [] });`);
  assert.equal(linksOf(report).length, 1);
});
