import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

function isInstalled() {
  const locked = existsSync(join(root, 'package-lock.json')) ? readJson('package-lock.json').packages : {};
  return Object.keys(readJson('package.json').devDependencies).every((name) => {
    const folder = `node_modules/${name}`;
    if (!existsSync(join(root, folder, 'package.json'))) return false;
    return !locked[folder] || locked[folder].version === readJson(`${folder}/package.json`).version;
  });
}

/** Lets every npm script work on a fresh clone. Scripts import their packages only after calling this. */
export function installIfNeeded() {
  if (isInstalled()) return;
  console.error('Installing the dependencies…');
  // The last three flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down in the environment.
  const command = 'npm ci --ignore-scripts --no-audit --no-fund --include=dev --global=false --dry-run=false';
  const { status } = spawnSync(`${command} --prefix .`, { cwd: root, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
