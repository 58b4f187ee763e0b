/** Turns offsets in a text into lines and columns, which start at 1. */
export function positionsIn(text: string): (offset: number) => { line: number; column: number } {
  const starts = [0];
  let scanned = 0;
  return (offset) => {
    while (scanned <= offset) {
      const end = text.indexOf('\n', scanned);
      scanned = end < 0 ? Infinity : end + 1;
      if (end >= 0) starts.push(scanned);
    }
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] as number) + 1 };
  };
}
