import type { Locator, Page } from 'playwright-core';

/** What a user does in the workbench. */
export function workbench(page: Page) {
  const quickInput = page.locator('.quick-input-widget');

  /** A webview that is still opening takes the focus, which closes the palette, so it is opened again. */
  async function quickOpen(text: string, option: string | RegExp, tries = 6) {
    try {
      await page.keyboard.press('F1');
      await quickInput.locator('input[type=text]').fill(text, { timeout: 5000 });
      await quickInput.getByRole('option', { name: option }).first().click({ timeout: 15_000 });
    } catch (error) {
      if (tries === 1) throw error;
      await quickOpen(text, option, tries - 1);
    }
  }

  const row = (name: string | RegExp) => page.locator('.sidebar').getByRole('treeitem', { name }).first();
  const activeTab = (name: string) => page.locator('.editor-group-container.active .tab.active', { hasText: name });

  return {
    quickInput,
    row,
    activeTab,
    runCommand: (title: string) => quickOpen(`>${title}`, title),
    openView: () => page.locator('.activitybar').getByRole('tab', { name: 'Jobtrail' }).click(),
    unfold: (name: string | RegExp) => row(name).locator('.monaco-tl-twistie.collapsed').click(),
    lens: (text: string | RegExp) => page.locator('.codelens-decoration a', { hasText: text }).first(),
    webview: () => page.frameLocator('iframe.webview').frameLocator('#active-frame'),
    async widenSidebar(width: number) {
      const box = await page.locator('.part.sidebar').boundingBox();
      await page.mouse.move(box.x + box.width, box.y + box.height / 2);
      await page.mouse.down();
      await page.mouse.move(box.x + width, box.y + box.height / 2, { steps: 4 });
      await page.mouse.up();
    },
    /** A language server starts in its own time, and a request made before then gets no answer. */
    async pressUntil(keys: string[], answer: Locator) {
      for (let tries = 0; tries < 30 && !(await answer.isVisible()); tries++) {
        for (const key of keys) await page.keyboard.press(key);
        await answer.waitFor({ timeout: 2000 }).catch(() => undefined);
      }
    },
    /** Waits until the cursor is on this line of the file with this name. */
    async landedOn(name: string, line: number) {
      await activeTab(name).waitFor();
      await page.locator('.statusbar').getByText(`Ln ${line},`).waitFor();
    },
    async openFile(path: string, line = 1, column = 1) {
      const name = path.split('/').at(-1);
      await quickOpen(`${path}:${line}:${column}`, name);
      await this.landedOn(name, line);
      await page.locator('.statusbar').getByText(`Ln ${line}, Col ${column}`).waitFor();
      await page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
    },
  };
}
