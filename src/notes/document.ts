import { isMap, parseDocument, type Document } from 'yaml';
import { message } from '../model/message';
import { joinBlocks, splitBlocks, type Block } from './body';
import { NOTE_VERSION, NoteError } from './note';

/** A note file taken apart in a way that loses nothing: what no edit touches is written back as it was. */
export interface NoteDocument {
  front: Document;
  blocks: Block[];
  print(): string;
}

// Every scalar is read as a string, so that a fingerprint of digits, or a field of someone else's, is never reinterpreted.
const YAML_OPTIONS = { schema: 'failsafe', logLevel: 'silent' } as const;
const LAYOUT = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;
const FRONT_MATTER = /^---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/;

/** Throws a `NoteError` for a file that must be left untouched. */
export function openDocument(source: string): NoteDocument {
  const mark = source.startsWith('\ufeff') ? '\ufeff' : '';
  const lineEnd = /^[^\n]*\r\n/.test(source) ? '\r\n' : '\n';
  const text = source.slice(mark.length).replaceAll('\r\n', '\n');

  const marker = text.split('\n').findIndex((line) => /^(<{7}|>{7})( |$)/.test(line));
  if (marker >= 0) throw new NoteError(message('note.mergeMarkers', { line: marker + 1 }));
  const match = FRONT_MATTER.exec(text);
  if (!match) throw new NoteError(message('note.noFrontMatter'));

  const front = readFrontMatter(match[1] ?? '');
  const untouched = front.toString(LAYOUT);
  const blocks = splitBlocks(text.slice(match[0].length));
  function print(): string {
    const yaml = front.toString(LAYOUT);
    return `${mark}---\n${yaml === untouched ? match?.[1] : yaml}---\n${joinBlocks(blocks)}`.replaceAll('\n', lineEnd);
  }
  return { front, blocks, print };
}

function readFrontMatter(yaml: string): Document {
  const front: Document = parseDocument(yaml, YAML_OPTIONS);
  const [error] = front.errors;
  if (error) throw brokenYaml((error.linePos?.[0].line ?? 1) + 1, error.message);
  try {
    front.toJS();
  } catch (cause) {
    throw brokenYaml(2, cause instanceof Error ? cause.message : String(cause));
  }

  const version = isMap(front.contents) ? String(front.get('version')) : '';
  if (!/^[1-9]\d*$/.test(version)) throw new NoteError(message('note.badField', { field: 'version' }));
  if (Number(version) > NOTE_VERSION) throw new NoteError(message('note.newerVersion', { version, supported: NOTE_VERSION }));
  return front;
}

function brokenYaml(line: number, cause: string): NoteError {
  return new NoteError(message('note.brokenFrontMatter', { line, cause: cause.replace(/( at line \d+|\n).*/s, '') }));
}
