import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import { chromium as browserType } from 'playwright-core';
import { chromium, codeServer } from './programs';
import { checkout, scratchFolder } from './scratch';

export interface EditorOptions {
  /** Several make a multi-root workspace. */
  folders: string[];
  /** `vsix` packs what is in dist/ and installs it, as a user would; `development` loads the checkout. */
  extension?: 'vsix' | 'development';
  theme?: 'light' | 'dark' | 'contrast';
  /** Jobtrail's language. The workbench's own needs a language pack, which cannot be fetched offline. */
  locale?: 'en' | 'zh-CN';
  restricted?: boolean;
  settings?: Record<string, unknown>;
  viewport?: { width: number; height: number };
  /** A module that exports `run()`, for the extension host to run. It needs the `development` extension. */
  suite?: string;
  env?: Record<string, string>;
}

const THEMES = { light: 'Default Light Modern', dark: 'Default Dark Modern', contrast: 'Default High Contrast' };

export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.enableExperiments': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'git.enabled': false,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

const LOOPBACK_ONLY = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

let packed: Promise<string> | undefined;

/** The path of a .vsix of what is in dist/. */
export function packVsix() {
  return (packed ??= import('../../../scripts/build/vsix.mjs').then(async ({ writeVsix }) => {
    const path = join(scratchFolder(), 'jobtrail.vsix');
    await writeVsix(path);
    return path;
  }));
}

export function workspaceFile(folders: string[]) {
  const text = JSON.stringify({ folders: folders.map((path) => ({ path })) });
  return join(scratchFolder({ 'all.code-workspace': text }), 'all.code-workspace');
}

function addressOf(server): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      const address = /http:\/\/(127\.0\.0\.1:\d+)/.exec((output += chunk))?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(`code-server ended before it listened:\n${output}`)));
  });
}

function queryOf({ folders, extension, suite }: EditorOptions, address: string) {
  const remote = (path) => `vscode-remote://${address}${path}`;
  const payload = [['extensionDevelopmentPath', remote(checkout)], ...(suite ? [['extensionTestsPath', remote(suite)]] : [])];
  const query = {
    ...(folders.length === 1 ? { folder: folders[0] } : { workspace: workspaceFile(folders) }),
    ...(extension === 'development' ? { payload: JSON.stringify(payload) } : {}),
  };
  return Object.entries(query)
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
    .join('&');
}

/** Starts a real VS Code (code-server) with Jobtrail, and opens it in Chromium. Build first. Call `close` at the end. */
export async function startEditor(options: EditorOptions) {
  const { extension = 'vsix', theme = 'dark', locale = 'auto', viewport = { width: 1400, height: 860 } } = options;
  const settings = { ...QUIET_SETTINGS, 'workbench.colorTheme': THEMES[theme], 'jobtrail.language': locale, ...options.settings };
  const home = scratchFolder({ 'user/User/settings.json': JSON.stringify(settings) });
  const paths = [
    '--config',
    join(home, 'config.yaml'),
    '--user-data-dir',
    join(home, 'user'),
    '--extensions-dir',
    join(home, 'extensions'),
  ];
  const env = {
    ...process.env,
    // The launcher takes the first `node` on the PATH, and needs the one that came with it.
    PATH: dirname(codeServer) + delimiter + process.env.PATH,
    EXTENSIONS_GALLERY: '{}',
    XDG_CACHE_HOME: join(home, 'cache'),
    XDG_DATA_HOME: join(home, 'data'),
    // Set in a VS Code terminal, where it would hand the command to that window.
    VSCODE_IPC_HOOK_CLI: undefined,
    ...options.env,
  };
  if (extension === 'vsix') execFileSync(codeServer, [...paths, '--install-extension', await packVsix()], { env, stdio: 'pipe' });

  const flags = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  const server = spawn(codeServer, [...paths, ...flags, ...(options.restricted ? [] : ['--disable-workspace-trust'])], {
    env,
    detached: true,
  });
  const exited = once(server, 'exit');
  const stopServer = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.prependOnceListener('exit', stopServer);
  let browser;

  async function close() {
    await browser?.close();
    stopServer();
    await exited;
  }

  try {
    const address = await addressOf(server);
    browser = await browserType.launch({ executablePath: chromium, args: LOOPBACK_ONLY });
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(90_000);
    await page.goto(`http://${address}/?${queryOf({ ...options, extension }, address)}`);
    await page.locator('.monaco-workbench .statusbar').waitFor();
    return { page, logs: join(home, 'user', 'logs'), close };
  } catch (error) {
    await close();
    throw error;
  }
}
