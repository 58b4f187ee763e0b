import { analyse, withWorkerSideAt } from '../chains/analyse';
import { findLinks } from '../chains/join';
import { compareText } from '../chains/order';
import { unmatchedDeclarations } from '../chains/sites/in-house';
import { idleLibraries, unknownLibraries } from '../chains/sites/not-followed';
import { skippedManifests } from '../deployment/manifests';
import { unreadWranglerFiles } from '../deployment/wrangler';
import { Flow } from '../flow';
import { TrackedWorkspace } from '../index/tracked-workspace';
import type { DeclaredField, Report, Skipped } from '../model/report';
import { check } from '../rules';
import { isSource } from '../workspace/file-kinds';
import { OpenWorkspace, type Change } from '../workspace/open-workspace';
import type { FileSource } from '../workspace/source';
import { skippedLines } from './cuts';
import { declaredFields, type LastProject } from './declared-types';
import { ModuleCache } from './modules';
import { ReportCache } from './report-cache';

export class ScanCancelled extends Error {}

export interface ScanHooks {
  /** The links, before the worker side and the findings are worked out. */
  onLinks?(report: Report): void;
  /** The chains with an end in this file get their worker side first, which is shown through `onLinks` again. */
  openFile?: string;
  onProgress?(filesParsed: number): void;
  isCancelled?(): boolean;
}

/** The one entry to the analysis. It keeps what it has learnt, so a scan after an edit redoes only what the edit touched. */
export class Scanner {
  private readonly workspace: OpenWorkspace;
  private readonly modules: ModuleCache;
  private readonly tracked: TrackedWorkspace;
  private flow: Flow;
  /** Dropped after the first scan and at the first change: it speaks only of the files as they are on disk at the start. */
  private cache: ReportCache | undefined;
  private last: Report | undefined;
  private lastProject: LastProject = {};

  constructor(source: FileSource, options: { cache?: boolean } = {}) {
    this.cache = options.cache && source.disk ? new ReportCache(source, source.disk) : undefined;
    this.workspace = new OpenWorkspace(this.cache?.source ?? source);
    this.modules = new ModuleCache(this.workspace);
    this.tracked = new TrackedWorkspace(this.workspace);
    this.flow = this.freshFlow();
  }

  private freshFlow(): Flow {
    const flow = new Flow(this.tracked, this.modules);
    this.tracked.serve(flow.db);
    return flow;
  }

  /** How many source files the workspace has. */
  get size(): number {
    return this.workspace.sourceFiles().length;
  }

  /** With `onLinks`, a cached report is shown through it and the scan still runs, so that the first edit finds it warm. */
  scan(hooks: ScanHooks = {}): Report {
    const cached = this.cache?.load();
    if (cached && !hooks.onLinks) return (this.last = cached);
    if (cached) hooks.onLinks?.((this.last = cached));
    this.last = this.analyse(cached ? { ...hooks, onLinks: undefined } : hooks);
    if (!cached) this.cache?.save(this.last);
    this.cache = undefined;
    return this.last;
  }

  private analyse(hooks: ScanHooks): Report {
    const { flow, modules } = this;
    flow.onQuery = (): void => {
      if (hooks.isCancelled?.()) throw new ScanCancelled();
      hooks.onProgress?.(modules.count);
    };
    flow.begin();
    const links = findLinks(flow);
    const hasSites = links.chains.length > 0 || links.unresolved.length > 0;
    const notFollowed = [...unknownLibraries(flow), ...(hasSites ? [] : idleLibraries(flow))];
    const report = (parts: Pick<Report, 'chains' | 'findings' | 'workerOnly'>, manifests: readonly Skipped[] = []): Report => ({
      schemaVersion: 1,
      chains: parts.chains,
      findings: parts.findings,
      unresolved: links.unresolved,
      skipped: [
        ...this.workspace.skipped(),
        ...modules.skipped(),
        ...manifests,
        ...unmatchedDeclarations(flow),
        ...links.skipped,
        ...skippedLines(flow.limitHits),
      ].sort((a, b) => compareText(a.file, b.file)),
      workerOnly: parts.workerOnly,
      ...(notFollowed.length > 0 && { notFollowed }),
    });
    hooks.onLinks?.(report({ chains: links.chains.map(({ chain }) => chain), findings: [], workerOnly: [] }));
    const early = hooks.onLinks && hooks.openFile !== undefined ? withWorkerSideAt(flow, links, hooks.openFile) : undefined;
    if (early) hooks.onLinks?.(report({ chains: early, findings: [], workerOnly: [] }));
    const analysis = analyse(flow, links);
    const analysed = report(
      { chains: analysis.chains.map(({ chain }) => chain), findings: [], workerOnly: analysis.workerOnly },
      flow.keep('skipped manifests', () => [...skippedManifests(this.workspace), ...unreadWranglerFiles(this.workspace)]),
    );
    return { ...analysed, findings: check(this.flow, analysis, analysed) };
  }

  /** Puts an editor's unsaved text in place of a file's; undefined goes back to the file. */
  setText(file: string, text: string | undefined): void {
    this.changed(file, this.workspace.setText(file, text));
  }

  /** Takes note of a file that was created, changed or deleted. */
  refresh(file: string): void {
    this.changed(file, this.workspace.refresh(file));
  }

  /** The payload's fields as the type checker sees them, for a chain of the last report. */
  declaredPayload(id: string): DeclaredField[] {
    const chain = (this.last ?? this.scan()).chains.find((candidate) => candidate.id === id);
    return chain ? declaredFields(this.workspace, chain, this.lastProject) : [];
  }

  private changed(file: string, { structural, wasRead, listed }: Change): void {
    this.cache = undefined;
    this.lastProject = {};
    if (listed) {
      this.tracked.listChanged();
      for (const one of new Set([file, ...listed])) this.flow.edited(one);
      return;
    }
    // Deployment and env files are read outside the queries, so a change to one starts the evaluation afresh. Parsed files are kept.
    if (structural || (wasRead && !isSource(file))) this.flow = this.freshFlow();
    else if (this.workspace.has(file)) this.flow.edited(file);
  }
}
