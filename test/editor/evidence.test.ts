import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { LABEL_APP, repository } from '../checklist/repository';
import { write } from '../notes/scratch';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { workbench } from './host/workbench';

const NOTE = '.jobtrail/notes/bullmq-labels-print.md';

test('an investigation in the editor', { skip: noBrowserEditor }, async (t) => {
  const { root } = repository(t, LABEL_APP);
  const { page, close } = await startEditor({ folders: [root], settings: { 'telemetry.telemetryLevel': 'off' } });
  const editor = workbench(page);
  const panel = editor.webview();
  const read = (file) => readFileSync(join(root, file), 'utf8');
  const rewrite = (file, from, to) => write(root, { [file]: read(file).replace(from, to) });
  const pick = (name) => editor.quickInput.getByRole('option', { name }).first().click();
  const workerTime = panel.getByRole('textbox', { name: 'Worker time' });
  const pin = panel.locator('.pin');

  try {
    await t.test('a chain opens, and its worker leads to the code', async () => {
      await editor.openView();
      await editor.row(/labels/).waitFor();
      await editor.runCommand('Jobtrail: Open Chain');
      await pick('labels / print');
      await panel.locator('.stage-worker').getByRole('link', { name: 'printLabel' }).click();
      await editor.landedOn('label.ts', 2);
    });

    await t.test('a typed note and a pinned selection are saved', async () => {
      await workerTime.pressSequentially('The weight is <b>zero</b>.', { delay: 30 });
      await page.locator('.view-line').getByText('parcelId').dblclick();
      await editor.runCommand('Jobtrail: Add to Evidence');
      await pick('Worker time');
      await pin.getByText('label.ts:3').waitFor();
      assert.match(
        read(NOTE),
        /## Worker time\n\nThe weight is <b>zero<\/b>\.\n\n\[e1: printLabel\]\(.*label\.ts#L3\)\n\n {4}const weight/,
      );
    });

    await t.test('both are there after a reload, and the pin follows its code', async () => {
      await Promise.all([page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
      await pin.getByText('label.ts:3').waitFor();
      assert.equal(await workerTime.inputValue(), 'The weight is <b>zero</b>.');
      rewrite('worker/label.ts', '  const weight = weigh(job.data.parcelId);', '\n\n  const weight = weigh(\n    job.data.parcelId,\n  )');
      await pin.getByRole('link', { name: 'label.ts:5' }).click();
      await editor.landedOn('label.ts', 5);
      assert.equal(await pin.getByText('has changed').count(), 0);
    });

    await t.test('an edit from outside shows in the panel', async () => {
      rewrite(NOTE, '## Retries', '## Timeline\nSeen on Monday.\n## Retries');
      await panel.getByText('Seen on Monday.').waitFor();
    });

    await t.test('the ticked steps are exported with the verdict', async () => {
      await panel.getByRole('checkbox', { name: 'Include printLabel in the report' }).check();
      await panel.getByRole('radio', { name: 'Payload shape' }).check();
      await panel.getByRole('button', { name: 'Export report' }).click();
      await page.locator('.view-line', { hasText: /Verdict:\s\*\*Payload\sshape/ }).waitFor();
      await page.locator('.view-line', { hasText: /1\.\sWorker:\s`printLabel`/ }).waitFor();
      await editor.runCommand('View: Revert and Close Editor');
    });

    await t.test('the checklist holds the change and the open note', async () => {
      rewrite('api/labels.ts', 'attempts: 2', 'attempts: 5');
      await panel.locator('.stage-retry').getByText('5 tries').waitFor();
      await editor.runCommand('Jobtrail: Generate Review Checklist');
      await pick('Changes since main');
      await editor.activeTab('checklist.md').waitFor();
      assert.match(read('.jobtrail/checklist.md'), /## labels \/ print, since main\nChanged: tries 2 → 5[^]*Open note: "labels \/ print"/);
    });

    await t.test('after a rename the note is kept, and can be attached to a chain whose name is markup', async () => {
      for (const file of ['api/labels.ts', 'worker/label.ts']) rewrite(file, "'labels'", "'../<img src=x>|标签'");
      await editor.row(/Notes without a chain/).waitFor();
      await panel.getByRole('button', { name: 'Attach the note to a chain' }).click();
      await pick('标签');
      await page.getByRole('tab', { name: 'labels / print' }).waitFor({ state: 'detached' });
      await panel.getByRole('heading', { name: '../<img src=x>|标签 / print' }).waitFor();
      await pin.getByText('label.ts:5').waitFor();
      assert.match(read(NOTE), /^chain: bullmq:.*标签/m);
      assert.deepEqual(readdirSync(join(root, '.jobtrail/notes')), ['bullmq-labels-print.md']);
    });
  } finally {
    await close();
  }
});
