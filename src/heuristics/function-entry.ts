import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { escapeWord } from '../workspace/patterns';
import type { Workspace } from '../workspace/workspace';

/**
 * A function's code is built outside what can be read, as in a remote Terraform module. One of its inputs names a folder of the
 * workspace, and another an export of that folder's entry file.
 */
export function guessEntry(
  workspace: Workspace,
  name: string,
  paths: readonly string[],
  handlers: readonly string[],
): { file: string; exportName: string; guess: Guess } | undefined {
  const folders = paths
    .map((path) => path.replace(/^.*(\*|\.\.)\/?|^\.?\//, '').replace(/(\/(dist|build|out|lib)(\/[^/]*\.zip)?|\.zip)?\/?$/, ''))
    // An archive is named after its code's folder, or lies in it.
    .flatMap((folder, index) => (paths[index]?.endsWith('.zip') ? [folder, folder.replace(/\/[^/]*$/, '')] : [folder]))
    .filter((folder) => /^[\w@./-]+$/.test(folder));
  for (const handler of handlers) {
    const [, module, exportName = ''] = /^(?:(.+)\.)?([\w$]+)$/.exec(handler) ?? [];
    // A bundler calls its output `index`, whatever its entry is called.
    const stems = module && !/(^|\/)index$/.test(module) ? [module.replace(/^(dist|build)\//, '')] : ['index', 'handler', 'main', 'lambda'];
    const endings = folders.flatMap((folder) => stems.flatMap((stem) => [`/${folder}/${stem}`, `/${folder}/src/${stem}`]));
    const exported = new RegExp(String.raw`\bexports?\b[^;=(]*\b${escapeWord(exportName)}\b`);
    const [file, other] = workspace
      .sourceFiles()
      .filter(
        (one) => endings.some((ending) => `/${one}`.replace(/\.\w+$/, '').endsWith(ending)) && exported.test(workspace.read(one) ?? ''),
      );
    if (exportName && file !== undefined && other === undefined)
      return {
        file,
        exportName,
        guess: { id: 'function-entry', reason: message('links.guess.module', { name, file, handler: exportName }) },
      };
  }
  return undefined;
}
