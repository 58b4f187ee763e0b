import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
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

/**
 * UTF-8, unless a byte-order mark says UTF-16. The mark is dropped.
 * An editor ends a line at a CR by itself too, so that becomes LF, which keeps every offset.
 */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replace(/\r(?!\n)/g, '\n');
}

/** The reason for an error of the file system; undefined where it only says that there is no such file. */
export function whyUnreadable(error: unknown): Message | undefined {
  const code = (error as NodeJS.ErrnoException).code ?? 'EIO';
  return ['ENOENT', 'ENOTDIR', 'EISDIR'].includes(code) ? undefined : message('workspace.unreadable', { code });
}
