import { isMessage, type Translate } from '../model/translate';

/** JSON in which every message is its text. */
export function jsonText(data: unknown, translate: Translate): string {
  return `${JSON.stringify(data, (_key, value: unknown) => (isMessage(value) ? translate(value) : value), 2)}\n`;
}
