import * as z from 'zod';
import { message } from '../model/message';
import { findSection, unescapeLine, withoutBlankEnds } from './body';
import { openDocument, type NoteDocument } from './document';
import { NoteError, SECTIONS, type Anchor, type Note, type NoteReading, type Pin, type Section, type Tick } from './note';
import { findQuote, splitQuotes } from './quotes';

const count = z.coerce.number().int().positive().optional().catch(undefined);
const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> => z.preprocess((value) => value || [], z.array(item));
const word = z
  .string()
  .nullish()
  .transform((value) => (!value || value === 'null' || value === '~' ? '' : value));

const anchorSchema = z.object({
  file: z.string().optional(),
  symbol: z.string().optional(),
  fingerprint: z.string().optional(),
  tokens: count,
  line: count,
});
const entrySchema = anchorSchema.extend({
  id: z.string(),
  section: z.enum(SECTIONS).catch('worker-time'),
  kind: z.literal('record').optional().catch(undefined),
});
const stepCodeSchema = anchorSchema.extend({ step: z.string(), among: count, quote: z.string().default('') });
const frontSchema = z.object({
  chain: z.string().min(1),
  status: word,
  verdict: word,
  evidence: listOf(entrySchema),
  steps: listOf(z.string()),
  stepCode: listOf(stepCodeSchema),
});

export function readNote(text: string): NoteReading {
  try {
    return { note: noteOf(openDocument(text)), text };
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
  const { chain, status, verdict, evidence, steps, stepCode } = parsed.data;

  const prose = (section: Section): string => splitQuotes(findSection(blocks, section)?.lines ?? [], evidence).prose.join('\n');
  const sections = Object.fromEntries(SECTIONS.map((section) => [section, prose(section)])) as Record<Section, string>;
  const title = blocks.find((block) => block.level === 1);
  const known = SECTIONS.map((section) => findSection(blocks, section));
  const others = blocks
    .filter((block) => !known.includes(block))
    .map((block) => ({ heading: block === title ? '' : block.heading, text: withoutBlankEnds(block.lines).join('\n') }))
    .filter((other) => other.heading !== '' || other.text !== '');

  const pins = evidence.map((entry): Pin => {
    const { id, section, file, symbol, kind } = entry;
    const found = [findSection(blocks, section), ...blocks].map((block) => findQuote(block?.lines ?? [], entry)).find(Boolean);
    return { id, section, label: found?.label ?? symbol ?? file ?? id, quote: found?.quote ?? '', anchor: anchorOf(entry), kind };
  });
  return {
    chain,
    parts: { title: unescapeLine(title?.heading ?? ''), status: status || 'open', verdict, ...sections },
    pins,
    ticks: ticksOf(steps, stepCode),
    others,
  };
}

function anchorOf({ file, symbol, fingerprint = '', tokens, line = 1 }: z.infer<typeof anchorSchema>): Anchor | undefined {
  return file === undefined ? undefined : { file, symbol, fingerprint, tokens, line };
}

/** `steps` alone says what is ticked, since the first release reads and writes nothing else. */
function ticksOf(steps: readonly string[], entries: readonly z.infer<typeof stepCodeSchema>[]): Tick[] {
  const unused = [...entries];
  return steps.map((step) => {
    const index = unused.findIndex((entry) => entry.step === step);
    const [entry] = index < 0 ? [] : unused.splice(index, 1);
    const anchor = entry && anchorOf(entry);
    return anchor ? { step, code: { anchor, quote: entry.quote, among: entry.among ?? 1 } } : { step };
  });
}
