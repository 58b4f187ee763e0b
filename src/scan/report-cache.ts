import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Report } from '../model/report';
import type { Disk, FileSource } from '../workspace/source';

interface Stored {
  build: string;
  listing: string;
  stamps: [file: string, stamp: string][];
  report: Report;
}

const hashOf = (text: string): string => createHash('sha1').update(text).digest('hex');

function cacheFolder(): string {
  const { JOBTRAIL_CACHE, LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  const system =
    process.platform === 'win32' ? LOCALAPPDATA : process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : XDG_CACHE_HOME;
  return JOBTRAIL_CACHE ?? join(system ?? join(homedir(), '.cache'), 'jobtrail');
}

/** Tells one build of Jobtrail from another, also between releases. */
function buildStamp(): string {
  const { size, mtimeMs } = statSync(__filename);
  return `${size} ${mtimeMs}`;
}

/**
 * The last report of some folders, kept outside them. It holds while the list of files is the same and every file that
 * the scan read is unchanged. A cache that cannot be read or written is no fault: the scan just runs.
 */
export class ReportCache {
  /** The source to scan through, so that what is read is noted. */
  readonly source: FileSource;
  private readonly stamps = new Map<string, string>();
  private readonly path: string;
  private listing = '';

  constructor(
    source: FileSource,
    private readonly disk: Disk,
  ) {
    // The command line and the editor are different builds, and would otherwise keep replacing each other's entry.
    this.path = join(cacheFolder(), `${hashOf(`${__filename}\0${disk.id}`)}.json`);
    this.source = {
      ...source,
      list: () => {
        const files = source.list();
        const marked = files.toSorted().map((file) => (source.isPrivate?.(file) ? `${file}\0` : file));
        this.listing = hashOf(JSON.stringify([marked, [...(source.links?.() ?? [])], source.unreadable?.()]));
        return files;
      },
      read: (file) => {
        const { content, stamp } = disk.read(file);
        this.stamps.set(file, stamp);
        return content;
      },
    };
  }

  load(): Report | undefined {
    try {
      const text = readFileSync(this.path, 'utf8');
      const body = text.slice(text.indexOf('\n') + 1);
      if (!text.startsWith(`${hashOf(body)}\n`)) return undefined;
      const { build, listing, stamps, report } = JSON.parse(body) as Stored;
      return build === buildStamp() && listing === this.listing && stamps.every(([file, stamp]) => this.disk.stamp(file) === stamp)
        ? report
        : undefined;
    } catch {
      return undefined;
    }
  }

  save(report: Report): void {
    try {
      const body = JSON.stringify({ build: buildStamp(), listing: this.listing, stamps: [...this.stamps], report } satisfies Stored);
      const draft = `${this.path}.${process.pid}`;
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      writeFileSync(draft, `${hashOf(body)}\n${body}`, { mode: 0o600 });
      renameSync(draft, this.path);
    } catch {
      // A read-only home folder only means that the next scan is a cold one.
    }
  }
}
