import { foldersUp } from './paths';
import { escapeWord } from './patterns';

// Lock files run to megabytes and a scan asks for a few names, so they are searched, not parsed.

export interface LockQuestion {
  name: string;
  /** The folder of the asking package, relative to the lock file. */
  importer: string;
  /** That package's name, and its range for the dependency. */
  importerName: string | undefined;
  range: string | undefined;
}

const VERSION = String.raw`(\d+\.\d+\.\d+(?:-[\w.-]+)?)`;

/** The versions that a lock file may give the importer: one where it says so, else all that it holds. */
export function lockedVersions(lockName: string, text: string, question: LockQuestion): string[] {
  if (lockName === 'pnpm-lock.yaml') return pnpm(text, question);
  if (lockName === 'yarn.lock') return yarn(text, question);
  return lockName === 'bun.lock' ? bun(text, question) : npm(text, question);
}

function captured(text: string, pattern: string): string[] {
  return [...text.matchAll(new RegExp(pattern, 'gm'))].flatMap((match) => match[1] ?? []);
}

/** The lines under a YAML key that stands at exactly this indentation. */
function block(text: string, indent: number, key: string): string | undefined {
  const start = new RegExp(`^ {${indent}}['"]?${escapeWord(key)}['"]?:[ \\t]*\\r?\\n`, 'm').exec(text);
  if (!start) return undefined;
  const rest = text.slice(start.index + start[0].length);
  const end = rest.search(new RegExp(`^ {0,${indent}}[^\\s#]`, 'm'));
  return end < 0 ? rest : rest.slice(0, end);
}

function npm(text: string, { name, importer }: LockQuestion): string[] {
  const entry = (key: string): string[] => captured(text, String.raw`"${escapeWord(key)}":\s*\{[^{}]*?"version":\s*"${VERSION}"`);
  for (const folder of foldersUp(importer)) {
    const found = entry(`${folder && `${folder}/`}node_modules/${name}`);
    if (found.length > 0) return found;
  }
  return entry(name);
}

function pnpm(whole: string, { name, importer }: LockQuestion): string[] {
  // A first YAML document may lock pnpm itself.
  const text = whole.slice(whole.lastIndexOf('\n---') + 1);
  const importers = block(text, 0, 'importers');
  const key = `['"]?${escapeWord(name)}['"]?`;
  const dependency = String.raw`^ +${key}:\s+(?:specifier:.*\s+version: )?['"]?${VERSION}`;
  const sections =
    importers === undefined
      ? [block(text, 0, 'dependencies'), block(text, 0, 'devDependencies')]
      : foldersUp(importer).map((folder) => block(importers, 2, folder || '.'));
  for (const section of sections) {
    // Version 5 lists the ranges first, under `specifiers`.
    const found = captured(section ?? '', dependency).at(-1);
    if (found !== undefined) return [found];
  }
  return captured(text, String.raw`^ {2}['"]?/?${escapeWord(name)}[@/]${VERSION}`);
}

function yarn(text: string, { name, range }: LockQuestion): string[] {
  const entries = [...text.matchAll(new RegExp(String.raw`^("?${escapeWord(name)}@.*):\s+version:? "?${VERSION}`, 'gm'))];
  const asked = entries.filter(([, ranges = '']) =>
    ranges
      .replaceAll('"', '')
      .split(', ')
      .some((key) => key === `${name}@${range}` || key === `${name}@npm:${range}`),
  );
  return (asked.length > 0 ? asked : entries).flatMap((entry) => entry[2] ?? []);
}

function bun(text: string, { name, importerName }: LockQuestion): string[] {
  const entry = (key: string): string[] => captured(text, String.raw`"${escapeWord(key)}":\s*\["${escapeWord(name)}@${VERSION}`);
  const own = importerName === undefined ? [] : entry(`${importerName}/${name}`);
  return own.length > 0 ? own : entry(name);
}

/** The range that `pnpm-workspace.yaml` gives a package in a catalog; `''` is the default catalog. */
export function catalogRange(text: string, catalog: string, name: string): string | undefined {
  const catalogs = block(text, 0, 'catalogs') ?? '';
  const named = block(catalogs, /^( +)[^\s#]/m.exec(catalogs)?.[1]?.length ?? 2, catalog || 'default');
  const section = named ?? (catalog === '' || catalog === 'default' ? block(text, 0, 'catalog') : undefined);
  return captured(section ?? '', String.raw`^ +['"]?${escapeWord(name)}['"]?: *['"]?([^'"#\r\n]+)`)[0]?.trim();
}
