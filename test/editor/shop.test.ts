import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { checkout, scratchFolder } from './host/scratch';
import { workbench } from './host/workbench';

const record = (id) =>
  JSON.stringify({ id, name: 'refund-order', queueQualifiedName: 'bull:orders', data: { orderId: 'o1' }, opts: {} }, null, 2);

const MORE_FILES = {
  'src/api/replay.ts': `import { Queue } from 'bullmq';

export async function replay(request: Request) {
  const { queue } = await request.json();
  await new Queue(queue).add('replay', {});
}
`,
  'src/api/page.tsx': `import { Queue } from 'bullmq';

const invoices = new Queue('invoice');
export const page = (
  <form>
    {/* @ts-expect-error */}
    <button onClick={async () => await invoices.add('invoice', {})} />
  </form>
);
`,
  'src/api/audit.ts': `import { deadLetters } from '../jobs/queues';

const bury = (name: string, id: string) => deadLetters.add(name, { name, id, reason: 'by hand' });

export async function giveUp(id: string) {
  await bury('record-failure', id);
}
`,
  'reminders/package.json': '{ "dependencies": { "pg-boss": "^10.0.0" } }',
  'reminders/send.ts': `export async function nudge(context) {
  await context.boss.send('remind', {});
}
`,
  'reminders/work.ts': `import PgBoss from 'pg-boss';

async function remind() {}
new PgBoss('').work('remind', remind);
`,
  Dockerfile: 'FROM node\nENV CARRIER_URL=\n',
  'ticket.md': `# No refund\n\nThe job:\n\n\`\`\`json\n${record('in-ticket')}\n\`\`\`\n\nAny idea?\n`,
  'torn.md': '```json\n{\n  "opts": {},\n}\n```\n',
};

test('the example shop answers wherever a person would ask', { skip: noBrowserEditor }, async (t) => {
  const root = scratchFolder(MORE_FILES);
  cpSync(join(checkout, 'test/example'), root, { recursive: true, filter: (path) => !/example.(node_modules|\.jobtrail)/.test(path) });
  const { page, close } = await startEditor({
    folders: [root],
    settings: { 'workbench.colorTheme': 'Light 2026', 'jobtrail.problems.showInfo': true },
  });
  t.after(close);
  const user = workbench(page);
  const input = user.quickInput.locator('input[type=text]');
  const firstOption = user.quickInput.getByRole('option').first();
  const hover = page.locator('.monaco-editor .monaco-hover:visible');

  async function hoverAt(path, line, column) {
    await user.openFile(path, line, column);
    // Left where the palette was, the mouse would bring up a tab's tooltip.
    await page.mouse.move(0, 0);
    await user.pressUntil(['Control+K', 'Control+I'], hover.getByText('Why is this linked?').first());
    const text = await hover.innerText();
    await page.keyboard.press('Escape');
    return text;
  }

  /** The key is bound only once the editor has heard that the cursor is in a job. */
  const jumpUntil = (answer) => user.pressUntil(['Control+Alt+J'], answer);

  async function quickFix(title) {
    const fix = page.locator('.action-widget').getByText(title);
    await user.pressUntil(['Escape', 'Control+.'], fix);
    // The menu ignores the mouse until it has moved.
    await fix.hover({ force: true });
    await fix.click();
  }

  async function saved(path, words) {
    await page.locator('.view-line', { hasText: words }).waitFor();
    await user.runCommand('File: Save All Files');
    await page.locator('.tab.dirty').waitFor({ state: 'detached' });
    return readFileSync(join(root, path), 'utf8');
  }

  await user.openView();
  await user.row(/orders.*⚠/).waitFor();

  await t.test('the function that a branch calls has a lens, a hover and a way back', async () => {
    assert.match(await hoverAt('src/worker/write-invoice.ts', 5, 25), /orders \/ write-invoice[^]*Go to producers/);
    await user.lens('← 2 producers · orders / write-invoice').waitFor();
    await user.openFile('src/worker/refund-order.ts', 9, 5);
    await jumpUntil(user.activeTab('orders.ts'));
    await user.landedOn('orders.ts', 24);
  });

  await t.test("the library's call in a wrapper has a lens, a hover and a jump", async () => {
    assert.match(await hoverAt('src/api/audit.ts', 3, 57), /→ recordFailure/);
    await page.keyboard.press('F12');
    await user.activeTab('reports.ts').waitFor();
    await user.openFile('src/jobs/queues.ts', 21, 18);
    await user.lens(/→ \w+, \w+, 2 more/).click();
    await user.quickInput.getByRole('option', { name: 'refundOrder' }).click();
    await user.landedOn('main.ts', 17);
  });

  await t.test('the jump works from the await before a call', async () => {
    await user.openFile('src/api/orders.ts', 20, 5);
    await jumpUntil(user.activeTab('main.ts'));
    await user.landedOn('main.ts', 19);
  });

  await t.test("the hover on a correct call has no other call's warning", async () => {
    assert.match(await hoverAt('src/api/orders.ts', 16, 11), /payload-field-missing/);
    assert.doesNotMatch(await hoverAt('src/api/orders.ts', 9, 11), /⚠/);
  });

  await t.test('Go to Chain puts the chain that does the work before one with no worker', async () => {
    await user.openFile('src/api/page.tsx', 7, 50);
    await user.runCommand('Jobtrail: Go to Chain');
    await user.quickInput.getByPlaceholder('Search by queue').fill('invoice');
    await user.quickInput.getByRole('option', { name: /book-shipment/ }).waitFor({ state: 'detached' });
    await user.quickInput.getByRole('option', { name: /no worker found/ }).waitFor();
    await page.keyboard.press('Enter');
    await user.landedOn('main.ts', 13);
  });

  await t.test('a part of a name and Enter take the known chain for @enqueues', async () => {
    await user.openFile('src/api/replay.ts', 5);
    await user.lens('Unresolved').click();
    await user.quickInput.getByPlaceholder('Choose a chain').fill('refund');
    await user.quickInput.getByRole('option', { name: /a new name/ }).waitFor();
    assert.match(await firstOption.innerText(), /orders\/refund-order/);
    await page.keyboard.press('Enter');
    assert.match(await saved('src/api/replay.ts', '@enqueues'), /\/\/ @enqueues orders\/refund-order\n/);
  });

  await t.test('the quick fix that ignores a finding in JSX writes a JSX comment, above the directive', async () => {
    await user.openFile('src/api/page.tsx', 7, 50);
    await quickFix('Ignore no-consumer here');
    await user.quickInput.getByText('Why is this not a fault?').waitFor();
    await input.fill('served by billing');
    await page.keyboard.press('Enter');
    assert.match(
      await saved('src/api/page.tsx', 'jobtrail-ignore'),
      /<form>\n {4}\{\/\* jobtrail-ignore no-consumer served by billing \*\/\}\n {4}\{\/\* @ts-expect-error \*\/\}\n {4}<button/,
    );
  });

  await t.test('a guessed link says why, and its quick fix makes it a fact', async () => {
    assert.match(await hoverAt('reminders/send.ts', 2, 24), /Guessed: boss .*\n.*@enqueues remind/);
    await user.lens('→ remind · guessed').waitFor();
    await user.row(/remind.*guessed/).waitFor();
    await quickFix('Confirm the guessed link');
    assert.match(await saved('reminders/send.ts', '@enqueues'), /\/\/ @enqueues remind\n {2}await/);
    await user.lens('→ remind · 3 attempts').waitFor();
    await user.row(/guessed/).waitFor({ state: 'detached' });
  });

  await t.test('a variable is marked in a Dockerfile', async () => {
    await user.openFile('Dockerfile', 2, 7);
    await user.runCommand('Jobtrail: Mark Variable as Worker-Only');
    await user.quickInput.getByText('Why does only the worker need CARRIER_URL?').waitFor();
    await input.fill('firewalled');
    await page.keyboard.press('Enter');
    assert.equal(await saved('Dockerfile', '@worker-only'), 'FROM node\n# @worker-only CARRIER_URL firewalled\nENV CARRIER_URL=\n');
  });

  await t.test('a fenced record in the open file comes before the clipboard, also where it is faulty', async () => {
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.evaluate((text) => navigator.clipboard.writeText(text), record('copied'));
    await user.openFile('torn.md');
    await user.runCommand('Jobtrail: Explain a Job Record');
    await page.locator('.notification-toast').getByText('torn.md: The JSON has a fault at line 4').waitFor();
    await user.openFile('ticket.md');
    await user.runCommand('Jobtrail: Explain a Job Record');
    await user.webview().getByText('in-ticket').waitFor();
    await user.webview().getByText('From ticket.md').waitFor();
  });

  await t.test('Generate reproduction has the shape of a button in the light theme', async () => {
    const button = user.webview().getByRole('button', { name: 'Generate reproduction' });
    const [around, edge] = await button.evaluate((element) => {
      const pen = document.createElement('canvas').getContext('2d');
      const [block, own] = [getComputedStyle(element.closest('.conclusion')), getComputedStyle(element)];
      return [block.backgroundColor, own.borderTopColor].map((colour) => {
        pen.fillStyle = colour;
        pen.fillRect(0, 0, 1, 1);
        return pen.getImageData(0, 0, 1, 1).data[1];
      });
    });
    assert.ok(around > 200 && around - edge > 40, `an edge of ${edge} on ${around}`);
  });
});
