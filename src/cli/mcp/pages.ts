import { message } from '../../model/message';
import type { Voice } from '../../reports/outline/row';
import { InputError } from '../input-error';

/** About 3,000 tokens. */
const PAGE_LENGTH = 12_000;

/** One page of an answer. An item is never split unless it is longer than a page, and then it is cut. */
export function pageOf(items: readonly string[], page: number, { t }: Voice): string {
  const pages: string[] = [];
  for (const whole of items) {
    const item = whole.length > PAGE_LENGTH ? `${whole.slice(0, PAGE_LENGTH)}…` : whole;
    const last = pages.at(-1);
    if (last !== undefined && last.length + item.length < PAGE_LENGTH) pages[pages.length - 1] = `${last}\n${item}`;
    else pages.push(item);
  }
  const text = pages[page - 1];
  if (text === undefined) throw new InputError(message('mcp.noSuchPage', { page, n: pages.length }));
  return page < pages.length ? `${text}\n${t('mcp.nextPage', { page, n: pages.length, next: page + 1 })}` : text;
}
