import * as vscode from 'vscode';
import type { WorkerOnly } from '../../model/report';
import { codeSpan, escapeMarkdown } from '../../reports/wording/escape';
import { commandLink } from '../navigation/hover-text';
import { hoverOf } from '../navigation/hovers';
import { ALL_FILES, headOf } from '../positions';
import type { ScanSession } from '../scan-session';
import { commentMark } from './comment';

interface Mark {
  range: vscode.Range;
  annotation: WorkerOnly;
}

/** Wherever an annotated name is spelled out, and where it is read under another name, through a config object. */
function marksIn(document: vscode.TextDocument, session: ScanSession): Mark[] {
  const file = session.fileOf(document.uri);
  const annotations = session.report?.workerOnly ?? [];
  if (file === undefined || annotations.length === 0 || !commentMark(file)) return [];
  const byName = new Map(annotations.map((annotation) => [annotation.name, annotation]));
  const spelled = [...document.getText().matchAll(/(?<!@worker-only )\b\w+/g)].flatMap(({ 0: word, index }): Mark[] => {
    const annotation = byName.get(word);
    return annotation
      ? [{ annotation, range: new vscode.Range(document.positionAt(index), document.positionAt(index + word.length)) }]
      : [];
  });
  const aliased = annotations.flatMap((annotation) =>
    annotation.reads
      .filter(
        (read) =>
          read.file === file &&
          !spelled.some((mark) => mark.annotation.name === annotation.name && mark.range.start.line === read.line - 1),
      )
      .map((read) => ({ annotation, range: document.validateRange(headOf(read)) })),
  );
  return [...spelled, ...aliased];
}

/** Underlines the names that are annotated `@worker-only`, and gives the reason on hover. */
export function registerWorkerOnlyMarks(session: ScanSession): vscode.Disposable {
  const { t } = session.voice;
  const style = vscode.window.createTextEditorDecorationType({
    borderWidth: '0 0 2px 0',
    borderStyle: 'dotted',
    borderColor: new vscode.ThemeColor('editorInfo.foreground'),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors)
      editor.setDecorations(
        style,
        marksIn(editor.document, session).map(({ range }) => range),
      );
  }

  function provideHover(document: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
    const mark = marksIn(document, session).find(({ range }) => range.contains(position));
    if (!mark) return undefined;
    const { name, reason, file, line, column } = mark.annotation;
    const link = commandLink(t('editor.goToAnnotation'), 'jobtrail.goTo', [{ file, line, column }]);
    return hoverOf([t('hover.workerOnly', { name: codeSpan(name) }), escapeMarkdown(reason), link].filter(Boolean).join('  \n'));
  }

  return vscode.Disposable.from(
    style,
    session.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.languages.registerHoverProvider(ALL_FILES, { provideHover }),
  );
}
