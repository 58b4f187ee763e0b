// The entry of the analysis thread, which keeps scans off the extension host's.
import { parentPort, workerData } from 'node:worker_threads';
import type { Report } from '../model/report';
import { commitSource } from '../workspace/commit-source';
import { diskSource } from '../workspace/disk-source';
import { GitError } from '../workspace/git';
import { deltaOf } from './report-delta';
import { ScanCancelled, Scanner } from './scanner';
import type { Reply, Request, ThreadSetup } from './thread-protocol';

const PROGRESS_INTERVAL_MS = 200;

const { folders, commit, cancelled, mostFiles = Infinity } = workerData as ThreadSetup;
const reply = (value: Reply): void => parentPort?.postMessage(value);
let current: Scanner | undefined;
let sent: Report | undefined;

function scan(scanner: Scanner, { changes, wantsLinks, openFile }: Extract<Request, { type: 'scan' }>): Report | undefined {
  for (const path of changes.paths) scanner.refresh(path);
  for (const [file, text] of changes.texts) scanner.setText(file, text);
  let lastProgress = Date.now();
  try {
    return scanner.scan({
      isCancelled: () => Atomics.load(cancelled, 0) === 1,
      onLinks: wantsLinks ? (report) => reply({ type: 'links', report }) : undefined,
      openFile,
      onProgress(files) {
        if (Date.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
        lastProgress = Date.now();
        reply({ type: 'progress', files });
      },
    });
  } catch (error) {
    if (error instanceof ScanCancelled) return undefined;
    throw error;
  }
}

parentPort?.on('message', (request: Request) => {
  try {
    if (!current) {
      const opened = new Scanner(commit === undefined ? diskSource(folders) : commitSource(folders, commit), { cache: true });
      if (opened.size > mostFiles) return reply({ type: 'outgrown', sourceFiles: opened.size });
      current = opened;
    }
    if (request.type === 'declaredPayload') return reply({ type: 'answer', value: current.declaredPayload(request.chain) });
    const report = scan(current, request);
    reply(report ? { type: 'report', delta: deltaOf(report, sent) } : { type: 'answer', value: undefined });
    sent = report ?? sent;
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    reply({ type: 'error', message: error.message, stack: error.stack, reason: error instanceof GitError ? error.reason : undefined });
  }
});
