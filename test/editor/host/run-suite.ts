import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { QUIET_SETTINGS, startEditor, workspaceFile } from './code-server';
import { noBrowserEditor } from './programs';
import { checkout, scratchFolder } from './scratch';

const PATIENCE_MS = 600_000;

/** Desktop VS Code, where there is a screen for it and it can be downloaded. Naming a code-server chooses that instead. */
async function desktopEditor() {
  const hasScreen = process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (!hasScreen || process.env.JOBTRAIL_CODE_SERVER) return undefined;
  return downloadAndUnzipVSCode({ cachePath: join(checkout, '.vscode-test') }).catch(() => undefined);
}

/**
 * Runs a suite inside the extension host of a real VS Code, and returns its results, or why there is no editor to run it in.
 * The suite writes its results to a file, since code-server hands back no exit status.
 */
export async function runSuite(source: string, folders: string[]): Promise<{ name: string; error?: string }[] | string> {
  const home = scratchFolder({ 'user/User/settings.json': JSON.stringify(QUIET_SETTINGS) });
  const suite = join(home, 'suite.js');
  const env = { JOBTRAIL_TEST_RESULTS: join(home, 'results.json'), XDG_CACHE_HOME: join(home, 'cache') };
  buildSync({ entryPoints: [source], outfile: suite, bundle: true, platform: 'node', external: ['vscode'] });

  const vscodeExecutablePath = await desktopEditor();
  if (vscodeExecutablePath) {
    const launchArgs = [workspaceFile(folders), `--user-data-dir=${join(home, 'user')}`, `--extensions-dir=${join(home, 'extensions')}`];
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: checkout,
      extensionTestsPath: suite,
      extensionTestsEnv: env,
      launchArgs,
    });
  } else if (noBrowserEditor) {
    return `desktop VS Code could not be downloaded or has no screen, and the fallback ${noBrowserEditor}`;
  } else {
    const editor = await startEditor({ folders, extension: 'development', suite, env });
    for (const deadline = Date.now() + PATIENCE_MS; !existsSync(env.JOBTRAIL_TEST_RESULTS) && Date.now() < deadline;) await sleep(200);
    await editor.close();
  }
  return JSON.parse(readFileSync(env.JOBTRAIL_TEST_RESULTS, 'utf8'));
}
