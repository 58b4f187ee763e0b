// Usage: node scripts/test.mjs [PATH...], where a path is a test file or a folder of them. The default is all of test/.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { installIfNeeded, root } from './install.mjs';

function testsIn(path) {
  if (statSync(path).isFile()) return [path];
  return readdirSync(path, { recursive: true })
    .map((file) => join(path, file))
    .filter((file) => file.endsWith('.test.ts') && !file.startsWith(join(root, 'test', 'example') + sep))
    .sort();
}

installIfNeeded();
const { build } = await import('./build/targets.mjs');
if (!(await build())) process.exit(1);

const paths = process.argv.length > 2 ? process.argv.slice(2) : ['test'];
const reporters = ['spec', new URL('report-skips.mjs', import.meta.url).href].flatMap((reporter) => [
  `--test-reporter=${reporter}`,
  '--test-reporter-destination=stdout',
]);
const files = paths.flatMap((path) => testsIn(resolve(root, path)));
const { status } = spawnSync(process.execPath, ['--import', 'tsx', '--test', ...reporters, ...files], { cwd: root, stdio: 'inherit' });
process.exit(status ?? 1);
