import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainOf, scan } from './fixture';

/** Where each schedule is placed, with its times, when `main.ts` runs this code and `times.ts` holds that. */
function schedulesOf(times: string, main = 'run({ crontab, taskList });'): string[] {
  const { chains, unresolved } = scan({
    'times.ts': times,
    'main.ts': `import { parseCronItems, parseCrontab, run } from 'graphile-worker'; import { crontab } from './times';
      const taskList = { sweep: async () => {}, count: async () => {} };
      ${main}`,
  });
  return [
    ...chains.flatMap(({ queue, producers }) => producers.map(({ file, line, schedule }) => `${queue} ${file}:${line} ${schedule.cron}`)),
    ...unresolved.map(({ file, line }) => `? ${file}:${line}`),
  ];
}

const BOTH = ['count times.ts:3 0 2 * * *', 'sweep times.ts:2 0 1 * * *'];
const TEMPLATE = 'export const crontab = `\n0 1 * * * sweep ?max=2\n0 2 * * * count {all:true}\n`';

for (const [form, times] of Object.entries({
  'a template': TEMPLATE,
  'a trimmed template': `${TEMPLATE}.trim()`,
  'a joined list': "export const crontab = [\n'0 1 * * * sweep',\n'0 2 * * * count',\n].join('\\n');",
  'a filtered list': "export const crontab = [\n'0 1 * * * sweep',\n'0 2 * * * count',\n].filter(Boolean).join('\\n');",
  'a sum of strings': "export const crontab =\n'0 1 * * * sweep\\n' +\n'0 2 * * * count\\n';",
  'a template with constants':
    "const [TASK, TIMES] = ['sweep', '0 2 * * *']; export const crontab = `\n0 1 * * * ${TASK}\n${TIMES} count`;",
  'a template with a comment': 'export const crontab = `# 0 2 * * * count\n0 1 * * * sweep\n0 2 * * * count`;',
}))
  test(`each schedule stands at its own line of ${form}`, () => {
    assert.deepEqual(schedulesOf(times), BOTH);
  });

test('a schedule stays at its line where the crontab is parsed first, or handed in', () => {
  assert.deepEqual(schedulesOf(TEMPLATE, 'run({ parsedCronItems: parseCrontab(crontab), taskList });'), BOTH);
  assert.deepEqual(schedulesOf(TEMPLATE, 'const start = (text) => run({ crontab: text, taskList });\nstart(crontab);'), BOTH);
  const items = "export const crontab = [\n{ task: 'sweep', match: '0 1 * * *' },\n{ task: 'count', match: '0 2 * * *' }];";
  assert.deepEqual(schedulesOf(items, 'run({ parsedCronItems: parseCronItems(crontab), taskList });'), BOTH);
});

test('a task with two schedules has two places', () => {
  assert.deepEqual(schedulesOf('export const crontab = `\n0 1 * * * sweep ?id=a\n0 1 * * * sweep ?id=b`;'), [
    'sweep times.ts:2 0 1 * * *',
    'sweep times.ts:3 0 1 * * *',
  ]);
});

test('a run-time part hides only what it stands for', () => {
  const times = 'export const crontab = `\n${process.env.WHEN} sweep\n0 2 * * * count {n:${process.env.N}}\n${process.env.MORE}`;';
  assert.deepEqual(schedulesOf(times), ['count times.ts:3 0 2 * * *', 'sweep times.ts:2 undefined', '? main.ts:3']);
});
