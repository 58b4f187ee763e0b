import * as vscode from 'vscode';
import type { Chain } from '../../model/chain';
import { allWithId } from '../../model/former-ids';
import type { Language } from '../../model/message';
import { NOTES_FOLDER } from '../../notes/note';
import { Notebook, type NoteEntry } from '../../notes/notebook';
import type { Session } from '../session';
import type { NoteSurroundings } from './chain-notes';

const SETTLE_MS = 100;
const LOOK_EVERY_MS = 1500;

/** The workspace's notes, following the disk and the editor's unsaved text. */
export class OpenNotebook implements NoteSurroundings, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  private opened: { folders: string; notebook: Notebook } | undefined;
  private listed: NoteEntry[] | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stamp: string | undefined;

  constructor(private readonly session: Session) {
    // The folders are watched too, since removing one reports none of its files.
    const watcher = vscode.workspace.createFileSystemWatcher('**/{.jobtrail,.jobtrail/notes,.jobtrail/notes/*.md}');
    const refresh = (): void => this.refresh();
    // The watcher can lose a folder for good when git removes it and makes it anew, so the notes are also looked at now and then.
    const looking = setInterval(() => void this.look(), LOOK_EVERY_MS);
    this.listeners = [
      new vscode.Disposable(() => clearInterval(looking)),
      watcher,
      watcher.onDidCreate(refresh),
      watcher.onDidChange(refresh),
      watcher.onDidDelete(refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
      // A note that is saved or reverted in a text editor no longer holds up the panel's saves.
      vscode.workspace.onDidChangeTextDocument(({ document }) => !document.isDirty && isNote(document) && refresh()),
      vscode.workspace.onDidCloseTextDocument((document) => isNote(document) && refresh()),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
    ];
  }

  notebook(): Notebook {
    const folders = this.session.folders.join('\0');
    if (this.opened?.folders !== folders) this.opened = { folders, notebook: new Notebook(this.session.folders, unsavedText) };
    return this.opened.notebook;
  }

  /** As last read. */
  entries(): readonly NoteEntry[] {
    return (this.listed ??= this.notebook().entries());
  }

  chain(id: string): Chain | undefined {
    return allWithId(this.session.report?.chains ?? [], id)[0];
  }

  language(): Language {
    return this.session.language;
  }

  refresh(): void {
    this.listed = undefined;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.changed.fire(), SETTLE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.listeners, this.changed).dispose();
  }

  private async look(): Promise<void> {
    const stamp = await this.notebook().stamp();
    if (stamp !== this.stamp) this.refresh();
    this.stamp = stamp;
  }
}

function isNote({ uri }: vscode.TextDocument): boolean {
  return uri.path.includes(`/${NOTES_FOLDER}/`);
}

function unsavedText(path: string): string | undefined {
  const wanted = vscode.Uri.file(path).toString();
  return vscode.workspace.textDocuments.find((document) => document.isDirty && document.uri.toString() === wanted)?.getText();
}
