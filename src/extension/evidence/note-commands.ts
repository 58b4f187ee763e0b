import * as vscode from 'vscode';
import type { Chain } from '../../model/chain';
import { message } from '../../model/message';
import { PIN_SECTIONS } from '../../notes/note';
import { chainOf } from '../../notes/notebook';
import { findingsOf } from '../../reports/checklist/subject';
import { incidentReport } from '../../reports/incident';
import { publishedFiles } from '../../reports/incident-links';
import { layoutOf } from '../../workspace/layout';
import { plainLabel } from '../labels';
import type { Session } from '../session';
import { filesOf, titleOf } from './chain-notes';
import { textColumn } from './columns';
import { likelySection } from './likely-section';
import type { OpenNotebook } from './open-notebook';
import type { Panels } from './panels';
import { label, pickChainId } from './prompts';
import { selectedLines } from './selection';

interface Parts {
  session: Session;
  notebook: OpenNotebook;
  panels: Panels;
}

export async function addToEvidence({ session, notebook, panels }: Parts): Promise<void> {
  const selection = selectedLines();
  const file = selection.path === undefined ? undefined : session.fileOf(vscode.Uri.file(selection.path));
  const noted = new Set(notebook.entries().map(chainOf));
  const rank = (chain: Chain): number => 2 * Number(filesOf(chain).includes(file ?? '')) + Number(noted.has(chain.id));
  const chain = panels.inView ?? (await pickChainId(session, 'evidence.pickChainToPin', rank));
  if (chain === undefined) return;

  const likely = likelySection(notebook.chain(chain), file, selection);
  const items = PIN_SECTIONS.toSorted((a, b) => Number(b === likely) - Number(a === likely)).map((section) => ({
    section,
    label: label(session, `note.part.${section}`),
    description: label(session, `panel.hint.${section}`),
  }));
  const picked = await vscode.window.showQuickPick(items, { placeHolder: label(session, 'evidence.pickSection') });
  if (!picked) return;

  const notes = panels.notesOf(chain);
  const { section } = picked;
  const note = notes.change(notes.current, (target) => [
    { kind: 'pin', pin: { section, ...notebook.notebook().quote(target, selection) } },
  ]);
  notebook.refresh();
  const panel = panels.show(chain, true);
  panel.notes.select(note);
  panel.showNotes(section);
}

export async function attachNote({ session, notebook, panels }: Parts, named: string | undefined): Promise<void> {
  const readable = notebook.entries().filter((entry) => 'note' in entry);
  if (named === undefined && readable.length === 0) return void vscode.window.showInformationMessage(label(session, 'evidence.noNotes'));
  const hasChain = (id: string): number => Number(notebook.chain(id) !== undefined);
  const items = readable
    .toSorted((a, b) => hasChain(a.note.chain) - hasChain(b.note.chain))
    .map((entry) => ({ file: entry.file, label: plainLabel(titleOf(entry)), description: plainLabel(entry.note.chain) }));
  const file = named ?? (await vscode.window.showQuickPick(items, { placeHolder: label(session, 'evidence.pickNote') }))?.file;
  if (file === undefined) return;

  // After a rename, the chain that holds the pinned code is the one meant.
  const note = notebook.notebook().read(file);
  const likeness = (chain: Chain): number =>
    2 * filesOf(chain).filter((own) => note.pins.some(({ anchor }) => anchor && own.endsWith(anchor.file))).length +
    chain.id.split(/[:/]/).filter((word) => note.chain.split(/[:/]/).includes(word)).length;
  const chain = await pickChainId(session, 'evidence.pickChainToAttach', likeness);
  if (chain === undefined) return;
  const old = panels.get(note.chain);
  panels.notesOf(note.chain).change(file, () => [{ kind: 'attach', chain }]);
  notebook.refresh();
  const panel = panels.show(chain);
  panel.notes.select(file);
  panel.showNotes();
  if (old && !notebook.chain(note.chain) && old.notes.current === '') old.panel.dispose();
}

export async function exportReport({ session, notebook, panels }: Parts, named: string | undefined): Promise<void> {
  const noted = new Set(notebook.entries().map(chainOf));
  const id = named ?? panels.inView ?? (await pickChainId(session, 'evidence.pickChainToExport', (chain) => Number(noted.has(chain.id))));
  if (id === undefined) return;
  const report = await session.settled();
  const notes = panels.notesOf(id);
  notes.save();
  const file = notes.current;
  const note = file === '' ? undefined : notebook.notebook().read(file);
  if (notes.unsaved.length > 0) void vscode.window.showWarningMessage(session.translate(message('evidence.exportLacksUnsaved')));
  const content = incidentReport(
    {
      chain: notebook.chain(id),
      findings: findingsOf(report, id),
      trigger: panels.get(id)?.trigger,
      note: note && { ...note, file, ...notes.tickedSteps(file, note), stateOf: (pin) => notes.stateOf(file, pin) },
    },
    (text) => session.translate(text),
    publishedFiles(layoutOf(session.folders), (code) => notebook.notebook().textOf(code)),
  );
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ language: 'markdown', content }), textColumn());
}
