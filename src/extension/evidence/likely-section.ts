import type { Chain } from '../../model/chain';
import type { Section } from '../../notes/note';

/** The section of a note to offer first for the selected lines. */
export function likelySection(chain: Chain | undefined, file: string | undefined, lines: { line: number; endLine: number }): Section {
  if (!chain || file === undefined) return 'worker-time';
  const { line, endLine } = lines;
  const isSelected = (place: { file?: string; line?: number }): boolean =>
    place.file === file && (place.line ?? 0) >= line && (place.line ?? 0) <= endLine;
  if (chain.producers.some(isSelected)) return 'request-time';
  if (chain.effects.some(isSelected)) return 'side-effect';
  if (chain.producers.some(({ retry }) => isSelected(retry.attempts))) return 'retries';
  // One service often holds both the enqueue and the work.
  if (chain.reach?.[file]?.some(([from, to]) => from <= line && endLine <= to)) return 'worker-time';
  const isRequestSide = chain.producers.some((producer) => [producer, ...(producer.triggers ?? [])].some((place) => place.file === file));
  return isRequestSide ? 'request-time' : 'worker-time';
}
