import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { hoverText } from '../../src/extension/navigation/hover-text';
import { lensText, lensTooltip } from '../../src/extension/navigation/lens-text';
import { SiteIndex } from '../../src/extension/site-index';
import { message } from '../../src/model/message';
import { translator } from '../../src/model/translate';
import { checkResult } from '../../src/reports/check-result';
import { outline } from '../../src/reports/outline/outline';
import { voiceOf } from '../../src/reports/outline/row';
import { sarifLog } from '../../src/reports/sarif';
import { checkText, scanText } from '../../src/reports/text';
import { placeText } from '../../src/reports/wording/chain';
import { at, chain, consumer, effect, producer, report } from '../checklist/chains';

// What Jobtrail only guessed, or could not follow, must show as such on every face.

const translate = translator('en');
const voice = voiceOf(translate, placeText);
const guess = (text = 'the receiver is named like a queue') => ({ id: 'by-name', reason: message('checklist.list', { items: text }) });
const REMEDY = 'To settle it, write `// @enqueues labels/print` above api/labels.ts:18';

function editorAt(scanned, file) {
  const index = new SiteIndex(scanned);
  const sites = index.sitesIn(file);
  return { lens: lensText(sites, voice), tooltip: lensTooltip(sites, voice), hover: hoverText(sites, index.findings, voice) };
}

test('a guessed producer is marked in the tree, with its reason and the comment that settles it', () => {
  const sure = chain({ id: 'bullmq:labels/void', job: 'void' });
  const [queue] = outline(report([chain({ producers: [producer({ guess: guess() })] }), sure]), voice).rows;
  assert.match(queue.description, /2 jobs · 1 guessed/);
  const [guessed, other] = queue.children().filter(({ kind }) => kind === 'chain');
  assert.deepEqual(
    [guessed, other, ...guessed.children().slice(0, 2)].map(({ description }) => /guessed/.test(description)),
    [true, false, true, false],
  );
  assert.deepEqual(
    guessed
      .children()[0]
      .children()
      .map(({ label }) => label),
    ['Guessed: the receiver is named like a queue', REMEDY],
  );
});

test('the lens and the hover say so at both ends of a guessed link, and at no sure one', () => {
  const scanned = report([chain({ producers: [producer(at('api/sure.ts', 4)), producer({ guess: guess() })] })]);
  for (const [file, mark] of Object.entries({ 'api/labels.ts': / · guessed/, 'worker/label.ts': /2 producers .* 1 guessed/ })) {
    const { lens, tooltip, hover } = editorAt(scanned, file);
    assert.match(lens, mark);
    for (const text of [tooltip, hover])
      assert.ok(text.includes('Guessed: the receiver is named like a queue') && text.includes(REMEDY), text);
  }
  assert.doesNotMatch(JSON.stringify(editorAt(scanned, 'api/sure.ts')), /guessed/i);
});

test('the text of a scan gives the reason, also where it tells each chain by its ends alone', () => {
  const guessed = chain({ job: 'big print', consumers: [consumer({ guess: guess('\u001b[2Jits name') })] });
  const others = Array.from({ length: 12 }, (_, n) => chain({ id: `bullmq:q${n}`, queue: `q${n}` }));
  for (const chains of [[guessed], [guessed, ...others]]) {
    assert.match(
      scanText(report(chains), { translate }),
      /Worker {2}printLabel +guessed.*\n +Guessed: \\u001b\[2Jits name\n.*`\/\/ @consumes "labels\/big print"` above worker\/main\.ts:5\n/,
    );
  }
  assert.match(scanText(report([guessed]), { translate: translator('zh-CN') }), /推测：.*\n.*如需确认/);
});

test('in an SQL file, the comment to write is an SQL one', () => {
  const guessed = chain({ producers: [producer({ ...at('db/notify.sql', 7), guess: guess() })] });
  assert.match(scanText(report([guessed]), { translate }), /`-- @enqueues labels\/print` above db\/notify\.sql:7/);
});

test('a guessed effect is marked, and a reason adds no markup to a hover', () => {
  const hostile = guess('<img src=x> [x](command:evil)');
  const scanned = report([
    chain({ producers: [producer({ guess: hostile })], effects: [effect('email', 'post.send', 20, { guess: guess() })] }),
  ]);
  assert.match(scanText(scanned, { translate }), /Steps +send email · 1 guessed/);
  assert.match(scanText(scanned, { translate, verbose: true }), /post\.send .*Guessed: the receiver/);
  const { hover } = editorAt(scanned, 'api/labels.ts');
  assert.match(hover, /sends an email \(guessed\)/);
  assert.doesNotMatch(new MarkdownIt({ html: true }).render(hover), /<img|href="command:evil/);
});

const notFollowed = [{ ...at('jobs/start.ts', 2), package: 'odd-jobs', files: 3 }];

test('an unknown job library is never answered with "no jobs"', () => {
  const text = scanText(report([], { notFollowed }), { translate });
  assert.match(text, /^Not followed\n +odd-jobs +jobs\/start\.ts:2 · .*imported in 3 files\n\nThe code imports odd-jobs, /);
  assert.doesNotMatch(text, /No background jobs were found/);
  assert.match(scanText(report([]), { translate }), /^No background jobs were found/);
  // The editor shows its welcome text only in a tree with no rows.
  assert.deepEqual(
    outline(report([], { notFollowed }), voice).rows.map(({ label, description }) => [label, description]),
    [['Not followed', 'odd-jobs']],
  );
});

test('beside chains, it is listed and counted, and a filter applies to it', () => {
  const scanned = report([chain()], { notFollowed });
  assert.match(scanText(scanned, { translate }), /odd-jobs[^]*1 chain · 1 library not followed/);
  assert.match(checkText(scanned, 0, { translate }), /Not followed\n +odd-jobs/);
  assert.doesNotMatch(scanText(scanned, { translate, filter: 'labels' }), /odd-jobs/);
  assert.match(scanText(scanned, { translate, filter: 'odd' }), /odd-jobs/);
});

test('SARIF names it in a warning, at its first import', () => {
  const checked = checkResult(report([], { notFollowed }), new Set(), true);
  const { runs } = JSON.parse(JSON.stringify(sarifLog(checked, { translate, version: '1.0.0', prefix: '' })));
  const [{ level, message, locations }] = runs[0].invocations[0].toolExecutionNotifications;
  assert.deepEqual([level, locations[0].physicalLocation.region.startLine], ['warning', 2]);
  assert.match(message.text, /^odd-jobs: a job library/);
});

test('a chain lists the unresolved sites that may enqueue it, and says where its triggers may be more', () => {
  const site = (file, queue) => ({ ...at(file, 3), role: 'producer', library: 'bullmq', queue, reason: guess().reason });
  const scanned = {
    ...report([chain({ producers: [producer({ moreTriggers: true })] })]),
    unresolved: [site('a.ts', 'lab*'), site('b.ts', 'mail')],
  };
  const [own, unresolved] = outline(scanned, voice).rows[0].children();
  assert.equal(own.children().at(-1).label, 'Further callers were not followed');
  assert.deepEqual([unresolved.label, ...unresolved.children().map(({ label }) => label)], ['Unresolved, may enqueue it', 'a.ts:3']);
});
