import ignore, { type Ignore } from 'ignore';

interface Layer {
  /** The folder of the `.gitignore`, relative to the repository's top, with a trailing `/` unless empty. */
  prefix: string;
  rules: Ignore;
}

const OPTIONS = { ignorecase: false, allowRelativePaths: true };

/** The `.gitignore` files that apply in one folder. Paths are relative to the repository's top; a folder's ends in `/`. */
export class GitIgnore {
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
