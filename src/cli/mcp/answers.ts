import { isAbsolute } from 'node:path';
import { layoutOf } from '../../workspace/layout';
import type { Chain } from '../../model/chain';
import { message } from '../../model/message';
import type { Report } from '../../model/report';
import type { EffectKind } from '../../model/worker';
import { explain } from '../../records/explain';
import { readRecordBytes } from '../../records/read';
import { blindSpots, chainBrief, chainInFull, roleAt } from '../../reports/chain-brief';
import { checkResult } from '../../reports/check-result';
import { buildChecklist } from '../../reports/checklist/build';
import { newFindings } from '../../reports/checklist/changes';
import { changesSince } from '../../reports/checklist/generate';
import { handlerTests } from '../../reports/checklist/handler-tests';
import { renderChecklist } from '../../reports/checklist/render';
import { explanationText } from '../../reports/explanation-formats';
import { filterReport } from '../../reports/outline/filter';
import { faults, findingsByChain } from '../../reports/outline/finding-rows';
import { firstFew, type Voice } from '../../reports/outline/row';
import { containsEveryWord, matchesText, touchesFile } from '../../reports/outline/search';
import { checkText } from '../../reports/text';
import { escapeTerminal } from '../../reports/wording/escape';
import { chainNamed } from '../chain-named';
import { InputError } from '../input-error';
import type { LiveCode } from './live-code';

const MOST_BLIND_SPOTS = 5;

/** What each tool says, as items that a page may end between. */
export class Answers {
  constructor(
    private readonly code: LiveCode,
    private readonly voice: Voice,
  ) {}

  findChains(query = '', effect?: EffectKind): string[] {
    const { say, t } = this.voice;
    const { report } = this.code.now();
    const findings = findingsByChain(report.findings);
    const isNamed = ({ id }: Chain): number => Number(containsEveryWord(id, query));
    const chains = filterReport(report, { effect })
      .chains.filter((chain) => matchesText(chain, query, say))
      .sort((a, b) => isNamed(b) - isNamed(a));
    return [
      t('mcp.found', { n: chains.length, all: report.chains.length }),
      ...this.blindSpots(report),
      ...chains.map((chain) => chainBrief(chain, findings.get(chain.id) ?? [], this.voice)),
    ];
  }

  getChain(name: string): string[] {
    const { report } = this.code.now();
    const chain = chainNamed(name, report.chains);
    return [...this.blindSpots(report, chain), ...chainInFull(chain, report, this.voice)];
  }

  chainsAt(path: string, line?: number): string[] {
    const { t } = this.voice;
    const { report, workspace } = this.code.now();
    const layout = layoutOf(this.code.dirs);
    const file = layout.toRelative(isAbsolute(path) ? path : layout.toAbsolute(path.replaceAll('\\', '/')));
    if (file === undefined || !workspace.has(file)) throw new InputError(message('mcp.noSuchFile', { path }));
    const findings = findingsByChain(report.findings);
    const briefs = report.chains.flatMap((chain) => {
      const role = line === undefined ? touchesFile(chain, file) && 'file' : roleAt(chain, file, line);
      return role ? `${chainBrief(chain, findings.get(chain.id) ?? [], this.voice)}\n  ${t('mcp.role', { role })}` : [];
    });
    const inFile = (place: { file: string }): boolean => place.file === file;
    const here = { ...report, unresolved: report.unresolved.filter(inFile), skipped: report.skipped.filter(inFile) };
    return [t('mcp.found', { n: briefs.length, all: report.chains.length }), ...this.blindSpots(here), ...briefs];
  }

  check(ref?: string): string[] {
    const { say, t } = this.voice;
    const past = ref === undefined ? undefined : this.code.since(ref);
    const { report, sourceFiles } = this.code.now();
    const findings = past ? newFindings(past.report, report) : report.findings;
    const since = past && { ref: past.ref, already: report.findings.length - findings.length };
    const { incomplete } = checkResult(report, new Set(), sourceFiles.length > 0);
    const blocks = checkText({ ...report, findings: faults(findings) }, 0, { translate: say, since })
      .trimEnd()
      .split('\n\n');
    const warning = incomplete.length > 0 ? [escapeTerminal(t('mcp.incomplete', { causes: incomplete }))] : [];
    // The counts are the last block, and belong on the first page.
    return [...warning, ...blocks.slice(-1), ...blocks.slice(0, -1)];
  }

  reviewDiff(ref: string): string[] {
    const past = this.code.since(ref);
    const { report, workspace } = this.code.now();
    const changes = changesSince({ dirs: this.code.dirs, workspace, report }, past);
    const checklist = buildChecklist({
      report,
      since: { ...past, changes },
      ownersOf: () => undefined,
      testsOf: handlerTests(workspace),
      openNotes: [],
    });
    // Links and the marks that keep ticks would double its length.
    return renderChecklist(checklist, { translate: this.voice.say })
      .split('\n')
      .slice(1)
      .map((line) => line.replace(/ <!-- \w+ -->$/, ''))
      .filter(Boolean);
  }

  async explainJob(text: string, name?: string): Promise<string[]> {
    const reading = readRecordBytes(Buffer.from(text));
    const code = this.code.now();
    const chosen = name === undefined ? [] : [chainNamed(name, code.report.chains).id];
    return explanationText(await explain(reading, code, chosen), code.report, this.voice.say, false)
      .trimEnd()
      .split('\n');
  }

  private blindSpots(report: Report, chain?: Chain): string[] {
    return firstFew(blindSpots(report, this.voice, chain), MOST_BLIND_SPOTS, this.voice);
  }
}
