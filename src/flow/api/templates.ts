const piecesOf = (template: string): string[] => template.match(/\{[^}]*\}|\w+|./gs) ?? [];

/** One template for several: what they all start and end with, and a hole for the rest. */
export function commonTemplate(templates: readonly string[]): string {
  const [first = [], ...others] = [...new Set(templates)].map(piecesOf);
  if (others.length === 0) return first.join('');
  const shortest = Math.min(first.length, ...others.map(({ length }) => length));
  const isShared = (index: number): boolean => others.every((pieces) => pieces.at(index) === first.at(index));
  let [head, tail] = [0, 0];
  while (head < shortest && isShared(head)) head += 1;
  while (head + tail < shortest && isShared(-1 - tail)) tail += 1;
  return [...first.slice(0, head), '{…}', ...first.slice(first.length - tail)].join('');
}
