import * as vscode from 'vscode';
import type { Finding } from '../../model/finding';
import { guessedEnds, linkComment, linkName, linkTag } from '../../reports/wording/guess';
import { plainLabel } from '../labels';
import { ALL_FILES, startOf } from '../positions';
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

/** The action that mends a finding, as long as the text that it would change is still as it was scanned. */
async function mendOf(session: ScanSession, { fix, rule }: Finding, shown: readonly vscode.Diagnostic[]): Promise<vscode.CodeAction[]> {
  if (!fix) return [];
  const edit = new vscode.WorkspaceEdit();
  for (const { old, text, ...place } of fix.edits) {
    const document = await vscode.workspace.openTextDocument(session.uriOf(place.file));
    const range = new vscode.Range(startOf(place), startOf(place).translate(0, old.length));
    if (document.getText(range) !== old) return [];
    edit.replace(document.uri, range, text);
  }
  const action = new vscode.CodeAction(plainLabel(session.translate(fix.title)), vscode.CodeActionKind.QuickFix);
  // VS Code lists the actions that name a diagnostic first.
  const diagnostics = shown.filter(({ source, code }) => source === DIAGNOSTIC_SOURCE && code === rule);
  return [Object.assign(action, { edit, diagnostics, isPreferred: true })];
}

export function registerQuickFixes(session: ScanSession): vscode.Disposable {
  const { t } = session.voice;

  async function provideCodeActions(
    document: vscode.TextDocument,
    range: vscode.Range,
    context: vscode.CodeActionContext,
  ): Promise<vscode.CodeAction[]> {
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
    const here = index.report.findings.filter((finding) => finding.file === file && finding.line === line);
    const mends = await Promise.all(
      [...new Map(here.map((finding) => [JSON.stringify(finding.fix), finding])).values()].map((finding) =>
        mendOf(session, finding, context.diagnostics),
      ),
    );
    return [...mends.flat(), ...links, ...guesses, ...marks, ...ignores];
  }

  return vscode.languages.registerCodeActionsProvider(
    ALL_FILES,
    { provideCodeActions },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}
