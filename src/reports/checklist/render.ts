import { createHash } from 'node:crypto';
import type { Checklist, ChainChecklist, Item } from './build';
import { identityOf, markdownOf, phrase, type Fact, type Wording } from './phrase';

/** Marks a file as Jobtrail's, so that `--out` never replaces someone's own text. */
export const CHECKLIST_MARK = '<!-- jobtrail checklist, version 1 -->';

/** An item's box, its id, and what a reviewer has written after it or indented under it. */
const ANSWERED = /^[ \t]*[-*] \[([ xX])\] .*<!-- ([\da-f]{8}) -->(.*(?:\n+[ \t]+\S.*)*)/gm;

/** The items that a reviewer has ticked or written at. `text` is the whole item. */
export function answersIn(markdown: string): { id: string; box: string; answer: string; text: string }[] {
  const items = Array.from(markdown.replaceAll('\r', '').matchAll(ANSWERED), ([text, box = ' ', id = '', answer = '']) => ({
    id,
    box,
    answer,
    text: text.trimStart(),
  }));
  return items.filter(({ box, answer }) => box !== ' ' || answer.trim() !== '');
}

/** `previous` is an earlier version of the checklist. Its ticks and answers carry over to the items whose facts are the same. */
export function renderChecklist({ since, isReview, chains, closing }: Checklist, wording: Wording, previous = ''): string {
  const say = (fact: Fact): string => markdownOf(fact, wording);
  const answers = new Map(answersIn(previous).map((item) => [item.id, item]));
  const ref = { text: since ?? '' };
  const listed = new Set<string>();

  function chainLines({ id, formerIds = [], title, changed, members, sections }: ChainChecklist): string[] {
    const ids = new Set<string>();
    const line = ({ text, isTask }: Item): string => {
      if (!isTask) return `- ${say(text)}`;
      let itemId = digest([id, identityOf(text)]);
      // The same fault twice in one file.
      while (ids.has(itemId)) itemId = digest(itemId);
      ids.add(itemId);
      const { box = ' ', answer = '' } =
        [itemId, ...formerIds.map((former) => digest([former, identityOf(text)]))].map((key) => answers.get(key)).find(Boolean) ?? {};
      return `- [${box}] ${say(text)} <!-- ${itemId} -->${answer}`;
    };

    // Jobs that share a worker share many items, and nobody should answer one twice.
    const isRepeat = (item: Item): boolean => item.isTask && listed.has(say(item.text));
    const repeats = Object.values(sections).flat().filter(isRepeat).length;
    const body = (['findings', 'check', 'verify', 'leftOpen'] as const).flatMap((section) => {
      const items = sections[section].filter((item) => !isRepeat(item));
      if (items.length === 0) return [];
      if (isReview && section === 'leftOpen' && id !== 'gaps')
        return ['', say(phrase('review.leftOpen')) + items.map(({ text }) => say(text)).join(' ')];
      return isReview ? ['', ...items.map(line)] : ['', `### ${say(phrase(`checklist.section.${section}`))}`, ...items.map(line)];
    });
    for (const item of Object.values(sections).flat()) listed.add(say(item.text));

    return [
      `## ${say(since === undefined ? title : phrase('checklist.titleSince', { title, ref }))}`,
      ...(changed.length > 0 ? [say(phrase('checklist.changed')) + changed.map(say).join(' · ')] : []),
      ...(members.length > 0 ? ['', say(phrase('checklist.members')) + members.map(say).join(' · ')] : []),
      ...(repeats > 0 ? ['', say(phrase('checklist.repeats', { n: repeats }))] : []),
      ...(repeats === 0 && body.length === 0 && !isReview
        ? ['', say(phrase(members.length > 0 ? 'checklist.nothingNew' : 'checklist.nothingToCheck'))]
        : body),
    ];
  }

  const parts = [...chains.map((chain) => chainLines(chain).join('\n')), ...(closing.length > 0 ? [closing.map(say).join(' ')] : [])];
  return `${CHECKLIST_MARK}\n${parts.join('\n\n')}\n`;
}

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 8);
}
