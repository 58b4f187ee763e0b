import * as vscode from 'vscode';
import type { Place } from '../model/place';
import { calledName, nearestCall } from './call-text';
import type { Session } from './session';
import type { Cursor } from './site-index';

/** Further than any line is long. The editor cuts a range at the line's end. */
const LINE_END = 100_000;
const LONGEST_READ = 1000;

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
  if (file === undefined) return undefined;
  function isOnCallee(call: Place): boolean {
    const range = new vscode.Range(
      startOf(call),
      startOf({ ...call, line: call.endLine ?? call.line, column: call.endColumn ?? LINE_END }),
    );
    const name = calledName(document.getText(range));
    const offset = document.offsetAt(position) - document.offsetAt(range.start);
    return name !== undefined && name.start <= offset && offset <= name.end;
  }
  // This runs on each move of the cursor, also in a bundle that is all one line.
  const { text } = document.lineAt(document.validatePosition(position));
  const callColumn = text.length < LONGEST_READ ? nearestCall(text, position.character) + 1 : undefined;
  return { file, line: position.line + 1, column: position.character + 1, callColumn, isOnCallee };
}

export function activeCursor(session: Session): Cursor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && cursorAt(session, editor.document, editor.selection.active);
}
