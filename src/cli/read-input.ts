import type { Readable } from 'node:stream';

/** For a file that is named on the command line, and for standard input. */
export const MOST_INPUT_MEGABYTES = 64;

/** All of a stream; undefined as soon as it passes the limit. A pipe has no size to ask for, and may never end. */
export async function readInput(stream: Readable): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > MOST_INPUT_MEGABYTES * 2 ** 20) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
