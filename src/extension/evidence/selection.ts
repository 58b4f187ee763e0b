import { posix } from 'node:path';
import * as vscode from 'vscode';
import { message } from '../../model/message';
import { NoteError } from '../../notes/note';
import type { Selection } from '../../notes/notebook';

const MOST_LINES = 200;

/** The selected lines, or the line of the cursor. While a panel has the focus, they are those of the editor beside it. */
export function selectedLines(): Selection {
  const visible = vscode.window.visibleTextEditors;
  const editor = vscode.window.activeTextEditor ?? visible.find(({ selection }) => !selection.isEmpty) ?? visible[0];
  if (!editor) throw new NoteError(message('evidence.noSelection'));
  const {
    document,
    selection: { start, end },
  } = editor;
  // A selection of whole lines ends at the start of the next.
  const last = end.character === 0 && end.line > start.line ? end.line - 1 : end.line;
  if (document.getText(new vscode.Range(start.line, 0, last + 1, 0)).trim() === '') throw new NoteError(message('evidence.noSelection'));
  if (last - start.line >= MOST_LINES) throw new NoteError(message('evidence.tooLong', { most: MOST_LINES }));
  return {
    path: document.uri.scheme === 'file' ? document.uri.fsPath : undefined,
    name: posix.basename(document.uri.path),
    text: document.getText(),
    line: start.line + 1,
    endLine: last + 1,
  };
}
