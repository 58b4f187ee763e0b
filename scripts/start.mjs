// Usage: node scripts/start.mjs [DIR]. Opens DIR, or the bundled example, in VS Code with the extension loaded.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { installIfNeeded, root } from './install.mjs';

const isWindows = process.platform === 'win32';

function findVsCode() {
  const names = ['code', 'code-insiders', 'codium'].map((name) => (isWindows ? `${name}.cmd` : name));
  const onPath = names.flatMap((name) =>
    (process.env.PATH ?? '')
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => join(folder, name)),
  );
  // On macOS the command is not on the PATH until the user puts it there.
  const macApps = ['/', homedir()].map((base) => join(base, 'Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'));
  return [...onPath, ...macApps].find((path) => existsSync(path));
}

function openInVsCode(folder) {
  const command = findVsCode();
  if (!command) return false;
  const line = [command, '--new-window', `--extensionDevelopmentPath=${resolve(root)}`, folder];
  // Windows starts a .cmd file only through its shell.
  const { status } = isWindows
    ? spawnSync(line.map((word) => `"${word}"`).join(' '), { stdio: 'inherit', shell: true })
    : spawnSync(command, line.slice(1), { stdio: 'inherit' });
  return status === 0;
}

// npm runs scripts in the checkout; INIT_CWD is where the user typed the command.
const folder = process.argv[2] ? resolve(process.env.INIT_CWD ?? '.', process.argv[2]) : join(root, 'test', 'example');
if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`${folder} is not a folder.`);
  process.exit(2);
}

installIfNeeded();
const { build } = await import('./build/targets.mjs');
if (!(await build())) process.exit(1);

if (openInVsCode(folder)) {
  console.log(`Opened ${folder} in VS Code. The Jobtrail view is in the activity bar.`);
} else {
  const { status } = spawnSync(process.execPath, [join(root, 'dist', 'cli.js'), 'scan', folder], { stdio: 'inherit' });
  console.log('\nVS Code could not be started here, so the chains are printed above. To use Jobtrail in the editor:');
  console.log('  npm run package\n  code --install-extension jobtrail.vsix');
  process.exit(status ?? 1);
}
