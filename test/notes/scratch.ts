import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TestContext } from 'node:test';

export function write(root: string, files: Record<string, string | Buffer>) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
}

/** A folder with these files, which lasts as long as the test. */
export function scratch(t: TestContext, files: Record<string, string | Buffer> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'jobtrail-evidence-')));
  t.after(() => rmSync(root, { recursive: true, force: true }));
  write(root, files);
  return root;
}

export const HOSTILE = [
  '<img src=x onerror="document.title=1">',
  '</script><b>bold</b>',
  'a|b|c',
  '"quoted" \'twice\'',
  'line\n## Retries\n- [x] done',
  '../../../outside',
  '..\\..\\outside',
  '邮件队列',
  '[link](command:workbench.action.quit)',
  '![](//example.invalid/x)',
  '`tick` ``` fence',
  '\u001b[31mred',
  '--> <!--',
  '{n}',
];
