import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { scratchFolder } from './host/scratch';
import { workbench } from './host/workbench';

const FILES = {
  'api.ts': "import { Queue } from 'bullmq';\nawait new Queue('recepts').add('send', {});\n",
  'worker.ts': `import { Worker } from 'bullmq';
import { createTransport } from 'nodemailer';
const mailer = createTransport({});
new Worker('receipts', async (job) => {
  mailer.sendMail({ to: job.data?.to });
});
`,
};

test('a quick fix mends a misspelt name and a missing await', { skip: noBrowserEditor }, async (t) => {
  const root = scratchFolder(FILES);
  const { page, close } = await startEditor({ folders: [root], theme: 'dark' });
  t.after(close);
  page.setDefaultTimeout(40_000);
  const user = workbench(page);
  await user.openView();
  await user.row(/receipts/).waitFor();

  async function mend(file, line, column, title) {
    await user.openFile(file, line, column);
    await page.locator('.squiggly-warning').first().waitFor();
    await user.pressUntil(['Escape', 'Control+.'], page.locator('.action-widget .monaco-list-row.focused', { hasText: title }));
    await page.keyboard.press('Enter');
    await page.locator('.squiggly-warning').first().waitFor({ state: 'detached' });
    await user.runCommand('File: Save All Files');
    await page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    return readFileSync(join(root, file), 'utf8');
  }
  assert.match(await mend('api.ts', 2, 30, /receipts/), /new Queue\('receipts'\)/);
  assert.match(await mend('worker.ts', 5, 12, /await/i), /^ {2}await mailer\.sendMail/m);
});
