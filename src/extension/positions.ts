import * as vscode from 'vscode';
import type { Place } from '../model/place';
import type { Session } from './session';
import type { Cursor } from './site-index';

/** Further than any line is long. The editor cuts a range at the line's end. */
const LINE_END = 100_000;

/** Enqueues, registrations and variables also stand in SQL, YAML, crontab and env files. */
export const ALL_FILES: vscode.DocumentSelector = { scheme: 'file' };

export function startOf({ line, column = 1 }: Place): vscode.Position {
  return new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1));
}

/** The place's first line only, so that a long call or function is not underlined whole. */
export function headOf(place: Place): vscode.Range {
  const start = startOf(place);
  const endsHere = place.endColumn !== undefined && (place.endLine ?? place.line) === place.line;
  return new vscode.Range(start, start.with({ character: endsHere ? Math.max(0, (place.endColumn ?? 1) - 1) : LINE_END }));
}

export function locationOf(session: Session, place: Place): vscode.Location {
  return new vscode.Location(session.uriOf(place.file), headOf(place));
}

export function cursorAt(session: Session, document: vscode.TextDocument, position: vscode.Position): Cursor | undefined {
  const file = session.fileOf(document.uri);
  return file === undefined ? undefined : { file, line: position.line + 1, column: position.character + 1 };
}

export function activeCursor(session: Session): Cursor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && cursorAt(session, editor.document, editor.selection.active);
}
