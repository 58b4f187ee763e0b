import * as vscode from 'vscode';
import { placeText } from '../../reports/wording/chain';
import { escapeTerminal } from '../../reports/wording/escape';
import type { TreeNode } from './nodes';

const TONE_COLOURS = { error: 'list.errorForeground', warning: 'list.warningForeground', info: 'problemsInfoIcon.foreground' };

function foldOf({ children, open }: TreeNode): vscode.TreeItemCollapsibleState {
  if (!children) return vscode.TreeItemCollapsibleState.None;
  return open ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed;
}

export function treeItemOf(node: TreeNode): vscode.TreeItem {
  const { label, description, details = [], place } = node;
  const item = new vscode.TreeItem(escapeTerminal(label), foldOf(node));
  item.id = node.id;
  item.description = description && escapeTerminal(description);
  item.tooltip = [label, description, ...details, place && placeText(place)]
    .flatMap((line) => (line ? escapeTerminal(line) : []))
    .join('\n');
  item.iconPath = new vscode.ThemeIcon(node.icon, node.tone && new vscode.ThemeColor(TONE_COLOURS[node.tone]));
  item.contextValue = node.kind ?? (node.chainId ? 'edge' : undefined);
  item.accessibilityInformation = { label: escapeTerminal([label, description].filter(Boolean).join(', ')) };
  item.command = place && { command: 'jobtrail.openRow', title: '', arguments: [node] };
  return item;
}
