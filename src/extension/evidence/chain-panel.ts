import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Place } from '../../model/place';
import type { DeclaredField, Report } from '../../model/report';
import type { Section } from '../../notes/note';
import { panelPage } from '../../panel/page';
import { fromPanelSchema, type FromPanel, type ToPanel } from '../../panel/protocol';
import { findingsOf } from '../../reports/checklist/subject';
import { chainTitle, titleOfId } from '../../reports/wording/chain';
import { escapeTerminal } from '../../reports/wording/escape';
import type { Session } from '../session';
import { ChainNotes } from './chain-notes';
import { textColumn } from './columns';
import type { OpenNotebook } from './open-notebook';
import { label, reporting } from './prompts';
import { selectedLines } from './selection';

const SAVE_AFTER_MS = 400;

/** One chain's webview. Each keystroke is sent here at once, so that closing the panel or the window loses none. */
export class ChainPanel implements vscode.Disposable {
  readonly notes: ChainNotes;
  /** The trigger that the person has narrowed the panel to. */
  trigger: string | undefined;
  private readonly listeners: vscode.Disposable[];
  private declared: DeclaredField[] = [];
  private settledReport: Report | undefined;
  private saveTimer: NodeJS.Timeout | undefined;
  private toReveal: Section | undefined;
  private isListening = false;
  private isDisposed = false;

  constructor(
    readonly id: string,
    readonly panel: vscode.WebviewPanel,
    private readonly context: vscode.ExtensionContext,
    private readonly session: Session,
    private readonly notebook: OpenNotebook,
  ) {
    this.notes = new ChainNotes(id, notebook, context.workspaceState);
    this.listeners = [
      panel.webview.onDidReceiveMessage((data: unknown) => reporting(session, () => this.receive(fromPanelSchema.parse(data)))),
      panel.onDidChangeViewState(() => {
        // A hidden webview is unloaded, and says when it is ready again.
        if (!panel.visible) this.isListening = false;
        else if (panel.active) this.showNotes();
      }),
      session.onDidChange(() => this.showChain()),
      // Whatever stood in the way of a save may be gone now.
      notebook.onDidChange(() => this.save()),
    ];

    const { webview } = panel;
    const asset = (path: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, path);
    const address = (path: string): string => webview.asWebviewUri(asset(path)).toString();
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [asset('dist'), asset('media')] };
    const styles = [address('dist/codicon.css'), address('media/panel.css')];
    webview.html = panelPage({ origin: webview.cspSource, styles, script: address('dist/panel.js'), nonce: randomUUID() });
  }

  showNotes(reveal?: Section): void {
    this.toReveal = reveal ?? this.toReveal;
    if (this.isDisposed || !this.isListening || !this.panel.visible) return;
    this.post(this.notes.view());
    // Until the scan has settled, the page above the notes is still growing.
    if (!this.toReveal || !this.settledReport) return;
    this.post({ type: 'reveal', section: this.toReveal });
    this.toReveal = undefined;
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    vscode.Disposable.from(...this.listeners).dispose();
    this.save();
  }

  /** The person has closed the panel, where a reload only disposes of it. */
  close(): void {
    this.dispose();
    this.notes.close();
    if (this.notes.unsaved.length > 0) {
      void vscode.window.showWarningMessage(label(this.session, 'evidence.keptUnsaved', { chain: titleOfId(this.id) }));
    }
  }

  private post(update: ToPanel): void {
    if (!this.isDisposed) void this.panel.webview.postMessage(update);
  }

  private showChain(): void {
    const { id, session } = this;
    const { report, language } = session;
    const chain = this.notebook.chain(id);
    // The first report of a scan lacks the worker side, and a restored panel should not scroll before that is there.
    const scanning = report === undefined || this.settledReport === undefined;
    this.panel.title = escapeTerminal(chain ? chainTitle(chain) : titleOfId(id));
    this.post({ type: 'chain', language, id, chain, scanning, findings: report ? findingsOf(report, id) : [], declared: this.declared });
    this.showNotes();
    if (report !== this.settledReport || scanning) {
      this.followScan().catch((error: unknown) => session.log.warn(`No declared payload: ${String(error)}`));
    }
  }

  private async followScan(): Promise<void> {
    const report = await this.session.settled();
    if (this.isDisposed || report === this.settledReport) return;
    const isFirst = this.settledReport === undefined;
    this.settledReport = report;
    if (isFirst) this.showChain();
    // The type checker is slow, so it is not asked again after every keystroke in the code.
    if (!this.notebook.chain(this.id) || (!isFirst && vscode.workspace.textDocuments.some(({ isDirty }) => isDirty))) return;
    const declared = await this.session.declaredPayload(this.id);
    if (this.isDisposed || JSON.stringify(declared) === JSON.stringify(this.declared)) return;
    this.declared = declared;
    this.showChain();
  }

  private save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    this.notes.save();
    this.showNotes();
  }

  private async receive(request: FromPanel): Promise<unknown> {
    switch (request.type) {
      case 'ready':
        this.isListening = true;
        if (request.note && !this.toReveal) this.notes.select(request.note);
        // Text that an earlier panel left must be saved, or say why it cannot be.
        this.notes.save();
        return this.showChain();
      case 'edit':
        this.notes.receive(request);
        return (this.saveTimer ??= setTimeout(() => {
          this.save();
          this.notebook.refresh();
        }, SAVE_AFTER_MS));
      case 'trigger':
        return (this.trigger = request.trigger);
      case 'open':
        return this.open(request.place);
      case 'openChain':
        return vscode.commands.executeCommand('jobtrail.openPanel', request.chain);
      case 'checklist':
        return vscode.commands.executeCommand('jobtrail.generateChecklist', this.id);
      case 'export':
        return vscode.commands.executeCommand('jobtrail.exportReport', this.id);
      case 'attach':
        return vscode.commands.executeCommand('jobtrail.attachNote', this.notes.current || undefined);
      default:
        try {
          return request.type === 'repin' || request.type === 'unpin' ? await this.changePin(request) : this.notes.receive(request);
        } finally {
          this.save();
          this.notebook.refresh();
        }
    }
  }

  private async changePin(request: Extract<FromPanel, { pin: string }>): Promise<void> {
    const { notes, session } = this;
    if (request.type === 'repin') {
      const notebook = this.notebook.notebook();
      const pin = notebook.read(request.note).pins.find(({ id }) => id === request.pin);
      const quoted = notebook.quote(request.note, selectedLines());
      if (pin) notes.change(request.note, () => [{ kind: 'repin', pin: { id: pin.id, section: pin.section, ...quoted } }]);
    } else {
      const question = label(session, 'evidence.confirmUnpin', { id: request.pin });
      const confirmed = await vscode.window.showWarningMessage(question, { modal: true }, label(session, 'evidence.remove'));
      if (confirmed) notes.change(request.note, () => [{ kind: 'unpin', id: request.pin }]);
    }
  }

  private async open(place: Place): Promise<void> {
    if (this.session.fileOf(this.session.uriOf(place.file)) !== undefined) await this.session.open(place, textColumn());
  }
}
