import * as z from 'zod';
import type { Finding } from '../model/finding';

const baselineSchema = z.object({ version: z.literal(1), findings: z.array(z.string()) });

/** One sorted id to a line, so that the file diffs and merges well. */
export function baselineText(findings: readonly Finding[]): string {
  const baseline: z.infer<typeof baselineSchema> = { version: 1, findings: findings.map(({ id }) => id).sort() };
  return `${JSON.stringify(baseline, null, 2)}\n`;
}

/** The ids that a baseline accepts; undefined where the text is no baseline. */
export function parseBaseline(text: string): Set<string> | undefined {
  try {
    return new Set(baselineSchema.parse(JSON.parse(text)).findings);
  } catch {
    return undefined;
  }
}
