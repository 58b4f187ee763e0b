import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { translator } from '../../src/model/translate';
import { chainTitle } from '../../src/reports/wording/chain';
import { duration } from '../../src/reports/wording/duration';
import { codeSpan, escapeMarkdown, escapeTerminal, messageMarkdown } from '../../src/reports/wording/escape';
import { afterLastTry, origin, timeline, triesAndWaits, triesOver } from '../../src/reports/wording/retry';
import { scheduleInWords } from '../../src/reports/wording/schedule';

const en = translator('en');
const zh = translator('zh-CN');
const policy = (attempts, seconds, more = {}) => ({
  attempts: { value: attempts, origin: 'queue' },
  waits: seconds?.map((wait) => ({ minMs: [wait].flat()[0] * 1000, maxMs: [wait].flat().at(-1) * 1000 })),
  ...more,
});

test('a duration takes the unit that a person would', () => {
  const words = [500, 1500, 60_000, 70_000, 150_000, 86_400_000, 604_800_000].map((ms) => en(duration(ms)));
  assert.deepEqual(words, ['500 ms', '1.5 s', '1 min', '70 s', '2.5 min', '1 day', '7 days']);
});

test('the retry timeline reads as a sentence', () => {
  assert.equal(en(timeline(policy(5, [1, 2, 4, 8]))), '5 tries, the last about 15 s after the first');
  assert.equal(zh(timeline(policy(5, [1, 2, 4, 8]))), '尝试 5 次，最后一次约在首次之后 15 秒');
  assert.equal(en(triesOver(policy(4, [10, 20, 40]))), '4 tries over 70 s');
  assert.equal(en(timeline(policy(1, []))), '1 try');
  assert.equal(en(timeline(policy(3, [0, 0]))), '3 tries, with no wait between them');
});

test('waits are listed, or summed up where there are many', () => {
  assert.equal(en(triesAndWaits(policy(4, [10, 20, 40]))), '4 tries, waiting 10, 20 and 40 s');
  assert.equal(en(triesAndWaits(policy(3, [60, 90]))), '3 tries, waiting 1 min and 90 s');
  assert.equal(en(triesAndWaits(policy(3, [5, 5]))), '3 tries, waiting 5 s each time');
  assert.equal(
    en(
      triesAndWaits(
        policy(3, [
          [1, 2],
          [2, 4],
        ]),
      ),
    ),
    '3 tries, waiting 1 to 2 s and 2 to 4 s',
  );
  assert.equal(en(triesAndWaits(policy(7, [1, 2, 4, 8, 16, 32]))), '7 tries, waiting 1 s, 2 s, and so on up to 32 s');
});

test('no total is claimed when some waits are unknown', () => {
  assert.equal(en(timeline(policy(50, [1, 2, 4]))), '50 tries, waiting 1 s, 2 s, 4 s and so on');
  assert.equal(en(timeline(policy(3, undefined, { backoff: { value: { type: 'custom' } } }))), '3 tries, custom backoff');
  assert.equal(en(timeline(policy(null))), 'tries set at run time');
});

test('an origin names the variable that overrides it', () => {
  assert.equal(en(origin({ origin: 'queue', root: true })), 'root default');
  assert.equal(en(origin({ origin: 'call', env: ['MAX_TRIES'] })), 'set on the call, unless MAX_TRIES is set');
});

test('after the last try: retention and listeners, or the dead letter', () => {
  const kept = policy(2, [1], { keepFailed: { value: { keep: 'limited', ageMs: 604_800_000 } } });
  assert.equal(en(afterLastTry({ edges: [], consumers: [{ onFailure: [] }] }, kept)), 'the failed job is kept for 7 days; nothing listens');
  assert.equal(en(afterLastTry({ edges: [], consumers: [{}] }, kept)), 'the failed job is kept for 7 days');
  assert.equal(en(afterLastTry({ edges: [{ kind: 'dead-letter', chain: 'sqs:lost' }], consumers: [] }, kept)), 'the job goes to lost');
});

test('a schedule is put into words, with its time zone', () => {
  assert.equal(en(scheduleInWords({ cron: '0 3 * * *', timeZone: 'UTC' })), 'every day at 03:00 UTC');
  assert.match(zh(scheduleInWords({ cron: '0 3 * * *', timeZone: 'UTC' })), /^每天.*03:00（UTC）$/);
  assert.equal(en(scheduleInWords({ cron: '*/5 * * * *' })), 'every 5 minutes');
  assert.equal(en(scheduleInWords({ everyMs: 30_000 })), 'every 30 s');
  assert.equal(en(scheduleInWords({ cron: 'whenever' })), 'on the schedule whenever');
});

test('a job with no name of its own leaves the queue as the title', () => {
  assert.deepEqual(
    ['issue', '*', null].map((job) => chainTitle({ queue: 'tickets', job })),
    ['tickets / issue', 'tickets', 'tickets'],
  );
});

test('workspace text stays text in Markdown', () => {
  const markdown = new MarkdownIt({ html: true });
  const html = markdown.utils.escapeHtml;
  for (const text of ['[a](command:b)', '<img src=x>', '# *a* _b_ `c` | ~~d~~ &amp;', '1. one', '- 队列_名', '![x](y)\\']) {
    assert.equal(markdown.render(escapeMarkdown(text)), `<p>${html(text)}</p>\n`);
    assert.equal(markdown.render(codeSpan(text)), `<p><code>${html(text)}</code></p>\n`);
  }
  assert.equal(escapeMarkdown('SMTP_HOST'), 'SMTP_HOST');
  assert.equal(markdown.renderInline(messageMarkdown('`a*b` is <b>`')), '<code>a*b</code> is &lt;b&gt;`');
});

test('control characters are spelled out for a terminal', () => {
  assert.equal(escapeTerminal('a\u001b[31m\nb\u202e队列'), 'a\\u001b[31m\\nb\\u202e队列');
});
