import { readdirSync, readFileSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Skipped } from '../model/report';
import { decode, whyUnreadable } from './decode';
import { CONFIG_FILE, isEnvFile, TOOL_FOLDERS } from './file-kinds';
import { GitIgnore } from './git-ignore';
import type { Layout } from './layout';
import { folderOf, foldersUp, nameOf } from './paths';
import { repositoryTop, trackedIn } from './repository';

interface Folder {
  /** On the disk, with links resolved. */
  real: string;
  /** In the workspace, with a trailing `/` unless empty. */
  prefix: string;
  /** The same, from the repository's top. */
  gitPrefix: string;
  rules: GitIgnore;
  isTracked(gitPath: string): boolean;
}

/** One listing of the scanned folders. */
export class DiskWalk {
  readonly files = new Set<string>();
  readonly privateFiles = new Set<string>();
  readonly links = new Map<string, string>();
  readonly unreadable: Skipped[] = [];
  private readonly byReal = new Map<string, Folder>();
  private readonly byPrefix = new Map<string, Folder>();
  private readonly pendingLinks: { parent: Folder; name: string }[] = [];

  constructor(layout: Layout) {
    for (const root of [...layout.roots].sort()) {
      const folder = rootFolder(layout.toAbsolute(root), root);
      if (folder && !this.byReal.has(folder.real)) this.enter(folder);
    }
    // Links come last, so that a file is listed under its real path wherever it has one in the workspace.
    for (const { parent, name } of this.pendingLinks) this.follow(parent, name);
  }

  ignores(path: string): boolean {
    if (path.split('/').some((part) => TOOL_FOLDERS.has(part))) return true;
    if (isEnvFile(path) || path.includes('.jobtrail') || nameOf(path) === '.gitignore' || this.byPrefix.has(`${path}/`)) return false;
    const known = foldersUp(folderOf(path))
      .map((folder) => this.byPrefix.get(folder && `${folder}/`))
      .find(Boolean);
    return known?.rules.ignores(known.gitPrefix + path.slice(known.prefix.length)) ?? false;
  }

  private enter(outer: Folder): void {
    const entries = this.entriesOf(outer);
    const hasRules = entries.some((entry) => entry.name === '.gitignore');
    const folder = hasRules ? { ...outer, rules: withRulesOf(outer.rules, outer.real, outer.gitPrefix) } : outer;
    this.byReal.set(folder.real, folder);
    this.byPrefix.set(folder.prefix, folder);
    for (const entry of entries) this.visit(folder, entry);
  }

  private entriesOf({ real, prefix }: Folder): Dirent[] {
    try {
      return readdirSync(real, { withFileTypes: true });
    } catch (error) {
      const reason = whyUnreadable(error);
      if (reason) this.unreadable.push({ file: prefix.slice(0, -1) || '.', reason });
      return [];
    }
  }

  private visit(parent: Folder, entry: Dirent): void {
    if (TOOL_FOLDERS.has(entry.name)) return;
    if (entry.isFile()) this.addFile(parent, entry.name);
    else if (entry.isDirectory()) this.addFolder(parent, entry.name, join(parent.real, entry.name));
    else if (entry.isSymbolicLink()) this.pendingLinks.push({ parent, name: entry.name });
  }

  private addFile(parent: Folder, name: string): void {
    const file = parent.prefix + name;
    if (parent.rules.ignores(parent.gitPrefix + name) && !file.endsWith(CONFIG_FILE)) {
      if (!isEnvFile(name)) return;
      if (!parent.isTracked(parent.gitPrefix + name)) this.privateFiles.add(file);
    }
    this.files.add(file);
  }

  private addFolder(parent: Folder, name: string, real: string): void {
    const gitPrefix = `${parent.gitPrefix}${name}/`;
    if (this.byReal.has(real) || (name !== '.jobtrail' && parent.rules.ignores(gitPrefix))) return;
    this.enter({ ...parent, real, prefix: `${parent.prefix}${name}/`, gitPrefix, rules: parent.rules.entering(gitPrefix) });
  }

  private follow(parent: Folder, name: string): void {
    const real = attempt(() => realpathSync.native(join(parent.real, name)));
    const stats = real === undefined ? undefined : attempt(() => statSync(real));
    if (real === undefined || !stats) return;
    const path = parent.prefix + name;
    if (stats.isDirectory()) {
      const listed = this.byReal.get(real);
      const leadsUp = parent.real.startsWith(real.endsWith(sep) ? real : real + sep);
      if (listed) this.links.set(path, listed.prefix.slice(0, -1));
      else if (!leadsUp) this.addFolder(parent, name, real);
    } else if (stats.isFile()) {
      const folder = this.byReal.get(join(real, '..'));
      const target = folder && folder.prefix + relative(folder.real, real);
      const listed = target !== undefined && this.files.has(target);
      if (listed && !isEnvFile(name)) this.links.set(path, target);
      else this.addFile(parent, name);
      if (isEnvFile(name) && (!listed || this.privateFiles.has(target))) this.privateFiles.add(path);
    }
  }
}

/** A scanned folder, with the ignore rules of the folders above it in its repository. */
function rootFolder(absolute: string, root: string): Folder | undefined {
  const real = attempt(() => realpathSync.native(absolute));
  if (real === undefined) return undefined;
  const top = repositoryTop(real);
  let rules = new GitIgnore();
  let gitPrefix = '';
  for (const name of relative(top, real).split(sep).filter(Boolean)) {
    rules = withRulesOf(rules, join(top, gitPrefix), gitPrefix);
    gitPrefix += `${name}/`;
    rules = rules.entering(gitPrefix);
  }
  // A folder under `*` or `tmp/**` was asked for by name, so those rules cannot be meant for it.
  if (rules.ignores(`${gitPrefix}package.json`)) rules = new GitIgnore().with('', '.env\n.env.local\n.env.*.local');
  return { real, prefix: root && `${root}/`, gitPrefix, rules, isTracked: trackedIn(top) };
}

function withRulesOf(rules: GitIgnore, folder: string, gitPrefix: string): GitIgnore {
  const file = join(folder, '.gitignore');
  const text = attempt(() => (statSync(file).isFile() ? decode(readFileSync(file)) : undefined));
  return text === undefined ? rules : rules.with(gitPrefix, text);
}

/** What is unreadable, or gone since it was listed, counts as absent. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
