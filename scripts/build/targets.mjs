import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { require as requireTypeScript } from 'tsx/cjs/api';
import { root } from '../install.mjs';
import { bundle, dist } from './bundle.mjs';
import { writeNotices } from './notices.mjs';
import { buildSharedPackages } from './shared-packages.mjs';

/** Each target returns the files that it took from elsewhere, for the licence notices. */
const TARGETS = {
  async cli() {
    const inputs = await bundle('src/cli/main.ts', 'cli.js', { banner: { js: '#!/usr/bin/env node' }, external: ['./mcp.js'] });
    chmodSync(join(dist, 'cli.js'), 0o755);
    return inputs;
  },
  mcp: () => bundle('src/cli/mcp/server.ts', 'mcp.js'),
  extension: () => bundle('src/extension/main.ts', 'extension.js', { external: ['vscode'] }),
  thread: () => bundle('src/scan/thread.ts', 'thread.js'),
  async panel() {
    const icons = ['codicon.css', 'codicon.ttf'].map((file) => {
      const source = `node_modules/@vscode/codicons/dist/${file}`;
      copyFileSync(join(root, source), join(dist, file));
      return source;
    });
    const browser = { platform: 'browser', format: 'iife', target: 'es2022', mainFields: ['browser', 'module', 'main'] };
    const pages = await Promise.all([bundle('src/panel/main.ts', 'panel.js', browser), bundle('src/panel/map/main.ts', 'map.js', browser)]);
    return [...icons, ...pages.flat()];
  },
  async schema() {
    const { configJsonSchema } = requireTypeScript('../../src/workspace/config.ts', import.meta.url);
    writeFileSync(join(dist, 'config.schema.json'), `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
    return [];
  },
};

/** Builds the named targets, or all. One that fails does not stop the others; the result says whether all were built. */
export async function build(names = []) {
  const unknown = names.find((name) => !Object.hasOwn(TARGETS, name));
  if (unknown) throw new Error(`There is no target "${unknown}". The targets are ${Object.keys(TARGETS).join(', ')}.`);
  mkdirSync(dist, { recursive: true });
  const chosen = names.length > 0 ? names : Object.keys(TARGETS);
  const results = await Promise.allSettled([buildSharedPackages(), ...chosen.map((name) => TARGETS[name]())]);
  const failures = results.filter(({ status }) => status === 'rejected');
  // esbuild has printed its own errors.
  for (const { reason } of failures) if (!reason.errors) console.error(reason.message);
  if (names.length === 0) writeNotices(results.flatMap(({ value }) => value ?? []));
  return failures.length === 0;
}
