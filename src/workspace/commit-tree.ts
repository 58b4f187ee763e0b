import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../model/lists';
import { listTree, outsideSparseCheckout, readBlobs, requireSubmoduleCommit } from './git';
import { isWithin } from './paths';

/** A file's content in git's store. */
export interface Blob {
  /** The checkout whose store holds it. */
  checkout: string;
  id: string;
  /** Undefined where the store lacks it. */
  size: number | undefined;
}

const MOST_LINKS_IN_A_ROW = 8;

/** What a checkout would hold at a commit. Paths are from its top. */
export class CommitTree {
  readonly blobs = new Map<string, Blob>();
  private readonly links = new Map<string, string>();

  /** Submodules are read only under the `wanted` folder, so that one which is not scanned need not have the commit. */
  constructor(top: string, commit: string, wanted: string) {
    this.add(top, commit, '', wanted);
  }

  /** Each symbolic link under a folder, with the path that it leads to in the end. */
  linksUnder(folder: string): [link: string, target: string][] {
    return [...this.links].flatMap(([link, first]): [string, string][] => {
      if (!isWithin(folder, link)) return [];
      let target = first;
      for (let count = 0; count < MOST_LINKS_IN_A_ROW; count++) target = this.links.get(target) ?? target;
      return [[link, target]];
    });
  }

  private add(checkout: string, commit: string, prefix: string, wanted: string): void {
    // What is not checked out is left out here too, or a comparison would take it for deleted.
    const absent = outsideSparseCheckout(checkout);
    const entries = listTree(checkout, commit).filter(({ path }) => !absent.has(path) || existsSync(join(checkout, path)));
    const links = entries.filter(({ kind, size }) => kind === 'link' && size !== undefined);
    const targets = readBlobs(checkout, links);
    for (const { kind, id, size, path } of entries) {
      const fromTop = prefix + path;
      // A link whose target cannot be read stands as a file that cannot be.
      if (kind === 'file' || size === undefined) this.blobs.set(fromTop, { checkout, id, size });
      else if (kind === 'link') {
        const target = String(targets.get(id));
        if (!posix.isAbsolute(target)) this.links.set(fromTop, posix.join(posix.dirname(fromTop), target).replace(/\/$/, ''));
      } else if (isWithin(wanted, fromTop) && existsSync(join(checkout, path, '.git'))) {
        requireSubmoduleCommit(join(checkout, path), id);
        this.add(join(checkout, path), id, `${fromTop}/`, wanted);
      }
    }
  }
}

/** The contents by id, with one process for each checkout. */
export function contentsOf(blobs: readonly Blob[]): Map<string, Buffer> {
  return new Map([...groupBy(blobs, ({ checkout }) => checkout)].flatMap(([checkout, these]) => [...readBlobs(checkout, these)]));
}
