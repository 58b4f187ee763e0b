import type { Report } from '../../model/report';
import type { Code } from '../../records/explain';
import type { Past } from '../../reports/checklist/generate';
import { Scanner } from '../../scan/scanner';
import { commitSource } from '../../workspace/commit-source';
import { confined } from '../../workspace/confined-source';
import { diskSource } from '../../workspace/disk-source';
import { branchPoint } from '../../workspace/git';
import { OpenWorkspace } from '../../workspace/open-workspace';
import type { FileSource } from '../../workspace/source';
import type { Workspace } from '../../workspace/workspace';

/** The folders as they are on disk at each question. Only what has changed since the last one is analysed again. */
export class LiveCode {
  private readonly disk: FileSource;
  private readonly source: FileSource;
  /** Of each file that the scanner has read. */
  private readonly stamps = new Map<string, string | undefined>();
  private last: { listing: string; scanner: Scanner; report: Report } | undefined;
  private past: Past | undefined;

  constructor(readonly dirs: readonly string[]) {
    this.disk = diskSource(dirs);
    this.source = confined(this.disk, dirs);
  }

  now(): Code & { workspace: Workspace } {
    const workspace = new OpenWorkspace(this.source);
    const { scanner, report } = (this.last = this.scan(
      workspace
        .files()
        .map((file) => `${file} ${workspace.isPrivate(file)}`)
        .join('\0'),
    ));
    return { report, workspace, sourceFiles: workspace.sourceFiles(), declaredPayload: (chain) => scanner.declaredPayload(chain) };
  }

  since(ref: string): Past {
    const commit = branchPoint(this.dirs, ref);
    // A name, unlike a hash, may mean another commit by now.
    const known = this.past?.commit === commit && /^[\da-f]{40,}$/.test(commit) ? this.past.report : undefined;
    return (this.past = { ref, commit, report: known ?? new Scanner(confined(commitSource(this.dirs, commit), this.dirs)).scan() });
  }

  private scan(listing: string): NonNullable<LiveCode['last']> {
    const { last, source, stamps } = this;
    const stampOf = (file: string): string | undefined => this.disk.disk?.stamp(file);
    if (last?.listing === listing) {
      const edited = [...stamps].filter(([file, stamp]) => stampOf(file) !== stamp);
      for (const [file] of edited) last.scanner.refresh(file);
      return edited.length > 0 ? { ...last, report: last.scanner.scan() } : last;
    }
    stamps.clear();
    const scanner = new Scanner({
      ...source,
      read(file) {
        stamps.set(file, stampOf(file));
        return source.read(file);
      },
    });
    return { listing, scanner, report: scanner.scan() };
  }
}
