import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { TICKET_APP } from '../map/shop';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { scratchFolder } from './host/scratch';
import { workbench } from './host/workbench';

const MORE_FILES = {
  'api/reissue.ts': "import { Queue } from 'bullmq';\nconst tickets = new Queue('tickets');\nawait tickets.add('', { id: 1 });\n// \n",
  'api/wallet.ts': "import { Queue } from 'bullmq';\nawait new Queue('wal' + 'let').add('<b>push</b>', {});\n",
};

test('the map, completion and rename work in the editor', { skip: noBrowserEditor }, async (t) => {
  const root = scratchFolder({ ...TICKET_APP, ...MORE_FILES });
  const { page, close } = await startEditor({ folders: [root], theme: 'light', settings: { 'chat.disableAIFeatures': false } });
  t.after(close);
  page.setDefaultTimeout(40_000);
  const user = workbench(page);
  const read = (file) => readFileSync(join(root, file), 'utf8');
  const suggestion = (name) => page.locator('.suggest-widget .monaco-list-row', { hasText: name }).first();
  async function saveAll() {
    await user.runCommand('File: Save All Files');
    await page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
  }
  await user.openView();
  await user.row(/sweep/).waitFor();

  await t.test('a job name is completed in an enqueue, and a chain after @enqueues', async () => {
    await user.openFile('api/reissue.ts', 3, 20);
    await user.pressUntil(['Escape', 'Control+Space'], suggestion('issue'));
    await suggestion('issue').click();
    await user.openFile('api/reissue.ts', 4, 4);
    await page.keyboard.type('@enqueues ');
    await suggestion('wallet/push').waitFor();
    await page.keyboard.press('Escape');
    await page.keyboard.press('Shift+Home');
    await page.keyboard.press('Backspace');
    await saveAll();
    assert.match(read('api/reissue.ts'), /tickets\.add\('issue', /);
  });

  await t.test('a rename shows a preview and a warning, then changes every end', async () => {
    await user.openFile('api/server.ts', 5, 23);
    await user.pressUntil(['F2'], page.locator('.rename-box input:visible'));
    await page.locator('.rename-box input').fill('print');
    await page.keyboard.press('Enter');
    const preview = page.locator('.part.panel');
    await page.locator('.notification-toast').getByText('already queued keep the name "issue"').waitFor();
    await preview.locator('input[type=checkbox]').first().waitFor();
    for (const box of await preview.locator('[aria-level="1"] input[type=checkbox]').all()) await box.click();
    await preview.locator('input[type=checkbox]:not(:checked)').first().waitFor({ state: 'detached' });
    await preview.getByRole('button', { name: 'Apply', exact: true }).click();
    await user.row(/tickets \/ print/).waitFor();
    await saveAll();
    assert.deepEqual(
      ['api/server.ts', 'api/reissue.ts', 'worker/issue.ts'].map((file) => read(file).match(/'(issue|print)'/g)),
      Array(3).fill(["'print'"]),
    );
  });

  await t.test('a rename is refused where an end computes the name', async () => {
    await user.openFile('worker/others.ts', 2, 15);
    await user.pressUntil(['F2'], page.getByText(/cannot be renamed safely: at api\/wallet.ts:2/).first());
    assert.ok(
      await page
        .getByText(/cannot be renamed safely/)
        .first()
        .isVisible(),
    );
  });

  await t.test('the tree is filtered by effect', async () => {
    await user.runCommand('Jobtrail: Filter by Effect');
    await user.quickInput.getByRole('option', { name: /sends an email/ }).click();
    await user.row(/sweep/).waitFor({ state: 'detached' });
    await user.row(/tickets/).waitFor();
  });

  await t.test('the map zooms, filters, moves by keys and opens a chain', async () => {
    await user.runCommand('View: Close All Editors');
    await user.runCommand('Jobtrail: Show Map');
    const map = user.webview();
    const card = (name) => map.getByRole('button', { name });
    await map.getByText('wallet / <b>push</b>').waitFor();
    const { width } = await card(/^sweep/).boundingBox();
    await card('Zoom in').click();
    assert.ok((await card(/^sweep/).boundingBox()).width > width * 1.2);

    await map.getByRole('searchbox').fill('email');
    await card(/^sweep/).waitFor({ state: 'detached' });
    assert.equal(await map.locator('.link').count(), 1);
    await page.keyboard.press('Enter');
    await page.keyboard.press('ArrowRight');
    assert.match(await map.locator(':focus').innerText(), /^wallet \/ push/);
    await page.keyboard.press('Enter');
    await user.activeTab('wallet').waitFor();
  });

  await t.test('the editor lists the MCP server', async () => {
    await user.runCommand('MCP: List Servers');
    await user.quickInput.getByRole('option', { name: /Jobtrail/ }).waitFor();
  });
});
