/** The words of an identifier, in lower case: `sendHTTPMail_2` has `send`, `http`, `mail` and `2`. A heuristic matches only whole ones. */
export const wordsOf = (identifier: string): string[] =>
  (identifier.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());

/** Whether an identifier has one of these words, or its plural. */
export const hasWord = (identifier: string, words: readonly string[]): boolean =>
  wordsOf(identifier).some((word) => words.includes(word) || (word.endsWith('s') && words.includes(word.slice(0, -1))));
