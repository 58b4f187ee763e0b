import * as vscode from 'vscode';
import { message } from '../../model/message';
import { readRecords, type Reading } from '../../records/read';
import { RecordError } from '../../records/record';

/** The records in the selection, else in the open file, else on the clipboard. Where none holds one, the first that looks like JSON says why. */
export async function recordsAtHand(): Promise<Reading> {
  const editor = vscode.window.activeTextEditor;
  const sources = [
    () => editor?.document.getText(editor.selection),
    () => editor?.document.getText(),
    () => vscode.env.clipboard.readText(),
  ];
  let refusal: RecordError | undefined;
  for (const source of sources) {
    const text = await source();
    if (!text || !/^\s*(\w+ )?[[{]/.test(text) || /^\s*(import|export|const|let|var)\b/.test(text)) continue;
    try {
      return readRecords(text);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      // JSON that is cut off was meant to be a record, and an old one on the clipboard must not stand in for it.
      if (error.reason.key === 'record.cutOff') throw error;
      refusal ??= error;
    }
  }
  throw refusal ?? new RecordError(message('explain.nothingAtHand'));
}
