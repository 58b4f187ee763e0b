import { IntlMessageFormat } from 'intl-messageformat';
import type { Language, Message, MessageValue } from './message';
import { messages } from './messages';

export type Translate = (text: Message) => string;

export function isMessage(value: unknown): value is Message {
  if (typeof value !== 'object' || value === null || !('key' in value) || typeof value.key !== 'string') return false;
  return Object.hasOwn(messages, value.key) && Object.keys(value).every((field) => field === 'key' || field === 'values');
}

/** The supported language for a tag such as `zh-cn` or `zh_CN.UTF-8`. English is the fallback. */
export function languageOf(tag: string | undefined): Language {
  return /^zh([-_](cn|hans|sg)\b.*)?$/i.test(tag ?? '') ? 'zh-CN' : 'en';
}

export function translator(language: Language): Translate {
  const formats = new Map<string, IntlMessageFormat>();
  let lists: Intl.ListFormat | undefined;

  function render(value: MessageValue): string | number {
    if (typeof value !== 'object') return value;
    if ('key' in value) return translate(value);
    // British lists have no comma before "and".
    lists ??= new Intl.ListFormat(language === 'en' ? 'en-GB' : language);
    return lists.format(value.map((item) => String(render(item))));
  }

  function translate({ key, values = {} }: Message): string {
    let format = formats.get(key);
    if (!format) {
      format = new IntlMessageFormat(messages[key][language], language, undefined, { ignoreTag: true });
      formats.set(key, format);
    }
    return String(format.format(Object.fromEntries(Object.entries(values).map(([name, value]) => [name, render(value)]))));
  }

  return translate;
}
