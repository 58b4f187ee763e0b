// Letters, digits and `_`, in lower case; zero for what ends a word.
const FOLDED = new Uint8Array(128);
for (const character of 'abcdefghijklmnopqrstuvwxyz0123456789_') {
  FOLDED[character.charCodeAt(0)] = FOLDED[character.toUpperCase().charCodeAt(0)] = character.charCodeAt(0);
}
const SEED = 0x811c9dc5 | 0;
const PRIME = 0x01000193;
/** An entry is a word's hash, a text's number, and the offset of the bucket's entry before it. */
const ENTRY = 3;
/** Characters of code for each distinct word of a file, as a first guess at the size. */
const CHARACTERS_PER_ENTRY = 30;

function hashOf(word: string): number {
  let hash = SEED;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ (FOLDED[word.charCodeAt(index)] as number), PRIME);
  return hash;
}

/** Which of some texts hold a word, in any letter case. Words go by their 32-bit hashes (FNV-1a). */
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
    const lists = phrase.match(/\w+/g)?.map((word) => this.textsWith(hashOf(word)));
    return lists?.reduce((common, list) => {
      const others = new Set(list);
      return common.filter((number) => others.has(number));
    });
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
    const room = this.end + (text.length + 2) * ENTRY;
    if (room > this.entries.length) {
      const larger = new Int32Array(Math.ceil(room * 1.3));
      larger.set(this.entries);
      this.entries = larger;
    }
    this.end = addWords(text, number, this.buckets, this.entries, this.end);
  }
}

/** Writes an entry for each distinct word from `first` on, and returns where they end. Every byte of the workspace passes here. */
function addWords(text: string, number: number, buckets: Int32Array, entries: Int32Array, first: number): number {
  const { length } = text;
  let end = first;
  let hash = SEED;
  for (let index = 0; index <= length; index++) {
    const code = index < length ? text.charCodeAt(index) : 0;
    const folded = code < 128 ? (FOLDED[code] as number) : 0;
    if (folded !== 0) hash = Math.imul(hash ^ folded, PRIME);
    else if (hash !== SEED) {
      const bucket = (hash ^ (hash >>> 15)) & (buckets.length - 1);
      // This text's own entries are the newest of their buckets.
      let at = buckets[bucket] as number;
      while (at >= first && entries[at] !== hash) at = entries[at + 2] as number;
      if (at < first) {
        entries[end] = hash;
        entries[end + 1] = number;
        entries[end + 2] = buckets[bucket] as number;
        buckets[bucket] = end;
        end += ENTRY;
      }
      hash = SEED;
    }
  }
  return end;
}
