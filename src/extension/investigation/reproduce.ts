import { posix } from 'node:path';
import * as vscode from 'vscode';
import { message } from '../../model/message';
import type { Group } from '../../records/explain';
import { ReproductionError, writeReproduction } from '../../reports/reproduction/file';
import { generateReproduction } from '../../reports/reproduction/generate';
import { diskSource } from '../../workspace/disk-source';
import { layoutOf } from '../../workspace/layout';
import { OpenWorkspace } from '../../workspace/open-workspace';
import { rootOf } from '../../workspace/paths';
import { textColumn } from '../evidence/columns';
import type { Session } from '../session';
import { freePath } from './free-path';

/** The files as the last scan saw them, unsaved text included. */
export function workspaceOf(session: Session): OpenWorkspace {
  const workspace = new OpenWorkspace(diskSource(session.folders));
  for (const document of vscode.workspace.textDocuments) {
    const file = document.isDirty ? session.fileOf(document.uri) : undefined;
    if (file !== undefined) workspace.setText(file, document.getText());
  }
  return workspace;
}

/** Writes the reproduction into the worker's package, where its imports and compiler options are found, and opens it. */
export async function reproduce(session: Session, id: string, group: Group | undefined): Promise<void> {
  const chain = (await session.settled()).chains.find((candidate) => candidate.id === id);
  if (!chain) throw new ReproductionError(message('repro.unknownChain', { name: id }));
  const [workspace, layout] = [workspaceOf(session), layoutOf(session.folders)];
  const file = chain.consumers[0]?.body.file ?? '';
  const home = workspace.packageOf(file);
  const folder =
    rootOf(layout.roots, home) === undefined || home.startsWith('..') ? (rootOf(layout.roots, file) ?? posix.dirname(file)) : home;
  const declared = await session.declaredPayload(id);
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.fsPath);
  const out = freePath(layout.toAbsolute(folder), id, unsaved);
  writeReproduction(
    out,
    generateReproduction({ chain, declared, group, workspace, layout, out, translate: (text) => session.translate(text) }),
  );
  await vscode.window.showTextDocument(vscode.Uri.file(out), { preview: false, viewColumn: textColumn() });
}
