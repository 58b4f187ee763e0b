// Drives the extension's analysis thread as the editor does: opens a folder, then types. Usage: editing.mjs EDITOR_SIDE DIR EDITS
// With `links` for EDITS, it stops as soon as the links are shown.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { root } from '../install.mjs';

const [editorSide, folder, edits] = process.argv.slice(2);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const peakMemory = () => process.resourceUsage().maxRSS / 1024;
const result = {};

const { ThreadClient, show } = createRequire(import.meta.url)(editorSide);

function onLinks(report) {
  show(report);
  Object.assign(result, { links: (performance.now() - opened) / 1000, linksMemory: peakMemory() });
  if (edits === 'links') process.stdout.write(JSON.stringify(result), () => process.exit(0));
}

const opened = performance.now();
const thread = new ThreadClient(join(root, 'dist/thread.js'), { folders: [folder] }, { onLinks });

async function scan(texts, wantsLinks) {
  const report = await thread.ask({ type: 'scan', changes: { texts, paths: new Set() }, wantsLinks });
  show(report);
  return report;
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
// A file that comes and goes beside a handler, as an unsaved one so that the folder stays as it is.
const listing = [];
for (const text of Number(edits) > 0 ? ['export const added = 1;\n', undefined, 'export const added = 2;\n'] : []) {
  const start = performance.now();
  await scan(new Map([[files[0].replace(/[^/]*$/, 'added-by-bench.ts'), text]]), false);
  listing.push((performance.now() - start) / 1000);
}
thread.dispose();

const tenth = Math.ceil(memory.length / 10);
console.log(
  JSON.stringify({
    ...result,
    edit: median(times),
    listing: median(listing),
    peakMemory: peakMemory(),
    earlyMemory: median(memory.slice(tenth, 2 * tenth)),
    lateMemory: median(memory.slice(-tenth)),
  }),
);
