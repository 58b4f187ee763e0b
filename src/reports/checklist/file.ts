import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { message, type Message } from '../../model/message';
import { causeOf, writeAtomically } from '../../notes/atomic-write';
import { CHECKLIST_MARK } from './render';

export class ChecklistFileError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}

/** Replaces an earlier checklist, which `generate` is given. Any other file is left as it is. */
export function writeChecklist(file: string, generate: (previous: string) => string): void {
  const onDisk = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      throw new ChecklistFileError(message('checklist.unwritable', { file, cause: causeOf(error) }));
    }
  };
  const stats = onDisk(() => statSync(file, { throwIfNoEntry: false }));
  const previous = stats?.isFile() ? onDisk(() => readFileSync(file, 'utf8')) : '';
  const isForeign = previous.trim() !== '' && !previous.trimStart().startsWith(CHECKLIST_MARK);
  if (isForeign || (stats && !stats.isFile())) throw new ChecklistFileError(message('checklist.notOurs', { file }));

  const text = generate(previous);
  onDisk(() => {
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, text);
  });
}
