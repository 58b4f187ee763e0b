import * as vscode from 'vscode';
import { message } from '../../model/message';
import { readNote } from '../../notes/read';
import type { Session } from '../session';
import { filesOf } from './chain-notes';
import type { OpenNotebook } from './open-notebook';

const NOTE_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/.jobtrail/notes/*.md' };

/** In a note's own text, a pin's entry and its label lead to where the code is now, whatever line the note has. */
export function registerNoteLinks(session: Session, notebook: OpenNotebook): vscode.Disposable {
  return vscode.languages.registerDocumentLinkProvider(NOTE_FILES, {
    provideDocumentLinks(document) {
      const text = document.getText();
      const file = session.fileOf(document.uri);
      const reading = readNote(text);
      if (file === undefined || !('note' in reading) || !notebook.entries().some((entry) => entry.file === file)) return [];
      const nearby = filesOf(notebook.chain(reading.note.chain));

      const mentions = [
        ...text.matchAll(/\bid: ([\w-]+),.*?\bfile: ([^,}\n]*[^,}\s])/dg),
        ...text.matchAll(/\[([\w-]+): ((?:\\.|[^\\\]\n])+)\]/dg),
      ];
      return reading.note.pins.flatMap((pin) => {
        const now = notebook.notebook().stateOf(file, pin, nearby);
        if (!('place' in now)) return [];
        return mentions
          .filter((mention) => mention[1] === pin.id)
          .map((mention) => {
            const [start = 0, end = 0] = mention.indices?.[2] ?? [];
            const target = session.uriOf(now.place.file).with({ fragment: `L${now.place.line}` });
            const link = new vscode.DocumentLink(new vscode.Range(document.positionAt(start), document.positionAt(end)), target);
            link.tooltip = session.translate(message('evidence.linkTip', { state: now.state, line: String(now.place.line) }));
            return link;
          });
      });
    },
  });
}
