// Drives the extension's analysis thread as the editor does: opens a folder, then types. Usage: editing.mjs DIR EDITS
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { root } from '../install.mjs';

const [folder, edits] = process.argv.slice(2);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const peakMemory = () => process.resourceUsage().maxRSS / 1024;
const result = {};

const opened = performance.now();
const thread = new Worker(join(root, 'dist/thread.js'), {
  workerData: { folders: [folder], cancelled: new Int32Array(new SharedArrayBuffer(4)) },
});

function scan(texts, wantsLinks) {
  return new Promise((resolve, reject) => {
    thread.removeAllListeners('message').on('message', (reply) => {
      if (reply.type === 'links') Object.assign(result, { links: (performance.now() - opened) / 1000, linksMemory: peakMemory() });
      else if (reply.type === 'answer') resolve(reply.value);
      else if (reply.type === 'error') reject(new Error(reply.stack));
    });
    thread.postMessage({ type: 'scan', changes: { texts, paths: new Set() }, wantsLinks });
  });
}

// The files that people edit with the tool open: those that hold a producer or a handler, each in turn.
const { chains } = await scan(new Map(), true);
const files = [
  ...new Set(
    chains.flatMap(({ producers, consumers }) => [...producers, ...consumers.map(({ handler }) => handler)]).map(({ file }) => file),
  ),
];
const times = [];
const memory = [];
for (let edit = 0; edit < Number(edits); edit += 1) {
  const file = files[(edit * 7) % files.length];
  const start = performance.now();
  await scan(new Map([[file, `// edit ${edit}\n${readFileSync(join(folder, file), 'utf8')}`]]), false);
  times.push((performance.now() - start) / 1000);
  memory.push(process.memoryUsage.rss() / 2 ** 20);
}
await thread.terminate();

const tenth = Math.ceil(memory.length / 10);
console.log(
  JSON.stringify({
    ...result,
    edit: median(times),
    peakMemory: peakMemory(),
    earlyMemory: median(memory.slice(tenth, 2 * tenth)),
    lateMemory: median(memory.slice(-tenth)),
  }),
);
