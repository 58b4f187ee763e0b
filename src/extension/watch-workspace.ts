import * as vscode from 'vscode';
import type { ScanSession } from './scan-session';
import { mattersToScan } from './scanned-paths';

/** Tells the session of edits, saved or not, and of changes on the disk. */
export function watchWorkspace(session: ScanSession): vscode.Disposable {
  function onDisk(uri: vscode.Uri): void {
    const path = session.fileOf(uri);
    if (path !== undefined && mattersToScan(path)) session.refresh(path);
  }

  const watcher = vscode.workspace.createFileSystemWatcher('**/*');
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(onDisk),
    watcher.onDidChange(onDisk),
    watcher.onDidDelete(onDisk),
    vscode.workspace.onDidOpenTextDocument((document) => session.follow(document)),
    // A second event, with no content, tells when a document has become dirty or clean.
    vscode.workspace.onDidChangeTextDocument(({ document }) => session.follow(document)),
    vscode.workspace.onDidSaveTextDocument((document) => session.follow(document, false)),
    vscode.workspace.onDidCloseTextDocument((document) => session.follow(document, false)),
  );
}
