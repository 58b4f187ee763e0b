import { createReadStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Finding } from '../model/finding';
import { message } from '../model/message';
import { decode } from '../workspace/decode';
import { InputError } from './input-error';
import { readInput } from './read-input';

const causeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? String(error);

export async function readBaseline(path: string): Promise<Set<string>> {
  const { parseBaseline } = await import('../reports/baseline');
  const bytes = await readInput(createReadStream(path)).catch((error: unknown) => {
    throw new InputError(message('cli.baselineUnreadable', { path, cause: causeOf(error) }));
  });
  const ids = bytes && parseBaseline(decode(bytes));
  if (!ids) throw new InputError(message('cli.baselineInvalid', { path }));
  return ids;
}

export async function writeBaseline(path: string, findings: readonly Finding[]): Promise<void> {
  const { baselineText } = await import('../reports/baseline');
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, baselineText(findings));
  } catch (error) {
    throw new InputError(message('cli.baselineUnwritable', { path, cause: causeOf(error) }));
  }
}
