import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { translator } from '../../src/model/translate';
import { blankNote, editNote } from '../../src/notes/edit';
import { readNote } from '../../src/notes/read';
import { buildChecklist } from '../../src/reports/checklist/build';
import { chainChanges } from '../../src/reports/checklist/changes';
import { encodePath } from '../../src/reports/checklist/phrase';
import { renderChecklist } from '../../src/reports/checklist/render';
import { incidentReport } from '../../src/reports/incident';
import { HOSTILE } from '../notes/scratch';
import {
  after,
  at,
  before,
  chain,
  consumer,
  crowdedReport,
  effect,
  finding,
  FOUR_TRIES,
  hostileReport,
  inWorker,
  producer,
  report,
  variable,
} from './chains';

const expected = (name) => readFileSync(join(__dirname, 'expected', name), 'utf8').trim();
const wording = (language = 'en') => ({ translate: translator(language), linkTo: encodePath });

function markdown(now, { base, language, previous, ...more } = {}) {
  const snapshot = (of) => ({ report: of, read: () => '' });
  const since = base && { ref: 'main', report: base, changes: chainChanges(snapshot(base), snapshot(now)) };
  return renderChecklist(
    buildChecklist({ report: now, since, ownersOf: () => undefined, testsOf: () => [], openNotes: [], ...more }),
    wording(language),
    previous,
  );
}

const plain = (text) =>
  text
    .replace(/ ?<!--.*?-->/g, '')
    .replace(/\[([^\] ]+)\]\(\S+?#L\d+\)/g, '$1')
    .trim();
const of = (one, more) => plain(markdown(report([one]), { chains: [one.id], ...more }));
const change = (from, to) => plain(markdown(report(to), { base: report(from), full: true }));

function assertOnlyText(text) {
  const tokens = new MarkdownIt({ html: true }).parse(text, {}).flatMap((token) => token.children ?? token);
  for (const token of tokens) {
    assert.ok(!['image', 'table_open'].includes(token.type), text);
    if (token.type.startsWith('html')) assert.match(token.content, /^<!-- [\w ,]+ -->\n?$/, text);
    if (token.type === 'link_open') assert.match(token.attrGet('href'), /^(src|worker|shared)\/.*#L\d+$/, text);
  }
  assert.doesNotMatch(text, /(?![\n\t])\p{Cc}/u);
}

test('a one-chain change fits on one screen, and every item names its code', () => {
  const text = markdown(after, {
    base: before,
    full: true,
    ownersOf: (file) => [file.startsWith('api') ? '@shop' : '@depot'],
    openNotes: [{ chain: chain().id, title: 'Labels never arrive', file: '.jobtrail/notes/labels.md' }],
  });
  assert.equal(plain(text), expected('one-chain.md'));
});

test('the review of that change has only the boxes that it causes', () => {
  assert.equal(plain(markdown(after, { base: before })), expected('review.md'));
});

test('a guessed link and a job library that is not followed are left open', () => {
  const guessed = chain({ producers: [producer({ retry: FOUR_TRIES, guess: { id: 'name', reason: { key: 'checklist.none' } } })] });
  const now = report([guessed], { notFollowed: [{ ...at('api/sms.ts', 1), package: 'kue', files: 1 }] });
  for (const options of [{ base: report([chain()]) }, { chains: [guessed.id] }]) {
    assert.match(
      plain(markdown(now, options)),
      /api\/labels.ts:18 to this chain is a guess[^]*The jobs of `kue` \(api\/sms.ts:1\) are not followed/,
    );
  }
});

test('an item that does not apply is left out', () => {
  assert.equal(of(chain()), '## labels / print\n\nNothing in its code calls for a check.');
  assert.equal(plain(markdown(report([chain()]))), 'No chain has an error or a warning.');
  assert.equal(
    plain(markdown(after, { base: after })),
    'As far as the scan follows the code, the changes since main touch no chain under review.',
  );
});

test('one fault at several places is one item', () => {
  const findings = [1, 2, 3, 4].map((line) => finding('secret-in-payload', at('a.ts', line), 'A token is stored.', { id: `f${line}` }));
  assert.match(plain(markdown(report([chain()], { findings }))), /A token is stored\. \(a.ts:1, a.ts:2, a.ts:3, a.ts:4\)/);
});

test('even a crowded chain stays short', () => {
  const lines = plain(markdown(crowdedReport())).split('\n');
  assert.ok(lines.length > 10 && lines.length < 26 && lines.every((line) => line.length < 330), lines.join('\n'));
});

const retried = [producer({ retry: FOUR_TRIES })];
const read = effect('database', 'db.find', 1, { writes: false });
for (const [question, one] of [
  [/Idempotency: with 4 tries, `pay` .* can run again/, chain({ producers: retried, effects: [effect('payment', 'pay', 3)] })],
  [
    /Does `idempotencyKey` .* prevent that/,
    chain({
      producers: retried,
      effects: [effect('payment', 'pay', 3)],
      idempotency: [{ ...inWorker(3), kind: 'key', name: 'idempotencyKey' }],
    }),
  ],
  [/Retries: there is one try \(library default\)/, chain({ effects: [effect('http', 'fetch', 3)] })],
  [
    /is tried without limit/,
    chain({ producers: [producer({ retry: { attempts: { value: null, unlimited: true, origin: 'library' } } })] }),
  ],
  [/gives the job one try, where another/, chain({ producers: [...retried, producer()] })],
  [/goes to `dead` .* which no worker here takes/, chain({ edges: [{ ...inWorker(2), kind: 'dead-letter', chain: 'bullmq:dead' }] })],
  [
    /Concurrency: 8 jobs run at once/,
    chain({ consumers: [consumer({ concurrency: 8 })], effects: [read, effect('database', 'db.save', 2)] }),
  ],
  [/Load: `send` .* runs in a loop/, chain({ effects: [effect('email', 'send', 2, { inLoop: true })] })],
  [/Visibility: .* `!parcel`/, chain({ exits: [{ ...inWorker(15), kind: 'return', condition: '!parcel' }] })],
  [
    /starts only if `RUN_LABELS`/,
    chain({ consumers: [consumer({ flags: [{ ...inWorker(1), name: 'RUN_LABELS', onByDefault: false }] })] }),
  ],
  [/served outside this workspace. Does that worker expect `parcelId`/, chain({ consumers: [], elsewhere: 'served' })],
])
  test(`it asks: ${question.source}`, () => assert.match(of(one), question));

test('an effect that is only possible raises no question', () => {
  assert.doesNotMatch(of(chain({ producers: retried, effects: [effect('payment', 'pay', 3, { possible: true })] })), /pay/);
});

test('a renamed queue strands its jobs, but a renamed job does not where the worker takes every name', () => {
  const renamed = change([chain()], [chain({ id: 'bullmq:tags/print', queue: 'tags' })]);
  assert.match(renamed, /Changed: name `labels \/ print` → `tags \/ print`[^]*no worker handles `labels \/ print` any more/);
  assert.equal(renamed.match(/^## /gm).length, 1);
  const job = { id: 'bullmq:labels/make', job: 'make' };
  assert.doesNotMatch(change([chain()], [chain(job)]), /no worker handles/);
  assert.match(change([chain()], [chain({ ...job, consumers: [consumer({ dispatch: 'name' })] })]), /no worker handles/);
});

test('a removed schedule, a new variable, a dropped field and a new type are deploy warnings', () => {
  assert.match(change([chain({ producers: [producer({ kind: 'schedule' })] })], []), /the chain is removed[^]*schedule stays stored/);
  assert.match(change([chain()], [chain({ config: [variable('FONT_DIR')] })]), /Deploy: the worker now needs `FONT_DIR`/);
  const ungiven = variable('FONT_DIR', { missing: true, deployments: [{ deployment: 'compose.yml', process: 'worker', given: 'no' }] });
  assert.match(change([chain()], [chain({ config: [ungiven] })]), /gets no value in `compose.yml`/);
  const reads = [{ ...inWorker(14), name: 'parcelId', required: true, type: 'unknown' }];
  const sending = (...fields) => [producer({ payload: { fields, open: [] } })];
  assert.match(change([chain({ reads })], [chain({ producers: sending() })]), /Rollback: new jobs lack `parcelId`.* would get `undefined`/);
  const retyped = chain({ reads, producers: sending({ ...at('a.ts', 1), name: 'parcelId', type: 'string' }) });
  assert.match(change([chain({ reads })], [retyped]), /hold `parcelId` as `number`, and new ones as `string`/);
});

test('old jobs are not said to lack a field where their payload is not fully known', () => {
  const producers = [producer({ payload: { fields: [], open: [''] } })];
  const text = change(
    [chain({ producers })],
    [chain({ producers, reads: [{ ...inWorker(2), name: 'size', required: true, type: 'string' }] })],
  );
  assert.match(text, /the worker now reads the field `size`/);
  assert.doesNotMatch(text, /Deploy/);
});

test('ticks and answers survive moved lines and another language, but not changed facts', () => {
  const previous = markdown(after, { base: before, full: true })
    .replaceAll('- [ ]', '- [x]')
    .replace(/Lost job.*/, '$&\n  A nightly sweep does.');
  const moved = JSON.parse(JSON.stringify(after), (key, value) => (/^(line|endLine)$/.test(key) ? value + 7 : value));
  const again = markdown(moved, { base: before, full: true, previous, language: 'zh-CN' });
  assert.doesNotMatch(again, /- \[ \]/);
  assert.match(again, /任务丢失.*\n {2}A nightly sweep does\./);

  const renamed = JSON.parse(JSON.stringify(after).replaceAll('"size"', '"format"'));
  const open = markdown(renamed, { base: before, full: true, previous })
    .split('\n')
    .filter((line) => line.startsWith('- [ ]'));
  assert.deepEqual(
    open.map((line) => /\] (\w+)/.exec(line)[1]),
    ['Deploy', 'Rollback'],
  );
});

test('what two jobs of one worker share is asked once', () => {
  const one = chain({ effects: [effect('http', 'fetch', 3)] });
  const text = plain(markdown(report([one, { ...one, id: 'bullmq:labels/b', job: 'b' }]), { chains: [one.id, 'bullmq:labels/b'] }));
  assert.equal(text.match(/Retries:/g).length, 1);
  assert.match(text, /2 items listed above apply/);
});

test('chains that only one edit of shared code touches are named, not repeated', () => {
  const jobs = report(['a', 'b', 'c', 'd'].map((job) => chain({ id: `bullmq:labels/${job}`, job })));
  const edited = [{ ...at('worker/dispatch.ts', 3), name: 'dispatch' }];
  const changes = new Map(jobs.chains.map((one) => [one.id, { before: one, after: one, edited, differences: [] }]));
  const text = markdown(jobs, { since: { ref: 'main', report: jobs, changes }, full: true });
  assert.equal(text.match(/^## /gm).length, 1);
  assert.match(text, /## 4 chains, since main[^]*Chains: `labels \/ a` · `labels \/ b` · `labels \/ c` · `labels \/ d`/);
});

test('a new default for many chains is one section, which asks only what the change raises', () => {
  const jobs = (value) =>
    ['a', 'b', 'c', 'd'].map((job) =>
      chain({
        id: `bullmq:labels/${job}`,
        job,
        producers: [producer({ retry: { attempts: { value, origin: 'library' } } })],
        effects: job === 'b' ? [effect('payment', 'pay', 20)] : [],
      }),
    );
  assert.deepEqual(change(jobs(2), jobs(6)).split('### ').slice(1), [
    'Check\n' +
      '- [ ] Retries: a job now gets 6 tries, where it got 2 tries. Is its work still wanted that late?\n' +
      '- [ ] `labels / b` · Idempotency: with 6 tries, `pay` (worker/label.ts:20) can run again, with no key or done-check near it. ' +
      'Is a second run harmless?',
  ]);
});

test('a field that both ends rename is told as one change', () => {
  const naming = (name) =>
    chain({
      producers: [producer({ payload: { fields: [{ ...at('a.ts', 1), name, type: 'number' }], open: [] } })],
      reads: [{ ...inWorker(14), name, required: true, type: 'number' }],
    });
  assert.match(change([naming('parcelId')], [naming('id')]), /^Changed: payload field `parcelId` → `id`$/m);
});

test('a call whose every implementation sends is asked about by its own name', () => {
  const path = [{ ...at('worker/label.ts', 30), name: 'deliver' }];
  const effects = ['smtp', 'ses'].map((name, order) => effect('email', name, 5, { file: `${name}.ts`, order, path, possible: true }));
  assert.match(of(chain({ producers: retried, effects })), /Idempotency: with 4 tries, `deliver` \(worker\/label.ts:30\) can run again/);
});

test("a removal, an empty batch, and the dispatcher's own exits and throws raise no question", () => {
  const exit = (place, condition) => ({ ...place, path: [], kind: 'return', condition });
  const text = of(
    chain({
      producers: retried,
      effects: [effect('database', 'db.label.deleteMany', 20)],
      exits: [exit(at('worker/main.ts', 6), '!job.name'), exit(at('worker/label.ts', 14), 'labels.length === 0')],
      throws: [{ ...at('worker/main.ts', 7), path: [], name: 'Error: unknown job', order: 0 }],
    }),
  );
  assert.deepEqual(text.match(/(?<=\] )[\w ]+(?=:)/g), ['Last try']);
});

test('names, paths and notes that hold markup stay text', () => {
  for (const text of [
    ...HOSTILE,
    HOSTILE.join(' '),
    '\\`<b>`',
    '- a\n\n    <b>x</b>',
    '- ```\n  x\n```\n<b>\n```',
    'a|b\n-|-\n`x|<b>`|y',
    '> ~~~\n<b>',
  ]) {
    const hostile = hostileReport(text);
    const [one] = hostile.chains;
    const openNotes = [{ chain: one.id, title: text, file: `src/${text}.md` }];
    const checklist = markdown(hostile, { base: report([]), openNotes, ownersOf: (file) => [file, text] });
    assertOnlyText(checklist);
    assert.deepEqual([checklist.match(/^## /gm).length, checklist.match(/^- \[x\]/gm)], [1, null]);

    const { note } = readNote(
      editNote(blankNote(one.id, text, 'en'), [
        { kind: 'set', part: 'retries', base: '', value: text },
        { kind: 'suggest', verdict: text },
        { kind: 'pin', pin: { section: 'retries', label: text, quote: text } },
        { kind: 'pin', pin: { kind: 'record', section: 'retries', label: text, quote: `${text} [a:1](//example.invalid#L1)` } },
      ]),
    );
    const current = { ...note, file: '.jobtrail/notes/a.md', ticked: [], lost: [], stateOf: () => ({ state: 'excerpt' }) };
    const published = (file) => ({ commit: 'c0ffee', isPushed: true, url: encodePath(file) });
    assertOnlyText(incidentReport({ chain: one, findings: hostile.findings, note: current }, translator('en'), published));
  }
});
