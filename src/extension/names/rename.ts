import * as vscode from 'vscode';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import { lettersOf, namesakes, renaming, spellingsIn, type ReadPlace, type Spelling } from '../../reports/names';
import { contains } from '../site-index';
import type { Workspace } from '../../workspace/workspace';
import { workspaceOf } from '../investigation/reproduce';
import { plainLabel } from '../labels';
import { cursorAt, startOf } from '../positions';
import type { Session } from '../session';

const SCRIPTS: vscode.DocumentSelector = ['typescript', 'javascript', 'typescriptreact', 'javascriptreact'].map((language) => ({
  scheme: 'file',
  language,
}));

const rangeOf = (place: Place): vscode.Range => new vscode.Range(startOf(place), startOf({ ...place, column: place.endColumn }));

function readerOf(textOf: (file: string) => string | undefined): ReadPlace {
  return ({ file, line, column = 1, endLine = line, endColumn = column }) => {
    const lines = endLine === line ? textOf(file)?.split(/\r?\n/, line) : undefined;
    return lines?.[line - 1]?.slice(column - 1, endColumn - 1);
  };
}

/** Rename Symbol on a literal queue or job name. Anywhere else it has no answer, and the language's own rename takes over. */
export function registerRename(session: Session): vscode.Disposable {
  const { say, t } = session.voice;

  function literalAt(report: Report | undefined, document: vscode.TextDocument, position: vscode.Position): Spelling | undefined {
    const cursor = cursorAt(session, document, position);
    const read = readerOf(() => document.getText());
    return report && cursor && spellingsIn(report).find((one) => contains(one.place, cursor) && lettersOf(one, read));
  }

  async function plan(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<{ name: string; literals: Place[]; workspace: Workspace } | undefined> {
    // Any other rename must not wait for a scan.
    if (!literalAt(session.report, document, position)) return undefined;
    const report = await session.settled();
    const spelling = literalAt(report, document, position);
    if (!spelling) return undefined;
    const workspace = workspaceOf(session);
    const found = renaming(
      spelling,
      report,
      readerOf((file) => workspace.read(file)),
    );
    if ('refusal' in found) throw new Error(plainLabel(say(found.refusal)));
    return { name: spelling.name, literals: found.literals, workspace };
  }

  return vscode.languages.registerRenameProvider(SCRIPTS, {
    async prepareRename(document, position) {
      const planned = await plan(document, position);
      const here = planned?.literals.filter(({ file }) => file === session.fileOf(document.uri)).map(rangeOf);
      return here?.find((range) => range.contains(position));
    },
    async provideRenameEdits(document, position, newName) {
      const planned = await plan(document, position);
      if (!planned) return undefined;
      if (/['"`\\\p{Cc}]|\$\{/u.test(newName)) throw new Error(t('rename.badName'));
      const { name, literals, workspace } = planned;
      const [from, to] = [plainLabel(name), plainLabel(newName)];
      const edit = new vscode.WorkspaceEdit();
      // An edit that needs confirmation is what brings up the preview.
      const add = (places: readonly Place[], label: string): void =>
        places.forEach((place) => edit.replace(session.uriOf(place.file), rangeOf(place), newName, { label, needsConfirmation: true }));
      add(literals, t('rename.ends'));
      add(namesakes(name, workspace, literals), t('rename.namesakes'));
      void vscode.window.showWarningMessage(t('rename.queuedJobs', { from, to }));
      return edit;
    },
  });
}
