import type { DeclaredField, Report } from '../model/report';
import { ThreadClient } from './thread-client';
import type { Changes } from './thread-protocol';

export type ScanState = 'scanning' | 'done' | 'cancelled' | 'failed';

export interface SupervisorEvents {
  onReport(report: Report): void;
  onState(state: ScanState): void;
  onProgress(files: number): void;
  onError(cause: Error): void;
  /** The file that the user is looking at. In the first scan, the worker side of its chains comes before the rest. */
  openFile?(): string | undefined;
}

const DEBOUNCE_MS = 250;
/** A scan that fails on a fresh thread too will fail again, so the next try waits for a change. */
const MOST_TRIES = 2;
/** After a change as large as a switch of branch, one fresh listing is quicker than a look at each path. */
const MOST_PATHS = 50;

const noChanges = (): Changes => ({ texts: new Map(), paths: new Set() });

/** Keeps a report in step with edits: gathers them, scans on a thread, and replaces the thread when it fails. */
export class ThreadSupervisor {
  private thread: ThreadClient | undefined;
  private readonly unsaved = new Map<string, string>();
  private changes = noChanges();
  private timer: NodeJS.Timeout | undefined;
  /** The last full report. */
  private report: Report | undefined;
  private running = false;
  private stale = true;
  /** The first thread has a ceiling on its heap, which may be what it died of. */
  private hasFailed = false;
  private interrupted = false;
  private cancelledByUser = false;
  private disposed = false;
  private readonly waiting: { resolve(report: Report): void; reject(error: Error): void }[] = [];

  constructor(
    private readonly script: string,
    private readonly folders: readonly string[],
    private readonly events: SupervisorEvents,
  ) {}

  setText(file: string, text: string | undefined): void {
    if (this.unsaved.get(file) === text) return;
    if (text === undefined) this.unsaved.delete(file);
    else this.unsaved.set(file, text);
    this.changes.texts.set(file, text);
    // The text that was just saved may reach us before the watcher's word of it.
    if (text === undefined) this.changes.paths.add(file);
    this.scanSoon();
  }

  refresh(path: string): void {
    this.changes.paths.add(path);
    this.scanSoon();
  }

  /** Starts a scan now, unless the report is up to date. */
  scan(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.cancelledByUser = false;
    if (!this.stale || this.disposed) return;
    if (!this.running) {
      void this.run();
    } else if (this.report && !this.interrupted) {
      // Never the first scan, and never twice in a row: a steady stream of changes must not hold back every report.
      this.interrupted = true;
      this.thread?.cancelScan();
    }
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.cancelledByUser = true;
    this.thread?.cancelScan();
  }

  settled(): Promise<Report> {
    if (this.report && !this.stale && !this.running) return Promise.resolve(this.report);
    if (this.disposed) return Promise.reject(new Error('The scan was stopped.'));
    const settled = new Promise<Report>((resolve, reject) => this.waiting.push({ resolve, reject }));
    this.scan();
    return settled;
  }

  async declaredPayload(chain: string): Promise<DeclaredField[]> {
    await this.settled();
    return (await this.thread?.ask({ type: 'declaredPayload', chain })) ?? [];
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.thread?.dispose();
    this.giveUp(new Error('The scan was stopped.'));
  }

  private scanSoon(): void {
    this.stale = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.scan(), DEBOUNCE_MS);
  }

  private async run(): Promise<void> {
    this.running = true;
    this.events.onState('scanning');
    const state = await this.scanUntilCurrent();
    this.running = false;
    if (this.disposed) return;
    if (state !== 'done')
      this.giveUp(new Error(state === 'failed' ? 'The analysis failed; the log gives the cause.' : 'The scan was cancelled.'));
    else if (this.report && !this.stale) for (const { resolve } of this.waiting.splice(0)) resolve(this.report);
    this.events.onState(state);
  }

  private async scanUntilCurrent(): Promise<ScanState> {
    for (let failures = 0; failures < MOST_TRIES && !this.disposed;) {
      try {
        const finished = await this.scanOnce();
        if (this.cancelledByUser && this.stale) return 'cancelled';
        // While someone is typing, the timer starts the next scan.
        if (finished && (!this.stale || this.timer)) return 'done';
      } catch (error) {
        failures++;
        this.stale = true;
        this.threadFailed(error as Error);
      }
    }
    return 'failed';
  }

  private async scanOnce(): Promise<boolean> {
    if (this.changes.paths.size > MOST_PATHS) this.dropThread();
    const changes = this.thread ? this.changes : { ...noChanges(), texts: new Map(this.unsaved) };
    this.changes = noChanges();
    this.stale = false;
    this.thread ??= this.startThread();
    // Once there is a full report, a links-only one would make the worker side and the findings flicker.
    const report = await this.thread.ask({ type: 'scan', changes, wantsLinks: !this.report, openFile: this.events.openFile?.() });
    if (!report) {
      this.stale = true;
      return false;
    }
    this.interrupted = false;
    this.report = report;
    this.events.onReport(report);
    return true;
  }

  private startThread(): ThreadClient {
    return new ThreadClient(
      this.script,
      { folders: this.folders },
      {
        onProgress: (files) => this.events.onProgress(files),
        onLinks: (report) => this.events.onReport(report),
        onDeath: (cause) => {
          // A running scan learns of it through its own request.
          if (this.running) return;
          this.threadFailed(cause);
          this.scanSoon();
        },
      },
      this.hasFailed,
    );
  }

  private threadFailed(cause: Error): void {
    this.hasFailed = true;
    this.dropThread();
    if (!this.disposed) this.events.onError(cause);
  }

  private dropThread(): void {
    this.thread?.dispose();
    this.thread = undefined;
  }

  private giveUp(cause: Error): void {
    for (const { reject } of this.waiting.splice(0)) reject(cause);
  }
}
