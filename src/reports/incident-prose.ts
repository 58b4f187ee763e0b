import { closingFence, lineKinds, printable, withoutBlankEnds } from '../notes/body';
import { codeSpan } from './wording/escape';

const PIN_LINK = /(\[e\d+: [^\]]*\])\([^\s)]*\)/g;
const PLACE_LINK = /\[((?:\\.|[^\\[\]])+:\d+)\]\(([^\s)]*#L\d+)\)/;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;

/** The Markdown for a link of the note's to a place in the code, or undefined where it leads to none. */
type Relink = (target: string) => string | undefined;

/** A fenced block that no text can close early. */
export function codeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${printable(text)}\n${fence}`;
}

/** A note's text with its code, lists and emphasis, but no HTML, table, image or outside link: anyone who can commit writes notes. */
export function proseMarkdown(text: string, relink: Relink): string {
  const lines = printable(text).split('\n');
  const kinds = lineKinds(lines);
  const output: string[] = [];
  for (let index = 0; index < lines.length;) {
    const line = lines[index] ?? '';
    const isIndented = kinds[index] !== 'fenced' && /^ {4}/.test(line) && (lines[index - 1] ?? '').trim() === '';
    if (kinds[index] !== 'fenced' && !isIndented) {
      output.push(inline(line, relink));
      index++;
      continue;
    }
    const afterIndent = lines.findIndex((next, at) => at > index && !/^( {4}|\s*$)/.test(next));
    const end = !isIndented ? closingFence(lines, index) + 1 : afterIndent < 0 ? lines.length : afterIndent;
    const code = isIndented ? lines.slice(index, end).map((next) => next.slice(4)) : lines.slice(index + 1, end - 1);
    output.push('', codeBlock(withoutBlankEnds(code).join('\n')), '');
    index = end;
  }
  return withoutBlankEnds(output.filter((line, index) => line !== '' || output[index - 1] !== '')).join('\n');
}

function inline(line: string, relink: Relink): string {
  // A split gives the text between matches, and after each such text the match's two groups.
  const mapParts = (
    text: string,
    pattern: RegExp,
    between: (text: string) => string,
    match: (first: string, second: string) => string,
  ): string =>
    text
      .split(pattern)
      .map((part, index, parts) => (index % 3 === 0 ? between(part) : index % 3 === 1 ? match(part, parts[index + 1] ?? '') : ''))
      .join('');
  // The note's links are relative to its file, which means nothing in a ticket.
  const relinked = (text: string): string =>
    mapParts(text, PLACE_LINK, plain, (label, target) => relink(target) ?? plain(label.replaceAll('\\', '')));
  return mapParts(line.replace(PIN_LINK, '$1'), CODE_SPAN, relinked, (_, code) => codeSpan(code.replace(/^ (.+) $/, '$1')));
}

/** What is escaped already stays so. Any other backslash is doubled, so that it cannot undo an escape. */
function plain(text: string): string {
  return text.replace(/\\[#`~<[|]|[\\`<[|]|~(?=~~)/g, (found) => (found.length > 1 ? found : `\\${found}`));
}
