import { opendirSync } from 'node:fs';
import { message } from '../model/message';
import type { Report } from '../model/report';
import type { Past } from '../reports/checklist/generate';
import { InputError } from './input-error';

export function assertFolders(folders: readonly string[]): void {
  for (const path of folders) {
    try {
      opendirSync(path).closeSync();
    } catch {
      throw new InputError(message('cli.notAFolder', { path }));
    }
  }
}

export async function scanFolders(folders: readonly string[], options: { cache: boolean }): Promise<Report> {
  assertFolders(folders);
  // Loaded here so that `--help` and a wrong call answer at once.
  const [{ Scanner }, { diskSource }] = await Promise.all([import('../scan/scanner'), import('../workspace/disk-source')]);
  return new Scanner(diskSource(folders), { cache: options.cache }).scan();
}

/** A report with no chain looks the same for a project without jobs and for a folder without code. */
export async function holdSource(folders: readonly string[]): Promise<boolean> {
  const [{ OpenWorkspace }, { diskSource }] = await Promise.all([
    import('../workspace/open-workspace'),
    import('../workspace/disk-source'),
  ]);
  return new OpenWorkspace(diskSource(folders)).sourceFiles().length > 0;
}

/** The report of the commit at which the branch left `ref`. */
export async function scanPast(dirs: readonly string[], ref: string, cache: boolean): Promise<Past> {
  assertFolders(dirs);
  const [{ branchPoint }, { commitSource }] = await Promise.all([import('../workspace/git'), import('../workspace/commit-source')]);
  const commit = branchPoint(dirs, ref);
  const { Scanner } = await import('../scan/scanner');
  return { ref, commit, report: await new Scanner(commitSource(dirs, commit), { cache }).scan() };
}
