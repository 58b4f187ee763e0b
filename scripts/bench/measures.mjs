import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../install.mjs';

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Runs a script in a process of its own. It prints JSON; the process's whole time is added as `seconds`. */
function run(script, args, cache) {
  const start = performance.now();
  const env = { ...process.env, JOBTRAIL_CACHE: cache };
  const output = execFileSync(
    process.execPath,
    [...(script.includes('baselines') ? ['--max-old-space-size=8192'] : []), join(root, script), ...args],
    { env, maxBuffer: 2 ** 30 },
  );
  return { seconds: (performance.now() - start) / 1000, ...JSON.parse(output) };
}

/** The runs take turns, so that a busy moment does not fall on one measure alone. */
function medians(runs, once) {
  const rounds = Array.from({ length: runs }, once);
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]));
}

/** Past this many files a workspace has the targets of a large one, and is not given to ts-morph, which would load all of it at once. */
const LARGE = 5000;

export function measureFolder(folder, { runs, edits, scratch, editorSide }) {
  const cache = join(scratch, 'cache');
  const found = medians(runs, () => {
    rmSync(cache, { recursive: true, force: true });
    const cold = run('dist/cli.js', ['scan', folder, '--no-cache', '--format', 'json'], cache);
    const parsing = run('scripts/bench/baselines.mjs', ['parse', folder], cache);
    const opened = run('scripts/bench/editing.mjs', [editorSide, folder, '0'], cache);
    return {
      cold: cold.seconds,
      parsing: parsing.seconds,
      files: parsing.count,
      morph: parsing.count > LARGE ? 0 : run('scripts/bench/baselines.mjs', ['references', folder], cache).seconds,
      links: opened.links,
      memory: opened.peakMemory,
      reopened: run('scripts/bench/editing.mjs', [editorSide, folder, 'links'], cache).links,
    };
  });
  rmSync(cache, { recursive: true, force: true });
  const editing = run('scripts/bench/editing.mjs', [editorSide, folder, String(edits)], cache);
  const isLarge = found.files > LARGE;
  const megabytes = isLarge ? 700 : 600;
  return [
    { name: 'Cold scan, against parsing every file', value: found.cold, baseline: found.parsing, unit: 's', target: isLarge ? 0.3 : 0.4 },
    ...(isLarge
      ? []
      : [{ name: 'Cold scan, against references in ts-morph', value: found.cold, baseline: found.morph, unit: 's', target: 0.5 }]),
    { name: 'Cold until the links, against parsing every file', value: found.links, baseline: found.parsing, unit: 's', target: 0.2 },
    { name: 'Update after an edit (median), against the cold scan', value: editing.edit, baseline: found.cold, unit: 's', target: 0.05 },
    {
      name: 'Update after a new or deleted file, against the cold scan',
      value: editing.listing,
      baseline: found.cold,
      unit: 's',
      target: 0.1,
    },
    { name: 'Reopening, against the cold scan', value: found.reopened, baseline: found.cold, unit: 's', target: 0.2 },
    { name: 'Peak memory until the links', value: editing.linksMemory, baseline: megabytes, unit: 'MB', target: 1 },
    { name: 'Peak memory of the first scan', value: found.memory, baseline: megabytes, unit: 'MB', target: 1 },
    { name: `Peak memory over ${edits} edits`, value: editing.peakMemory, baseline: megabytes, unit: 'MB', target: 1 },
    {
      name: 'Memory in the last tenth of the edits, against the second',
      value: editing.lateMemory,
      baseline: editing.earlyMemory,
      unit: 'MB',
      target: 1.1,
    },
  ];
}

/** Each feature has a route, a service that enqueues through a shared wrapper, a worker, and a file that is none of these. */
function generate(folder, features) {
  mkdirSync(folder, { recursive: true });
  const write = (file, text) => writeFileSync(join(folder, file), text);
  write(
    'jobs.ts',
    "import { Queue } from 'bullmq';\nexport const enqueue = (name: string, data: object) => new Queue(name).add('run', data);\n",
  );
  for (let n = 0; n < features; n += 1) {
    write(
      `route${n}.ts`,
      `import express from 'express';\nimport { order${n} } from './service${n}';\nexpress().post('/orders/${n}', (request) => order${n}(request.body.id));\n`,
    );
    write(`service${n}.ts`, `import { enqueue } from './jobs';\nexport const order${n} = (id: string) => enqueue('queue-${n}', { id });\n`);
    write(
      `worker${n}.ts`,
      `import { Worker } from 'bullmq';\nnew Worker('queue-${n}', async (job) => { await fetch(process.env.HOOK_${n} + job.data.id); });\n`,
    );
    write(
      `view${n}.ts`,
      Array.from({ length: 40 }, (_, line) => `export const label${n}x${line} = (text: string) => text.trim() + ${line};\n`).join(''),
    );
  }
  return folder;
}

export function measureGrowth({ runs, scratch, editorSide }) {
  const cache = join(scratch, 'cache');
  const [small, large] = [100, 1000].map((features) => {
    const folder = generate(join(scratch, `generated-${features}`), features);
    return medians(runs, () => {
      rmSync(cache, { recursive: true, force: true });
      const { seconds, peakMemory } = run('scripts/bench/editing.mjs', [editorSide, folder, '0'], cache);
      return { seconds, peakMemory };
    });
  });
  return [
    { name: 'Time for 4,000 files, against 400', value: large.seconds, baseline: small.seconds, unit: 's', target: 12 },
    { name: 'Memory for 4,000 files, against 400', value: large.peakMemory, baseline: small.peakMemory, unit: 'MB', target: 12 },
  ];
}

const HEAD = "import { Queue, Worker } from 'bullmq';\n";
const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

/** One queue, whose worker has a `case` for each job. */
const oneSwitch = (jobs) => ({
  'send.ts': `${HEAD}const queue = new Queue('work');\n${times(jobs, (n) => `export const send${n} = (id) => queue.add('job-${n}', { id });`)}`,
  'work.ts': `${HEAD}new Worker('work', async (job) => { switch (job.name) {\n${times(jobs, (n) => `case 'job-${n}': return fetch('/${n}/' + job.data.id);`)}\n} });`,
});

/** Files of ten queues, each with a producer and a worker. */
function manyQueues(queues) {
  const chain = (n) =>
    `new Queue('queue-${n}').add('run', { id: 1 });\nnew Worker('queue-${n}', async (job) => fetch('/${n}/' + job.data.id));`;
  return Object.fromEntries(
    Array.from({ length: queues / 10 }, (_, file) => [`jobs${file}.ts`, HEAD + times(10, (n) => chain(file * 10 + n))]),
  );
}

function withRecords(jobs) {
  const record = (n) => ({
    name: `job-${n % jobs}`,
    id: String(n),
    data: { id: n },
    opts: {},
    attemptsMade: 1,
    failedReason: 'fetch failed',
  });
  return { ...oneSwitch(jobs), 'records.json': JSON.stringify(Array.from({ length: 10_000 }, (_, n) => record(n))) };
}

/** How the time of a command grows with the number of chains. */
export function measureChains({ runs, scratch }) {
  const scan = (folder) => ['scan', folder];
  const explain = (folder) => ['explain', join(folder, 'records.json'), folder];
  return [
    ['Time for 5,000 chains, against 500', manyQueues, [500, 5000], scan, 12],
    ['Time for a switch of 2,000 cases, against 200', oneSwitch, [200, 2000], scan, 12],
    ['10,000 records on a queue of 300 jobs, against 30', withRecords, [30, 300], explain, 3],
  ].map(([name, filesFor, sizes, command, target]) => {
    const [baseline, value] = sizes.map((size) => {
      const folder = join(scratch, `${filesFor.name}-${size}`);
      mkdirSync(folder, { recursive: true });
      for (const [file, text] of Object.entries(filesFor(size))) writeFileSync(join(folder, file), text);
      const args = [...command(folder), '--no-cache', '--format', 'json'];
      return medians(runs, () => ({ seconds: run('dist/cli.js', args, join(scratch, 'cache')).seconds })).seconds;
    });
    return { name, value, baseline, unit: 's', target };
  });
}
