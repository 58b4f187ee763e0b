import { posix } from 'node:path';
import * as vscode from 'vscode';
import { message, type Message } from '../../model/message';
import { readRecords, resemblesRecord, type Reading } from '../../records/read';
import { RecordError } from '../../records/record';
import { isSource } from '../../workspace/file-kinds';

/** `source` says where the records were found, so that an old one on the clipboard is not taken for the open file's. */
export interface Input extends Reading {
  source: Message;
}

/** The records in the selection, else in the open file, else on the clipboard. */
export async function recordsAtHand(): Promise<Input> {
  const editor = vscode.window.activeTextEditor;
  const name = posix.basename(editor?.document.uri.path ?? '');
  const sources = {
    selection: () => editor?.document.getText(editor.selection),
    // Code speaks of `opts` and `attemptsMade` too.
    file: () => (isSource(name) ? undefined : editor?.document.getText()),
    clipboard: () => vscode.env.clipboard.readText(),
  };
  let refusal: RecordError | undefined;
  let logged: Input | undefined;
  for (const [source, read] of Object.entries(sources)) {
    const text = await read();
    if (!text?.trim()) continue;
    try {
      const input = { ...readRecords(text), source: message('explain.source', { source, name }) };
      if (!input.records[0]?.isLogged) return input;
      // A stored job says more than its error does, so one further on is preferred.
      if (source === 'selection' && input.records[0].failures[0]?.stack) return input;
      logged ??= input;
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      const told = new RecordError(message('explain.refused', { source, name, reason: error.reason }));
      const isMeant = resemblesRecord(text) || error.reason.key === 'record.cutOff';
      // Nothing may stand in for a faulty record. A stray selection inside a whole one is no such thing.
      if (isMeant && (source === 'file' || (source === 'selection' && /^\s*[[{]/.test(text)))) throw told;
      if (isMeant || error.reason.key === 'record.unknownShape') refusal ??= told;
    }
  }
  if (logged && !refusal) return logged;
  throw refusal ?? new RecordError(message('explain.nothingAtHand'));
}
