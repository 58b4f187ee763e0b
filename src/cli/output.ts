import { escapeTerminal } from '../reports/wording/escape';

const CHUNK_LENGTH = 64 * 1024;

/** One line on standard error. */
export function complain(text: string): void {
  process.stderr.write(`jobtrail: ${escapeTerminal(text)}\n`);
}

/** Writes to standard output no faster than it is read, so that a large report never stands in memory whole. */
export async function print(pieces: Iterable<string>): Promise<void> {
  // An error is told by the stream's own listener. Here it only ends the writing.
  const write = (text: string): Promise<boolean> => new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    if (!(await write(chunk))) return;
    chunk = '';
  }
  await write(chunk);
}
