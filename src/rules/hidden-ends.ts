import { libraryNamed } from '../libraries';
import type { Report, Skipped } from '../model/report';
import { isSource } from '../workspace/file-kinds';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import type { RuleContext } from './rule';

/** Whether two names with `*` for their run-time parts can be the same. */
function canMatch(a: string, b: string): boolean {
  const [left, right] = [a.split('*'), b.split('*')];
  if (left.length === 1 && right.length === 1) return a === b;
  if (left.length === 1) return canMatch(b, a);
  const [head = '', tail = ''] = [left[0], left.at(-1)];
  if (right.length === 1) return b.startsWith(head) && b.endsWith(tail) && left.every((part) => b.includes(part));
  const [otherHead = '', otherTail = ''] = [right[0], right.at(-1)];
  return (head.startsWith(otherHead) || otherHead.startsWith(head)) && (tail.endsWith(otherTail) || otherTail.endsWith(tail));
}

const isBundle = ({ reason }: Skipped): boolean => reason.key === 'workspace.minified';

/** Whether a string in the text is this name, or starts with its known part. */
function spells(text: string, name: string): boolean {
  const [head = ''] = name.split('*');
  return ['"', "'", '`'].some((quote) => text.includes(quote + head + (head === name ? quote : '')));
}

export function hiddenEnds(
  workspace: Workspace,
  { unresolved, skipped }: Pick<Report, 'unresolved' | 'skipped'>,
): RuleContext['mayBeHidden'] {
  // A file that was not parsed may hold either end, if it cannot be read or speaks of queues at all.
  const unparsed = skipped.filter(({ file, line }) => line === undefined && isSource(file));
  const texts = unparsed.filter((entry) => !isBundle(entry)).map(({ file }) => workspace.read(file));
  // A bundle holds all of its own strings, so it can be the end of a queue only if it has that name.
  const bundles = unparsed.filter(isBundle);
  const read = new Map<string, string>();
  const textOf = ({ file }: Skipped): string => remember(read, file, () => workspace.readBundle(file) ?? '');
  // A migration may insert a job or a schedule into the library's own tables.
  const migrations = new Map<string, string[]>();
  const migrationsOf = (library: string): string[] =>
    remember(migrations, library, () => {
      const words = libraryNamed(library).inText?.words ?? [];
      const files = words.length > 0 ? workspace.files().filter((file) => file.endsWith('.sql')) : [];
      return files.map((file) => workspace.read(file) ?? '').filter((text) => words.some((word) => text.includes(`${word}.`)));
    });
  return ({ library, queue }, role) =>
    (role === 'producer' && migrationsOf(library).some((text) => spells(text, queue))) ||
    unresolved.some((site) => site.role === role && site.library === library && canMatch(site.queue, queue)) ||
    bundles.some((bundle) => spells(textOf(bundle), queue)) ||
    texts.some((text) => text === undefined || text.includes(queue.split('*')[0] ?? '') || /queue|worker|consume|job/i.test(text));
}
