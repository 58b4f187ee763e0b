import type { Message } from '../model/message';
import type { DeclaredField, Report } from '../model/report';
import type { ReportDelta } from './report-delta';

export interface ThreadSetup {
  folders: readonly string[];
  /** Scan the folders as they were at this commit, instead of the disk. */
  commit?: string;
  /** Set to 1 to end the running scan. A message would not arrive, since a scan is synchronous. */
  cancelled: Int32Array;
  /** With more source files than this, the thread's heap would not do. It then answers `outgrown`, and does nothing. */
  mostFiles?: number;
}

export interface Changes {
  /** Unsaved text by file; undefined goes back to what is on the disk. */
  texts: Map<string, string | undefined>;
  /** Files and folders that were written, made or deleted on the disk. */
  paths: Set<string>;
}

export type Request =
  { type: 'scan'; changes: Changes; wantsLinks: boolean; openFile?: string } | { type: 'declaredPayload'; chain: string };

/** Each request gets one answer, in order. A cancelled scan answers with no report. */
export interface Answers {
  scan: Report | undefined;
  declaredPayload: DeclaredField[];
}

export type Reply =
  | { type: 'progress'; files: number }
  | { type: 'outgrown'; sourceFiles: number }
  | { type: 'links'; report: Report }
  | { type: 'report'; delta: ReportDelta }
  | { type: 'answer'; value: Answers[Request['type']] }
  | { type: 'error'; message: string; stack?: string; reason?: Message };
