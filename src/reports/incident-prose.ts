import { lineKinds, printable, withoutBlankEnds } from '../notes/body';
import { codeSpan } from './wording/escape';

const PIN_LINK = /(\[e\d+: [^\]]*\])\([^\s)]*\)/g;
const PLACE_LINK = /\[((?:\\.|[^\\[\]])+:\d+)\]\([^\s)]*#L\d+\)/g;

/** A fenced block that no text can close early. */
export function codeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${printable(text)}\n${fence}`;
}

/** A note's text with its code, lists and emphasis, but with no HTML, table, link or image: notes come from anyone who can commit. */
export function proseMarkdown(text: string): string {
  const lines = printable(text).split('\n');
  const kinds = lineKinds(lines);
  const output: string[] = [];
  for (let index = 0; index < lines.length;) {
    const line = lines[index] ?? '';
    const isIndented = /^ {4}/.test(line) && (lines[index - 1] ?? '').trim() === '';
    if (kinds[index] !== 'fenced' && !isIndented) {
      output.push(inline(line));
      index++;
      continue;
    }
    const continues = (at: number): boolean => (isIndented ? /^( {4}|\s*$)/.test(lines[at] ?? '') : kinds[at] === 'fenced');
    let end = index;
    while (end < lines.length && continues(end)) end++;
    const code = isIndented ? lines.slice(index, end).map((next) => next.slice(4)) : lines.slice(index + 1, end - 1);
    output.push('', codeBlock(withoutBlankEnds(code).join('\n')), '');
    index = end;
  }
  return withoutBlankEnds(output.filter((line, index) => line !== '' || output[index - 1] !== '')).join('\n');
}

function inline(line: string): string {
  // A link to a pin or a place is relative to the note, so only its label is of use elsewhere.
  const unlinked = line.replace(PIN_LINK, '$1').replace(PLACE_LINK, (_, place: string) => place.replaceAll('\\', ''));
  const parts = unlinked.split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 1 ? codeSpan(part) : plain(part))).join('');
}

/** What is escaped already stays so. Any other backslash is doubled, so that it cannot undo an escape. */
function plain(text: string): string {
  return text.replace(/\\[#`~<[|]|[\\`<[|]|~(?=~~)/g, (found) => (found.length > 1 ? found : `\\${found}`));
}
