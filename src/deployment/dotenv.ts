import type { Place } from '../model/place';
import type { Grant } from '../model/process';
import { isEnvFile } from '../workspace/file-kinds';
import { fieldsOf, parseFields } from '../workspace/json';
import { folderOf, foldersUp, joinPath, nameOf } from '../workspace/paths';
import { perText } from '../workspace/per-text';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { composeVariables, dotenvVariables, isPersonal, type Variable } from './env-dialects';
import { manifestsOf } from './manifests';
import { switchValue } from './secrets';
import { entriesOf, itemsOf, textAt, yamlOf } from './yaml';

const EXAMPLE = /example|sample|template|dist/;
/** Packages that expand `${A}` in the env files that they load. */
const EXPANDERS = ['dotenv-expand', '@dotenvx/dotenvx', 'dotenv-cli', '@next/env', 'next', 'nuxt', '@adonisjs/core'];

const dependenciesIn = perText((text) => {
  const { dependencies, devDependencies } = parseFields(text);
  return { ...fieldsOf(dependencies), ...fieldsOf(devDependencies) };
});

/** A file's variables in each way that it has been read. The dialects differ only over a few characters. */
const readings = perText((text) => ({
  hasDialect: /[$\\`]|^[^#\n]*[^ \n#]#/m.test(text),
  byKey: new Map<string, ReadonlyMap<string, Variable>>(),
}));

/** A committed env file as the code in `fromFile` gets it: from Compose if a service names it, else from dotenv. */
function variablesFor(workspace: Workspace, fromFile: string, file: string): ReadonlyMap<string, Variable> {
  const { hasDialect, byKey } = readings(workspace, file);
  if (hasDialect && isComposeEnvFile(workspace, file))
    return remember(byKey, 'compose', () => composeVariables(workspace, file, () => undefined));
  const expands = hasDialect && hasExpander(workspace, fromFile);
  return remember(byKey, String(expands), () => dotenvVariables(workspace, file, expands));
}

function hasExpander(workspace: Workspace, fromFile: string): boolean {
  return foldersUp(folderOf(fromFile)).some((folder) => {
    const manifest = joinPath(folder, 'package.json');
    return workspace.has(manifest) && EXPANDERS.some((name) => name in dependenciesIn(workspace, manifest));
  });
}

function isComposeEnvFile(workspace: Workspace, file: string): boolean {
  const named = (manifest: string): string[] =>
    entriesOf(yamlOf(workspace, manifest).documents[0], 'services')
      .flatMap(([, service]) => itemsOf(service, 'env_file'))
      .map((item) => joinPath(folderOf(manifest), textAt(item, 'path') ?? item.text ?? ''));
  return manifestsOf(workspace, 'compose').some(
    (manifest) => workspace.read(manifest)?.includes(nameOf(file)) && named(manifest).includes(file),
  );
}

export function isExample(file: string): boolean {
  return EXAMPLE.test(nameOf(file));
}

/** The value in the nearest committed env file that gives one, a real file before an example in the same folder. */
export function committedValue(workspace: Workspace, fromFile: string, name: string): { value: string; at: Place } | undefined {
  for (const file of committedEnvFiles(workspace, fromFile)) {
    const { value, at } = variablesFor(workspace, fromFile, file).get(name) ?? {};
    if (value && at) return { value, at };
  }
  return undefined;
}

/** What the nearest example env file says of a variable; undefined where there is no example file. */
export function exampleGrant(workspace: Workspace, fromFile: string, name: string, isSwitch: boolean): Grant | undefined {
  const examples = committedEnvFiles(workspace, fromFile).filter(isExample);
  // A shared package reads the variables of the applications that load it, and each of those has its own example.
  const others = envFilesOf(workspace).filter((file) => isExample(file) && !examples.includes(file) && !isPersonal(workspace, file));
  for (const file of examples.length > 0 ? [...examples, ...others] : []) {
    const variable = variablesFor(workspace, fromFile, file).get(name);
    if (variable) return grantOf(name, variable, isSwitch);
  }
  return examples.length > 0 ? { given: 'no' } : undefined;
}

export function grantOf(name: string, variable: Variable, isSwitch: boolean): Grant {
  if (variable.isDoubtful) return { given: 'unknown' };
  const value = isSwitch ? switchValue(name, variable.value) : undefined;
  return value === undefined ? { given: 'yes', at: variable.at } : { given: 'yes', value, at: variable.at };
}

const listed = new WeakMap<readonly string[], string[]>();

/** Every env file, the best of a folder first. */
export function envFilesOf(workspace: Workspace): readonly string[] {
  const files = workspace.files();
  if (!listed.has(files))
    listed.set(
      files,
      files.filter((file) => file.includes('env') && isEnvFile(file)).sort((a, b) => rankOf(a) - rankOf(b)),
    );
  return listed.get(files) ?? [];
}

/** The env files that stand for a source file, best first. Those for tests do not. */
function committedEnvFiles(workspace: Workspace, fromFile: string): string[] {
  return foldersUp(folderOf(fromFile))
    .flatMap((folder) => envFilesOf(workspace).filter((file) => folderOf(file) === folder))
    .filter((file) => !/\b(test|testing|ci|e2e)\b/.test(nameOf(file)) && !isPersonal(workspace, file));
}

/** Real before example, then the plainest name. */
function rankOf(file: string): number {
  return (isExample(file) ? 1000 : 0) + nameOf(file).length;
}
