import { analyse } from '../chains/analyse';
import { findLinks } from '../chains/links';
import { compareText } from '../chains/order';
import { skippedManifests } from '../deployment/manifests';
import { Flow } from '../flow/flow';
import type { DeclaredField, Report } from '../model/report';
import { check } from '../rules';
import { isSource } from '../workspace/file-kinds';
import { type Change, OpenWorkspace } from '../workspace/open-workspace';
import type { FileSource } from '../workspace/source';
import { ModuleCache } from './modules';

export class ScanCancelled extends Error {}

export interface ScanHooks {
  /** The links, before the worker side and the findings are worked out. */
  onLinks?(report: Report): void;
  onProgress?(filesParsed: number): void;
  isCancelled?(): boolean;
}

/** The one entry to the analysis. It keeps what it has learnt, so a scan after an edit redoes only what the edit touched. */
export class Scanner {
  private readonly workspace: OpenWorkspace;
  private readonly modules: ModuleCache;
  private flow: Flow;

  constructor(source: FileSource, readonly options: { cache?: boolean } = {}) {
    this.workspace = new OpenWorkspace(source);
    this.modules = new ModuleCache(this.workspace);
    this.flow = new Flow(this.workspace, this.modules);
  }

  scan(hooks: ScanHooks = {}): Report {
    const { flow, modules } = this;
    modules.beforeParse = (): void => {
      if (hooks.isCancelled?.()) throw new ScanCancelled();
      hooks.onProgress?.(modules.count);
    };
    const links = findLinks(flow);
    const report = (parts: Pick<Report, 'chains' | 'findings' | 'workerOnly'>): Report => ({
      schemaVersion: 1,
      chains: parts.chains,
      findings: parts.findings,
      unresolved: links.unresolved,
      skipped: [...this.workspace.skipped(), ...modules.skipped(), ...skippedManifests(this.workspace)].sort((a, b) => compareText(a.file, b.file)),
      workerOnly: parts.workerOnly,
    });
    const linksOnly = report({ chains: links.chains.map(({ chain }) => chain), findings: [], workerOnly: [] });
    hooks.onLinks?.(linksOnly);
    const analysis = analyse(flow, links);
    const analysed = report({ chains: analysis.chains.map(({ chain }) => chain), findings: [], workerOnly: analysis.workerOnly });
    return { ...analysed, findings: check(this.workspace, analysis, analysed) };
  }

  /** Puts an editor's unsaved text in place of a file's; undefined goes back to the file. */
  setText(file: string, text: string | undefined): void {
    this.changed(file, this.workspace.setText(file, text));
  }

  /** Takes note of a file that was created, changed or deleted. */
  refresh(file: string): void {
    this.changed(file, this.workspace.refresh(file));
  }

  declaredPayload(_chain: string): DeclaredField[] {
    return [];
  }

  private changed(file: string, { structural }: Change): void {
    // Deployment and env files are read outside the ledger, so a change to one starts the evaluation afresh. Parsed files are kept.
    if (structural || (!isSource(file) && !file.endsWith('.md') && this.workspace.has(file))) this.flow = new Flow(this.workspace, this.modules);
    else if (this.workspace.has(file)) this.flow.edited(file);
  }
}
