import { message, type Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import type { Place } from '../../model/place';
import type { Translate } from '../../model/translate';
import { placeText } from '../wording/chain';
import { codeSpan, escapeMarkdown, messageMarkdown } from '../wording/escape';

/** A string shows as code, a place as a link, and a boolean selects `yes` or `no`. A long list is cut short, unless it is given as `all` or `each`. */
export type Fact =
  | string
  | number
  | boolean
  | (Place & { isPast?: boolean })
  | Message
  | Phrase
  | { text: string }
  | { all: Place[] }
  | { each: Phrase[] }
  | readonly Fact[];

/** A sentence as its facts, so that it can be both worded and recognised again. */
export interface Phrase {
  says: MessageKey;
  facts: Record<string, Fact>;
  /** The sentence that this one says more exactly. The two are recognised as one, so a tick holds for both. */
  standsFor?: Phrase;
}

export function phrase(says: MessageKey, facts: Phrase['facts'] = {}): Phrase {
  return { says, facts };
}

/** "`sendMail` (worker/mail.ts:7)". */
export function namedAt(place: Place & { name?: string }): Fact {
  return place.name ? phrase('checklist.namedAt', { name: place.name, at: place }) : place;
}

/** Marks a place as one in the version before the change. */
export function past<T extends Place>(place: T): T {
  return { ...place, isPast: true };
}

export interface Wording {
  translate: Translate;
  /** What a link to this workspace file starts with: a relative path, or an address. Without it, a place is plain text. */
  linkTo?(file: string): string;
  /** How a link reads. The default is the whole path. */
  linkText?(place: Place): string;
}

const MOST_NAMES = 3;
const MOST_PLACES = 2;

export function markdownOf(fact: Fact, wording: Wording): string {
  if (typeof fact === 'string') return codeSpan(fact);
  if (typeof fact === 'number') return String(fact);
  if (typeof fact === 'boolean') return fact ? 'yes' : 'no';
  if (isList(fact)) {
    const items = [...new Set(fact.map((item) => markdownOf(item, wording)))];
    const most = fact.some((item) => typeof item === 'object' && ('file' in item || 'says' in item)) ? MOST_PLACES : MOST_NAMES;
    const rest = items.length - most;
    const shown = rest > 1 ? [...items.slice(0, most), message('checklist.more', { n: rest })] : items;
    return wording.translate(message('checklist.list', { items: shown }));
  }
  // A place in the old version is no link: its line holds something else by now.
  if ('file' in fact && fact.isPast)
    return wording.translate(message('review.was', { at: escapeMarkdown((wording.linkText ?? placeText)(fact)) }));
  if ('each' in fact) return wording.translate(message('checklist.list', { items: fact.each.map((item) => markdownOf(item, wording)) }));
  if ('file' in fact) return linkOf(fact, wording);
  if ('all' in fact) return fact.all.map((place) => markdownOf(place, wording)).join(', ');
  if ('key' in fact) return messageMarkdown(wording.translate(fact));
  if ('text' in fact) return escapeMarkdown(fact.text);
  const values = Object.entries(fact.facts).map(
    ([name, value]) => [name, typeof value === 'number' ? value : markdownOf(value, wording)] as const,
  );
  return wording.translate(message(fact.says, Object.fromEntries(values)));
}

function linkOf(place: Place, { linkTo, linkText = placeText }: Wording): string {
  return linkTo ? `[${escapeMarkdown(linkText(place))}](${linkTo(place.file)}#L${place.line})` : codeSpan(linkText(place));
}

/** The facts without line numbers: the same in every language, and after the code has moved within its file. */
export function identityOf(fact: Fact): unknown {
  if (typeof fact !== 'object') return fact;
  if (isList(fact)) return fact.map(identityOf);
  if ('file' in fact) return fact.file;
  if ('text' in fact) return fact.text;
  if ('all' in fact) return fact.all.map(identityOf);
  if ('each' in fact) return fact.each.map(identityOf);
  if ('key' in fact)
    return JSON.stringify(fact, (name, value: unknown) => (/line$/i.test(name) ? undefined : value)).replace(/(\.\w+):\d+/g, '$1');
  if (fact.standsFor) return identityOf(fact.standsFor);
  return [fact.says, ...Object.values(fact.facts).map(identityOf)];
}

export const keyOf = (fact: Fact): string => JSON.stringify(identityOf(fact));

export function encodePath(path: string): string {
  const encode = (segment: string): string => encodeURIComponent(segment.replace(/\p{Cs}/gu, '\ufffd'));
  return path.split('/').map(encode).join('/').replaceAll('(', '%28').replaceAll(')', '%29');
}

function isList(fact: Fact): fact is readonly Fact[] {
  return Array.isArray(fact);
}
