/** The source of a pattern that matches just this text. */
export const escapeWord = (word: string): string => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** A pattern that holds escaped identifiers. `\b` would never match beside the `$` of `$name` or `jobs$`, so there it is left out. */
export const identifierPattern = (source: string, flags?: string): RegExp =>
  new RegExp(source.replace(/\\b(?=\\\$)|(?<=\\\$)\\b/g, ''), flags);
