/** Whether a sorted list, such as every search gives, holds a file. A common word is in thousands of them. */
export function isAmong(files: readonly string[], file: string): boolean {
  let low = 0;
  for (let high = files.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((files[middle] as string) < file) low = middle + 1;
    else high = middle;
  }
  return files[low] === file;
}
