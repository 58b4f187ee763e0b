import type { Language, Message } from '../model/message';

export const NOTE_VERSION = 1;
export const NOTES_FOLDER = '.jobtrail/notes';

export const STATUSES = ['open', 'confirmed', 'resolved'] as const;
export const VERDICTS = ['payload-shape', 'worker-config', 'retry-path', 'downstream-consumer'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const PIN_SECTIONS = ['request-time', 'worker-time', 'retries', 'side-effect'] as const;
export const SECTIONS = [...PIN_SECTIONS, 'reproduction'] as const;
export type Section = (typeof SECTIONS)[number];

/** The headings are part of the stored format, so they do not follow the wording of the interface. */
export const HEADINGS: Record<Section, Record<Language, string>> = {
  'request-time': { en: 'Request time', 'zh-CN': '请求阶段' },
  'worker-time': { en: 'Worker time', 'zh-CN': 'Worker 阶段' },
  retries: { en: 'Retries', 'zh-CN': '重试' },
  'side-effect': { en: 'Side effect', 'zh-CN': '副作用' },
  reproduction: { en: 'Reproduction', 'zh-CN': '复现' },
};

/** What a person edits as one piece. Two edits conflict only where they change the same part. */
export const PARTS = ['title', 'status', 'verdict', ...SECTIONS] as const;
export type Part = (typeof PARTS)[number];

/** What a person can do with text of theirs that is not in its file. */
export const RESOLUTIONS = ['retry', 'mine', 'both', 'put-back', 'new-note', 'discard'] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export interface Anchor {
  /** Relative to the folder that holds `.jobtrail`. */
  file: string;
  symbol?: string;
  fingerprint: string;
  /** How many tokens the fingerprint covers. */
  tokens?: number;
  /** A hint only. */
  line: number;
}

/** A quoted piece of code, or else a log excerpt or a filed job record, which have no anchor. */
export interface Pin {
  id: string;
  section: Section;
  label: string;
  quote: string;
  anchor?: Anchor;
  /** The quote of a record is Markdown. */
  kind?: 'record';
}

/** A ticked step. An id such as `effect:fetch@mail.ts#2` can come to mean other code, so such a step is known by its `code`. */
export interface Tick {
  step: string;
  /** `among` is how many steps of that name its file had. */
  code?: { anchor: Anchor; quote: string; among: number };
}

export interface Note {
  chain: string;
  /** A status or verdict that this version does not know is kept as it stands. */
  parts: Record<Part, string>;
  pins: Pin[];
  /** The steps that make up the smallest chain. */
  ticks: Tick[];
  /** Text outside the known sections. The text under the title has an empty heading. */
  others: { heading: string; text: string }[];
}

/** A note file, or why it must be left alone, with as much as could still be read. */
export type NoteReading = { note: Note; text: string } | { problem: Message; chain?: string; title?: string };

/** A refusal that the user should read. */
export class NoteError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}

export function isVerdict(value: string): value is Verdict {
  return (VERDICTS as readonly string[]).includes(value);
}
