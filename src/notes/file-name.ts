const MAX_CHARACTERS = 48;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/**
 * A name that is safe on Windows and on case-blind disks, and is none of `taken`.
 * It is only a label: the chain's id is read from the front matter.
 */
export function noteFileName(chain: string, taken: readonly string[]): string {
  const fold = (name: string): string => name.normalize('NFKC').toLowerCase();
  const letters = fold(chain).replace(/[^\p{L}\p{Nd}]+/gu, '-');
  const slug = [...letters].slice(0, MAX_CHARACTERS).join('').replace(/^-|-$/g, '') || 'note';
  const stem = DEVICE.test(slug) ? `${slug}-note` : slug;

  const used = new Set(taken.map(fold));
  let name = `${stem}.md`;
  for (let number = 2; used.has(fold(name)); number++) name = `${stem}-${number}.md`;
  return name;
}
