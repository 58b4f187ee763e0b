import * as vscode from 'vscode';
import { panelStateSchema } from '../../panel/protocol';
import { titleOfId } from '../../reports/wording/chain';
import { escapeTerminal } from '../../reports/wording/escape';
import type { Session } from '../session';
import { ChainNotes } from './chain-notes';
import { ChainPanel } from './chain-panel';
import type { OpenNotebook } from './open-notebook';

const VIEW_TYPE = 'jobtrail.chain';

/** The open panels, one for each chain. */
export class Panels implements vscode.Disposable {
  private readonly open = new Map<string, ChainPanel>();
  private readonly serializer: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly session: Session,
    private readonly notebook: OpenNotebook,
  ) {
    this.serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel, state: unknown) => {
        const chain = panelStateSchema.safeParse(state).data?.chain;
        if (chain && !this.open.has(chain)) this.adopt(chain, panel);
        else panel.dispose();
      },
    });
  }

  /** The chain that the person is looking at, if there is just one. */
  get inView(): string | undefined {
    const visible = [...this.open.values()].filter(({ panel }) => panel.visible);
    return (visible.find(({ panel }) => panel.active) ?? (visible.length === 1 ? visible[0] : undefined))?.id;
  }

  get(chain: string): ChainPanel | undefined {
    return this.open.get(chain);
  }

  /** The chain's notes as its panel has them, so that an edit lands in the note on show. */
  notesOf(chain: string): ChainNotes {
    return this.open.get(chain)?.notes ?? new ChainNotes(chain, this.notebook, this.context.workspaceState);
  }

  show(chain: string, preserveFocus = false): ChainPanel {
    const existing = this.open.get(chain);
    existing?.panel.reveal(undefined, preserveFocus);
    if (existing) return existing;
    const beside = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const viewColumn = [...this.open.values()].find(({ panel }) => panel.visible)?.panel.viewColumn ?? beside;
    const title = escapeTerminal(titleOfId(chain));
    return this.adopt(chain, vscode.window.createWebviewPanel(VIEW_TYPE, title, { viewColumn, preserveFocus }, { enableFindWidget: true }));
  }

  /** The webviews themselves are left to the editor, which restores them after a reload. */
  dispose(): void {
    vscode.Disposable.from(...this.open.values(), this.serializer).dispose();
  }

  private adopt(chain: string, panel: vscode.WebviewPanel): ChainPanel {
    const adopted = new ChainPanel(chain, panel, this.context, this.session, this.notebook);
    this.open.set(chain, adopted);
    panel.onDidDispose(() => {
      this.open.delete(chain);
      adopted.close();
    });
    return adopted;
  }
}
