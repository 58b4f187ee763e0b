// Usage: node scripts/bench.mjs [--runs N] [--edits N] DIR...
// Prints each measure of speed and memory beside its baseline, taken in the same run. See docs/performance.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installIfNeeded } from './install.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '3' }, edits: { type: 'string', default: '1000' } },
});
if (positionals.length === 0) {
  console.error('Usage: npm run bench -- [--runs N] [--edits N] DIR...');
  process.exit(2);
}
installIfNeeded();
const { build } = await import('./build/targets.mjs');
if (!(await build(['cli', 'thread']))) process.exit(1);
const { bundle } = await import('./build/bundle.mjs');
const { measureChains, measureFolder, measureGrowth } = await import('./bench/measures.mjs');

const scratch = mkdtempSync(join(tmpdir(), 'jobtrail-bench-'));
const editorSide = join(scratch, 'editor-side.cjs');
await bundle('scripts/bench/editor-side.ts', '', { outfile: editorSide, plugins: [] });
const options = { runs: Number(values.runs), edits: Number(values.edits), scratch, editorSide };

function print(title, rows) {
  console.log(`\n${title}`);
  for (const { name, value, baseline, unit, target } of rows) {
    const shown = (amount) => `${amount.toFixed(unit === 's' ? 2 : 0)} ${unit}`.padStart(9);
    const ratio = value / baseline;
    console.log(
      `  ${name.padEnd(56)}${shown(value)} of${shown(baseline)} ${ratio.toFixed(3).padStart(7)}×  ${ratio <= target ? 'meets' : 'MISSES'} ${target}×`,
    );
  }
}

try {
  for (const folder of positionals) print(folder, measureFolder(resolve(folder), options));
  print('Generated workspaces', [...measureGrowth(options), ...measureChains(options)]);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
