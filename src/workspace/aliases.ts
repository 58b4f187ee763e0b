import { isBuildConfig } from './file-kinds';
import type { Packages, ReadFile } from './packages';
import { below, folderOf, foldersUp, isWithin, joinPath } from './paths';
import { remember } from './remember';

// The path aliases in a bundler's or Babel's config. It is code, and imports must resolve before any code is evaluated, so only
// the entries that are plain data are read: `'@jobs': path.resolve(__dirname, 'src/jobs')`.

/** The name is empty for a folder in which any bare import is looked for. */
interface Alias {
  name: string;
  path: string;
}

type Tokens = readonly string[];

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|(['"`])(?:\\.|(?!\1)[^\\\n])*\1|[\w$]+|\S/g;
/** All that a plain path is written with, beside its strings. */
const PATH_WORD = /^([.,()+]|path|posix|resolve|join|__dirname|dirname|fileURLToPath|new|URL|import|meta|url|pathname|process|cwd)$/;

const isString = (token: string): boolean => /^['"`]./.test(token);
const textOf = (token = ''): string => (isString(token) ? token.slice(1, -1) : token);

/** What stands between the commas of the object or list that opens at `start`. */
function entriesAt(tokens: Tokens, start: number): Tokens[] {
  const entries: string[][] = [[]];
  for (let at = start + 1, depth = 0; at < tokens.length; at += 1) {
    const token = tokens[at] ?? '';
    depth += /^[[{(]$/.test(token) ? 1 : /^[\]})]$/.test(token) ? -1 : 0;
    if (depth < 0) break;
    if (token === ',' && depth === 0) entries.push([]);
    else entries.at(-1)?.push(token);
  }
  return entries;
}

/** The entries of each object or list that is given to a key or a variable of this name. */
const entriesUnder = (tokens: Tokens, key: string): Tokens[] =>
  tokens.flatMap((token, at) =>
    textOf(token) === key && /^[:=][[{]$/.test(`${tokens[at + 1]}${tokens[at + 2]}`) ? entriesAt(tokens, at + 2) : [],
  );

/** The two sides of `name: path`, or of `{ find: name, replacement: path }`. */
function sidesOf(entry: Tokens): [name: Tokens, path: Tokens] {
  if (entry[0] !== '{') return entry[1] === ':' ? [entry.slice(0, 1), entry.slice(2)] : [[], []];
  const field = (key: string): Tokens => entriesAt(entry, 0).find(([first]) => textOf(first) === key) ?? [];
  return [field('find').slice(2).filter(isString), field('replacement').slice(2)];
}

/** A path starts at the config where it says so, and else at the package, where the tool is run. */
function pathOf(tokens: Tokens, config: string, home: string): string | undefined {
  const parts = tokens.filter(isString).map((token) => textOf(token).replace(/^\$\{__dirname\}/, ''));
  const isPlain = tokens.every((token) => isString(token) || PATH_WORD.test(token)) && !parts.some((part) => part.includes('${'));
  const isBeside = tokens.some((token) => token === 'meta' || token.includes('__dirname'));
  return isPlain && tokens.length > 0 ? joinPath(isBeside ? folderOf(config) : home, ...parts) : undefined;
}

function aliasesIn(text: string, config: string, home: string): Alias[] {
  const tokens = (text.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const named = entriesUnder(tokens, 'alias')
    .map(sidesOf)
    // In webpack a last `$` asks for an exact match.
    .map(([[name], path]) => ({ name: textOf(name).replace(/(?<=.)[$/]$/, ''), path }))
    .filter(({ name }) => name !== '');
  const roots = text.includes('module-resolver') ? entriesUnder(tokens, 'root').map((path) => ({ name: '', path })) : [];
  return [...named, ...roots].flatMap(({ name, path: written }) => {
    const path = pathOf(written, config, home);
    return path === undefined ? [] : [{ name, path }];
  });
}

export class Aliases {
  private readonly configs: readonly string[];
  private readonly byPackage = new Map<string, Alias[]>();

  constructor(
    files: readonly string[],
    private readonly read: ReadFile,
    private readonly packages: Packages,
  ) {
    this.configs = files.filter(isBuildConfig);
  }

  /** The paths that an import may mean in a folder: by its own package's configs first, and by the longest alias. */
  targets(folder: string, specifier: string): string[] {
    return foldersUp(folder)
      .flatMap((home) => this.ofPackage(home))
      .filter(({ name }) => isWithin(name, specifier))
      .map(({ name, path }) => joinPath(path, below(name, specifier)));
  }

  private ofPackage(home: string): Alias[] {
    return remember(this.byPackage, home, () => {
      const own = this.configs.filter((config) => (this.packages.holding(folderOf(config)) ?? '') === home);
      const hasBabel = this.packages.holding(home) === home && this.packages.manifest(home).babel !== undefined;
      return [...own, ...(hasBabel ? [joinPath(home, 'package.json')] : [])]
        .flatMap((config) => aliasesIn(this.read(config) ?? '', config, home))
        .sort((a, b) => b.name.length - a.name.length);
    });
  }
}
