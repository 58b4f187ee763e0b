import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { message } from '../../src/model/message';
import { after as labels, at, chain, consumer, crowdedReport, effect, finding, hostileReport, producer, report } from '../checklist/chains';
import { HOSTILE, scratch } from '../notes/scratch';
import { launch, openPanel, withoutBrowser } from './page';

describe('the panel', { skip: withoutBrowser }, () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  async function open(t, shown = labels, options = {}) {
    const root = scratch(t);
    const panel = await openPanel(browser, root, shown, options);
    t.after(() => panel.page.close());
    const path = () => join(root, panel.notes.current);
    const read = () => readFileSync(path(), 'utf8');
    const box = (name) => panel.page.getByRole('textbox', { name });
    return { ...panel, read, box, outside: (from, to) => writeFileSync(path(), read().replace(from, to)) };
  }

  test('draws the chain in order, and a node opens its code from the keyboard', async (t) => {
    const { page, sync, requests, errors } = await open(t);
    assert.deepEqual(await page.locator('.stage h3').allTextContents(), [
      'Trigger2',
      'Enqueue',
      'Payload2',
      'Queue',
      'Worker',
      'Retries',
      'Effect3',
    ]);
    assert.deepEqual(await page.locator('h2').allTextContents(), [
      'Chain',
      'Findings',
      'Request time',
      'Worker time',
      'Payload',
      'Retries',
      'Notes',
    ]);
    assert.equal(await page.locator('.node:not(:has([role=link]))').count(), 0);
    await page.getByRole('checkbox', { name: 'Include printLabel in the report' }).focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await sync();
    assert.deepEqual(requests.at(-1), { type: 'open', place: { file: 'worker/label.ts', line: 12 } });
    assert.deepEqual(errors, []);
  });

  test('a crowded chain stays short at 400 px, shows what matters, and names every control', async (t) => {
    const { page } = await open(t, crowdedReport(), { width: 400 });
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 400);
    assert.ok((await page.locator('.node').count()) < 25);
    assert.equal(await page.locator('.stage-effect .has-warning', { hasText: 'mailer.send' }).count(), 1);
    assert.equal(await page.locator('#worker .rows').getByText('SIGNING_KEY').count(), 1);
    assert.doesNotMatch(await page.locator('body').ariaSnapshot(), /- (link|button|checkbox|radio|textbox|combobox|img)(?! ")/);
    await page.getByRole('button', { name: 'Show 58 more' }).click();
    assert.equal(await page.locator('.stage-effect .node').count(), 60);
  });

  test('narrows to one trigger, and is the same after a reload', async (t) => {
    const { page, sync } = await open(t, crowdedReport());
    await page.getByRole('combobox', { name: 'Trigger' }).selectOption({ label: 'PUT /v2/depots/:id/label' });
    await page.getByRole('checkbox', { name: 'Include relabelDepot in the report' }).check();
    await sync();
    await page.reload();
    await sync();
    assert.deepEqual(await page.locator('.stage-trigger code, .stage-enqueue code').allTextContents(), [
      'PUT /v2/depots/:id/label',
      'relabelDepot',
    ]);
    assert.equal(await page.getByRole('checkbox', { checked: true }).count(), 1);
  });

  test('saves as you type, and neither a save nor a stale update disturbs the typing', async (t) => {
    const { page, sync, post, notes, read, box } = await open(t);
    await box('Retries').pressSequentially('One\n');
    await sync();
    const stale = notes.view();
    await page.keyboard.type('## two');
    await post(stale);
    await page.keyboard.type('!');
    await sync();
    assert.equal(await box('Retries').inputValue(), 'One\n## two!');
    await page.getByRole('radio', { name: 'Worker config' }).check();
    await sync();
    assert.match(read(), /verdict: worker-config[^]*## Retries\n\nOne\n\\## two!\n/);
    assert.match(await page.locator('.verdict', { hasText: 'Worker config' }).textContent(), /SIGNING_KEY/);
  });

  test('picks up an outside edit, and offers both texts where they meet', async (t) => {
    const { page, sync, read, box, outside } = await open(t);
    await box('Retries').fill('start');
    await sync();
    outside('start', 'pulled');
    await sync();
    assert.equal(await box('Retries').inputValue(), 'pulled');
    assert.match(await page.getByRole('alert').textContent(), /no longer holds these lines of yours\.startPut it back/);
    await page.getByRole('button', { name: 'Discard mine' }).click();
    await sync();

    outside('pulled', 'theirs');
    await box('Retries').fill('mine');
    await sync();
    assert.match(await page.getByRole('alert').first().textContent(), /Retries is not saved.*theirs/);
    assert.deepEqual([await box('Retries').inputValue(), read().includes('mine')], ['mine', false]);
    await page.getByRole('button', { name: 'Keep both' }).click();
    await sync();
    assert.equal(await box('Retries').inputValue(), 'theirs\n\nmine');
  });

  test('typing goes on when merge markers arrive, and is saved once they are gone', async (t) => {
    const { page, sync, read, box, outside } = await open(t);
    await box('Retries').pressSequentially('start');
    await sync();
    const markers = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n';
    outside(/$/, markers);
    const conflicted = read();
    await sync();
    await page.keyboard.type(', still typing');
    await sync();
    assert.match(await page.getByRole('alert').textContent(), /merge conflict at line \d+.*Save in a new note/);
    assert.deepEqual([await box('Retries').inputValue(), read()], ['start, still typing', conflicted]);
    outside(markers, '');
    await sync();
    assert.deepEqual([await page.getByRole('alert').count(), read().includes('start, still typing')], [0, true]);
  });

  test('keystrokes that the extension never got are sent again after a reload', async (t) => {
    const { page, sync, read, box } = await open(t);
    await box('Retries').pressSequentially('at the last moment');
    await page.reload();
    await sync();
    assert.deepEqual([await box('Retries').inputValue(), read().includes('at the last moment')], ['at the last moment', true]);
  });

  test('a box grows when a narrower panel wraps its text', async (t) => {
    const { page, box } = await open(t, labels, { width: 1000 });
    await box('Retries').fill('The second try comes ten seconds later. '.repeat(12));
    await page.setViewportSize({ width: 360, height: 900 });
    await page.waitForFunction(
      "innerWidth === 360 && [...document.querySelectorAll('textarea')].every((box) => box.scrollHeight <= box.clientHeight)",
    );
  });

  test('a filed record is shown as text with links to its code', async (t) => {
    const { page, sync, notes, box, requests } = await open(t);
    const text = '**Errors**\n\n- In `sign` ([worker/sign.ts:6](../../worker/sign.ts#L6)), [out](https://example.invalid) <b>x</b>';
    notes.fileRecord({ section: 'worker-time', text });
    await sync();
    const record = page.locator('.record');
    assert.deepEqual(await record.locator('strong, li').allTextContents(), ['Errors', 'In sign (worker/sign.ts:6), out <b>x</b>']);
    assert.equal(await box('Worker time').inputValue(), '');
    await record.getByRole('link').click();
    await sync();
    assert.deepEqual(requests.at(-1), { type: 'open', place: { file: 'worker/sign.ts', line: 6 } });
  });

  test('each place of a finding has a line of its own', async (t) => {
    const related = [3, 9].map((line) => ({ ...at('compose.yml', line), message: message('checklist.given') }));
    const { page } = await open(t, {
      ...labels,
      findings: [finding('worker-env-missing', at('worker/sign.ts', 6), 'No key.', { related })],
    });
    const tops = await page
      .locator('#findings')
      .getByRole('link')
      .evaluateAll((links) => links.map((link) => link.getBoundingClientRect().top));
    assert.equal(new Set(tops).size, 3);
  });

  test('the steps of a callback stand with those of its caller, under no nameless fold', async (t) => {
    const call = (name, line) => ({ ...at('worker/label.ts', line), name });
    const inside = (line) => [call('', 14), ...(line < 30 ? [call('loadParcel', 15)] : [])];
    const effects = [13, 21, 22, 23, 24, 25, 26, 27, 31, 32].map((line) =>
      effect('database', `db.step${line}`, line, { path: line > 13 ? inside(line) : [] }),
    );
    const { page } = await open(t, report([chain({ effects })]));
    assert.deepEqual(await page.locator('#worker summary code').allTextContents(), ['loadParcel']);
    assert.equal(
      await page
        .locator('#worker')
        .getByRole('link', { name: /^db\.step/ })
        .count(),
      3,
    );
  });

  test('a guess is marked in the picture, with its reason and the comment that settles it', async (t) => {
    const guess = (items) => ({ id: 'by-name', reason: message('checklist.list', { items }) });
    const guessed = chain({
      producers: [producer(at('api/sure.ts', 4)), producer({ guess: guess('<b>named like a queue</b>') })],
      consumers: [consumer({ guess: guess('named like a worker') })],
      effects: [effect('email', 'post.send', 20, { guess: guess('named like a mailer') })],
    });
    const { page, sync, requests } = await open(t, report([guessed]));
    assert.equal(await page.locator('.node.guessed', { hasText: 'guessed' }).count(), 3);
    assert.equal(await page.locator('.stage-enqueue .node:not(.guessed)', { hasText: 'sure.ts:4' }).count(), 1);
    const [sends, handles] = await page.locator('#guesses li').allInnerTexts();
    assert.match(sends, /^Guessed: <b>named like a queue<\/b>\n.*\/\/ @enqueues labels\/print above api\/labels\.ts:18/);
    assert.match(handles, /^Guessed: named like a worker\n.*\/\/ @consumes labels\/print above worker\/main\.ts:5/);
    assert.match(await page.locator('#worker').innerText(), /post\.send\nGuessed: named like a mailer/);
    await page.locator('#guesses').getByRole('link', { name: 'main.ts:5' }).click();
    await sync();
    assert.deepEqual(requests.at(-1), { type: 'open', place: { file: 'worker/main.ts', line: 5 } });
  });

  test('names, paths and notes that hold markup stay text', async (t) => {
    const text = HOSTILE.join(' ');
    const { page, sync, notes, errors } = await open(t, hostileReport(text), { width: 400 });
    notes.change('', () => [
      { kind: 'set', part: 'retries', base: '', value: text },
      { kind: 'pin', pin: { section: 'retries', label: text, quote: text } },
    ]);
    await sync();
    assert.ok((await page.locator('h1').textContent()).startsWith(text));
    assert.ok((await page.locator('.pin pre').textContent()).startsWith(HOSTILE[0]));
    assert.equal(await page.locator('main :is(img, b, script, [href], [onerror]), header :is(img, b)').count(), 0);
    assert.deepEqual([errors, await page.evaluate('document.documentElement.scrollWidth')], [[], 400]);
  });

  test('the content security policy stops an inline script', async (t) => {
    const { page } = await open(t);
    await assert.rejects(page.addScriptTag({ content: 'document.title = "ran"' }), /Content Security Policy/);
  });

  test('speaks Chinese, and writes a Chinese note', async (t) => {
    const { page, sync, read, box } = await open(t, labels, { language: 'zh-CN' });
    await box('副作用').fill('邮件没有发出');
    await sync();
    assert.equal(await page.locator('html').getAttribute('lang'), 'zh-CN');
    assert.match(read(), /## 副作用\n\n邮件没有发出/);
  });
});
