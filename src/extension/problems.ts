import * as vscode from 'vscode';
import type { Finding } from '../model/finding';
import { groupBy } from '../model/lists';
import type { Report } from '../model/report';
import { headOf, locationOf } from './positions';
import type { Session } from './session';

export const DIAGNOSTIC_SOURCE = 'Jobtrail';

const SEVERITY = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

function diagnosticOf(finding: Finding, session: Session): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(headOf(finding), session.translate(finding.message), SEVERITY[finding.severity]);
  diagnostic.source = DIAGNOSTIC_SOURCE;
  diagnostic.code = finding.rule;
  diagnostic.relatedInformation = finding.related.map(
    (place) => new vscode.DiagnosticRelatedInformation(locationOf(session, place), session.translate(place.message)),
  );
  return diagnostic;
}

/** Keeps the findings in the Problems panel. */
export function registerProblems(session: Session): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('jobtrail');

  function show({ findings }: Report): void {
    const showInfo = vscode.workspace.getConfiguration('jobtrail').get('problems.showInfo', false);
    const byFile = groupBy(
      findings.filter(({ severity }) => showInfo || severity !== 'info'),
      ({ file }) => file,
    );
    // One call replaces them all, so that the panel never shows an empty list in between.
    const entries: [vscode.Uri, vscode.Diagnostic[] | undefined][] = [];
    problems.forEach((uri) => entries.push([uri, undefined]));
    for (const [file, inFile] of byFile) entries.push([session.uriOf(file), inFile.map((finding) => diagnosticOf(finding, session))]);
    problems.set(entries);
  }

  return vscode.Disposable.from(problems, session.onDidChange(show));
}
