// Retakes the pictures in docs/images/ from the bundled example, in a real VS Code with the packaged extension.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startEditor } from '../test/editor/host/code-server';
import { noBrowserEditor } from '../test/editor/host/programs';
import { checkout, scratchFolder } from '../test/editor/host/scratch';
import { workbench } from '../test/editor/host/workbench';

const JOB = 'send-confirmation';

// The example has nothing installed, so TypeScript would underline every import. Its syntax server would say "loading" in the hover.
const SETTINGS = {
  'typescript.validate.enable': false,
  'js/ts.validate.enabled': false,
  'typescript.tsserver.useSyntaxServer': 'never',
  'js/ts.tsserver.useSyntaxServer': 'never',
  'breadcrumbs.enabled': false,
  'workbench.hover.delay': 60_000,
  'editor.hover.above': false,
};

/** Commits the shop, then makes the change that the checklist is about: a new payload field, a new variable and more tries. */
function changeRefunds(folder) {
  const git = (...words) => execFileSync('git', ['-c', 'user.name=Shop', '-c', 'user.email=shop@example.com', ...words], { cwd: folder });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message=Open the shop');
  const edit = (file, from, to) => writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(from, to));
  edit('src/api/orders.ts', 'RefundOrder, { orderId }', "RefundOrder, { orderId, reason: 'cancelled' }, { attempts: 6 }");
  edit('src/worker/refund-order.ts', '{ orderId: string }', '{ orderId: string; reason: string }');
  edit(
    'src/worker/refund-order.ts',
    'order.totalCents }',
    'order.totalCents, reason: data.reason.trim(), shop: process.env.SHOP_ID.trim() }',
  );
}

async function main() {
  if (noBrowserEditor) throw new Error(`This script ${noBrowserEditor}.`);
  const folder = join(scratchFolder(), 'shop');
  cpSync(join(checkout, 'test/example'), folder, { recursive: true });
  const report = JSON.parse(execFileSync(process.execPath, [join(checkout, 'dist/cli.js'), 'scan', folder, '--format', 'json']).toString());
  const jobName = report.chains.find(({ job }) => job === JOB).producers[0].anchors.at(-1);

  const { page, close } = await startEditor({ folders: [folder], settings: SETTINGS, viewport: { width: 1440, height: 760 } });
  const user = workbench(page);
  async function shoot(name) {
    await page.waitForTimeout(2000);
    await page.screenshot({ path: join(checkout, 'docs/images', `${name}.png`) });
  }
  try {
    await user.openView();
    await user.widenSidebar(520);
    await user.unfold(/^orders/);
    await user.unfold(JOB);
    await user.openFile(jobName.file, jobName.line, jobName.endColumn - 1);
    await user.lens('→').waitFor();
    await page.locator('.statusbar .codicon-modifier-spin').last().waitFor({ state: 'hidden' });
    await user.runCommand('Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: 'Go to worker' }).waitFor();
    await shoot('editor');

    await user.runCommand('View: Close All Editors');
    await user.row(JOB).hover();
    await user.row(JOB).getByRole('button', { name: 'Open Chain' }).click();
    await user.webview().getByText(JOB).first().waitFor();
    // A second click on the view's icon folds the side bar away.
    await user.openView();
    await shoot('panel');

    await user.runCommand('View: Close All Editors');
    await user.runCommand('Jobtrail: Show Map');
    await user.webview().getByText('orders / refund-order').click();
    await user.activeTab('refund-order').waitFor();
    await user.runCommand('View: Move Editor into Right Group');
    await shoot('map');

    changeRefunds(folder);
    await user.runCommand('View: Close All Editors');
    await user.runCommand('Jobtrail: Scan Again');
    await user.runCommand('Jobtrail: Generate Review Checklist');
    await user.quickInput.getByRole('option', { name: /main/ }).click();
    await user.activeTab('checklist.md').waitFor();
    await page.keyboard.press('Control+Shift+V');
    await user.webview().getByRole('listitem').first().waitFor();
    await shoot('checklist');
  } finally {
    await close();
  }
}

void main();
