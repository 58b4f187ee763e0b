import type { Place } from '../model/place';
import { escapeTerminal } from '../reports/wording/escape';

/** For quick picks, lenses and notifications, which read `$(name)` as an icon and `[text](target)` as a link. */
export function plainLabel(text: string): string {
  return escapeTerminal(text).replace(/([$\]])\(/g, '$1\u200b(');
}

/** "services/mail.ts:18": the end of the path, which is what tells places apart in a narrow view. */
export function shortPlace({ file, line }: Place): string {
  return `${file.split('/').slice(-2).join('/')}:${line}`;
}
