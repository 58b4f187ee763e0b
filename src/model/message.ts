import type { MessageKey } from './messages';

export const LANGUAGES = ['en', 'zh-CN'] as const;
export type Language = (typeof LANGUAGES)[number];

/** A list is joined as the language joins lists ("a, b and c"). */
export type MessageValue = string | number | Message | readonly (string | Message)[];

/** Text for a person, as data: it crosses threads and caches, and is put into words only where it is shown. */
export interface Message {
  key: MessageKey;
  values?: Readonly<Record<string, MessageValue>>;
}

export function message(key: MessageKey, values?: Message['values']): Message {
  return values ? { key, values } : { key };
}
