import { isNodeScript, isSource } from '../workspace/file-kinds';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { scriptSpans } from './script-spans';

const WIDE = /[\u0100-\uffff]/;
const [LINE_FEED, SPACE] = [10, 32];
/** Most files are searched a few times. Only one that is searched this often keeps its code, which is a second copy of its text. */
const USES_TO_KEEP = 16;

/** What it takes to make a text's code again without scanning it. */
interface Comments {
  /** The start and the end of each, in turn. */
  offsets: readonly number[];
  /** One dash or arrow in a comment makes a whole text take two bytes a character. Its code need not. */
  isCodeWide: boolean;
}

function commentsIn(text: string): Comments {
  const offsets: number[] = [];
  for (const { kind, start, end } of scriptSpans(text)) if (kind === 'comment') offsets.push(start, end);
  const isWideBefore = (offset: number, index: number): boolean => index % 2 === 0 && WIDE.test(text.slice(offsets[index - 1], offset));
  return { offsets: offsets.slice(), isCodeWide: WIDE.test(text) && [...offsets, text.length].some(isWideBefore) };
}

let bytes = Buffer.alloc(0);

function blanked(text: string, { offsets, isCodeWide }: Comments): string {
  if (offsets.length === 0) return text;
  if (bytes.length < 2 * text.length) bytes = Buffer.alloc(4 * text.length);
  const encoding = isCodeWide ? 'utf16le' : 'latin1';
  const length = bytes.write(text, encoding);
  for (let index = 0; index < offsets.length; index += 2) {
    for (let at = offsets[index] as number, end = offsets[index + 1] as number; at < end; at++) {
      if (text.charCodeAt(at) === LINE_FEED) continue;
      if (isCodeWide) bytes.writeUInt16LE(SPACE, 2 * at);
      else bytes[at] = SPACE;
    }
  }
  return bytes.toString(encoding, 0, length);
}

/** A script with spaces in place of its comments, so that no search can find anything in one. Offsets and lines stay. */
export const withoutComments = (text: string): string => blanked(text, commentsIn(text));

const codeMakerOf = perText((text, file): (() => string) => {
  if (!isSource(file) && !isNodeScript(file, () => text)) return () => text;
  const comments = commentsIn(text);
  let uses = 0;
  let kept: string | undefined;
  return () => {
    const code = kept ?? blanked(text, comments);
    if ((uses += 1) === USES_TO_KEEP) kept = code;
    return code;
  };
});

export const codeIn = (workspace: Workspace, file: string): string => codeMakerOf(workspace, file)();

/** Copies of names that were cut from code, for keeping. A piece of a string holds on to the whole. */
export const detached = (names: readonly string[]): readonly string[] => (names.length === 0 ? names : structuredClone(names));
