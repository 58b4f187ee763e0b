import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { repository } from '../checklist/repository';
import { write } from '../notes/scratch';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { checkout } from './host/scratch';
import { workbench } from './host/workbench';

const NOTE = '.jobtrail/notes/bullmq-orders-write-invoice.md';
const RECORD = {
  id: '7',
  name: 'write-invoice',
  data: { orderId: 'o1' },
  opts: { attempts: 3, backoff: { type: 'exponential', delay: 500 } },
  attemptsMade: 3,
  failedReason: "Cannot read properties of undefined (reading 'toUpperCase')",
};

async function until(holds: () => boolean) {
  for (const start = Date.now(); !holds(); await setTimeout(50)) assert.ok(Date.now() - start < 90_000, `never came true: ${holds}`);
}

test('work is kept in the editor', { skip: noBrowserEditor }, async (t) => {
  const { root, git, commit } = repository(t, { 'failed.json': JSON.stringify(RECORD) });
  cpSync(join(checkout, 'test/example'), root, { recursive: true, filter: (path) => !/example.(node_modules|\.jobtrail)/.test(path) });
  commit();
  git('remote', 'add', 'origin', 'git@git.example.invalid:shop.git');
  const { page, logs, close } = await startEditor({ folders: [root], settings: { 'editor.wordWrap': 'on' } });
  const editor = workbench(page);
  const panel = editor.webview();
  const read = (file) => (existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : '');
  const rewrite = (file, from, to) => write(root, { [file]: read(file).replace(from, to) });
  const pick = (name) => editor.quickInput.getByRole('option', { name }).first().click();
  const button = (name) => panel.getByRole('button', { name });
  const retries = panel.getByRole('textbox', { name: 'Retries' });
  async function closeAll() {
    await editor.runCommand('View: Close All Editors');
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
  }
  async function openChain(name) {
    await editor.runCommand('Jobtrail: Open Chain');
    await pick(name);
    await panel.locator('.stage-effect').waitFor();
  }

  try {
    await editor.openView();
    await editor.row(/orders/).waitFor();
    await openChain('orders / write-invoice');

    await t.test('text stays on show while git has put its file away, and is saved when that returns', async () => {
      await retries.pressSequentially('Three tries.');
      await until(() => read(NOTE).includes('Three tries.'));
      git('stash', '-u');
      await panel.getByText('The file of this note is gone').waitFor();
      await page.keyboard.type(' All fail.');
      await panel.getByText('Not saved', { exact: true }).waitFor();
      assert.deepEqual([await retries.inputValue(), existsSync(join(root, '.jobtrail'))], ['Three tries. All fail.', false]);
      git('stash', 'pop');
      await until(() => read(NOTE).includes('Three tries. All fail.'));
    });

    await t.test('an outside edit still shows in the folder that git has made anew', async () => {
      await panel.getByText('Saved', { exact: true }).waitFor();
      rewrite(NOTE, '## Reproduction', '## Timeline\nSeen on Monday.\n## Reproduction');
      await panel.getByText('Seen on Monday.').waitFor();
    });

    await t.test('typing goes on under merge markers and through a reload, and can go to a new note', async () => {
      rewrite(NOTE, 'Seen on Monday.', '<<<<<<< HEAD\nMonday\n=======\nTuesday\n>>>>>>> other');
      await panel.getByText('has a merge conflict').waitFor();
      await page.keyboard.type(' Alike.');
      await panel.getByText('Not saved', { exact: true }).waitFor();
      await Promise.all([page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
      await button('Save in a new note').click();
      await until(() => read(NOTE.replace('.md', '-2.md')).includes('Three tries. All fail. Alike.'));
      assert.match(read(NOTE), /<<<<<<< HEAD/);
    });

    await t.test('a record is filed once, and not in a resolved note', async () => {
      await panel.getByRole('combobox', { name: 'Status' }).selectOption('resolved');
      await until(() => read(NOTE.replace('.md', '-2.md')).includes('status: resolved'));
      await closeAll();
      await editor.openFile('failed.json');
      await editor.runCommand('Jobtrail: Explain a Job Record');
      await button('File in notes').evaluate((element: HTMLElement) => [element.click(), element.click()].length);
      await page.getByRole('tab', { name: 'orders / write-invoice' }).waitFor();
      await closeAll();
      const filed = readdirSync(join(root, '.jobtrail/notes')).map((name) => [
        name.replace(/\D/g, ''),
        read(`.jobtrail/notes/${name}`).split('could have sent it.').length - 1,
      ]);
      assert.deepEqual(Object.fromEntries(filed), { '': 0, 2: 0, 3: 1 });
    });

    await t.test('the report follows the record, then the chosen trigger, and links to the commit', async () => {
      await openChain('orders / write-invoice');
      await panel.locator('.record').getByRole('link', { name: 'src/api/orders.ts:16' }).first().waitFor();
      async function exportWith(...lines) {
        await button('Export report').click();
        for (const hasText of lines) await page.locator('.view-lines', { hasText }).waitFor();
        await editor.runCommand('View: Revert and Close Editor');
      }
      await exportWith(/follows\sthe\sfiled\srecord/, /Enqueue:\s`reissueInvoice`/, new RegExp(git('rev-parse', 'HEAD')));
      await panel.getByRole('combobox', { name: 'Trigger' }).selectOption({ label: 'POST /orders' });
      await exportWith(/follows\sthe\schosen\strigger/, /Enqueue:\s`placeOrder`/);
      await closeAll();
    });

    await t.test('a tick stays with its call when a like call is added above', async () => {
      await openChain('orders / send-confirmation');
      await panel.getByRole('checkbox', { name: 'Include fetch in the report' }).check();
      await until(() => read('.jobtrail/notes/bullmq-orders-send-confirmation.md').includes('effect:fetch'));
      rewrite('src/worker/send-confirmation.ts', '  const order', "  await fetch(config.mailUrl, { method: 'PUT' });\n  const order");
      await panel.locator('.node:has(:checked)', { hasText: 'send-confirmation.ts:7' }).waitFor();
      assert.equal(await panel.locator('.node:has(:checked)').count(), 1);
    });

    await t.test('each scope of the checklist keeps its ticks', async () => {
      async function sinceMain() {
        // An open webview would take the focus back after the palette, which closes the list of scopes.
        await closeAll();
        await editor.runCommand('Jobtrail: Generate Review Checklist');
        await pick('Changes since main');
        await editor.activeTab('checklist.md').waitFor();
      }
      // A field that no producer sends gives the review a box to tick.
      rewrite('src/worker/send-confirmation.ts', 'to: order.email,', 'to: order.email, locale: data.locale.trim(),');
      await openChain('orders / send-confirmation');
      await panel.getByText('locale').first().waitFor();
      await sinceMain();
      rewrite('.jobtrail/checklist.md', /\[ \]/g, '[x]');
      const ticked = read('.jobtrail/checklist.md');
      assert.match(ticked, /\[x\]/);
      await openChain('orders / send-confirmation');
      await button('Checklist').click();
      await editor.activeTab('checklist-orders-send-confirmation.md').waitFor();
      assert.doesNotMatch(read('.jobtrail/checklist-orders-send-confirmation.md'), /\[x\]/);
      await sinceMain();
      assert.equal(read('.jobtrail/checklist.md'), ticked);
    });

    await t.test('starting the extension logs no error', () => {
      const written = readdirSync(logs, { recursive: true }).filter((path) => /exthost.*\.log$/.test(path));
      const text = written.map((path) => readFileSync(join(logs, path), 'utf8')).join('\n');
      assert.match(text, /doActivateExtension \S*jobtrail/);
      assert.doesNotMatch(text, /PendingMigrationError.*\n(\s+at .*\n)*\s+at .*jobtrail\.jobtrail|PendingMigrationError[^]{0,600}zod\.js/);
    });
  } finally {
    await close();
  }
});
