import { quoteOf } from '../chains/quote';
import type { Source } from '../flow';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import type { Skipped } from '../model/report';
import type { LimitHit } from '../query/budgets';
import { LIMITS } from '../query/limits';
import { placeOf } from '../syntax/place';

/** The lines at which a limit stopped the analysis, each once. */
export function skippedLines(cuts: readonly LimitHit<Source>[]): Skipped[] {
  const lines = cuts
    .toSorted((a, b) => a.at.span.start - b.at.span.start || b.at.span.end - a.at.span.end)
    .map(({ at: { module, span }, limit }) => ({
      file: module.file,
      line: placeOf(module, span).line,
      reason: message(`links.limit.${limit}`, { limit: LIMITS[limit], code: quoteOf(module, span, 50) }),
    }));
  return uniqueBy(lines, ({ file, line }) => `${line} ${file}`);
}
