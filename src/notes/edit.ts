import { isMap, isSeq, Scalar, YAMLMap, YAMLSeq, type Document } from 'yaml';
import { message, type Language } from '../model/message';
import { containedText, ensureSection, escapeLine, findSection, printable, sectionBlock } from './body';
import { openDocument, type NoteDocument } from './document';
import { NOTE_VERSION, NoteError, SECTIONS, type Anchor, type Part, type Pin, type Section, type Tick, type Verdict } from './note';
import { joinQuotes, quoteBlock, splitQuotes, type QuoteBlock } from './quotes';
import { noteOf } from './read';

export type Edit =
  /** `base` is the value that the person started from. Where the file holds another by now, the edit is refused. */
  | { kind: 'set'; part: Part; base: string; value: string }
  /** Counts only while the person has chosen none. */
  | { kind: 'suggest'; verdict: Verdict }
  | { kind: 'pin'; pin: Omit<Pin, 'id'> }
  | { kind: 'repin'; pin: Pin }
  | { kind: 'unpin'; id: string }
  | { kind: 'ticks'; ticks: readonly Tick[] }
  | { kind: 'attach'; chain: string };

/** Someone else changed the same part. `theirs` is what the file holds. */
export class NoteConflict extends NoteError {
  constructor(readonly theirs: string) {
    super(message('note.conflict'));
  }
}

export function blankNote(chain: string, title: string, language: Language): string {
  const document = openDocument(`---\nversion: ${NOTE_VERSION}\n---\n`);
  document.front.set('chain', chain);
  document.front.set('status', 'open');
  setTitle(document, title);
  document.blocks.push(...SECTIONS.map((section) => sectionBlock(section, language)));
  return document.print();
}

export function editNote(text: string, edits: readonly Edit[]): string {
  return edits.reduce((current, edit) => {
    const document = openDocument(current);
    apply(document, edit);
    return document.print();
  }, text);
}

function apply(document: NoteDocument, edit: Edit): void {
  const note = noteOf(document);
  switch (edit.kind) {
    case 'set': {
      const stored = note.parts[edit.part];
      if (stored === edit.value) return;
      if (stored !== edit.base) throw new NoteConflict(stored);
      return setPart(document, edit.part, edit.value);
    }
    case 'suggest':
      return note.parts.verdict === '' ? setPart(document, 'verdict', edit.verdict) : undefined;
    case 'pin': {
      const highest = Math.max(0, ...note.pins.map((pin) => Number(/^e(\d{1,9})$/.exec(pin.id)?.[1] ?? 0)));
      return putPin(document, { ...edit.pin, id: `e${highest + 1}` });
    }
    case 'repin':
      return note.pins.some((pin) => pin.id === edit.pin.id) ? putPin(document, edit.pin) : undefined;
    case 'unpin':
      return removePin(document, edit.id);
    case 'ticks':
      return setTicks(document.front, edit.ticks);
    case 'attach':
      return document.front.set('chain', edit.chain);
  }
}

function setPart(document: NoteDocument, part: Part, value: string): void {
  if (part === 'title') setTitle(document, value);
  else if (part !== 'status' && part !== 'verdict') {
    const { quotes } = contentOf(document, part);
    const text = containedText(value);
    ensureSection(document.blocks, part).lines = joinQuotes(text === '' ? [] : text.split('\n'), quotes);
  } else if (value === '') document.front.delete(part);
  else document.front.set(part, value);
}

function setTitle({ blocks }: NoteDocument, title: string): void {
  const heading = escapeLine(title);
  const headingLine = `# ${heading}`.trim();
  const block = blocks.find((candidate) => candidate.level === 1);
  if (block) Object.assign(block, { heading, headingLine });
  else blocks.splice(1, 0, { level: 1, heading, headingLine, lines: [''] });
}

function contentOf(document: NoteDocument, section: Section): { prose: string[]; quotes: QuoteBlock[] } {
  return splitQuotes(findSection(document.blocks, section)?.lines ?? [], noteOf(document).pins);
}

function setTicks(front: Document, ticks: readonly Tick[]): void {
  const flowMap = (fields: object): YAMLMap => {
    const entry = Object.assign(new YAMLMap(), { flow: true });
    for (const [name, value] of Object.entries(fields)) {
      if (value === undefined) continue;
      const scalar = new Scalar(String(value));
      // In double quotes, code of several lines stays on one.
      entry.set(name, name === 'quote' ? Object.assign(scalar, { type: Scalar.QUOTE_DOUBLE }) : scalar);
    }
    return entry;
  };
  const lists = {
    steps: ticks.map(({ step }) => step),
    stepCode: ticks.flatMap(({ step, code }) =>
      code ? flowMap({ step, ...code.anchor, among: code.among, quote: printable(code.quote) }) : [],
    ),
  };
  for (const [field, items] of Object.entries(lists)) {
    if (items.length > 0) front.set(field, front.createNode(items));
    else front.delete(field);
  }
}

function putPin(document: NoteDocument, pin: Pin): void {
  const { prose, quotes } = contentOf(document, pin.section);
  const entries = evidenceOf(document.front);
  const known = entries.items.find((item): item is YAMLMap => isMap(item) && item.get('id') === pin.id);
  const entry = known ?? Object.assign(new YAMLMap(), { flow: true });
  if (!known) entries.add(entry);
  entry.set('id', pin.id);
  entry.set('section', pin.section);
  if (pin.kind) entry.set('kind', pin.kind);
  for (const field of ['file', 'symbol', 'fingerprint', 'tokens', 'line'] satisfies (keyof Anchor)[]) {
    const value = pin.anchor?.[field];
    if (value === undefined) entry.delete(field);
    else entry.set(field, String(value));
  }

  // A link that a person has worked into their own sentence is theirs, and stays as it is.
  const index = quotes.findIndex((quote) => quote.id === pin.id);
  if (known && index < 0) return;
  quotes[known ? index : quotes.length] = quoteBlock(pin);
  ensureSection(document.blocks, pin.section).lines = joinQuotes(prose, quotes);
}

function removePin(document: NoteDocument, id: string): void {
  for (const section of SECTIONS) {
    const { prose, quotes } = contentOf(document, section);
    const kept = quotes.filter((quote) => quote.id !== id);
    if (kept.length < quotes.length) ensureSection(document.blocks, section).lines = joinQuotes(prose, kept);
  }
  const entries = evidenceOf(document.front);
  entries.items = entries.items.filter((item) => !isMap(item) || item.get('id') !== id);
  if (entries.items.length === 0) document.front.delete('evidence');
}

function evidenceOf(front: Document): YAMLSeq {
  const existing = front.get('evidence');
  if (isSeq(existing)) return existing;
  // An alias reads as a list, but replacing it would drop its entries.
  if (existing) throw new NoteError(message('note.badField', { field: 'evidence' }));
  const entries = new YAMLSeq();
  front.set('evidence', entries);
  return entries;
}
