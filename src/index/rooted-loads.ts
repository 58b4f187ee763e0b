import { defineQuery } from '../query/define';
import { folderOf, foldersUp, joinPath } from '../workspace/paths';
import { loadsOf } from './imports';
import type { Sources } from './sources';

// Code that avoids `../../..` by loading from a root of its own. The root is a value, which only evaluation can tell, so each folder above
// the file is tried for it.

const QUOTED = String.raw`['"\x60][^'"\x60\n$]+['"\x60]`;
const ROOT = String.raw`[\w$.]+(?:\(\s*\))?`;
const FORMS = [
  // require(root + '/jobs/mail')
  String.raw`\b(?:require|import)\(\s*${ROOT}\s*\+\s*(${QUOTED})\s*\)`,
  // require(`${root}/jobs/mail`)
  String.raw`\b(?:require|import)\(\s*\x60\$\{\s*${ROOT}\s*\}([^\x60\n$]+)\x60\s*\)`,
  // require(path.join(root, 'jobs', 'mail'))
  String.raw`\b(?:require|import)\(\s*[\w$.]*(?:join|resolve)\(\s*(?:${ROOT}\s*,\s*)?((?:${QUOTED}[\s,]*)+)\)`,
  // rootRequire('jobs/mail')
  String.raw`\b[\w$]+Require\(\s*(${QUOTED})\s*\)`,
];
const ROOTED = new RegExp(FORMS.join('|'), 'g');

interface RootedLoad {
  target: string;
  /** The offset of the call. */
  index: number;
}

const rootedIn = defineQuery({ onCycle: [] }, (sources: Sources, file: string): readonly RootedLoad[] => {
  const { workspace } = sources;
  return [...sources.code(file).matchAll(ROOTED)].flatMap((match) => {
    const written = match.slice(1).find(Boolean) ?? '';
    const path = written.replace(/['"`\s]/g, '').replaceAll(',', '/');
    const target = foldersUp(folderOf(file))
      .map((folder) => workspace.sourceOf(joinPath(folder, `./${path}`)))
      .find((found) => found !== undefined && found !== file);
    return target === undefined ? [] : [{ target, index: match.index }];
  });
});

/** The files that a file may load in this way. Few files do, and the others are not searched. */
export const rootedLoads = (sources: Sources, file: string): readonly RootedLoad[] =>
  loadsOf(sources.workspace, file).byName || sources.text(file).includes('Require(') ? rootedIn(sources, file) : [];
