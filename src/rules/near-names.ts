const FILLER = /^(queues?|jobs?|tasks?|topic|events?|worker)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);

/** Edits between two names, where swapping two neighbours is one. */
function distance(a: string, b: string): number {
  const rows = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (__, j) => Math.max(i, j)));
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (const [i, row] of rows.entries()) {
    for (let j = 1; i > 0 && j <= b.length; j += 1) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Infinity;
      row[j] = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swapped);
    }
  }
  return at(a.length, b.length);
}

/** Whether one name looks like a slip for the other: other case or separators, a typo, another word form or order. */
export function isNear(a: string, b: string): boolean {
  const [left, right] = [wordsOf(a), wordsOf(b)];
  const gist = (words: string[]): string =>
    words
      .filter((word) => !FILLER.test(word))
      .map((word) => word.replace(/(e?s|e?d|ing|e)$/, ''))
      .sort()
      .join();
  if (a === b || a.includes('*') || b.includes('*') || a.length + b.length > 300) return false;
  if (gist(left) === gist(right) && gist(left) !== '') return true;
  const differing =
    left.length === right.length ? left.flatMap((word, index) => (word === right[index] ? [] : [[word, right[index] ?? ''] as const])) : [];
  // Where one word differs, it alone counts: `user.created` is not near `user.updated`.
  const [one, other] = differing.length === 1 && differing[0] ? differing[0] : [left.join(''), right.join('')];
  const length = Math.min(one.length, other.length);
  // In a short word only a letter too many or too few is a slip: `get` is not near `set`.
  const isShortSlip = length === 3 && one.length !== other.length && !/\d/.test(one + other);
  return distance(one, other) <= (length >= 10 ? 2 : length >= 4 || isShortSlip ? 1 : 0);
}

/** Whether two routes are in one folder, and the last part of one has just one word more than the other's. */
export function isNearRoute(a: string, b: string): boolean {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/'));
  if (!a.startsWith('/') || a.includes('*') || folderOf(a) !== folderOf(b)) return false;
  const [short = [], long = []] = [a, b].map((path) => wordsOf(path.slice(folderOf(path).length))).sort((x, y) => x.length - y.length);
  return short.length > 1 && long.some((_, left) => long.filter((__, index) => index !== left).join() === short.join());
}
