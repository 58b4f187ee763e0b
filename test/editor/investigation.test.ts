import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Queue, Worker } from 'bullmq';
import { noRedis, startRedis } from '../brokers/servers';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { checkout, scratchFolder } from './host/scratch';
import { workbench } from './host/workbench';

/** BullMQ's own record of an invoice job without a currency, as it fails in the example's container. */
async function failedJob() {
  const { connection, stop } = await startRedis();
  const [queue, worker] = [new Queue('orders', { connection }), new Worker('orders', null, { connection })];
  try {
    const data = { orderId: '<b>o1</b>', apiKey: 'swordfish' };
    const { id } = await queue.add('write-invoice', data, { attempts: 1 });
    const error = new TypeError("Cannot read properties of undefined (reading 'toUpperCase')");
    error.stack = `${error}\n    at writeInvoice (/shop/src/worker/write-invoice.ts:7:73)`;
    await (await worker.getNextJob('token', { block: false })).moveToFailed(error, 'token', false);
    return JSON.stringify(await queue.getJob(id), null, 2);
  } finally {
    await Promise.all([worker.close(true), queue.close()]).finally(stop);
  }
}

test('a job record in the editor', { skip: noBrowserEditor || noRedis }, async (t) => {
  const root = scratchFolder({ 'broken.json': '{"name": "write-invoice", "data": {' });
  cpSync(join(checkout, 'test/example'), root, { recursive: true, filter: (path) => !/example.(node_modules|\.jobtrail)/.test(path) });
  const record = await failedJob();
  writeFileSync(join(root, 'failed.json'), record);
  writeFileSync(join(root, 'worker.log'), `job failed:\n${JSON.stringify({ ...JSON.parse(record), id: 'from-log' })}\n`);
  const { page, close } = await startEditor({ folders: [root] });
  const editor = workbench(page);
  const view = editor.webview();
  const explain = () => editor.runCommand('Jobtrail: Explain a Job Record');

  try {
    await editor.openView();
    await editor.row(/orders/).waitFor();

    await t.test('an unreadable record names the cause', async () => {
      await editor.openFile('broken.json');
      await explain();
      await page.locator('.notification-toast').getByText('The JSON ends too early').waitFor();
      await editor.runCommand('Notifications: Clear All Notifications');
    });

    await t.test('a selection is explained, and so is the clipboard', async () => {
      await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await editor.openFile('worker.log', 2);
      await page.keyboard.press('Shift+End');
      await explain();
      await view.getByText('from-log').waitFor();
      await editor.runCommand('View: Close All Editors');
      await page.locator('iframe.webview').waitFor({ state: 'detached' });
      await page.evaluate((text) => navigator.clipboard.writeText(text), JSON.stringify({ ...JSON.parse(record), id: 'copied' }));
      await explain();
      await view.getByText('copied').waitFor();
      await editor.runCommand('View: Close All Editors');
      await page.locator('iframe.webview').waitFor({ state: 'detached' });
    });

    await t.test('the open file is explained, as text, and its places lead to the code', async () => {
      await editor.openFile('failed.json');
      await explain();
      await view.getByRole('heading', { name: 'Suggested verdict: Payload shape' }).waitFor();
      await view.getByText('{"orderId":"<b>o1</b>","apiKey":"***"}').waitFor();
      await view.getByRole('link', { name: 'write-invoice.ts:7' }).first().click();
      await editor.landedOn('write-invoice.ts', 7);
    });

    await t.test("the reproduction has the record's payload", async () => {
      await view.getByRole('button', { name: 'Generate reproduction' }).click();
      await editor.activeTab('repro-orders-write-invoice.ts').waitFor();
      assert.match(readFileSync(join(root, 'repro-orders-write-invoice.ts'), 'utf8'), /"orderId": "<b>o1<\/b>"[^]*"writeInvoice"/);
    });

    await t.test('one click files it, masked, with the verdict', async () => {
      await view.getByRole('button', { name: 'File in notes' }).click();
      await page.getByRole('tab', { name: 'orders / write-invoice' }).waitFor();
      const note = readFileSync(join(root, '.jobtrail/notes/bullmq-orders-write-invoice.md'), 'utf8');
      assert.match(note, /^verdict: payload-shape$[^]*`currency` is missing.*\(\.\.\/\.\.\/src\/worker\/write-invoice\.ts#L7\)/m);
      assert.doesNotMatch(note, /swordfish/);
    });

    await t.test('the command writes a reproduction of any chain', async () => {
      // The panel that has just opened takes the focus when it has loaded, which closes a picker.
      await editor.runCommand('View: Close All Editors');
      await page.getByRole('tab', { name: 'orders / write-invoice' }).waitFor({ state: 'detached' });
      await editor.runCommand('Jobtrail: Generate Reproduction');
      await editor.quickInput.getByRole('option', { name: 'orders / refund-order' }).click();
      await editor.activeTab('repro-orders-refund-order.ts').waitFor();
    });
  } finally {
    await close();
  }
});
