// Notes, baselines and ticks hold ids. Where a better result changes one, the old id must still find its chain or finding.

interface Identified {
  id: string;
  formerIds?: readonly string[];
}

export const wasKnownAs = ({ formerIds = [] }: Identified, id: string): boolean =>
  formerIds.some((former) => former === id || (former.endsWith('/*') && id.startsWith(former.slice(0, -1))));

/** What has this id now, or else all that once had it. */
export function allWithId<T extends Identified>(items: readonly T[], id: string): T[] {
  const exact = items.filter((item) => item.id === id);
  return exact.length > 0 ? exact : items.filter((item) => wasKnownAs(item, id));
}
