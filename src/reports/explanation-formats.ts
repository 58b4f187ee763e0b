import { message } from '../model/message';
import type { Place } from '../model/place';
import type { Report } from '../model/report';
import type { Translate } from '../model/translate';
import type { Explanation } from '../records/explain';
import { markdownOf, phrase, type Fact, type Wording } from './checklist/phrase';
import { accountOf, type Account } from './explanation';
import { placeText } from './wording/chain';
import { escapeTerminal } from './wording/escape';

const MOST_LISTED = 4;
const MOST_UNREADABLE = 10;

/** How a medium shows what comes from the workspace or a record. Each of these escapes it. */
export interface Style {
  translate: Translate;
  text(text: string): string;
  code(text: string): string;
  place(place: Place): string;
}

export function plainStyle(translate: Translate): Style {
  return { translate, text: escapeTerminal, code: escapeTerminal, place: (place) => escapeTerminal(placeText(place)) };
}

export function styled(fact: Fact, style: Style): string {
  if (typeof fact === 'string') return style.code(fact);
  if (typeof fact === 'boolean') return fact ? 'yes' : 'no';
  if (typeof fact !== 'object') return String(fact);
  if ('file' in fact) return style.place(fact);
  if ('key' in fact)
    return style
      .translate(fact)
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 ? style.code(part) : style.text(part)))
      .join('');
  if ('text' in fact) return style.text(fact.text);
  if ('all' in fact) return fact.all.map((place) => styled(place, style)).join(', ');
  if ('each' in fact) return style.translate(message('checklist.list', { items: fact.each.map((item) => styled(item, style)) }));
  if ('says' in fact) {
    const values = Object.entries(fact.facts).map(
      ([name, value]) => [name, typeof value === 'number' ? value : styled(value, style)] as const,
    );
    return style.translate(message(fact.says, Object.fromEntries(values)));
  }
  const items = fact.slice(0, MOST_LISTED).map((item) => styled(item, style));
  const rest = fact.length > MOST_LISTED ? [message('checklist.more', { n: fact.length - MOST_LISTED })] : [];
  return style.translate(message('checklist.list', { items: [...items, ...rest] }));
}

export function unreadableLines({ unreadable }: Explanation): Fact[] {
  const rest = unreadable.length > MOST_UNREADABLE ? [message('checklist.more', { n: unreadable.length - MOST_UNREADABLE })] : [];
  return [
    ...unreadable.slice(0, MOST_UNREADABLE).map(({ at, reason }) => phrase('explain.unreadableAt', { at: { text: String(at) }, reason })),
    ...rest,
  ];
}

export function explanationText(explanation: Explanation, report: Report, translate: Translate, colour: boolean): string {
  const say = (fact: Fact): string => styled(fact, plainStyle(translate));
  const bold = (text: string): string => (colour ? `\u001b[1m${text}\u001b[0m` : text);
  const groups = explanation.groups.map((group) => {
    const { title, summary, blocks } = accountOf(group, report);
    const body = blocks.flatMap((block) => [`  ${bold(say(block.title))}`, ...block.lines.map((line) => `    ${say(line)}`)]);
    return [bold(say(title)), `  ${say(summary)}`, ...body];
  });
  const skipped = unreadableLines(explanation).map((line) => `  ${say(line)}`);
  if (skipped.length > 0) groups.push([bold(say(message('explain.unreadable', { n: explanation.unreadable.length }))), ...skipped]);
  return `${groups.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

/** For a section of a note, so it has no headings. */
export function accountMarkdown({ summary, blocks }: Account, wording: Wording): string {
  const say = (fact: Fact): string => markdownOf(fact, wording);
  return [
    say(summary),
    ...blocks.map(({ title, lines }) => [`**${say(title)}**\n`, ...lines.map((line) => `- ${say(line)}`)].join('\n')),
  ].join('\n\n');
}
