import * as vscode from 'vscode';
import type { DeclaredField } from '../../model/report';
import { outline } from '../../reports/outline/outline';
import { facts } from '../../reports/outline/row';
import { noChainsFound } from '../../reports/wording/not-followed';
import type { Evidence } from '../evidence';
import type { ScanSession } from '../scan-session';
import { nodesOf, type TreeNode } from './nodes';
import { TreeFilter } from './tree-filter';
import { treeItemOf } from './tree-item';

/** A filter that leaves this few chains unfolds their queues. */
const FEW_CHAINS = 8;

export function registerTree(session: ScanSession, evidence: Evidence): vscode.Disposable {
  const { t } = session.voice;
  const changed = new vscode.EventEmitter<undefined>();
  const filter = new TreeFilter(session, evidence, () => changed.fire(undefined));

  function notice(chainsShown: number, hasRows: boolean): string | undefined {
    const all = session.report?.chains.length ?? 0;
    const filters = facts(...filter.descriptions());
    if (filters) return t('editor.filtered', { n: chainsShown, all, filters });
    // With no rows and no notice, the view shows its welcome text for the state.
    if (!hasRows) return undefined;
    if (session.state === 'cancelled') return t('editor.scanCancelled');
    if (session.state === 'failed') return t('editor.scanFailed');
    return all === 0 ? session.translate(noChainsFound(session.index.report, 'editor.noChains')) : undefined;
  }

  function topNodes(): TreeNode[] {
    const { rows = [], shown } = session.report ? outline(session.report, session.voice, filter.current(), evidence.notes()) : {};
    const count = shown?.chains.length ?? 0;
    view.message = notice(count, rows.length > 0);
    view.description = count > 0 ? t('editor.chainCount', { n: count }) : undefined;
    if (filter.descriptions().length === 0 || count > FEW_CHAINS) return nodesOf(rows, undefined);
    // The view remembers by id what was folded, so these rows get ids of their own.
    return nodesOf(
      rows.map((row) => ({ ...row, open: row.kind === 'queue' || count === 1 })),
      undefined,
      'filtered',
    );
  }

  async function declaredFields({ kind, chainId }: TreeNode): Promise<DeclaredField[] | undefined> {
    if (kind !== 'payload' || !chainId) return undefined;
    return session.declaredPayload(chainId).catch((error: unknown) => {
      session.log.warn(`The declared payload of ${chainId} is not shown. ${String(error)}`);
      return undefined;
    });
  }

  async function openRow(node: TreeNode): Promise<void> {
    // A row that has a command no longer unfolds when it is clicked, which is what people expect of a queue or a job.
    if (node.kind === 'queue' || node.kind === 'chain') void view.reveal(node, { select: false, expand: true });
    if (node.place) await session.open(node.place, undefined, true);
  }

  const view: vscode.TreeView<TreeNode> = vscode.window.createTreeView<TreeNode>('jobtrail.chains', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItemOf,
      getParent: (node) => node.parent,
      getChildren: async (node) => (node ? nodesOf(node.children?.(await declaredFields(node)) ?? [], node) : topNodes()),
    },
  });

  return vscode.Disposable.from(
    view,
    changed,
    filter,
    session.onDidChange(() => changed.fire(undefined)),
    session.onDidChangeState((state) => (state === 'cancelled' || state === 'failed' || view.message) && changed.fire(undefined)),
    evidence.onDidChange(() => changed.fire(undefined)),
    vscode.commands.registerCommand('jobtrail.openRow', openRow),
  );
}
