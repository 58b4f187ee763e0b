import { Worker } from 'node:worker_threads';
import type { Report } from '../model/report';
import { GitError } from '../workspace/git';
import { ceilingFor, FIRST_CEILING } from './heap-ceiling';
import { applyDelta } from './report-delta';
import type { Answers, Reply, Request, ThreadSetup } from './thread-protocol';

export interface ThreadEvents {
  onProgress?(files: number): void;
  onLinks?(report: Report): void;
  /** The thread has ended without being told to. */
  onDeath?(cause: Error): void;
}

/** One analysis thread, as requests and their answers. */
export class ThreadClient {
  private worker: Worker;
  private readonly cancelled = new Int32Array(new SharedArrayBuffer(4));
  private readonly waiting: { request: Request; resolve(value: unknown): void; reject(error: Error): void }[] = [];
  private last: Report | undefined;
  private ended: Error | undefined;

  constructor(
    private readonly script: string,
    private readonly setup: Omit<ThreadSetup, 'cancelled'>,
    private readonly events: ThreadEvents = {},
    isRoomy = false,
  ) {
    this.worker = isRoomy ? this.start() : this.start(FIRST_CEILING.megabytes, FIRST_CEILING.mostFiles);
  }

  private start(ceiling?: number, mostFiles?: number): Worker {
    const worker = new Worker(this.script, {
      workerData: { ...this.setup, cancelled: this.cancelled, mostFiles } satisfies ThreadSetup,
      resourceLimits: ceiling === undefined ? undefined : { maxOldGenerationSizeMb: ceiling },
    });
    worker.on('message', (reply: Reply) => this.receive(reply));
    worker.on('error', (error) => this.die(error));
    worker.on('exit', (code) => this.die(new Error(`The analysis thread exited with code ${code}.`)));
    return worker;
  }

  private moveToLargerThread(sourceFiles: number): void {
    void this.worker.removeAllListeners('message').removeAllListeners('exit').terminate();
    this.worker = this.start(ceilingFor(sourceFiles));
    for (const { request } of this.waiting) this.worker.postMessage(request);
  }

  ask<R extends Request>(request: R): Promise<Answers[R['type']]> {
    if (this.ended) return Promise.reject(this.ended);
    if (request.type === 'scan') Atomics.store(this.cancelled, 0, 0);
    return new Promise((resolve, reject) => {
      this.waiting.push({ request, resolve, reject });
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
    else if (reply.type === 'outgrown') this.moveToLargerThread(reply.sourceFiles);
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
