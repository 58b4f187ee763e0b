import type { Place } from '../model/place';
import type { Grant } from '../model/process';
import { isEnvFile } from '../workspace/file-kinds';
import { positionsIn } from '../workspace/lines';
import { folderOf, foldersUp, nameOf } from '../workspace/paths';
import { perText } from '../workspace/per-text';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { interpolate } from './interpolate';
import { looksSecret } from '../model/secrets';
import { switchValue } from './secrets';

/** A variable that a file sets. It has no `value` where that is secret, private or not known. */
export interface Variable {
  value?: string;
  /** Its value where that is a folder's path. It only tells which mount a file is on, and is never reported. */
  folder?: string;
  at: Place;
}

const ASSIGNMENT = /^([ \t]*(?:export[ \t]+)?)([\w.-]+)[ \t]*(?:=|:(?= ))[ \t]*("(?:[^"\\]|\\[^])*"|'[^']*'|`[^`]*`|.*)/gm;
const MAX_VALUE = 2000;
const EXAMPLE = /example|sample|template|dist/;

const parsed = perText((text, file) => {
  const positionOf = positionsIn(text);
  const variables = new Map<string, Variable>();
  for (const { 1: lead = '', 2: name = '', 3: written = '', index } of text.matchAll(ASSIGNMENT)) {
    const plain = /^(["'`])([^]*)\1$/.exec(written)?.[2] ?? written.replace(/(^|\s)#.*/, '').trim();
    const value = written.startsWith("'") ? plain : interpolate(plain, (other) => variables.get(other)?.value);
    const at = { file, ...positionOf(index + lead.length) };
    variables.set(name, value === undefined || value.length > MAX_VALUE || looksSecret(name, value) ? { at } : { value, at });
  }
  return variables;
});

/** Whether a file is the user's own, by git's rules or by the convention of `.local`. */
export function isPersonal(workspace: Workspace, file: string): boolean {
  return workspace.isPrivate(file) || file.endsWith('.local');
}

/** The variables of an env file; of a personal one, the names alone. */
export function variablesIn(workspace: Workspace, file: string): ReadonlyMap<string, Variable> {
  const variables = parsed(workspace, file);
  return isPersonal(workspace, file) ? new Map([...variables].map(([name, { at }]) => [name, { at }])) : variables;
}

/** The value in the nearest committed env file that gives one, a real file before an example in the same folder. */
export function committedValue(workspace: Workspace, fromFile: string, name: string): { value: string; at: Place } | undefined {
  for (const file of committedEnvFiles(workspace, fromFile)) {
    const { value, at } = parsed(workspace, file).get(name) ?? {};
    if (value && at) return { value, at };
  }
  return undefined;
}

/** What the nearest example env file says of a variable; undefined where there is no example file. */
export function exampleGrant(workspace: Workspace, fromFile: string, name: string, isSwitch: boolean): Grant | undefined {
  const examples = committedEnvFiles(workspace, fromFile).filter((file) => EXAMPLE.test(nameOf(file)));
  for (const file of examples) {
    const variable = parsed(workspace, file).get(name);
    if (variable) return grantOf(name, variable, isSwitch);
  }
  return examples.length > 0 ? { given: 'no' } : undefined;
}

export function grantOf(name: string, variable: Variable, isSwitch: boolean): Grant {
  const value = isSwitch ? switchValue(name, variable.value) : undefined;
  return value === undefined ? { given: 'yes', at: variable.at } : { given: 'yes', value, at: variable.at };
}

const byFolder = new WeakMap<readonly string[], Map<string, string[]>>();

/** The env files that stand for a source file, best first. Those for tests do not. */
function committedEnvFiles(workspace: Workspace, fromFile: string): string[] {
  const files = workspace.files();
  let folders = byFolder.get(files);
  if (!folders) {
    byFolder.set(files, (folders = new Map<string, string[]>()));
    const usable = files.filter((file) => file.includes('env') && isEnvFile(file) && !/\b(test|testing|ci|e2e)\b/.test(nameOf(file)));
    for (const file of usable.sort((a, b) => rankOf(a) - rankOf(b))) remember(folders, folderOf(file), () => []).push(file);
  }
  return foldersUp(folderOf(fromFile))
    .flatMap((folder) => folders.get(folder) ?? [])
    .filter((file) => !isPersonal(workspace, file));
}

/** Real before example, then the plainest name. */
function rankOf(file: string): number {
  return (EXAMPLE.test(nameOf(file)) ? 1000 : 0) + nameOf(file).length;
}
