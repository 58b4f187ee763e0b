import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Report } from '../model/report';
import type { Disk, FileSource } from '../workspace/source';
import { cacheFolder, pruneCache } from './cache-folder';

interface Stored {
  build: string;
  listing: string;
  stamps: [file: string, stamp: string][];
  report: Report;
}

const hashOf = (text: string): string => createHash('sha1').update(text).digest('hex');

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
  private readonly path: string | undefined;
  private listing = '';

  constructor(
    source: FileSource,
    private readonly disk: Disk,
  ) {
    const folder = cacheFolder();
    // The command line and the editor are different builds, and would otherwise keep replacing each other's entry.
    this.path = folder && join(folder, `${hashOf(`${__filename}\0${disk.id}`)}.json`);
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
    if (!this.path) return undefined;
    try {
      const text = readFileSync(this.path, 'utf8');
      const body = text.slice(text.indexOf('\n') + 1);
      if (!text.startsWith(`${hashOf(body)}\n`)) return undefined;
      const { build, listing, stamps, report } = JSON.parse(body) as Stored;
      const holds = build === buildStamp() && listing === this.listing && stamps.every(([file, stamp]) => this.disk.stamp(file) === stamp);
      if (holds) markAsUsed(this.path);
      return holds ? report : undefined;
    } catch {
      return undefined;
    }
  }

  save(report: Report): void {
    if (!this.path) return;
    try {
      const body = JSON.stringify({ build: buildStamp(), listing: this.listing, stamps: [...this.stamps], report } satisfies Stored);
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      replaceFile(this.path, `${hashOf(body)}\n${body}`);
    } catch {
      // A read-only home folder or a full disk only means that the next scan is a cold one.
    }
  }
}

function replaceFile(path: string, text: string): void {
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
    // Also after a failure, since old entries may be what has filled the disk.
    pruneCache(dirname(path));
  }
}

/** Pruning goes by the time of the last change. */
function markAsUsed(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A cache that is read-only is not pruned either.
  }
}
