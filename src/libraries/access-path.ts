/** Every path that a pattern's `{a,b}` choices spell. */
export function spellings(pattern: string): string[] {
  const choice = /\{([^{}]*)\}/.exec(pattern);
  if (!choice) return [pattern];
  return (choice[1] ?? '')
    .split(',')
    .flatMap((option) => spellings(pattern.slice(0, choice.index) + option + pattern.slice(choice.index + choice[0].length)));
}

function toRegExp(paths: readonly string[]): RegExp {
  const sources = paths.map((path) => path.replace(/[.()$]/g, '\\$&').replace(/\*\*?/g, (star) => (star === '*' ? '[\\w$]+' : '.*')));
  return new RegExp(`^(?:${sources.join('|')})$`);
}

export interface AccessPath {
  matches: RegExp;
  /** The last names of the paths: what a call site spells. */
  names: readonly string[];
  /** Matches what is on the way to a call: the paths of receivers, and of what makes them. */
  leadsTo: RegExp;
}

export function accessPath(pattern: string): AccessPath {
  const paths = spellings(pattern).map((path) => path.replace(/^\./, ''));
  const prefixes = paths.flatMap((path) => [path, ...[...path.matchAll(/[.(]/g)].map(({ index }) => path.slice(0, index))]);
  return {
    matches: toRegExp(paths),
    names: [...new Set(paths.flatMap((path) => /[\w$]+$/.exec(path)?.[0] ?? []))],
    // Where a path may start anywhere, so may any object that the package makes; its constants lead nowhere.
    leadsTo: toRegExp([...new Set(prefixes)].map((path) => (path === '**' ? '**()' : path))),
  };
}
