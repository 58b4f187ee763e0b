import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { chromium, type Browser } from 'playwright-core';
import { ChainNotes } from '../../src/extension/evidence/chain-notes';
import type { Language } from '../../src/model/message';
import type { Report } from '../../src/model/report';
import { Notebook } from '../../src/notes/notebook';
import { panelPage } from '../../src/panel/page';
import { fromPanelSchema, type FromPanel, type ToPanel } from '../../src/panel/protocol';
import { memoryKeeper } from '../notes/keeper';
import { chromium as executablePath } from '../editor/host/programs';

const ROOT = join(__dirname, '../..');
/** Every request is answered by the test itself, and none reaches a socket. */
const ORIGIN = 'http://panel.invalid';

export const withoutBrowser = executablePath === undefined && 'needs Chromium, on the PATH or named by JOBTRAIL_CHROMIUM';

export function launch() {
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'],
  });
}

let script: string | undefined;

/** The real panel, with the real notes behind it, on a report that the test supplies. Notes are saved when the test says so. */
export async function openPanel(browser: Browser, root: string, report: Report, { language = 'en' as Language, width = 800 } = {}) {
  script ??= buildSync({ entryPoints: [join(ROOT, 'src/panel/main.ts')], bundle: true, write: false }).outputFiles[0].text;
  const [chain] = report.chains;
  const notebook = new Notebook([root]);
  const notes = new ChainNotes(chain.id, { notebook: () => notebook, chain: () => chain, language: () => language }, memoryKeeper());
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const requests: FromPanel[] = [];
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (entry) => entry.type() === 'error' && errors.push(entry.text()));

  const styles = ['node_modules/@vscode/codicons/dist/codicon.css', 'media/panel.css'].map((path) => `${ORIGIN}/${path}`);
  await page.route('**/*', (route) => {
    const path = new URL(route.request().url()).pathname;
    if (path === '/')
      return route.fulfill({ contentType: 'text/html', body: panelPage({ origin: ORIGIN, styles, script: '/panel.js', nonce: 'test' }) });
    return route.fulfill(
      path === '/panel.js' ? { contentType: 'text/javascript; charset=utf-8', body: script } : { path: join(ROOT, path) },
    );
  });
  await page.addInitScript(`window.outbox = []; window.acquireVsCodeApi = () => ({
    postMessage: (request) => outbox.push(JSON.stringify(request)),
    getState: () => JSON.parse(sessionStorage.state ?? 'null'),
    setState: (state) => { sessionStorage.state = JSON.stringify(state); },
  });`);

  const post = (update: ToPanel) =>
    page.evaluate((text) => dispatchEvent(new MessageEvent('message', { data: JSON.parse(text) })), JSON.stringify(update));
  /** Takes what the panel has sent, saves, and answers. */
  async function sync() {
    for (const text of await page.evaluate<string[]>('outbox.splice(0)')) {
      const request = fromPanelSchema.parse(JSON.parse(text));
      requests.push(request);
      if (request.type === 'ready')
        await post({ type: 'chain', language, id: chain.id, chain, scanning: false, findings: report.findings, declared: [] });
      else if (request.type !== 'open' && request.type !== 'trigger') notes.receive(request);
    }
    notes.save();
    await post(notes.view());
  }
  await page.goto(ORIGIN);
  await sync();
  return { page, notes, notebook, requests, errors, post, sync };
}
