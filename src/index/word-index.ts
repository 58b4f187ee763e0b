// Letters, digits and `_`, in lower case; zero for what ends a word.
const FOLDED = new Uint8Array(256);
for (const character of 'abcdefghijklmnopqrstuvwxyz0123456789_') {
  FOLDED[character.charCodeAt(0)] = FOLDED[character.toUpperCase().charCodeAt(0)] = character.charCodeAt(0);
}
const PRIME = 0x01000193;
/** An entry is a word's hash, a text's number, and the offset of the bucket's entry before it. */
const ENTRY = 3;
/** Characters of code for each distinct word of a file, as a first guess at the size. */
const CHARACTERS_PER_ENTRY = 30;

let bytes = Buffer.alloc(0);
let hashes = new Int32Array(0);

/** The hash of each word of a text, in order. It is good until the next call. */
function hashesIn(text: string): Int32Array {
  // A character takes at most three bytes, and a word at least two.
  if (bytes.length <= 3 * text.length) [bytes, hashes] = [Buffer.allocUnsafe(4 * text.length + 1), new Int32Array(text.length + 2)];
  const length = bytes.write(text);
  bytes[length] = 0;
  return hashes.subarray(0, hashWords(bytes, length + 1, hashes));
}

/** Every byte of the workspace passes here. It has no branches, since the processor would guess wrong at the end of each word. */
function hashWords(text: Uint8Array, length: number, into: Int32Array): number {
  let count = 0;
  let hash = 0;
  for (let index = 0; index < length; index++) {
    const folded = FOLDED[text[index] as number] as number;
    const inWord = -folded >> 31;
    into[count] = hash;
    count += ((hash | -hash) >>> 31) & ~inWord;
    hash = Math.imul(hash ^ folded, PRIME) & inWord;
  }
  return count;
}

/** Which of some texts hold a word, in any letter case. Words go by their 32-bit hashes. */
export class WordIndex {
  private readonly buckets: Int32Array;
  private entries: Int32Array;
  private end = ENTRY;

  constructor(texts: readonly string[]) {
    const expected = Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_ENTRY) + 1024;
    this.buckets = new Int32Array(Math.min(2 ** 17, 2 ** Math.ceil(Math.log2(expected))));
    this.entries = new Int32Array(expected * ENTRY);
    texts.forEach((text, number) => this.add(text, number));
  }

  /** The numbers of the texts that hold every word of `phrase`, ascending. Undefined for a phrase with no word. */
  holding(phrase: string): number[] | undefined {
    const [first, ...others] = Array.from(hashesIn(phrase), (hash) => this.textsWith(hash));
    const sets = others.map((list) => new Set(list));
    return first?.filter((number) => sets.every((set) => set.has(number)));
  }

  private textsWith(hash: number): number[] {
    const { buckets, entries } = this;
    const numbers: number[] = [];
    for (let at = buckets[(hash ^ (hash >>> 15)) & (buckets.length - 1)] as number; at !== 0; at = entries[at + 2] as number) {
      if (entries[at] === hash) numbers.push(entries[at + 1] as number);
    }
    return numbers.reverse();
  }

  private add(text: string, number: number): void {
    const words = hashesIn(text);
    const room = this.end + words.length * ENTRY;
    if (room > this.entries.length) {
      const larger = new Int32Array(Math.ceil(room * 1.3));
      larger.set(this.entries);
      this.entries = larger;
    }
    this.end = addWords(words, number, this.buckets, this.entries, this.end);
  }
}

/** Writes an entry for each distinct word from `first` on, and returns where they end. */
function addWords(words: Int32Array, number: number, buckets: Int32Array, entries: Int32Array, first: number): number {
  let end = first;
  for (let index = 0, count = words.length; index < count; index++) {
    const hash = words[index] as number;
    const bucket = (hash ^ (hash >>> 15)) & (buckets.length - 1);
    // This text's own entries are the newest of their buckets.
    let at = buckets[bucket] as number;
    while (at >= first && entries[at] !== hash) at = entries[at + 2] as number;
    if (at >= first) continue;
    entries[end] = hash;
    entries[end + 1] = number;
    entries[end + 2] = buckets[bucket] as number;
    buckets[bucket] = end;
    end += ENTRY;
  }
  return end;
}
