import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Skipped } from '../model/report';
import { whyUnreadable } from './decode';
import { CONFIG_FILE, isGitState, setsVariables, TOOL_FOLDERS } from './file-kinds';
import { IgnoreFiles } from './git-ignore';
import { gitRules, type IgnoreRules } from './ignore-rules';
import type { Layout } from './layout';
import { folderOf, foldersUp, nameOf } from './paths';
import { remember } from './remember';

interface Folder {
  /** On the disk, with links resolved. */
  real: string;
  /** In the workspace, with a trailing `/` unless empty. */
  prefix: string;
  rules: IgnoreRules;
  /** The same as `prefix`, from the folder that the rules are for. */
  rulesPrefix: string;
}

interface Entry {
  parent: Folder;
  dirent: Dirent;
}

/** One listing of the scanned folders. */
export class DiskWalk {
  readonly files = new Set<string>();
  readonly privateFiles = new Set<string>();
  readonly links = new Map<string, string>();
  readonly unreadable: Skipped[] = [];
  private readonly byReal = new Map<string, Folder>();
  private readonly byPrefix = new Map<string, Folder>();
  private readonly pendingLinks: { parent: Folder; name: string; isIgnored: boolean }[] = [];
  private readonly asked = new Map<string, boolean>();

  constructor(private readonly layout: Layout) {
    for (const root of [...layout.roots].sort()) {
      const real = attempt(() => realpathSync.native(layout.toAbsolute(root)));
      if (real !== undefined && !this.byReal.has(real)) this.walk(real, root && `${root}/`, real);
    }
    // Links come last, so that a file is listed under its real path wherever it has one in the workspace.
    for (const { parent, name, isIgnored } of this.pendingLinks) this.follow(parent, name, isIgnored);
  }

  ignores(path: string): boolean {
    if (isGitState(path)) return false;
    if (path.split('/').some((part) => TOOL_FOLDERS.has(part))) return true;
    if (setsVariables(path) || path.includes('.jobtrail') || nameOf(path) === '.gitignore' || this.byPrefix.has(`${path}/`)) return false;
    const known = foldersUp(folderOf(path))
      .map((folder) => this.byPrefix.get(folder && `${folder}/`))
      .find(Boolean);
    if (!known) return false;
    return remember(this.asked, path, () => known.rules.ignoredAmong([known.rulesPrefix + path.slice(known.prefix.length)]).size > 0);
  }

  /** Goes down one level at a time, so that git is asked once for a level and not once for a folder. */
  private walk(real: string, prefix: string, reachedAs: string): void {
    const rules = gitRules(real) ?? new IgnoreFiles(reachedAs);
    let level = this.enter({ real, prefix, rules, rulesPrefix: '' });
    while (level.length > 0) level = this.visitLevel(level);
  }

  private visitLevel(level: readonly Entry[]): Entry[] {
    const byRules = new Map<IgnoreRules, Entry[]>();
    for (const entry of level) remember(byRules, entry.parent.rules, () => []).push(entry);
    return [...byRules].flatMap(([rules, entries]) => {
      const ignored = rules.ignoredAmong(entries.map(rulesPathOf));
      return entries.flatMap((entry) => this.visit(entry, ignored.has(rulesPathOf(entry))));
    });
  }

  private enter(folder: Folder): Entry[] {
    const dirents = this.direntsOf(folder);
    // A submodule or a nested checkout has an index and rules of its own.
    const own = folder.rulesPrefix !== '' && dirents.some(({ name }) => name === '.git') ? gitRules(folder.real) : undefined;
    const parent = own ? { ...folder, rules: own, rulesPrefix: '' } : folder;
    this.byReal.set(parent.real, parent);
    this.byPrefix.set(parent.prefix, parent);
    return dirents.filter(({ name }) => !TOOL_FOLDERS.has(name)).map((dirent) => ({ parent, dirent }));
  }

  private direntsOf({ real, prefix }: Folder): Dirent[] {
    try {
      return readdirSync(real, { withFileTypes: true });
    } catch (error) {
      const reason = whyUnreadable(error);
      if (reason) this.unreadable.push({ file: prefix.slice(0, -1) || '.', reason });
      return [];
    }
  }

  /** Gives what lies one level below the entry. */
  private visit(entry: Entry, isIgnored: boolean): Entry[] {
    const { parent, dirent } = entry;
    const { name } = dirent;
    if (dirent.isFile()) this.addFile(parent.prefix + name, isIgnored);
    if (dirent.isSymbolicLink()) this.pendingLinks.push({ parent, name, isIgnored });
    if (!dirent.isDirectory() || (isIgnored && name !== '.jobtrail')) return [];
    const real = join(parent.real, name);
    if (this.byReal.has(real)) return [];
    return this.enter({ real, prefix: `${parent.prefix}${name}/`, rules: parent.rules, rulesPrefix: rulesPathOf(entry) });
  }

  private addFile(file: string, isIgnored: boolean): void {
    if (isIgnored && !file.endsWith(CONFIG_FILE)) {
      if (!setsVariables(file)) return;
      this.privateFiles.add(file);
    }
    this.files.add(file);
  }

  private follow(parent: Folder, name: string, isIgnored: boolean): void {
    const real = attempt(() => realpathSync.native(join(parent.real, name)));
    const stats = real === undefined ? undefined : attempt(() => statSync(real));
    if (real === undefined || !stats) return;
    const path = parent.prefix + name;
    if (stats.isDirectory()) {
      const listed = this.byReal.get(real);
      const leadsUp = parent.real.startsWith(real.endsWith(sep) ? real : real + sep);
      if (listed) this.links.set(path, listed.prefix.slice(0, -1));
      else if (!leadsUp && (!isIgnored || name === '.jobtrail')) this.walk(real, `${path}/`, this.layout.toAbsolute(path));
    } else if (stats.isFile()) {
      const folder = this.byReal.get(join(real, '..'));
      const target = folder && folder.prefix + relative(folder.real, real);
      const listed = target !== undefined && this.files.has(target);
      if (listed && !setsVariables(name)) this.links.set(path, target);
      else this.addFile(path, isIgnored);
      if (setsVariables(name) && (!listed || this.privateFiles.has(target))) this.privateFiles.add(path);
    }
  }
}

function rulesPathOf({ parent, dirent }: Entry): string {
  return parent.rulesPrefix + dirent.name + (dirent.isDirectory() ? '/' : '');
}

/** What is unreadable, or gone since it was listed, counts as absent. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
