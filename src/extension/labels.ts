import { escapeTerminal } from '../reports/wording/escape';

/** For quick picks, lenses and notifications, which read `$(name)` as an icon and `[text](target)` as a link. */
export function plainLabel(text: string): string {
  return escapeTerminal(text).replace(/([$\]])\(/g, '$1\u200b(');
}
