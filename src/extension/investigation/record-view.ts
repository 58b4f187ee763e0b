import { relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { message, type Message } from '../../model/message';
import type { Report } from '../../model/report';
import { NOTES_FOLDER } from '../../notes/note';
import { explain, type Explanation, type Group } from '../../records/explain';
import { encodePath } from '../../reports/checklist/phrase';
import { accountOf } from '../../reports/explanation';
import { accountMarkdown } from '../../reports/explanation-formats';
import { layoutOf } from '../../workspace/layout';
import { joinPath, rootOf } from '../../workspace/paths';
import type { Evidence } from '../evidence';
import { filesOf } from '../evidence/chain-notes';
import { textColumn } from '../evidence/columns';
import { label, reporting } from '../evidence/prompts';
import type { Session } from '../session';
import type { Input } from './input';
import { recordPage, type Action } from './page';
import { reproduce, workspaceOf } from './reproduce';

interface Shown {
  reading: Input;
  chosen: string[];
  explanation: Explanation;
  report: Report;
  actions: Action[];
}

/** The one tab that shows the records last explained. They are forgotten when it closes. */
export class RecordView implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: Shown | undefined;
  private readonly translate = (text: Message): string => this.session.translate(text);

  constructor(
    private readonly session: Session,
    private readonly evidence: Evidence,
  ) {}

  groupOf(chain: string): Group | undefined {
    return this.shown?.explanation.groups.find(({ chains, comparison }) => comparison && chains.includes(chain));
  }

  async show(reading: Input, chosen: string[] = []): Promise<void> {
    const { session } = this;
    const progress = { location: vscode.ProgressLocation.Window, title: label(session, 'explain.working') };
    const { report, explanation } = await vscode.window.withProgress(progress, async () => {
      const code = {
        report: await session.settled(),
        sourceFiles: workspaceOf(session).sourceFiles(),
        declaredPayload: (chain: string) => session.declaredPayload(chain),
      };
      return { report: code.report, explanation: await explain(reading, code, chosen) };
    });
    const { html, actions } = recordPage(explanation, reading.source, report, this.translate, session.language);
    this.shown = { reading, chosen, explanation, report, actions };
    this.panel ??= this.open();
    this.panel.webview.html = html;
    this.panel.reveal();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private open(): vscode.WebviewPanel {
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [], retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel(
      'jobtrail.record',
      this.translate(message('explain.tab')),
      vscode.ViewColumn.Beside,
      options,
    );
    const listener = panel.webview.onDidReceiveMessage(
      (index: unknown) => typeof index === 'number' && reporting(this.session, () => this.act(index)),
    );
    panel.onDidDispose(() => {
      listener.dispose();
      this.panel = this.shown = undefined;
    });
    return panel;
  }

  private async act(index: number): Promise<void> {
    const action = this.shown?.actions[index];
    if (!this.shown || !action) return;
    if (action.kind === 'open') return this.session.open(action.place, textColumn());
    if (action.kind === 'choose') return this.show(this.shown.reading, [...this.shown.chosen, action.chain]);
    if (action.kind === 'reproduce') return reproduce(this.session, action.chain, action.group);
    this.file(action.chain, action.group, this.shown.report);
    await this.panel?.webview.postMessage({ done: index, label: this.translate(message('explain.filed')) });
  }

  private file(chain: string, group: Group, report: Report): void {
    const { session } = this;
    // Links start at the folder of the chain's notes, which is beside its handler unless it has a note elsewhere.
    const note = this.evidence.notes().find((candidate) => candidate.chain === chain)?.file;
    const layout = layoutOf(session.folders);
    const root = rootOf(layout.roots, note ?? filesOf(report.chains.find(({ id }) => id === chain))[0] ?? '') ?? layout.roots[0] ?? '';
    const folder = layout.toAbsolute(joinPath(root, NOTES_FOLDER));
    const linkTo = (file: string): string => encodePath(relative(folder, layout.toAbsolute(file)).split(sep).join('/'));
    const text = accountMarkdown(accountOf(group, report), { translate: this.translate, linkTo });
    this.evidence.file(chain, { section: 'worker-time', text, verdict: group.cause?.verdict });
  }
}
