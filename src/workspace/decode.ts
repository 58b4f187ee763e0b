import { message, type Message } from '../model/message';
import { isLockFile } from './file-kinds';

const MEGABYTE = 1024 * 1024;

/** The reason not to read a file of this size, if there is one. */
export function tooLarge(file: string, bytes: number): Message | undefined {
  const megabytes = isLockFile(file) ? 64 : 2;
  return bytes > megabytes * MEGABYTE ? message('workspace.tooLarge', { megabytes }) : undefined;
}

export function withoutMark(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** UTF-8, or UTF-16 in either byte order, told by its mark or by the zero half of its first characters. */
export function decode(bytes: Buffer): string {
  const [a, b, c, d] = bytes;
  const even = (): Buffer => bytes.subarray(0, bytes.length & ~1);
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return withoutMark(even().toString('utf16le'));
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return withoutMark(Buffer.from(even()).swap16().toString('utf16le'));
  return bytes.toString('utf8', a === 0xef && b === 0xbb && c === 0xbf ? 3 : 0);
}

/** The reason for an error of the file system; undefined where it only says that there is no such file. */
export function whyUnreadable(error: unknown): Message | undefined {
  const code = (error as NodeJS.ErrnoException).code ?? 'EIO';
  return ['ENOENT', 'ENOTDIR', 'EISDIR'].includes(code) ? undefined : message('workspace.unreadable', { code });
}
