import { below, folderOf, isWithin, joinPath } from '../workspace/paths';
import { escapeWord } from '../workspace/patterns';
import type { Sources } from './sources';

// The files that code may load by a name which it works out: those that fit the written part of a specifier, or lie in a folder that it lists.

const TEMPLATE = /\b(?:import|require)\(\s*(?:`(\.\.?\/[^`\n]*)`|['"](\.\.?\/[^'"\n]*)['"]\s*\+)/g;
const FOLDER =
  /(?:__dirname|import\.meta\.dirname)(?:\s*[,+]\s*['"`]|\}(?=\/))([\w./-]+)|(?:readdir(?:Sync)?\(|dirname:)\s*__dirname\s*[,)}]/g;

interface Wanted {
  fits: (path: string) => boolean;
  index: number;
}

function bySpecifier(folder: string, { 1: template, 2: prefix = '', index }: RegExpExecArray): Wanted {
  const parts = joinPath(folder, template?.replace(/\$\{[^}]*\}/g, '*') ?? `${prefix}*`)
    .replace(/\.[cm]?[jt]sx?$/, '')
    .split('*');
  const pattern = new RegExp(String.raw`^${parts.map(escapeWord).join('[^/]*')}(/index)?\.\w+$`);
  return { fits: (path) => pattern.test(path), index };
}

function byFolder(home: string, { 1: path = '', index }: RegExpExecArray): Wanted[] {
  const folder = joinPath(home, path);
  // A folder above the file is the project's top, which is named for other reasons.
  if (folder !== home && isWithin(folder, home)) return [];
  return [{ fits: (file) => isWithin(folder, file) && /^[^/]+(\/index\.\w+)?$/.test(below(folder, file)), index }];
}

/** Each with the offset of the code that names it. */
export function computedLoads(sources: Sources, file: string): { target: string; index: number }[] {
  const [code, folder] = [sources.code(file), folderOf(file)];
  const wanted = [
    ...Array.from(code.matchAll(TEMPLATE), (match) => bySpecifier(folder, match)),
    ...[...code.matchAll(FOLDER)].flatMap((match) => byFolder(folder, match)),
  ];
  return wanted.flatMap(({ fits, index }) =>
    sources.workspace
      .sourceFiles()
      .filter((target) => target !== file && fits(target))
      .map((target) => ({ target, index })),
  );
}
