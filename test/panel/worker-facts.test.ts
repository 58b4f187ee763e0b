// What the tree says of a worker, the panel and the MCP server's `get_chain` say too.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { translator } from '../../src/model/translate';
import { chainInFull } from '../../src/reports/chain-brief';
import { voiceOf } from '../../src/reports/outline/row';
import { placeText } from '../../src/reports/wording/chain';
import { scratch } from '../notes/scratch';
import { launch, openPanel, withoutBrowser } from './page';
import { MARKUP, workerFacts } from './worker-facts';

const FACTS = {
  en: [
    `5 s · the job then fails with Error: ${MARKUP} · the timer does not stop the handler`,
    'some of its errors are caught',
    `its error goes to ${MARKUP}, which may keep it`,
    'its error is caught or not waited for',
    'some errors are caught, the others are passed on · of the call at',
    'perhaps an upsert',
    'perhaps a done-check',
    'guessed from what it tests',
    'and once when the timer is made',
    'a failed message is refused and not put back',
  ],
  'zh-CN': [
    `超时后任务以 Error: ${MARKUP} 失败 · 该定时器不会终止处理函数`,
    '它的部分错误会被捕获',
    `它的错误交给 ${MARKUP}，可能不再抛出`,
    '处的调用',
    '可能是 upsert',
    '根据其检查的内容推测',
    '创建定时器时也会运行一次',
    '失败的消息会被拒绝，且不会放回队列',
  ],
};
const missingFrom = (text: string, language: string) => FACTS[language].filter((fact) => !text.includes(fact));

test('get_chain tells them, and no line calls a guessed upsert an upsert', () => {
  const text = chainInFull(workerFacts.chains[0], workerFacts, voiceOf(translator('en'), placeText)).join('\n');
  assert.deepEqual(missingFrom(text, 'en'), []);
  assert.match(text, /archive +possibly/);
  assert.doesNotMatch(text, /(?<!perhaps )an upsert/);
});

describe("a worker's facts in the panel", { skip: withoutBrowser }, () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());

  for (const language of ['en', 'zh-CN'] as const)
    test(`are shown in ${language}, with the workspace's text as text`, async (t) => {
      const { page, errors } = await openPanel(browser, scratch(t), workerFacts, { language, width: 400 });
      assert.deepEqual(missingFrom(await page.locator('body').innerText(), language), []);
      assert.equal(await page.locator('img').count(), 0);
      assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 400);
      assert.deepEqual(errors, []);
    });

  test('guessed signs and a possible next job read as such, and a time limit opens its timer', async (t) => {
    const { page, sync, requests } = await openPanel(browser, scratch(t), workerFacts);
    assert.deepEqual(await page.locator('#retries .rows li').allTextContents(), [
      'idempotencyKey · a key',
      '!label · perhaps an upsert · guessed from what it tests',
      'parcel.printedAt · perhaps a done-check · guessed from what it tests',
    ]);
    assert.match(await page.locator('.node', { hasText: 'archive' }).innerText(), /possibly/);
    await page.getByRole('link', { name: 'limit.ts:9' }).click();
    await sync();
    assert.deepEqual(requests.at(-1), { type: 'open', place: { file: 'worker/limit.ts', line: 9 } });
  });
});
