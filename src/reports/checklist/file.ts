import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { message, type Language, type Message } from '../../model/message';
import { translator } from '../../model/translate';
import { causeOf, writeAtomically } from '../../notes/atomic-write';
import { noteFileName } from '../../notes/file-name';
import { titleOfId } from '../wording/chain';
import { CHECKLIST_MARK } from './render';
import { isOfScope, regenerated, type Scope } from './scopes';

const FIRST_FILE = 'checklist.md';

export class ChecklistFileError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}

/** The file in which a folder keeps this scope's checklist. The first scope gets `checklist.md`, and each later one a name of its own. */
export function checklistFileIn(folder: string, scope: Scope, fresh: () => string): string {
  const names = existsSync(folder) ? onDisk(folder, () => readdirSync(folder)).filter((name) => /^checklist.*\.md$/i.test(name)) : [];
  const own = names.find((name) => {
    const text = checklistAt(join(folder, name));
    return text !== undefined && isOfScope(text, scope, fresh);
  });
  if (own !== undefined || !names.includes(FIRST_FILE)) return join(folder, own ?? FIRST_FILE);
  const words = [...(scope.chains ?? []).map(titleOfId), ...(scope.since === undefined ? [] : ['since', scope.since])];
  return join(folder, noteFileName(`checklist ${words.join(' ') || 'warnings'}`, names));
}

/** Replaces an earlier checklist and keeps all its ticks. `generate` is given those of its scope. Any other file is left as it is. */
export function writeChecklist(file: string, generate: (previous: string) => string, scope: Scope = {}, language: Language = 'en'): void {
  const previous = checklistAt(file);
  if (previous === undefined) throw new ChecklistFileError(message('checklist.notOurs', { file }));
  const text = regenerated(previous, scope, generate, translator(language));
  onDisk(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, text);
  });
}

/** Empty where there is no file yet, and undefined where it is no checklist of Jobtrail's. */
function checklistAt(file: string): string | undefined {
  const stats = onDisk(file, () => statSync(file, { throwIfNoEntry: false }));
  if (!stats?.isFile()) return stats ? undefined : '';
  const text = onDisk(file, () => readFileSync(file, 'utf8'));
  return text.trim() === '' || text.trimStart().startsWith(CHECKLIST_MARK) ? text : undefined;
}

function onDisk<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new ChecklistFileError(message('checklist.unwritable', { file, cause: causeOf(error) }));
  }
}
