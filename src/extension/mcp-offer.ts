import * as vscode from 'vscode';
import type { Session } from './session';

/** What VS Code has since 1.101. The extension is built against 1.90, whose types lack it. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<unknown>; provideMcpServerDefinitions(): unknown[] },
    ): vscode.Disposable;
  };
  McpStdioServerDefinition: new (label: string, command: string, args: string[], env: Record<string, string>, version: string) => unknown;
}

/** Offers `jobtrail mcp` to the editor's agents, run by the editor's own Node.js. */
export function offerMcpServer(context: vscode.ExtensionContext, session: Session): vscode.Disposable {
  const api = vscode as unknown as McpApi;
  const { version } = context.extension.packageJSON as { version: string };
  const offer = api.lm?.registerMcpServerDefinitionProvider?.('jobtrail', {
    onDidChangeMcpServerDefinitions: vscode.workspace.onDidChangeWorkspaceFolders,
    provideMcpServerDefinitions() {
      const args = [context.asAbsolutePath('dist/cli.js'), 'mcp', '--lang', session.language, ...session.folders];
      return session.folders.length > 0
        ? [new api.McpStdioServerDefinition('Jobtrail', process.execPath, args, { ELECTRON_RUN_AS_NODE: '1' }, version)]
        : [];
    },
  });
  return offer ?? vscode.Disposable.from();
}
