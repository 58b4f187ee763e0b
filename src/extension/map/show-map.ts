import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { fromMapSchema } from '../../panel/map/protocol';
import { panelPage } from '../../panel/page';
import type { Session } from '../session';
import { mapView } from './map-view';

const VIEW_TYPE = 'jobtrail.map';

/** Show Map: one webview, which follows the report. */
export function registerMap(context: vscode.ExtensionContext, session: Session): vscode.Disposable {
  let open: vscode.WebviewPanel | undefined;
  let filter = '';

  function send(): void {
    if (open?.visible) void open.webview.postMessage(mapView(session.report, filter, session.voice, session.language));
  }

  function adopt(panel: vscode.WebviewPanel): void {
    open = panel;
    const { webview } = panel;
    const asset = (path: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, path);
    const address = (path: string): string => webview.asWebviewUri(asset(path)).toString();
    const listener = webview.onDidReceiveMessage((data: unknown) => {
      const request = fromMapSchema.parse(data);
      if (request.type === 'open') return vscode.commands.executeCommand('jobtrail.openPanel', { chainId: request.chain });
      filter = request.text;
      return send();
    });
    panel.onDidDispose(() => {
      listener.dispose();
      open = undefined;
    });
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [asset('dist'), asset('media')] };
    const styles = [address('dist/codicon.css'), address('media/map.css')];
    webview.html = panelPage({ origin: webview.cspSource, styles, script: address('dist/map.js'), nonce: randomUUID() });
  }

  return vscode.Disposable.from(
    vscode.commands.registerCommand('jobtrail.showMap', () =>
      open ? open.reveal() : adopt(vscode.window.createWebviewPanel(VIEW_TYPE, session.voice.t('map.tab'), vscode.ViewColumn.Active)),
    ),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => (open ? void panel.dispose() : adopt(panel)),
    }),
    session.onDidChange(send),
  );
}
