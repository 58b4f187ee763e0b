import * as vscode from 'vscode';
import type { ScanState } from '../scan/thread-supervisor';
import type { ScanSession } from './scan-session';

/** Shows a scan's progress, and lets the user cancel it or start again. */
export function registerScanControls(session: ScanSession): vscode.Disposable {
  const { t } = session.voice;
  let finish: (() => void) | undefined;

  function showProgress(): void {
    const finished = new Promise<void>((resolve) => (finish = resolve));
    void vscode.window.withProgress({ location: { viewId: 'jobtrail.chains' } }, () => finished);
    // Scans after an edit are short and many, so only the first is told of in the status bar.
    if (session.report) return;
    const options = { location: vscode.ProgressLocation.Window, title: t('editor.scanning'), cancellable: true };
    void vscode.window.withProgress(options, async (progress, token) => {
      const listeners = vscode.Disposable.from(
        token.onCancellationRequested(() => session.cancel()),
        session.onDidProgress((n) => progress.report({ message: t('editor.filesRead', { n }) })),
      );
      await finished;
      listeners.dispose();
    });
  }

  function onState(state: ScanState): void {
    void vscode.commands.executeCommand('setContext', 'jobtrail.state', state);
    finish?.();
    if (state === 'scanning') showProgress();
  }

  return vscode.Disposable.from(
    session.onDidChangeState(onState),
    vscode.commands.registerCommand('jobtrail.rescan', () => session.start()),
    vscode.commands.registerCommand('jobtrail.cancelScan', () => session.cancel()),
    vscode.commands.registerCommand('jobtrail.showLog', () => session.log.show()),
    { dispose: () => finish?.() },
  );
}
