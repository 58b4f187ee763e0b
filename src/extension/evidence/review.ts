import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { message } from '../../model/message';
import { ChecklistFileError, writeChecklist } from '../../reports/checklist/file';
import { changesSince, generateChecklist, type Past, type Present } from '../../reports/checklist/generate';
import { diskSource } from '../../workspace/disk-source';
import { branchPoint, GitError, listRefs } from '../../workspace/git';
import { OpenWorkspace } from '../../workspace/open-workspace';
import { plainLabel } from '../labels';
import type { Session } from '../session';
import { textColumn } from './columns';
import { label, pickChainId } from './prompts';

const CHECKLIST_FILE = '.jobtrail/checklist.md';

interface Scope {
  chain?: string;
  ref?: string;
}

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
    const scope = chain === undefined ? await this.pickScope(folder) : { chain };
    if (!scope) return;

    const file = join(folder, CHECKLIST_FILE);
    if (lstatSync(dirname(file), { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new ChecklistFileError(message('note.link', { name: '.jobtrail' }));
    }
    const uri = vscode.Uri.file(file);
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: label(session, 'evidence.generating') },
      async () => {
        const since = scope.ref === undefined ? undefined : await this.past(scope.ref);
        const present = await this.present();
        // Ticks that are not saved yet count too.
        await vscode.workspace.textDocuments.find((document) => document.isDirty && document.uri.toString() === uri.toString())?.save();
        const options = {
          since,
          chains: scope.chain === undefined ? [] : [scope.chain],
          language: session.language,
          links: { from: dirname(file) },
        };
        writeChecklist(file, (previous) => generateChecklist(present, { ...options, previous }));
      },
    );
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
      return chain === undefined ? undefined : { chain };
    };
    const items: (vscode.QuickPickItem & { scope(): Scope | Promise<Scope | undefined> })[] = [
      ...(trunk === undefined ? [] : [{ label: label(session, 'evidence.scope.since', { ref: trunk }), scope: () => ({ ref: trunk }) }]),
      ...(refs.length === 0
        ? []
        : [
            { label: label(session, 'evidence.scope.uncommitted'), scope: () => ({ ref: 'HEAD' }) },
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
    return ref?.trim() ? { ref: ref.trim() } : undefined;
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
