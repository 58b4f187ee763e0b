import assert from 'node:assert/strict';
import { test } from 'node:test';
import { translator } from '../../src/model/translate';
import { LIMITS, LISTED } from '../../src/query/limits';
import { scanText } from '../../src/reports/text';
import { application, scan } from './scan';

const times = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

const BODIES = {
  effects: (count) => times(count, (n) => `await fetch('/${n}');`),
  throws: (count) => times(count, (n) => `if (Math.random() < ${n}) throw new Error('${n}');`),
  exits: (count) => `${times(count, (n) => `if (Math.random() < ${n}) return;`)}\nawait mailer.sendMail({});`,
  reads: (count) => times(count, (n) => `job.data.field${n}.trim();`),
  notFollowed: (count) => times(count, (n) => `await require('unknown-${n}').run();`),
};

for (const [list, body] of Object.entries(BODIES))
  test(`the list of ${list} is whole at its limit, and says that it is cut one past it`, () => {
    const [whole] = scan(application(body(LISTED[list]))).chains;
    assert.deepEqual([whole[list].length, whole.omitted], [LISTED[list], undefined]);
    const report = scan(application(body(LISTED[list] + 1)));
    assert.deepEqual([report.chains[0][list].length, report.chains[0].omitted], [LISTED[list], { [list]: 1 }]);
    assert.match(scanText(report, { translate: translator('en'), verbose: true }), /1 more, not listed/);
  });

test('a call with as many targets as the limit is followed, and one with more is listed', () => {
  const chainWith = (count: number) =>
    scan(application(`const table = { ${times(count, (n) => `k${n}: async () => fetch('/${n}'),`)} };\nawait table[Math.random()]();`))
      .chains[0];
  assert.equal(chainWith(LIMITS.targets).effects.length, LIMITS.targets);
  assert.deepEqual(
    chainWith(LIMITS.targets + 1).notFollowed?.map(({ reason }) => reason.key),
    ['worker.manyTargets'],
  );
});

for (const use of ['await tools[Math.random()].run();', 'for (const tool of Object.values(tools)) await tool.run();'])
  test(`a table with as many imported entries as the limit is read, and one with more is reported: ${use}`, () => {
    const reportWith = (count: number) => {
      const files = `//- tools.ts
${times(count, (n) => `import { tool${n} } from './tool';`)}
const tools = { ${times(count, (n) => `tool${n},`)} };
export const useTool = async () => { ${use} };
//- tool.ts
const run = async () => fetch('/');
${times(count, (n) => `export const tool${n} = { run };`)}`;
      return scan(application("await require('./tools').useTool();", { files }));
    };
    const within = reportWith(LIMITS.entries);
    assert.deepEqual([within.chains[0].effects.length, within.skipped], [1, []]);
    assert.deepEqual(
      reportWith(LIMITS.entries + 1).skipped.map(({ reason }) => reason.key),
      ['links.limit.entries'],
    );
  });

test('a callee within the steps for one call is found, and one past them is listed', () => {
  // Each element of the list takes a step or more.
  const chainWith = (count: number) => {
    const lists = times(5, (list) => `const list${list} = [${times(count / 5, () => 'item,')}];`);
    const picked = times(5, (list) => `${list}: list${list}[Math.random()],`);
    const body = `const item = { run: async () => fetch('/') };\n${lists}\nawait ({ ${picked} })[Math.random()].run();`;
    return scan(`//- app.ts\nimport { Worker } from 'bullmq';\nasync function work() { ${body} }\nnew Worker('work', work);`).chains[0];
  };
  assert.deepEqual(chainWith(LIMITS.summarySteps / 2).notFollowed, undefined);
  assert.deepEqual(
    chainWith(LIMITS.summarySteps).notFollowed?.map(({ reason }) => reason.key),
    ['worker.tooCostly'],
  );
});
