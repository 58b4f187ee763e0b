import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../install.mjs';
import { bundle, dist, SHARED_PACKAGES } from './bundle.mjs';
import { PARSER_FILE, parserOptions } from './parser.mjs';

const STAMP = join(root, 'node_modules/.cache/jobtrail/shared-packages.json');
const STAMPED_FILES = ['package-lock.json', 'scripts/build/bundle.mjs', 'scripts/build/parser.mjs', 'scripts/build/shared-packages.mjs'];

/** What these packages require only for features that Jobtrail never calls. */
const OPTIONAL_IMPORTS = ['source-map-support', '@typescript/native', 'tsrs'];

/** Minifying the compiler is most of a build, so it is done again only when the lock file or the recipe changes. */
export async function buildSharedPackages() {
  const key = STAMPED_FILES.reduce((hash, file) => hash.update(readFileSync(join(root, file))), createHash('sha256')).digest('hex');
  const last = existsSync(STAMP) ? JSON.parse(readFileSync(STAMP, 'utf8')) : undefined;
  if (last?.key === key && [...Object.values(SHARED_PACKAGES), PARSER_FILE].every((file) => existsSync(join(dist, file))))
    return last.inputs;

  const options = { minify: true, mainFields: ['main'], external: OPTIONAL_IMPORTS, logLevel: 'error' };
  const inputs = (await Promise.all(Object.entries(SHARED_PACKAGES).map(([name, file]) => bundle(name, file, options)))).flat();
  await bundle(undefined, PARSER_FILE, { ...options, ...parserOptions() });
  mkdirSync(dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, JSON.stringify({ key, inputs }));
  return inputs;
}
