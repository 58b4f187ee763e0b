/** The 32-bit hashes of a text's words, in an open-addressed table whose length is a power of two. Zero is an empty slot. */
export type WordSet = Int32Array;

// Letters, digits and `_`, in lower case; zero for what ends a word.
const FOLDED = new Uint8Array(128);
for (const character of 'abcdefghijklmnopqrstuvwxyz0123456789_') {
  FOLDED[character.charCodeAt(0)] = FOLDED[character.toUpperCase().charCodeAt(0)] = character.charCodeAt(0);
}
const SEED = 0x811c9dc5 | 0;
const PRIME = 0x01000193;

let hashes = new Int32Array(1 << 14);
let seen = new Int32Array(1 << 15);

/** Writes the hash (FNV-1a) of each word to `hashes`, and returns how many there are. */
function hashWords(text: string): number {
  if (hashes.length <= text.length / 2 + 1) hashes = new Int32Array(text.length);
  const found = hashes;
  let count = 0;
  let hash = SEED;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const folded = code < 128 ? (FOLDED[code] as number) : 0;
    if (folded !== 0) hash = Math.imul(hash ^ folded, PRIME);
    else if (hash !== SEED) {
      found[count++] = hash || 1;
      hash = SEED;
    }
  }
  if (hash !== SEED) found[count++] = hash || 1;
  return count;
}

function slotOf(table: Int32Array, mask: number, hash: number): number {
  let slot = (hash ^ (hash >>> 15)) & mask;
  while (table[slot] !== 0 && table[slot] !== hash) slot = (slot + 1) & mask;
  return slot;
}

function tableSize(count: number): number {
  return 1 << (32 - Math.clz32(count + (count >> 1) + 1));
}

export function wordSetOf(text: string): WordSet {
  const count = hashWords(text);
  const size = tableSize(count);
  if (seen.length < size) seen = new Int32Array(size);
  seen.fill(0, 0, size);
  // Repeats are dropped first, so that the table that is kept is small.
  let distinct = 0;
  for (let index = 0; index < count; index++) {
    const hash = hashes[index] as number;
    const slot = slotOf(seen, size - 1, hash);
    if (seen[slot] === 0) seen[slot] = hashes[distinct++] = hash;
  }
  const table = new Int32Array(tableSize(distinct));
  for (let index = 0; index < distinct; index++) table[slotOf(table, table.length - 1, hashes[index] as number)] = hashes[index] as number;
  return table;
}

/** A test for a whole word in any letter case. One with other characters, like `bee-queue`, is confirmed in the text. */
export function wordTest(word: string): (words: WordSet, text: string) => boolean {
  const count = hashWords(word);
  const parts = Array.from(hashes.subarray(0, count));
  const [first] = parts;
  if (first !== undefined && /^\w+$/.test(word)) return (words) => words[slotOf(words, words.length - 1, first)] !== 0;
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const exact = new RegExp(`${/^\w/.test(word) ? '\\b' : ''}${escaped}${/\w$/.test(word) ? '\\b' : ''}`, 'i');
  return (words, text) => parts.every((hash) => words[slotOf(words, words.length - 1, hash)] !== 0) && exact.test(text);
}
