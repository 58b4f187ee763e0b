import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Budgets } from '../../src/query/budgets';
import { LIMITS } from '../../src/query/limits';
import { scan } from '../links/fixture';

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
