import picomatch from 'picomatch';
import { below, folderOf, isWithin, joinPath, nameOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { envFilesOf, isExample } from './dotenv';
import { dotenvVariables, type Variable } from './env-dialects';
import { mayGive, type Service } from './service';

/** Code that holds one of these words may load an env file by itself. */
export const ENV_LOADERS = ['dotenv', 'dotenvx', 'loadEnvFile', '@nestjs/config', '@next/env', '@fastify/env', '@adonisjs/core'];

/** Git seldom has what such a folder holds, so its name is all that there is to go by. */
const namesEnvFolder = (path: string): boolean => /(^|[/._-])(dot)?(envs?|secrets?)($|[/._-])/i.test(path);

/** A service with what it may get from the env files in its container. `loadsEnv` is asked only where there are such files. */
export function withEnvFiles(service: Service, loadsEnv: () => boolean): Service {
  const envFiles = service.mounts?.some(({ path }) => namesEnvFolder(path)) ? 'unseen' : service.envFiles;
  if (!envFiles || service.hasUnseenVariables || !loadsEnv()) return service;
  if (envFiles === 'unseen') return { ...service, hasUnseenVariables: true };
  const variables = new Map(service.variables);
  mayGive(variables, envFiles);
  return { ...service, variables };
}

/** The variables of the env files that a build copies into its image, or `unseen` where one that it names is not in the workspace. Without a `context`, the Dockerfile's folder stands for it. */
export function bakedVariables(
  workspace: Workspace,
  dockerfile: string,
  context: string | undefined,
  copied: readonly string[],
): Map<string, Variable> | 'unseen' | undefined {
  if (copied.length === 0) return undefined;
  const root = context ?? folderOf(dockerfile);
  const isUnseen = (source: string): boolean => /^\.env(\.[\w.-]+)?$/.test(nameOf(source)) && !workspace.has(joinPath(root, source));
  if (copied.some(isUnseen)) return 'unseen';
  const ignoreText = workspace.read(`${dockerfile}.dockerignore`) ?? workspace.read(joinPath(root, '.dockerignore')) ?? '';
  const rules = ignoreText.split('\n').flatMap((line) => (/^\s*(#|$)/.test(line) ? [] : line.trim()));
  const baked = envFilesOf(workspace).filter((file) => {
    if (!isWithin(root, file)) return false;
    const path = below(root, file);
    // An example counts only where it is copied by name, as in `COPY .env.example .env`.
    if (!copied.some((source) => (isExample(file) ? joinPath(source) === path : covers(source, path)))) return false;
    return rules.findLast((rule) => covers(rule.replace(/^!/, ''), path))?.startsWith('!') ?? true;
  });
  return baked.length > 0 ? new Map(baked.flatMap((file) => [...dotenvVariables(workspace, file, false)])) : undefined;
}

/** Docker's patterns start at the context, and one that names a folder holds all in it. */
export function covers(pattern: string, path: string): boolean {
  const glob = joinPath(pattern);
  return glob === '' || picomatch.isMatch(path, [glob, `${glob}/**`], { dot: true });
}
