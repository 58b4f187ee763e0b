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

const RUN = "import { run } from 'graphile-worker';\n";

for (const [form, files, folder = 'src/jobs', start = 'node src/main.js'] of [
  ['given to run', { 'src/main.js': RUN + 'run({ taskDirectory: `${__dirname}/jobs` });' }],
  ['given by a relative path', { 'src/main.js': RUN + "run({ taskDirectory: './src/jobs' });" }],
  ['given under another name', { 'src/main.js': "import { runOnce as go } from 'graphile-worker';\ngo({ taskDirectory: 'src/jobs' });" }],
  ['left to its default', { 'src/main.js': RUN + 'run({ concurrency: 2 });' }, 'tasks'],
  [
    'handed to a wrapper',
    {
      'src/main.js': "import { start } from './start';\nstart(`${__dirname}/jobs`);",
      'src/start.js': RUN + 'export const start = (taskDirectory) => run({ taskDirectory });',
    },
  ],
  ['in a preset', { 'src/main.js': RUN + "run({ preset: { worker: { taskDirectory: 'src/jobs' } } });" }],
  [
    "in the command's config",
    { 'graphile.config.js': 'export default { worker: { taskDirectory: `${__dirname}/src/jobs` } };' },
    'src/jobs',
    'graphile-worker',
  ],
] as const)
  test(`a task folder ${form} is loaded by the runner's process`, () => {
    const report = scan({
      'package.json': JSON.stringify({ dependencies: { 'graphile-worker': '0.16.6' } }),
      Procfile: `web: node src/web.js\nworker: ${start}`,
      'src/web.js': "import { quickAddJob } from 'graphile-worker'; quickAddJob({}, 'sweep', {});",
      [`${folder}/sweep.js`]: 'export default async () => {};',
      ...files,
    });
    const [{ name, imports }, ...others] = chainOf(report, 'graphile-worker:sweep').consumers[0].processes;
    assert.deepEqual([name, others], ['worker', []]);
    if ('src/main.js' in files) assert.deepEqual(imports, [{ file: 'src/main.js', line: 2 }]);
  });
