import * as vscode from 'vscode';
import { EFFECT_KINDS } from '../../model/effect-kinds';
import type { EffectKind } from '../../model/worker';
import { filterReport, type Filter } from '../../reports/outline/filter';
import { effectPhrase } from '../../reports/wording/effect';
import { GitError } from '../../workspace/git';
import type { Evidence } from '../evidence';
import { plainLabel } from '../labels';
import type { ScanSession } from '../scan-session';

interface Choices {
  text?: string;
  /** Follows the active editor. */
  file?: boolean;
  effect?: EffectKind;
  findings?: boolean;
  notes?: boolean;
  change?: { ref: string; chains: ReadonlySet<string> };
}

/** What the tree is filtered by, and the commands that change it. */
export class TreeFilter implements vscode.Disposable {
  private choices: Choices = {};
  private file = '';
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly session: ScanSession,
    private readonly evidence: Evidence,
    private readonly onChange: () => void,
  ) {
    const command = vscode.commands.registerCommand;
    const toggle = (name: 'file' | 'findings' | 'notes') => () => this.choose({ [name]: !this.choices[name] });
    this.listeners = [
      // A command in the view's title is handed the selected row, so only a string counts as an argument.
      command('jobtrail.filterByText', (text?: unknown) => (typeof text === 'string' ? this.choose({ text }) : this.askText())),
      command('jobtrail.filterByChange', (ref?: unknown) => (typeof ref === 'string' ? this.compareWith(ref) : this.askRef())),
      command('jobtrail.filterByEffect', () => this.askEffect()),
      command('jobtrail.filterByFile', toggle('file')),
      command('jobtrail.filterByFindings', toggle('findings')),
      command('jobtrail.filterByNotes', toggle('notes')),
      command('jobtrail.clearFilters', () => this.choose({}, {})),
      vscode.window.onDidChangeActiveTextEditor(() => this.followEditor()),
      session.onDidChange(() => void this.compareAgain()),
    ];
    this.followEditor();
  }

  current(): Filter {
    const { text, file, effect, findings, notes, change } = this.choices;
    return { text, effect, file: file ? this.file : undefined, withFindings: findings, withNotes: notes, changed: change?.chains };
  }

  /** The active filters, in words. */
  descriptions(): string[] {
    const { say, t } = this.session.voice;
    const { text, file, effect, findings, notes, change } = this.choices;
    return [
      text?.trim() && `"${text.trim()}"`,
      file && (this.file.split('/').at(-1) || t('editor.filterByFile')),
      effect && say(effectPhrase({ kind: effect, writes: true })),
      findings && t('editor.filterByFindings'),
      notes && t('editor.filterByNotes'),
      change && t('editor.changedSince', { ref: change.ref }),
    ].flatMap((description) => description || []);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private choose(choices: Choices, kept = this.choices): void {
    this.choices = { ...kept, ...choices };
    void vscode.commands.executeCommand('setContext', 'jobtrail.filtered', this.descriptions().length > 0);
    this.onChange();
  }

  /** A panel or an output view leaves the last file in force. */
  private followEditor(): void {
    const document = vscode.window.activeTextEditor?.document;
    this.file = (document && this.session.fileOf(document.uri)) ?? this.file;
    if (this.choices.file) this.onChange();
  }

  private async askText(): Promise<void> {
    await vscode.commands.executeCommand('jobtrail.chains.focus');
    const before = this.choices.text;
    const text = await vscode.window.showInputBox({
      value: before,
      placeHolder: this.session.voice.t('editor.pickChain'),
      // Called on every keystroke, which lets the tree follow the typing.
      validateInput: (typed) => void this.choose({ text: typed }),
    });
    this.choose({ text: text ?? before });
  }

  private async askEffect(): Promise<void> {
    const { say, t } = this.session.voice;
    const report = await this.session.settled();
    const items = EFFECT_KINDS.filter((kind) => kind !== 'wait')
      .map((effect) => ({ effect, n: filterReport(report, { effect }).chains.length }))
      .filter(({ n }) => n > 0)
      .map(({ effect, n }) => ({
        effect,
        label: say(effectPhrase({ kind: effect, writes: true })),
        description: t('editor.chainCount', { n }),
      }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: t('editor.pickEffect') });
    if (picked) this.choose({ effect: picked.effect });
  }

  private async askRef(): Promise<void> {
    const ref = await vscode.window.showInputBox({
      value: this.choices.change?.ref ?? 'HEAD',
      prompt: this.session.voice.t('editor.askRef'),
    });
    if (ref !== undefined) await this.compareWith(ref.trim());
  }

  private async compareWith(ref: string): Promise<void> {
    if (ref === '') return this.choose({ change: undefined });
    const { say, t } = this.session.voice;
    try {
      const chains = await vscode.window.withProgress({ location: { viewId: 'jobtrail.chains' } }, () => this.evidence.changedSince(ref));
      this.choose({ change: { ref, chains } });
    } catch (error) {
      const text = error instanceof GitError ? say(error.reason) : t('editor.cannotCompare', { ref, cause: String(error) });
      void vscode.window.showErrorMessage(plainLabel(text));
    }
  }

  /** An edit may touch further chains. */
  private async compareAgain(): Promise<void> {
    const { change } = this.choices;
    if (!change) return;
    try {
      const chains = await this.evidence.changedSince(change.ref);
      if (this.choices.change?.ref === change.ref) this.choose({ change: { ref: change.ref, chains } });
    } catch (error) {
      this.session.log.warn(`The tree still shows the earlier changes since ${change.ref}. ${String(error)}`);
    }
  }
}
