import * as vscode from 'vscode';
import { ALL_FILES, cursorAt } from '../positions';
import type { ScanSession } from '../scan-session';
import { HOVER_COMMANDS, hoverText } from './hover-text';

/** Markdown in which only Jobtrail's own commands can be links. */
export function hoverOf(text: string): vscode.Hover {
  const markdown = new vscode.MarkdownString(text);
  markdown.isTrusted = { enabledCommands: HOVER_COMMANDS };
  return new vscode.Hover(markdown);
}

export function registerHovers(session: ScanSession): vscode.Disposable {
  return vscode.languages.registerHoverProvider(ALL_FILES, {
    provideHover(document, position) {
      const sites = session.index.sitesAt(cursorAt(session, document, position));
      return sites.length > 0 ? hoverOf(hoverText(sites, session.index.findings, session.voice)) : undefined;
    },
  });
}
