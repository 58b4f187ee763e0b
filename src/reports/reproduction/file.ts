import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { message, type Message } from '../../model/message';
import { causeOf, writeAtomically } from '../../notes/atomic-write';
import { REPRODUCTION_MARK } from '../../workspace/file-kinds';

export class ReproductionError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}

/** Without symbolic links, as the running file will see it. The path need not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** The first line holds a hash of the rest, by which a later run tells whether somebody has edited the file. */
function sealed(text: string): string {
  const rest = text.replaceAll('\r\n', '\n').replace(/^.*\n/, '');
  return `${REPRODUCTION_MARK}, ${createHash('sha256').update(rest).digest('hex').slice(0, 12)}\n${rest}`;
}

/** Whether the path is free, or holds a reproduction just as it was written. */
export function isReplaceable(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats;
  const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  return text === '' || text === sealed(text);
}

export function writeReproduction(path: string, text: string): void {
  try {
    if (!isReplaceable(path)) throw new ReproductionError(message('repro.notReplaceable', { path }));
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, sealed(text));
  } catch (error) {
    throw error instanceof ReproductionError ? error : new ReproductionError(message('repro.unwritable', { path, cause: causeOf(error) }));
  }
}
