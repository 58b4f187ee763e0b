import * as vscode from 'vscode';
import { guessedEnds, linkComment, linkName, linkTag } from '../../reports/wording/guess';
import { plainLabel } from '../labels';
import { ALL_FILES } from '../positions';
import { DIAGNOSTIC_SOURCE } from '../problems';
import type { ScanSession } from '../scan-session';
import { commentMark } from './comment';
import { workerVariablesOn } from './variables';

function quickFix(title: string, command: string, args: unknown[], diagnostics?: vscode.Diagnostic[]): vscode.CodeAction {
  return Object.assign(new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix), {
    command: { title, command, arguments: args },
    diagnostics,
  });
}

export function registerQuickFixes(session: ScanSession): vscode.Disposable {
  const { t } = session.voice;

  function provideCodeActions(document: vscode.TextDocument, range: vscode.Range, context: vscode.CodeActionContext): vscode.CodeAction[] {
    const file = session.fileOf(document.uri);
    if (file === undefined || !commentMark(file)) return [];
    const { index } = session;
    const line = range.start.line + 1;
    const links = index
      .unresolvedIn(file)
      .filter((site) => site.line === line)
      .map((site) => quickFix(t('editor.declareLink', { tag: linkTag(site.role) }), 'jobtrail.declareLink', [site]));
    const guesses = index.report.chains.flatMap((chain) =>
      guessedEnds(chain)
        .filter((end) => end.file === file && end.line === line)
        .map((end) => {
          const title = plainLabel(t('guess.confirm', { comment: linkComment(end.role, linkName(chain)) }));
          return quickFix(title, 'jobtrail.declareLink', [end, linkName(chain)]);
        }),
    );
    const ignores = context.diagnostics
      .filter(({ source }) => source === DIAGNOSTIC_SOURCE)
      .map((diagnostic) => {
        const rule = String(diagnostic.code);
        return quickFix(
          t('editor.ignoreFinding', { rule }),
          'jobtrail.ignoreFinding',
          [{ file, line: diagnostic.range.start.line + 1 }, rule],
          [diagnostic],
        );
      });
    const marks = workerVariablesOn(index.report, { file, line }, document.lineAt(range.start).text).map((name) =>
      quickFix(t('editor.markWorkerOnly', { name }), 'jobtrail.markWorkerOnly', [name]),
    );
    return [...links, ...guesses, ...marks, ...ignores];
  }

  return vscode.languages.registerCodeActionsProvider(
    ALL_FILES,
    { provideCodeActions },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}
