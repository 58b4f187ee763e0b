import { nameOf } from './paths';

export const LOCK_FILES = ['pnpm-lock.yaml', 'package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'bun.lock'] as const;
export const CONFIG_FILE = '.jobtrail/config.json';

/** Folders that tools own. They are never entered. */
export const TOOL_FOLDERS: ReadonlySet<string> = new Set([
  'node_modules',
  'bower_components',
  'jspm_packages',
  '.git',
  '.hg',
  '.svn',
  '.yarn',
  '.pnpm-store',
  '.next',
  '.nuxt',
  '.output',
  '.svelte-kit',
  '.astro',
  '.angular',
  '.turbo',
  '.nx',
  '.cache',
  '.parcel-cache',
  '.vercel',
  '.netlify',
  '.serverless',
  '.aws-sam',
  'cdk.out',
  '.sst',
  '.trigger',
  '.wrangler',
  '.terraform',
  '.nyc_output',
  '.vscode-test',
  '.idea',
  '.venv',
  '__pycache__',
]);

// Among an application's sources, a folder such as `lab-tests` is a feature, unless its name gives a kind of test.
const TEST_FOLDER =
  /(^|\/)(tests?|__tests?__|e2e|cypress|[\w.-]+[-_]e2e|e2e-[\w-]+|(unit|integration|e2e|acceptance|functional|smoke)[-_]tests|(?<!\b(src|app)\/.*)[\w.-]+[-_]tests)\//;
const TEST_NAME = /\.([a-z]*test|spec|unit|e2e|cy|bench|[a-z\d]+-(spec|test))\.[cm]?[jt]sx?$/;
// Deeper down, `testing` may be a feature of the application.
const SUPPORT_FOLDER =
  /(^|\/)(mocks|fixtures|__(mocks?|fixtures?|snapshots|stories)__|\.storybook|test-?(utils|helpers|data|kit)|src\/testing)\//i;
const SUPPORT_NAME =
  /(\.(stories|story|mocks?|fixtures?)|(^|\/)(setupTests|test-?(utils|setup|helpers)|(jest|vitest)\.setup))\.[cm]?[jt]sx?$/i;
// Where the path is the URL, `test` is a word of the URL.
const ROUTE = /(^|\/)(app\/.*\/(route|page)|pages\/api\/[^.]*)\.[jt]sx?$/;

export function isSource(file: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(file);
}

/** A program with no file ending that its first line has Node.js run, such as `bin/worker`. */
export const isNodeScript = (file: string, read: (file: string) => string | undefined): boolean =>
  /(^|\/)(bin|scripts?)\/[\w-]+$/.test(file) && /^#!.*\bnode\b/.test(read(file) ?? '');

export function isLockFile(file: string): boolean {
  return (LOCK_FILES as readonly string[]).includes(nameOf(file));
}

/** `.env`, `.env.local`, `.env-example`, `worker.env`, `env.sample`. */
export function isEnvFile(file: string): boolean {
  return (
    /^\.env([.\-_].*)?$|\.env(\.(example|sample|template|dist))?$|^env\.(example|sample)$/.test(nameOf(file)) &&
    !isSource(file) &&
    !/\.(json|ya?ml|md)$/.test(file)
  );
}

export const COMPOSE_OVERRIDE = /^(docker-)?compose\.override\.ya?ml$/;

/** A file that gives processes their variables, so that it is listed, as private, even where git ignores it. */
export function setsVariables(file: string): boolean {
  return isEnvFile(file) || COMPOSE_OVERRIDE.test(nameOf(file));
}

/** The files of git's own that say which files are ignored. */
export function isGitState(path: string): boolean {
  return /(^|\/)\.git\/(index|info\/exclude)$/.test(path);
}

/** A source file that pm2 may be started with. Like any deployment file, it is read as text and not by the evaluator. */
function mayListProcesses(file: string): boolean {
  return isSource(file) && /\.config\.[cm]?js$|ecosystem[^/]*$/.test(file);
}

/** The config of a bundler or of Babel, which may give paths an alias. */
export function isBuildConfig(file: string): boolean {
  return /(^|\/)(\.babelrc(\.\w+)?|(vite|webpack|rspack|rsbuild|babel|nuxt|nitro|svelte|astro)(\.[\w-]+)+\.([cm]?[jt]s|json))$/.test(file);
}

/** Whether a change to this file can change what other files' imports mean, which files count, or which processes run them. */
export function shapesWorkspace(file: string): boolean {
  return (
    /^(package\.json|[tj]sconfig.*\.json|pnpm-workspace\.yaml|\.gitignore)$/.test(nameOf(file)) ||
    isLockFile(file) ||
    mayListProcesses(file) ||
    isBuildConfig(file) ||
    file.endsWith(CONFIG_FILE)
  );
}

/** `slack.integration.ts` may well be application code. Beside a `slack.ts`, it is that file's test. */
function isIntegrationTest(path: string, exists: (path: string) => boolean): boolean {
  const tested = path.replace(/\.integration(\.[cm]?[jt]sx?)$/, '$1');
  return tested !== path && exists(tested);
}

/** A NestJS feature that is called `test` has its module and its controller in a folder of that name. */
function isOfTestFeature(path: string, exists: (path: string) => boolean): boolean {
  const [, above = '', name] = /^((?:.*\/)?src\/(?:.*\/)?)(tests?)\//.exec(path) ?? [];
  return (
    name !== undefined && !TEST_FOLDER.test(above) && ['module', 'controller'].every((part) => exists(`${above}${name}/${name}.${part}.ts`))
  );
}

export type FileKind = 'application' | 'test' | 'left-out';

/** `path` is relative to the scanned folder, and so is the argument of `exists`. */
export function kindOf(path: string, exists: (path: string) => boolean): FileKind {
  if (/\.d\.[cm]?ts$/.test(path) || isBuildOutput(path, exists)) return 'left-out';
  if (TEST_NAME.test(path) || isIntegrationTest(path, exists)) return 'test';
  if (ROUTE.test(path) && !path.includes('__')) return 'application';
  if (SUPPORT_FOLDER.test(path) || SUPPORT_NAME.test(path)) return 'left-out';
  return TEST_FOLDER.test(path) && !isOfTestFeature(path, exists) ? 'test' : 'application';
}

function isBuildOutput(path: string, exists: (path: string) => boolean): boolean {
  const isScript = /\.[cm]?js$/.test(path);
  if (isScript && exists(path.replace(/js$/, 'ts'))) return true;
  for (const match of path.matchAll(/(?<=^|\/)(dist|build|out|coverage|storybook-static)\//g)) {
    const parent = path.slice(0, match.index);
    if (parent !== '' && !exists(`${parent}package.json`)) continue;
    // `build/` also holds hand-written things, such as Dockerfiles and TypeScript.
    if (match[1] === 'dist' || isScript) return true;
  }
  return false;
}

export const REPRODUCTION_MARK = '// jobtrail reproduction, version 1';

/** A script that Jobtrail has written to run one job. The queue that it makes is not the application's. */
export const isReproduction = (text: string): boolean => text.startsWith(REPRODUCTION_MARK);

export function isMinified(file: string, text: string): boolean {
  if (!/\.[cm]?js$/.test(file)) return false;
  if (/\.min\.[cm]?js$/.test(file)) return true;
  // What webpack and ncc write is a bundle even where it is not minified.
  if (/^(#!.*\n)?\/\*{6}\/ .*webpackBootstrap/.test(text.slice(0, 200))) return true;
  if (text.length < 10_000 || text.length / text.split('\n').length < 500) return false;
  // One long line of data, such as an inlined image, is not a bundle.
  return text.split(/[;{]/).length > text.length / 200;
}
