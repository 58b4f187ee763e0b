import { LANGUAGES, message, type Message } from '../../model/message';
import { translator, type Translate } from '../../model/translate';
import { titleOfId } from '../wording/chain';
import { escapeMarkdown, messageMarkdown } from '../wording/escape';
import { answersIn, CHECKLIST_MARK } from './render';

/** What a checklist covers. With neither, it is every chain that has an error or a warning. */
export interface Scope {
  since?: string;
  chains?: readonly string[];
}

/** The first release did not record the scope. Its ticks go to whichever scope asks their questions. */
const UNKNOWN = 'unknown';
const SCOPE_MARK = /^<!-- scope: (\S+) -->$/m;

export function keyOf({ since, chains = [] }: Scope): string {
  const fields = [...(since === undefined ? [] : [['since', since]]), ...[...new Set(chains)].sort().map((chain) => ['chain', chain])];
  return new URLSearchParams(fields).toString() || 'warnings';
}

/** Whether a file's text is this scope's checklist. `fresh` makes that checklist as it would be now. */
export function isOfScope(text: string, scope: Scope, fresh: () => string): boolean {
  const key = SCOPE_MARK.exec(text.replaceAll('\r', ''))?.[1];
  if (key !== undefined) return key === keyOf(scope);

  // Without a mark, the headings tell: they name the ref, and the chain of a checklist that has just one.
  const headingsOf = (markdown: string): string[] => markdown.match(/^## .*/gm) ?? [];
  const [first = '', ...others] = headingsOf(text);
  const HOLE = '\0';
  const sinceForms = LANGUAGES.map((language) =>
    translator(language)(message('checklist.titleSince', { title: '', ref: HOLE })).split(HOLE),
  );
  const { since, chains = [] } = scope;
  if (since !== undefined) return sinceForms.some((form) => first.endsWith(form.join(escapeMarkdown(since))));
  if (sinceForms.some((form) => form.every((words) => first.includes(words)))) return false;
  return others.length > 0 ? chains.length === 0 : headingsOf(fresh()).join() === first;
}

/**
 * A checklist file, generated again. `generate` gets the answered items of its own scope only. Every answered item that it does
 * not ask again stays at the file's end under its scope, and returns when that scope asks it.
 */
export function regenerated(previous: string, scope: Scope, generate: (previous: string) => string, translate: Translate): string {
  const key = keyOf(scope);
  const [unmarked = '', ...marked] = previous.replaceAll('\r', '').split(SCOPE_MARK);
  const answered = new Map([[UNKNOWN, answersIn(unmarked)]]);
  for (let index = 0; index < marked.length; index += 2) {
    const [other = '', text = ''] = marked.slice(index);
    answered.set(other, [...(answered.get(other) ?? []), ...answersIn(text)]);
  }

  const own = [UNKNOWN, key].flatMap((source) => answered.get(source) ?? []);
  const current = generate(own.map(({ text }) => text).join('\n'));
  const asked = new Set(answersIn(current).map(({ id }) => id));
  const kept = [...answered].flatMap(([other, items]) => {
    const left = items.filter(({ id }) => !(other === key || other === UNKNOWN) || !asked.has(id));
    const heading = `### ${messageMarkdown(translate(describe(other)))}`;
    return left.length > 0 ? ['', markOf(other), heading, ...left.map(({ text }) => text)] : [];
  });
  const end =
    kept.length > 0 ? ['', `## ${translate(message('checklist.kept'))}`, translate(message('checklist.keptWhy')), ...kept, ''] : [];
  return current.replace(CHECKLIST_MARK, () => `${CHECKLIST_MARK}\n${markOf(key)}`) + end.join('\n');
}

function markOf(key: string): string {
  return `<!-- scope: ${key} -->`;
}

function describe(key: string): Message {
  if (key === UNKNOWN) return message('checklist.scope.unknown');
  const fields = new URLSearchParams(key);
  const [ref, chains] = [fields.get('since'), fields.getAll('chain').map(titleOfId)];
  if (chains.length === 0) return ref === null ? message('evidence.scope.warnings') : message('evidence.scope.since', { ref });
  const title = message('checklist.list', { items: chains });
  return ref === null ? title : message('checklist.titleSince', { title, ref });
}
