import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { withoutComments } from './code';
import { codeTest } from './script-spans';

export interface Import {
  specifier: string;
  /** The line that the statement or call starts on. */
  line: number;
  /** Erased by the compiler, so it loads nothing. */
  typeOnly: boolean;
  /** `import()`. */
  dynamic: boolean;
  /** The exports that it takes, or `all` where it takes the module as a whole. `star` is `export *`. */
  takes: readonly string[] | 'all' | 'star';
  /** It takes `all` only by a default import, which from an ES module is one export. */
  byDefault?: true;
}

const COMMENT = String.raw`//[^\n]*\n|/\*(?:[^*]|\*(?!/))*\*/`;
const GAP = String.raw`(?:\s|${COMMENT})*`;
const NAME = String.raw`[\w$\u0080-\uffff]+`;
const NAMES = String.raw`(?:\*(?:${GAP}as\b${GAP}${NAME})?|\{(?:[^{}/;]|${COMMENT})*\})`;
const SPECIFIER = String.raw`['"\x60](?<specifier>(?:[^'"\x60\n$]|\$(?!\{))+)['"\x60]`;
const CALL = new RegExp(String.raw`\s*\(${GAP}${SPECIFIER}${GAP}[,)]`, 'y');
const CLAUSE = String.raw`(?<type>type\b${GAP})?(?<names>(?:${NAME}${GAP},${GAP})?${NAMES}|${NAME}\b)`;
const STATEMENT = new RegExp(`${GAP}(?:${CLAUSE}${GAP}from${GAP})?${SPECIFIER}`, 'y');

const COMPUTED = new RegExp(String.raw`\(${GAP}(?:[\w$]|\x60[^\x60]*\$\{|['"][^'"\n]*['"]${GAP}\+)|\.meta\.glob|\.context`, 'y');
const FOLDER_LOADERS = new Set(['require-all', 'require-dir', '@fastify/autoload']);

interface Loads {
  /** The imports, re-exports and `require` calls whose specifier is a plain string. */
  imports: readonly Import[];
  /** Whether it also loads files by names that are worked out at run time. */
  byName: boolean;
}

export const loadsOf: (workspace: Workspace, file: string) => Loads = perText(loadsIn);

export function loadsIn(text: string): Loads {
  const imports: Import[] = [];
  let byName = false;
  const isCode = codeTest(text);
  const positionOf = positionsIn(text);
  for (const { 0: keyword, index } of text.matchAll(/\b(?:import|export|require)\b/g)) {
    if (text[index - 1] === '$' || (text[index - 1] === '.' && text[index - 2] !== '.')) continue;
    CALL.lastIndex = STATEMENT.lastIndex = COMPUTED.lastIndex = index + keyword.length;
    const call = keyword === 'export' ? null : CALL.exec(text);
    const { specifier, type, names } = (call ?? (keyword === 'require' ? null : STATEMENT.exec(text)))?.groups ?? {};
    if (specifier === undefined) byName ||= keyword !== 'export' && COMPUTED.test(text) && isCode(index);
    if (specifier === undefined || !isCode(index)) continue;
    byName ||= FOLDER_LOADERS.has(specifier);
    const clause = names?.includes('/') ? withoutComments(names) : (names ?? '');
    const dynamic = call !== null && keyword === 'import';
    const typeOnly = dynamic ? isImportType(text, index, CALL.lastIndex) : type !== undefined || namesOnlyTypes(clause);
    imports.push({
      specifier,
      line: positionOf(index).line,
      typeOnly,
      dynamic: dynamic && !typeOnly,
      takes: call ? 'all' : takenBy(clause),
      ...(!call && /^[^{*][^*]*$/.test(clause) && { byDefault: true }),
    });
  }
  return { imports, byName };
}

/** A default import counts as the whole module, which it is where that module is CommonJS. */
function takenBy(clause: string): Import['takes'] {
  if (clause.trim() === '*') return 'star';
  if (clause !== '' && !clause.startsWith('{')) return 'all';
  const names = clause
    .slice(1, -1)
    .split(',')
    .flatMap((item) => /^\s*(?:type\s+(?!as\s))?(\S+)/.exec(item)?.[1] ?? []);
  return names.includes('default') ? 'all' : names;
}

function namesOnlyTypes(names: string): boolean {
  if (!names.startsWith('{') || !names.includes('type')) return false;
  return names
    .slice(1, -1)
    .split(',')
    .every((name) => /^\s*(type\s+\S|$)/.test(name));
}

/** `typeof import('x')` and `import('x').Type`: a promise has no member in capitals. */
function isImportType(text: string, start: number, end: number): boolean {
  return text.endsWith('typeof ', start) || /^\.[A-Z]/.test(text.slice(end, end + 2));
}
