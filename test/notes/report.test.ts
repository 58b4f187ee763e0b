import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { translator } from '../../src/model/translate';
import { blankNote, editNote } from '../../src/notes/edit';
import { Notebook } from '../../src/notes/notebook';
import { readNote } from '../../src/notes/read';
import { explain } from '../../src/records/explain';
import { readRecords } from '../../src/records/read';
import { findingsOf } from '../../src/reports/checklist/subject';
import { accountOf } from '../../src/reports/explanation';
import { accountMarkdown } from '../../src/reports/explanation-formats';
import { incidentReport } from '../../src/reports/incident';
import { publishedFiles, webAddress } from '../../src/reports/incident-links';
import { layoutOf } from '../../src/workspace/layout';
import { after, at, chain, crowdedReport } from '../checklist/chains';
import { repository } from '../checklist/repository';
import { investigate } from './investigation';
import { write } from './scratch';

const FILE = '.jobtrail/notes/a.md';
const exported = (incident, published = () => undefined) => incidentReport({ findings: [], ...incident }, translator('en'), published);

function noteWith(edits, more = {}) {
  const { note } = readNote(editNote(blankNote(chain().id, 'Labels never arrive', 'en'), edits));
  return { ...note, file: FILE, ticked: [], lost: [], stateOf: assert.fail, ...more };
}
const saying = (text) => noteWith([{ kind: 'set', part: 'worker-time', base: '', value: text }]);

test('the report holds the ticked steps in order, the verdict and the evidence', () => {
  const anchor = { file: 'worker/sign.ts', line: 2, fingerprint: '0' };
  const note = noteWith(
    [
      { kind: 'suggest', verdict: 'worker-config' },
      { kind: 'set', part: 'worker-time', base: '', value: 'It **throws** in `sign<T>`.' },
      { kind: 'pin', pin: { section: 'worker-time', label: 'sign', quote: 'const key = env.SIGNING_KEY;', anchor } },
    ],
    {
      ticked: ['effect:mailer.send@worker/label.ts', 'config:SIGNING_KEY', 'trigger:POST /parcels'],
      lost: ['worker:old@x.ts'],
      stateOf: () => ({ state: 'changed', place: at('worker/sign.ts', 6) }),
    },
  );
  assert.equal(exported({ chain: after.chains[0], findings: after.findings, note }), readFileSync(join(__dirname, 'incident.md'), 'utf8'));
});

test('where nothing points at a route, the report says that it gives a default', () => {
  const text = exported({ chain: crowdedReport().chains[0] });
  assert.match(text, /## A default route\n\nThis is a default: the first of \d+ routes/);
  assert.deepEqual(text.match(/(?<=^\d\. )\w+/gm), ['Trigger', 'Enqueue', 'Queue', 'Worker', 'Retries', 'Effect']);
  assert.match(exported({ chain: chain() }), /## The smallest chain\n\nNo step is ticked\. This is the only route/);
});

test("the route of the shop's invoice follows the evidence", async (t) => {
  const shop = await investigate(t, 'example', 'bullmq:orders/write-invoice');
  const findings = findingsOf(shop.report(), shop.chain().id);
  const route = (clues) =>
    /follows (.*)\.\n\n1\. Trigger: `(.*?)`.*\n2\. Enqueue: `(\w+)`/.exec(exported({ chain: shop.chain(), ...clues }))?.slice(1);
  const reissue = ['POST /orders/:id/invoice', 'reissueInvoice'];
  async function filed(data, language) {
    const record = {
      id: '1',
      name: 'write-invoice',
      data,
      opts: { attempts: 3, backoff: { type: 'exponential', delay: 500 } },
      attemptsMade: 3,
      failedReason: 'no',
    };
    const { groups } = await explain(readRecords(JSON.stringify(record)), {
      report: shop.report(),
      sourceFiles: [],
      declaredPayload: () => [],
    });
    const quote = accountMarkdown(accountOf(groups[0], shop.report()), {
      translate: translator(language),
      linkTo: (file) => `../../${file}`,
    });
    return noteWith([{ kind: 'pin', pin: { kind: 'record', section: 'worker-time', label: 'record', quote } }]);
  }

  assert.deepEqual(route({ findings }), ['a finding', ...reissue]);
  assert.deepEqual(route({ trigger: 'trigger:POST /orders/:id/invoice' }), ['the chosen trigger', ...reissue]);
  for (const language of ['en', 'zh-CN'])
    assert.deepEqual(route({ note: await filed({ orderId: 'o1' }, language) }), ['the filed record', ...reissue]);

  // What happened counts for more than what the code suggests, and a person's choice for more than either.
  const note = await filed({ orderId: 'o1', currency: 'eur' }, 'en');
  assert.deepEqual(route({ findings, note }), ['the filed record', 'POST /orders', 'placeOrder']);
  assert.deepEqual(route({ findings, note, trigger: 'trigger:POST /orders/:id/invoice' }), ['the chosen trigger', ...reissue]);
});

test('the steps at which a fault lies are part of the route', () => {
  assert.match(exported({ chain: after.chains[0], findings: after.findings }), /^\d\. Config: `SIGNING_KEY`/m);
});

test('fenced blocks stay apart, with or without a line between them', () => {
  const note = saying('```\nfirst\n```\n~~~\nsecond\n~~~\n```\nthird\n```');
  const fences = new MarkdownIt().parse(exported({ note }), {}).filter(({ type }) => type === 'fence');
  assert.deepEqual(
    fences.map(({ content }) => content),
    ['first\n', 'second\n', 'third\n'],
  );
});

test('links lead to the commit on the remote, except into files that have changed', (t) => {
  const files = { 'app/api/labels.ts': 'a\n', 'app/worker/label.ts': 'b\n', 'app/[id]/route.ts': 'c\n' };
  const { root, git } = repository(t, files);
  const app = join(root, 'app');
  const note = saying('Start at [\\[id\\]/route.ts:7](../../%5Bid%5D/route.ts#L7).');
  const report = () =>
    exported(
      { chain: chain(), note },
      publishedFiles(layoutOf([app]), (file) => new Notebook([app]).textOf(file)),
    );
  assert.doesNotMatch(report(), /\]\(|Commit/);
  assert.match(new MarkdownIt().render(report()), /Start at \[id\]\/route.ts:7\./);

  git('remote', 'add', 'origin', 'https://robot:hunter2@git.example.invalid/parcels/labels.git');
  write(root, { 'app/worker/label.ts': '\nb\n' });
  const start = `https://git.example.invalid/parcels/labels/blob/${git('rev-parse', 'HEAD')}/app`;
  assert.deepEqual(new Set(report().match(/(?<=\]\()[^)]+/g)), new Set([`${start}/api/labels.ts#L18`, `${start}/%5Bid%5D/route.ts#L7`]));
  assert.match(
    report(),
    /- Commit: `[\da-f]{12}`, which is not pushed yet.*\n- Not linked, being changed since that commit: `worker\/label.ts`/,
  );
  git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  assert.match(report(), /- Commit: `[\da-f]{12}`\n/);
});

test('a remote gives its host and path to a link, and nothing else', () => {
  for (const [remote, expected] of [
    ['git@github.com:parcels/labels.git', 'https://github.com/parcels/labels/blob/c'],
    ['ssh://git@ssh.github.com:443/parcels/labels', 'https://github.com/parcels/labels/blob/c'],
    ['https://oauth2:hunter2@gitlab.example.invalid:8443/a/b/c.git/', 'https://gitlab.example.invalid:8443/a/b/c/-/blob/c'],
    ['https://hunter2@bitbucket.org/parcels/labels.git?token=hunter2', 'https://bitbucket.org/parcels/labels/src/c'],
    ['https://robot:12/hunter2@example.invalid/a/b'],
    ['https://robot:12/a#hunter2@example.invalid/a/b'],
    ['https://example.invalid/a)(b'],
    ['work:parcels/labels'],
    ['../labels.git'],
    ['C:\\repositories\\labels'],
    ['file:///srv/labels.git'],
  ]) {
    assert.equal(webAddress(remote, 'c'), expected, remote);
  }
});
