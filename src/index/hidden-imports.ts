import { positionsIn } from '../workspace/lines';
import { escapeWord } from '../workspace/patterns';
import type { Import } from './imports';
import type { Sources } from './sources';

/** Code that makes its own way to load modules: `createRequire(…)`, `eval('require')`, `Function('name', 'return import(name)')`. */
const MAKES_LOADER = /\bcreateRequire\s*\(|\b(?:Function|eval)\s*\((?:\s*['"][\w$]+['"]\s*,)?\s*['"`]\s*(?:return )?(?:import|require)\b/;

/**
 * The call in a file that may load a package through such a loader: it is given the package's name alone, and the file or one that it
 * imports makes a loader. Evaluation tells whether it does.
 */
export function hiddenImport(sources: Sources, file: string, name: string, imported: () => readonly string[]): Import | undefined {
  const quoted = String.raw`\\?['"\x60]${escapeWord(name)}\\?['"\x60]`;
  const [isQuoted, call] = [new RegExp(quoted), new RegExp(String.raw`\(\s*${quoted}\s*\)`)];
  const found = isQuoted.test(sources.text(file)) ? call.exec(sources.code(file)) : null;
  if (!found || ![file, ...imported()].some((one) => MAKES_LOADER.test(sources.code(one)))) return undefined;
  return { specifier: name, line: positionsIn(sources.text(file))(found.index).line, typeOnly: false, dynamic: true, takes: 'all' };
}
