import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application } from './application';
import { startEditor } from './host/code-server';
import { noBrowserEditor } from './host/programs';
import { scratchFolder } from './host/scratch';
import { workbench } from './host/workbench';

async function open(t, options) {
  const { page, close } = await startEditor(options);
  t.after(close);
  return { page, user: workbench(page) };
}

test('as a user, with the packaged extension and the library installed', { skip: noBrowserEditor }, async (t) => {
  const { page, user } = await open(t, { folders: [application({ installed: true }).top] });

  await t.test('the tree starts closed, and its rows open their code', async () => {
    await user.openView();
    await user.row(/Unresolved/).waitFor();
    assert.equal(await user.row(/mail \/ welcome → sendWelcome/).getAttribute('aria-expanded'), 'false');
    await user.row(/mail \/ welcome/).click();
    await user.landedOn('welcome.ts', 3);
    await user.row(/Retry +3 tries over 3 s/).click();
    await user.landedOn('queues.ts', 3);
    await user.row(/Producer +queueWelcome/).click();
    await user.landedOn('signup.ts', 4);
  });

  await t.test('F12 lands in the handler, though TypeScript knows `add` too', async () => {
    await user.openFile('api/signup.ts', 4, 15);
    await user.lens('→ sendWelcome').waitFor();
    await page.keyboard.press('F12');
    await user.landedOn('welcome.ts', 3);
    assert.equal(await page.locator('.peekview-widget').count(), 0);
  });

  await t.test('the key and the CodeLens jump too', async () => {
    await user.lens('← 1 producer').waitFor();
    await page.keyboard.press('Control+Alt+J');
    await user.landedOn('signup.ts', 4);
    await user.lens('→ sendWelcome').click();
    await user.landedOn('welcome.ts', 3);
  });

  await t.test('the hover leads to the steps of the link, and each step opens its code', async () => {
    await user.openFile('api/signup.ts', 4, 15);
    await user.runCommand('Show or Focus Hover');
    await page.locator('.monaco-hover').getByText('Why is this linked?').click();
    await user.quickInput.getByRole('option', { name: /sendWelcome handles the job/ }).click();
    await user.landedOn('welcome.ts', 3);
    await page.keyboard.press('Escape');
  });

  await t.test('F12 on another word in a file that enqueues goes where TypeScript says', async () => {
    await user.openFile('api/signup.ts', 8, 23);
    await user.lens('→ sendWelcome').waitFor();
    const atParameter = page.locator('.statusbar').getByText('Ln 7,');
    await user.pressUntil(['F12'], atParameter);
    assert.ok(await atParameter.isVisible());
  });

  await t.test('Go to Chain finds a chain by the function that enqueues', async () => {
    await user.openFile('api/queues.ts');
    await user.runCommand('Jobtrail: Go to Chain');
    await user.quickInput.getByPlaceholder('Search by queue').fill('queuewelcome');
    await user.quickInput.getByRole('option', { name: /mail \/ welcome/ }).click();
    await user.landedOn('welcome.ts', 3);
  });

  await t.test('the tree is filtered by text and by the current file', async () => {
    const sidebar = page.locator('.sidebar');
    await user.runCommand('Jobtrail: Filter by Text');
    await user.quickInput.getByPlaceholder('Search by queue').fill('invoice');
    await page.keyboard.press('Enter');
    await sidebar.getByText('0 of 1 chains · "invoice"').waitFor();
    await user.runCommand('Jobtrail: Clear Filters');
    await user.runCommand('Jobtrail: Filter by Current File');
    await sidebar.getByText('1 of 1 chains · welcome.ts').waitFor();
    await user.openFile('api/admin.ts');
    await sidebar.getByText('0 of 1 chains · admin.ts').waitFor();
  });
});

test('in Restricted Mode, across two folders, in Chinese', { skip: noBrowserEditor }, async (t) => {
  const { page, user } = await open(t, { folders: application().folders, restricted: true, locale: 'zh-CN' });
  await page.locator('.statusbar').getByText('Restricted Mode').waitFor();
  await user.openView();
  await user.row(/mail \/ welcome → sendWelcome.*尝试 3 次/).waitFor();
  await user.openFile('signup.ts', 4, 15);
  await user.lens('→ sendWelcome').waitFor();
  await page.keyboard.press('F12');
  await user.landedOn('welcome.ts', 3);
});

test('in a workspace with no queue', { skip: noBrowserEditor }, async (t) => {
  const files = { 'index.ts': '// @idempotent by key\nexport const answer = 42;\n', '.jobtrail/config.json': '{  }\n' };
  const { page, user } = await open(t, { folders: [scratchFolder(files)] });

  await t.test('the view has its welcome text', async () => {
    await user.openView();
    await page.locator('.sidebar').getByText('No background jobs were found').waitFor();
  });

  await t.test('an annotation stands out from its comment', async () => {
    await user.openFile('index.ts');
    await page.locator('.view-line span > span').getByText('@idempotent', { exact: true }).waitFor();
  });

  await t.test('the config file is completed from its schema', async () => {
    await user.openFile('.jobtrail/config.json', 1, 3);
    const suggestion = page.locator('.suggest-widget').getByText('rules', { exact: true });
    await user.pressUntil(['Escape', 'Control+Space'], suggestion);
    assert.ok(await suggestion.isVisible());
  });
});
