import * as vscode from 'vscode';
import { message, type Language, type Message } from '../model/message';
import type { Place } from '../model/place';
import type { DeclaredField, Report } from '../model/report';
import { languageOf, translator } from '../model/translate';
import { voiceOf, type Voice } from '../reports/outline/row';
import { shortPlace } from '../reports/wording/chain';
import { scanCommit } from '../scan/thread-client';
import { ThreadSupervisor, type ScanState } from '../scan/thread-supervisor';
import { layoutOf } from '../workspace/layout';
import { plainLabel } from './labels';
import { startOf } from './positions';
import { mattersToScan } from './scanned-paths';
import type { Session } from './session';
import { SiteIndex } from './site-index';

const EMPTY_REPORT: Report = { schemaVersion: 1, chains: [], findings: [], unresolved: [], skipped: [], workerOnly: [] };

function chosenLanguage(): Language {
  const setting = vscode.workspace.getConfiguration('jobtrail').get('language', 'auto');
  return languageOf(setting === 'auto' ? vscode.env.language : setting);
}

export class ScanSession implements Session, vscode.Disposable {
  report: Report | undefined;
  state: ScanState = 'scanning';
  folders: readonly string[] = [];
  language = chosenLanguage();
  readonly log = vscode.window.createOutputChannel('Jobtrail', { log: true });
  readonly voice: Voice = voiceOf((text) => this.translate(text), shortPlace);

  private readonly changed = new vscode.EventEmitter<Report>();
  private readonly stateChanged = new vscode.EventEmitter<ScanState>();
  private readonly progressed = new vscode.EventEmitter<number>();
  readonly onDidChange = this.changed.event;
  readonly onDidChangeState = this.stateChanged.event;
  /** Fires with the number of files parsed. */
  readonly onDidProgress = this.progressed.event;

  private translateNow = translator(this.language);
  private layout = layoutOf([]);
  private supervisor: ThreadSupervisor | undefined;
  private builtIndex: SiteIndex | undefined;
  private readonly listeners = [
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.start()),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('jobtrail') && this.applySettings()),
  ];

  constructor(private readonly threadScript: string) {}

  get index(): SiteIndex {
    return (this.builtIndex ??= new SiteIndex(this.report ?? EMPTY_REPORT));
  }

  /** Scans the workspace's folders from the start, on a new thread. */
  start(): void {
    this.supervisor?.dispose();
    this.supervisor = undefined;
    this.folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
    this.layout = layoutOf(this.folders);
    this.publish(undefined);
    if (this.folders.length === 0) return this.setState('done');
    this.log.info(`Scanning ${this.folders.join(', ')}`);
    this.supervisor = new ThreadSupervisor(this.threadScript, this.folders, {
      onReport: (report) => this.publish(report),
      onState: (state) => this.setState(state),
      openFile: () => vscode.window.activeTextEditor && this.fileOf(vscode.window.activeTextEditor.document.uri),
      onProgress: (files) => this.progressed.fire(files),
      onError: (cause) => this.log.error(`The analysis thread failed and is replaced. ${cause.stack ?? cause.message}`),
    });
    for (const document of vscode.workspace.textDocuments) this.follow(document);
    this.supervisor.scan();
  }

  cancel(): void {
    this.supervisor?.cancel();
  }

  /** Takes a document's text while it differs from the disk's. */
  follow(document: vscode.TextDocument, unsaved = document.isDirty): void {
    const file = this.fileOf(document.uri);
    if (file !== undefined && mattersToScan(file)) this.supervisor?.setText(file, unsaved ? document.getText() : undefined);
  }

  refresh(file: string): void {
    this.supervisor?.refresh(file);
  }

  settled(): Promise<Report> {
    return this.supervisor?.settled() ?? Promise.resolve(EMPTY_REPORT);
  }

  reportAt(ref: string): Promise<Report> {
    return this.supervisor ? scanCommit(this.threadScript, this.folders, ref) : Promise.resolve(EMPTY_REPORT);
  }

  declaredPayload(chain: string): Promise<DeclaredField[]> {
    return this.supervisor?.declaredPayload(chain) ?? Promise.resolve([]);
  }

  uriOf(file: string): vscode.Uri {
    return vscode.Uri.file(this.layout.toAbsolute(file));
  }

  fileOf(uri: vscode.Uri): string | undefined {
    return uri.scheme === 'file' ? this.layout.toRelative(uri.fsPath) : undefined;
  }

  async open(place: Place, viewColumn?: vscode.ViewColumn, preserveFocus = false): Promise<void> {
    const start = startOf(place);
    try {
      await vscode.window.showTextDocument(this.uriOf(place.file), {
        selection: new vscode.Range(start, start),
        viewColumn,
        preserveFocus,
      });
    } catch {
      void vscode.window.showWarningMessage(plainLabel(this.translate(message('editor.cannotOpen', { file: place.file }))));
    }
  }

  translate(text: Message): string {
    return this.translateNow(text);
  }

  dispose(): void {
    this.supervisor?.dispose();
    vscode.Disposable.from(...this.listeners, this.changed, this.stateChanged, this.progressed, this.log).dispose();
  }

  /** Everything on screen follows from the report and the settings, so it is all drawn again. */
  private applySettings(): void {
    this.language = chosenLanguage();
    this.translateNow = translator(this.language);
    if (this.report) this.changed.fire(this.report);
  }

  private publish(report: Report | undefined): void {
    if (report === this.report) return;
    this.report = report;
    this.builtIndex = undefined;
    this.changed.fire(report ?? EMPTY_REPORT);
  }

  private setState(state: ScanState): void {
    this.state = state;
    this.stateChanged.fire(state);
  }
}
