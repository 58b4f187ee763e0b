import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { message } from '../../model/message';
import { ChecklistFileError, checklistFileIn, writeChecklist } from '../../reports/checklist/file';
import { changesSince, generateChecklist, type Past, type Present } from '../../reports/checklist/generate';
import type { Scope } from '../../reports/checklist/scopes';
import { diskSource } from '../../workspace/disk-source';
import { branchPoint, GitError, listRefs } from '../../workspace/git';
import { OpenWorkspace } from '../../workspace/open-workspace';
import { plainLabel } from '../labels';
import type { Session } from '../session';
import { textColumn } from './columns';
import { label, pickChainId } from './prompts';

/** The chains that a change touches. It keeps the last commit's report, since the tree asks again after every edit. */
export class Review {
  private scanned: { key: string; report: Past['report'] } | undefined;

  constructor(private readonly session: Session) {}

  async changedSince(ref: string): Promise<Set<string>> {
    const past = await this.past(ref);
    return new Set(changesSince(await this.present(), past).keys());
  }

  async generateChecklist(chain: string | undefined): Promise<void> {
    const { session } = this;
    const [folder] = session.folders;
    if (folder === undefined) throw new ChecklistFileError(message('note.noFolder'));
    const scope = chain === undefined ? await this.pickScope(folder) : { chains: [chain] };
    if (!scope) return;

    const from = join(folder, '.jobtrail');
    if (lstatSync(from, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new ChecklistFileError(message('note.link', { name: basename(from) }));
    const progress = { location: vscode.ProgressLocation.Window, title: label(session, 'evidence.generating') };
    const uri = await vscode.window.withProgress(progress, async () => {
      const since = scope.since === undefined ? undefined : await this.past(scope.since);
      const present = await this.present();
      const { language } = session;
      const generate = (previous?: string): string =>
        generateChecklist(present, { since, chains: scope.chains ?? [], language, links: { from }, previous });
      const file = vscode.Uri.file(checklistFileIn(from, scope, generate));
      // Ticks that are not saved yet count too.
      const edited = vscode.workspace.textDocuments.find((document) => document.isDirty && document.uri.toString() === file.toString());
      if (edited && !(await edited.save())) throw new ChecklistFileError(message('evidence.checklistUnsaved'));
      writeChecklist(file.fsPath, generate, scope, language);
      return file;
    });
    await vscode.window.showTextDocument(uri, { preview: false, viewColumn: textColumn() });
  }

  private async past(ref: string): Promise<Past> {
    const commit = branchPoint(this.session.folders, ref);
    const key = [commit, ...this.session.folders].join('\0');
    // A name, unlike a hash, may mean another commit by now.
    if (this.scanned?.key !== key || !/^[\da-f]{40,}$/.test(commit)) this.scanned = { key, report: await this.session.reportAt(commit) };
    return { ref, commit, report: this.scanned.report };
  }

  private async present(): Promise<Present> {
    const report = await this.session.settled();
    const dirs = this.session.folders;
    const workspace = new OpenWorkspace(diskSource(dirs));
    for (const document of vscode.workspace.textDocuments) {
      const file = document.isDirty ? this.session.fileOf(document.uri) : undefined;
      if (file !== undefined) workspace.setText(file, document.getText());
    }
    return { dirs, workspace, report };
  }

  private async pickScope(folder: string): Promise<Scope | undefined> {
    const { session } = this;
    const refs = refsOf(folder);
    const trunk = ['main', 'master', 'origin/main', 'origin/master'].find((name) => refs.includes(name));
    const askChain = async (): Promise<Scope | undefined> => {
      const chain = await pickChainId(session, 'evidence.pickChainToReview');
      return chain === undefined ? undefined : { chains: [chain] };
    };
    const items: (vscode.QuickPickItem & { scope(): Scope | Promise<Scope | undefined> })[] = [
      ...(trunk === undefined ? [] : [{ label: label(session, 'evidence.scope.since', { ref: trunk }), scope: () => ({ since: trunk }) }]),
      ...(refs.length === 0
        ? []
        : [
            { label: label(session, 'evidence.scope.uncommitted'), scope: () => ({ since: 'HEAD' }) },
            { label: label(session, 'evidence.scope.otherRef'), scope: () => this.askRef(refs) },
          ]),
      { label: label(session, 'evidence.scope.warnings'), scope: () => ({}) },
      { label: label(session, 'evidence.scope.chain'), scope: askChain },
    ];
    return (await vscode.window.showQuickPick(items, { placeHolder: label(session, 'evidence.pickScope') }))?.scope();
  }

  private async askRef(refs: readonly string[]): Promise<Scope | undefined> {
    const placeHolder = plainLabel(refs.slice(0, 4).join(', '));
    const ref = await vscode.window.showInputBox({ prompt: label(this.session, 'evidence.askRef'), placeHolder });
    return ref?.trim() ? { since: ref.trim() } : undefined;
  }
}

function refsOf(folder: string): string[] {
  try {
    return listRefs(folder);
  } catch (error) {
    if (error instanceof GitError) return [];
    throw error;
  }
}
