import * as z from 'zod';
import { message } from '../model/message';
import { findSection, unescapeLine, withoutBlankEnds } from './body';
import { openDocument, type NoteDocument } from './document';
import { NoteError, SECTIONS, type Note, type NoteReading, type Pin, type Section } from './note';
import { findQuote, splitQuotes } from './quotes';

const count = z.coerce.number().int().positive().optional().catch(undefined);
const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> => z.preprocess((value) => value || [], z.array(item));
const word = z
  .string()
  .nullish()
  .transform((value) => (!value || value === 'null' || value === '~' ? '' : value));

const entrySchema = z.object({
  id: z.string(),
  section: z.enum(SECTIONS).catch('worker-time'),
  file: z.string().optional(),
  symbol: z.string().optional(),
  fingerprint: z.string().optional(),
  tokens: count,
  line: count,
});
const frontSchema = z.object({
  chain: z.string().min(1),
  status: word,
  verdict: word,
  evidence: listOf(entrySchema),
  steps: listOf(z.string()),
});

export function readNote(text: string): NoteReading {
  try {
    return { note: noteOf(openDocument(text)) };
  } catch (error) {
    if (!(error instanceof NoteError)) throw error;
    // Enough to keep showing the file beside its chain.
    const chain = /^chain:[ \t]*(["']?)(.+?)\1[ \t]*$/m.exec(text)?.[2];
    return { problem: error.reason, chain, title: /^# +(.+)$/m.exec(text)?.[1] };
  }
}

export function noteOf({ front, blocks }: NoteDocument): Note {
  const parsed = frontSchema.safeParse(front.toJS());
  if (!parsed.success) throw new NoteError(message('note.badField', { field: String(parsed.error.issues[0]?.path[0] ?? 'chain') }));
  const { chain, status, verdict, evidence, steps } = parsed.data;

  const ids = new Set(evidence.map((entry) => entry.id));
  const prose = (section: Section): string => splitQuotes(findSection(blocks, section)?.lines ?? [], ids).prose.join('\n');
  const sections = Object.fromEntries(SECTIONS.map((section) => [section, prose(section)])) as Record<Section, string>;
  const title = blocks.find((block) => block.level === 1);
  const known = SECTIONS.map((section) => findSection(blocks, section));
  const others = blocks
    .filter((block) => !known.includes(block))
    .map((block) => ({ heading: block === title ? '' : block.heading, text: withoutBlankEnds(block.lines).join('\n') }))
    .filter((other) => other.heading !== '' || other.text !== '');

  const pins = evidence.map(({ id, section, file, symbol, fingerprint, tokens, line }): Pin => {
    const found = [findSection(blocks, section), ...blocks].map((block) => findQuote(block?.lines ?? [], id)).find(Boolean);
    const anchor = file === undefined ? undefined : { file, symbol, fingerprint: fingerprint ?? '', tokens, line: line ?? 1 };
    return { id, section, label: found?.label ?? symbol ?? file ?? id, quote: found?.quote ?? '', anchor };
  });
  return {
    chain,
    parts: { title: unescapeLine(title?.heading ?? ''), status: status || 'open', verdict, ...sections },
    pins,
    steps,
    others,
  };
}
