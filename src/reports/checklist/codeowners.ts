import ignore from 'ignore';

/** Where GitHub and GitLab look, in their order. */
export const CODEOWNERS_FILES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'];

/** The owners of a path from the repository's top. The last rule that matches wins, and may name nobody. */
export function parseCodeowners(text: string): (path: string) => string[] {
  let sectionOwners: string[] = [];
  const rules = text.split(/\r?\n/).flatMap((line) => {
    const content = line.replace(/(^|\s)#.*/, '').trim();
    const section = /^\^?\[[^\]]+\](?:\[\d+\])?(?:\s+(.*))?$/.exec(content);
    if (section) sectionOwners = section[1]?.split(/\s+/) ?? [];
    const [pattern, ...owners] = content.split(/(?<!\\)\s+/);
    return pattern && !section ? [{ matches: matcher(pattern), owners: owners.length > 0 ? owners : sectionOwners }] : [];
  });
  return (path) => rules.findLast((rule) => rule.matches(path))?.owners ?? [];
}

function matcher(pattern: string): (path: string) => boolean {
  // Unlike in `.gitignore`, brackets are plain characters, and `docs/*` does not reach into subfolders.
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(pattern.replace(/(?<!\\)[[\]]/g, '\\$&'));
  const depth = pattern.endsWith('/*') && !pattern.includes('**') ? pattern.replace(/^\//, '').split('/').length : undefined;
  return (path) => {
    try {
      return rules.ignores(path) && (depth === undefined || path.split('/').length === depth);
    } catch {
      // The hosts pass over a line that they cannot read.
      return false;
    }
  };
}
