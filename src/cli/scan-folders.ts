import { opendirSync } from 'node:fs';
import { message } from '../model/message';
import type { Report } from '../model/report';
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
