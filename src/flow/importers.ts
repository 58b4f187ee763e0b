import { stemOf } from '../syntax/names';
import type { Module } from '../syntax/tree';
import { escapeWord } from '../workspace/patterns';
import type { Flow } from './flow';
import { filesImportedBy, filesSeeing, serverCode } from './visibility';

/** The files that import this one, told from their text alone. */
export function filesImporting(flow: Flow, file: string): readonly string[] {
  return flow.settle<readonly string[]>(
    'importers',
    file,
    () => {
      const word = stemOf(file)
        .split(/[^\w$]+/)
        .reduce((longest, part) => (part.length > longest.length ? part : longest), '');
      const folder = file.slice(0, file.lastIndexOf('/') + 1);
      // An index file is also imported as `.` or `..`, and a package's main file by the package's name.
      const near = /(^|\/)index\.\w+$/.test(file)
        ? flow.search('from', /['"]\.\.?(\/\.\.)*\/?(index(\.\w+)?)?['"]/).filter((other) => other.startsWith(folder))
        : [];
      const named = word ? flow.search(word, new RegExp(String.raw`['"\`/]${escapeWord(stemOf(file))}(/index)?(\.\w+)?/?['"\`]`)) : [];
      return [...new Set([...named, ...near])].filter((other) => filesImportedBy(flow, other).includes(file));
    },
    [],
  );
}

/** The files that may use an export. A named one is searched for as a word, which also sees through `export *`. */
export function filesUsing(flow: Flow, module: Module, name: string): readonly string[] {
  if (name === 'default') return serverCode(flow, filesImporting(flow, module.file));
  const word = escapeWord(name);
  const listed = flow.search(
    name,
    new RegExp(
      String.raw`${word}(?<=[{,]\s*(type\s+)?${word})\s*(as\s+[\w$]+\s*|:\s*[\w$]+\s*)?(,[\w$\s,:]*)?\}\s*(from\b|=\s*(await\s+)?(require|import)\b|=\s*\w+;?$)`,
      'm',
    ),
  );
  const dotted = flow.search(name, new RegExp(String.raw`\.${word}\b`));
  const mayHoldNamespace = (file: string): boolean => /\*\s*as\s|\brequire\(|\bimport\(/.test(flow.text(file));
  const asMember =
    dotted.length <= 12 ? dotted : dotted.filter((file) => filesImporting(flow, module.file).includes(file) && mayHoldNamespace(file));
  const others = [...new Set([...filesSeeing(flow, serverCode(flow, listed), module.file, name), ...serverCode(flow, asMember)])];
  return others.filter((file) => file !== module.file);
}
