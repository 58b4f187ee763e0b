import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { likelySection } from '../../src/extension/evidence/likely-section';
import { hoverText } from '../../src/extension/navigation/hover-text';
import { otherEnds, SiteIndex } from '../../src/extension/site-index';
import { nodesOf } from '../../src/extension/tree/nodes';
import { translator } from '../../src/model/translate';
import { voiceOf } from '../../src/reports/outline/row';
import { shortPlace } from '../../src/reports/wording/chain';
import { after, chain, hostileReport, producer, report } from '../checklist/chains';

const voice = voiceOf(translator('en'), shortPlace);
const hoverIn = (scanned, file) => {
  const index = new SiteIndex(scanned);
  return hoverText(index.sitesIn(file), index.findings, voice);
};

test('an enqueue inside a handler is an enqueue, and the rest of the handler leads back', () => {
  const call = { file: 'worker/label.ts', line: 20, column: 3, endLine: 20, endColumn: 40 };
  const index = new SiteIndex(report([chain(), chain({ id: 'bullmq:next', producers: [producer(call)], consumers: [] })]));
  assert.deepEqual(
    index.sitesAround({ ...call, column: 9 }).map(({ role }) => role),
    ['producer'],
  );
  assert.deepEqual(
    otherEnds(index.sitesAround({ ...call, line: 21 })).map(({ file }) => file),
    ['api/labels.ts'],
  );
  assert.deepEqual(index.sitesAround({ ...call, line: 43 }), []);
});

test('chains are offered from the cursor outwards', () => {
  const sentAt = (id, file, line) => chain({ id, producers: [producer({ file, line })], consumers: [] });
  const scanned = report([sentAt('far', 'api/users.ts', 3), sentAt('near', 'api/labels.ts', 3), sentAt('here', 'api/labels.ts', 9)]);
  const offered = (cursor) => new SiteIndex(scanned).nearestFirst(scanned.chains, cursor).map(({ id }) => id);
  assert.deepEqual(offered({ file: 'api/labels.ts', line: 9, column: 4 }), ['here', 'near', 'far']);
  assert.deepEqual(offered(undefined), ['far', 'near', 'here']);
});

test('lines that the worker runs are worker-time evidence, also in the file of the enqueue', () => {
  const service = chain({ reach: { 'api/labels.ts': [[30, 40]] } });
  assert.equal(likelySection(service, 'api/labels.ts', { line: 32, endLine: 33 }), 'worker-time');
  assert.equal(likelySection(service, 'api/labels.ts', { line: 15, endLine: 16 }), 'request-time');
});

test('the hover on an enqueue gives policy, payload, effects and a warning', () => {
  assert.deepEqual(
    hoverIn(after, 'api/labels.ts')
      .replace(/\(command:.*?\)/g, '')
      .split('  \n'),
    [
      '**labels / print** → `printLabel`',
      '4 tries, waiting 10, 20 and 40 s (queue default). Then the failed job is kept for 7 days; nothing listens.',
      'Sends `parcelId` and `size`. The worker sends an email and writes to the database.',
      'Config to look at: `SIGNING_KEY`.',
      '⚠ The worker needs `SIGNING_KEY`, which compose.yml:14 gives to `web` only. (1 more warning)',
      '[Go to worker] · [Open notes] · [Why is this linked?]',
    ],
  );
});

test('names from the workspace add no link or markup to a hover', () => {
  const name = '`) [x](command:evil) <img src=x> 100%\n# 队列';
  const html = new MarkdownIt({ html: true }).render(hoverIn(hostileReport(name), `src/${name}.ts`));
  const links = [...html.matchAll(/href="command:([\w.]+)\??([^"]*)"/g)];
  assert.deepEqual(
    links.map(([, command]) => command),
    ['jobtrail.goTo', 'jobtrail.openPanel', 'jobtrail.whyLinked'],
  );
  assert.deepEqual(JSON.parse(decodeURIComponent(decodeURIComponent(links[1][2]))), [`bullmq:${name}`]);
  assert.doesNotMatch(html, /<img|<h1/);
});

test('rows with the same label get ids of their own', () => {
  const [first, second] = nodesOf([{ label: 'Import' }, { label: 'Import' }], undefined);
  assert.notEqual(first.id, second.id);
});
