import { readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { decode } from './decode';
import { folderOf } from './paths';
import { remember } from './remember';
import { repositoryTop } from './repository';

interface Layer {
  /** The folder of the `.gitignore`, relative to the repository's top, with a trailing `/` unless empty. */
  prefix: string;
  rules: Ignore;
}

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** The `.gitignore` files in, above and under a folder, for where git cannot be asked. Paths are relative to the folder. */
export class IgnoreFiles {
  private readonly top: string;
  private readonly prefix: string;
  private readonly byFolder = new Map<string, GitIgnore>();

  constructor(folder: string) {
    this.top = repositoryTop(folder);
    const fromTop = relative(this.top, folder).split(sep).join('/');
    this.prefix = fromTop && `${fromTop}/`;
    // A folder under `*` or `tmp/**` was asked for by name, so those rules cannot be meant for it.
    if (this.rulesAbove(fromTop).ignores(`${this.prefix}package.json`)) {
      this.byFolder.set(fromTop, this.withOwn(new GitIgnore().with('', '.env\n.env.local\n.env.*.local'), fromTop));
    }
  }

  ignoredAmong(paths: readonly string[]): ReadonlySet<string> {
    return new Set(paths.filter((path) => this.rulesIn(folderOf(this.prefix + path.replace(/\/$/, ''))).ignores(this.prefix + path)));
  }

  private rulesIn(folder: string): GitIgnore {
    return remember(this.byFolder, folder, () => this.withOwn(this.rulesAbove(folder), folder));
  }

  private rulesAbove(folder: string): GitIgnore {
    if (folder === '') return new GitIgnore();
    const outer = this.rulesIn(folderOf(folder));
    const isEntered = this.prefix.startsWith(`${folder}/`) || !outer.ignores(`${folder}/`);
    return isEntered ? outer.entering(`${folder}/`) : outer;
  }

  private withOwn(rules: GitIgnore, folder: string): GitIgnore {
    const file = join(this.top, folder, '.gitignore');
    try {
      return statSync(file, { throwIfNoEntry: false })?.isFile() ? rules.with(folder && `${folder}/`, decode(readFileSync(file))) : rules;
    } catch {
      // Git, too, goes on without a file that it cannot read.
      return rules;
    }
  }
}

/** The `.gitignore` files that apply in one folder. Paths are relative to the repository's top; a folder's ends in `/`. */
class GitIgnore {
  constructor(private readonly layers: readonly Layer[] = []) {}

  with(prefix: string, text: string): GitIgnore {
    const rules = ignore(OPTIONS);
    for (const line of text.split(/\r?\n/)) {
      // git passes over a pattern that it cannot read, and the library throws at first use.
      if (!/[[\\]/.test(line) || isUsable(line)) rules.add(line);
    }
    return new GitIgnore([{ prefix, rules }, ...this.layers]);
  }

  ignores(path: string): boolean {
    for (const { prefix, rules } of this.layers) {
      const { ignored, unignored } = rules.test(path.slice(prefix.length));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules inside a folder that is entered: an outer rule that names the folder itself no longer hides its files. */
  entering(folder: string): GitIgnore {
    const hides = ({ prefix, rules }: Layer): boolean => rules.ignores(folder.slice(prefix.length));
    if (!this.layers.some(hides)) return this;
    const lifted = ({ prefix, rules }: Layer): Layer => {
      const pattern = `!/${folder.slice(prefix.length).replace(/[[\]*?\\]/g, '\\$&')}`;
      return { prefix, rules: ignore(OPTIONS).add(rules).add(pattern) };
    };
    return new GitIgnore(this.layers.map((layer) => (hides(layer) ? lifted(layer) : layer)));
  }
}

function isUsable(pattern: string): boolean {
  try {
    ignore(OPTIONS).add(pattern).test('a');
    return true;
  } catch {
    return false;
  }
}
