import { Worker } from 'node:worker_threads';
import type { Report } from '../model/report';
import { GitError } from '../workspace/git';
import { applyDelta } from './report-delta';
import type { Answers, Reply, Request, ThreadSetup } from './thread-protocol';

export interface ThreadEvents {
  onProgress?(files: number): void;
  onLinks?(report: Report): void;
  /** The thread has ended without being told to. */
  onDeath?(cause: Error): void;
}

/** The lower the ceiling, the sooner V8 collects: here when the heap has grown by 40%, and without one when it has grown fourfold. */
const LIMITS = { maxOldGenerationSizeMb: 512 };

/** One analysis thread, as requests and their answers. */
export class ThreadClient {
  private readonly worker: Worker;
  private readonly cancelled = new Int32Array(new SharedArrayBuffer(4));
  private readonly waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  private last: Report | undefined;
  private ended: Error | undefined;

  constructor(
    script: string,
    setup: Omit<ThreadSetup, 'cancelled'>,
    private readonly events: ThreadEvents = {},
    isRoomy = false,
  ) {
    this.worker = new Worker(script, {
      workerData: { ...setup, cancelled: this.cancelled } satisfies ThreadSetup,
      resourceLimits: isRoomy ? undefined : LIMITS,
    });
    this.worker.on('message', (reply: Reply) => this.receive(reply));
    this.worker.on('error', (error) => this.die(error));
    this.worker.on('exit', (code) => this.die(new Error(`The analysis thread exited with code ${code}.`)));
  }

  ask<R extends Request>(request: R): Promise<Answers[R['type']]> {
    if (this.ended) return Promise.reject(this.ended);
    if (request.type === 'scan') Atomics.store(this.cancelled, 0, 0);
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.worker.postMessage(request);
    });
  }

  cancelScan(): void {
    Atomics.store(this.cancelled, 0, 1);
  }

  dispose(): void {
    this.end(new Error('The analysis thread was stopped.'));
  }

  private receive(reply: Reply): void {
    if (this.ended) return;
    if (reply.type === 'progress') this.events.onProgress?.(reply.files);
    else if (reply.type === 'links') this.events.onLinks?.(reply.report);
    else if (reply.type === 'report') this.waiting.shift()?.resolve((this.last = applyDelta(reply.delta, this.last)));
    else if (reply.type === 'answer') this.waiting.shift()?.resolve(reply.value);
    else
      this.waiting
        .shift()
        ?.reject(reply.reason ? new GitError(reply.reason) : Object.assign(new Error(reply.message), { stack: reply.stack }));
  }

  private die(cause: Error): void {
    if (this.ended) return;
    this.end(cause);
    this.events.onDeath?.(cause);
  }

  private end(cause: Error): void {
    this.ended ??= cause;
    for (const { reject } of this.waiting.splice(0)) reject(cause);
    void this.worker.terminate();
  }
}

/** Scans a commit on a thread of its own, so that edits are not held up and the memory is given back. */
export async function scanCommit(script: string, folders: readonly string[], commit: string): Promise<Report> {
  const thread = new ThreadClient(script, { folders, commit }, {}, true);
  try {
    const report = await thread.ask({ type: 'scan', changes: { texts: new Map(), paths: new Set() }, wantsLinks: false });
    if (!report) throw new Error('The scan of a commit was cancelled.');
    return report;
  } finally {
    thread.dispose();
  }
}
