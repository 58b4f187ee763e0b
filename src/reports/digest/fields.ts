import { distinct, groupBy } from '../../model/lists';

const MOST_INNER = 3;

/** `payload { projectId, orgId }` before `id` and `timestamp`: where jobs have an envelope, what it holds is the news. */
export function fieldOutline(fields: readonly { name: string }[]): string[] {
  const paths = fields.map(({ name }) => name.split('.'));
  const outlines = [...groupBy(paths, ([top = '']) => top)].map(([top, under]) => {
    const inner = distinct(under.flatMap(([, second]) => (second === undefined || second === '*' ? [] : second)));
    const shown = inner.length > MOST_INNER + 1 ? [...inner.slice(0, MOST_INNER), '…'] : inner;
    return { text: inner.length > 0 ? `${top} { ${shown.join(', ')} }` : top, size: inner.length };
  });
  return outlines.sort((a, b) => b.size - a.size).map(({ text }) => text);
}
