import assert from 'node:assert/strict';
import { test } from 'node:test';
import { message } from '../../src/model/message';
import { translator } from '../../src/model/translate';
import { stepsOf } from '../../src/reports/incident-steps';
import { outline } from '../../src/reports/outline/outline';
import { voiceOf } from '../../src/reports/outline/row';
import { scanText } from '../../src/reports/text';
import { placeText } from '../../src/reports/wording/chain';
import {
  after,
  at,
  chain,
  consumer,
  crowdedReport,
  effect,
  FOUR_TRIES,
  hostileReport,
  inWorker,
  producer,
  report,
  variable,
} from '../checklist/chains';

const translate = translator('en');
const top = (scanned, filter?, notes?) => outline(scanned, voiceOf(translate, placeText), filter, notes).rows;
const lines = (rows) => rows.map(({ label, description }) => [label, description].filter(Boolean).join(' | '));
const under = (row, ...labels) =>
  labels.reduce((rows, label) => rows.find((child) => child.label.startsWith(label)).children(), row.children());
const job = (name, more = {}) => chain({ id: `bullmq:labels/${name}`, job: name, producers: [producer({ retry: FOUR_TRIES })], ...more });

test('a queue with one job is one row, which tells the whole chain', () => {
  const rows = top(after);
  assert.deepEqual(lines(rows), ['labels / print → printLabel | ⚠ 3 · 4 tries · BullMQ', 'Unresolved | 2']);
  assert.deepEqual(lines(rows[0].children()), [
    'Producer  queueLabel | api/labels.ts:18',
    'Unresolved, may enqueue it | 1 · api/admin.ts:40 · none',
    'Worker  printLabel | worker/label.ts:12',
    'Retry  4 tries over 70 s | queue default · shared/queues.ts:9',
    'Payload | parcelId, size',
    'Steps | read database → send email → write database',
    'Config | 1 to look at, of 1 found',
    'Findings | 3 · A kept job blocks its id · The worker lacks a variable',
  ]);
  assert.deepEqual(lines(under(rows[0], 'Producer')), [
    'POST /parcels | queueLabel · api/parcels.ts:48 · not awaited',
    'POST /parcels/:id/reprint | queueLabel · api/parcels.ts:70',
  ]);
  assert.deepEqual(
    under(rows[0], 'Steps').map(({ label }) => label),
    ['read database  db.parcel.find', 'throws Error: no route', 'send email  mailer.send', 'write database  db.parcel.update'],
  );
});

test('queues start closed, and the policy that most jobs share is shown once', () => {
  const [queue] = top(report([job('print'), job('void'), job('audit', { producers: [producer()] })]));
  assert.ok(!queue.open);
  assert.deepEqual(lines(queue.children()), [
    'Retry  4 tries over 70 s | queue default · shared/queues.ts:9',
    'print → printLabel',
    'void → printLabel',
    'audit → printLabel | 1 try',
  ]);
  assert.ok(!lines(under(queue, 'print')).some((line) => line.startsWith('Retry')));
});

test('a job named at run time goes by its handler, and a missing end is named', () => {
  const [queue] = top(report([job('*', { producers: [producer()] }), job('void', { consumers: [] })]));
  assert.deepEqual(lines(queue.children()), ['printLabel | named at run time · 1 try', 'void | no worker found · 4 tries']);
});

test('a handler that is just called `handler` goes by its job', () => {
  const consumers = [consumer({ handler: { ...at('lambdas/print/index.ts', 3), name: 'handler' } })];
  assert.equal(top(report([chain({ consumers })]))[0].label, 'labels / print');
});

test('long names leave the queue as the label, so that the facts stay in sight', () => {
  const rows = top(report([chain({ queue: 'parcel-label-printing-queue', job: 'print-parcel-label-job' })]));
  assert.deepEqual(lines(rows), ['parcel-label-printing-queue | 1 try · print-parcel-label-job → printLabel · BullMQ']);
});

test('a worker says what starts it, and a schedule is in words', () => {
  const flags = [{ ...at('worker/main.ts', 4), name: 'RUN_LABELS', onByDefault: true }];
  const producers = [producer({ kind: 'schedule', schedule: { cron: '0 3 * * *', timeZone: 'UTC' } })];
  const [row] = top(report([chain({ producers, consumers: [consumer({ flags, processes: [], concurrency: 2 })] })]));
  assert.match(row.description, /^no entry point loads it · every day at 03:00 UTC/);
  assert.match(lines(row.children())[1], /starts by default; RUN_LABELS can stop it · 2 at a time$/);
});

test('config is ranked, grouped by prefix and folded', () => {
  const config = [
    variable('LABEL_MAIL', {
      kind: 'switch',
      required: false,
      default: 'off',
      example: { given: 'yes', value: 'smtp', at: at('.env.example', 2) },
    }),
    variable('PDF_STORE_URL'),
    variable('PDF_STORE_KEY'),
    variable('FONT', { readByWeb: true }),
    variable('REDIS_URL', { shared: true }),
  ];
  assert.deepEqual(lines(under(top(report([chain({ config })]))[0], 'Config')), [
    'LABEL_MAIL | seen only in the worker · switch · default "off" · .env.example: "smtp"',
    'PDF_STORE_* | 2 · seen only in the worker',
    'FONT | worker · no default',
    'Shared set-up | 1 · REDIS',
  ]);
});

test('among many switches, those whose values differ come first, and a product prefix is looked past', () => {
  const toggle = (name, value) => variable(name, { kind: 'switch', required: false, default: 'off', example: { given: 'yes', value } });
  const config = [
    ...[...'ABCDEF'].map((letter) => toggle(`APP_USE_${letter}`, 'off')),
    toggle('APP_MAIL', 'smtp'),
    ...['S3', 'PDF'].flatMap((part) => [...'ABCDE'].map((letter) => variable(`APP_${part}_${letter}`))),
    variable('APP_S3_A_FILE', { required: false }),
    variable('PORT', { side: 'request' }),
  ];
  const rows = under(top(report([chain({ config })]))[0], 'Config');
  assert.deepEqual(
    rows.map(({ label }) => label),
    ['APP_MAIL', 'Switches', 'APP_S3_*', 'APP_PDF_*', 'Read at request time'],
  );
  assert.match(rows[2].children()[0].description, /or from APP_S3_A_FILE/);
});

test('many steps are folded under the calls that lead to them', () => {
  const call = (name, line) => ({ ...at('worker/label.ts', line), name });
  const reads = [1, 2, 3, 4, 5, 6, 7, 8].map((n) =>
    effect('database', `find${n}`, n, { writes: false, path: [call('run', 13), call('load', 20)] }),
  );
  const effects = [...reads, effect('email', 'send', 30, { path: [call('run', 13)] })];
  const [row] = top(report([chain({ effects })]));
  assert.deepEqual(lines(under(row, 'Steps')), ['load | 8 steps · read database', 'send email  send | worker/label.ts:30']);
  assert.equal(under(row, 'Steps', 'load').length, 8);
});

test('producers that differ only in delay or key share one retry row', () => {
  const dedupeKey = { value: 'label-{id}', option: 'jobId', constant: false, origin: 'call' };
  const producers = [producer({ retry: FOUR_TRIES }), producer({ name: 'reprint', retry: { ...FOUR_TRIES, dedupeKey } })];
  const [row] = top(report([chain({ producers })]));
  assert.equal(lines(row.children()).filter((line) => line.startsWith('Retry')).length, 1);
  assert.ok(lines(under(row, 'Retry')).includes('jobId | label-{id} · for reprint · set on the call'));
});

test('a process goes by its service, and a payload by what its envelope holds', () => {
  const started = (name, source) => ({ ...at(name, 1), name, source, entry: 'main.ts', imports: [] });
  const consumers = [
    consumer({ processes: [started('Dockerfile', 'dockerfile'), started('jobs', 'compose'), started('start', 'script')] }),
  ];
  const fields = ['id', 'body', 'body.parcelId', 'body.size'].map((name) => ({ ...at('a.ts', 1), name, type: 'unknown' }));
  const [row] = top(report([chain({ consumers, producers: [producer({ payload: { fields, open: [] } })] })]));
  assert.match(row.description, /runs in jobs$/);
  assert.ok(lines(row.children()).includes('Payload | body { parcelId, size }, id'));
});

test('a search by symptom shows the triggers that match', () => {
  assert.deepEqual(lines(under(top(after, { text: 'reprint' })[0], 'Producer')), [
    'POST /parcels/:id/reprint | queueLabel · api/parcels.ts:70',
  ]);
});

test('the text tells many chains by their ends, and a filtered one in full', () => {
  const many = report([...'abcdefghijk'].map((letter) => job(`job-${letter}`)));
  assert.doesNotMatch(scanText(many, { translate }), /Payload/);
  assert.equal(scanText(many, { translate }).match(/Producer .*api\/labels.ts:18\n *Worker /g).length, 11);
  assert.match(scanText(many, { translate, filter: 'job-c' }), /Payload/);
});

test('a field is said not to be sent only where the whole payload is known', () => {
  const reads = [{ ...inWorker(3), name: 'size', required: true, type: 'string' }];
  const fields = (payload) => lines(under(top(report([chain({ reads, producers: [producer({ payload })] })]))[0], 'Payload'));
  assert.deepEqual(fields({ fields: [], open: [] }), ['size | string · sent by no producer that was found · read · no default']);
  assert.deepEqual(fields({ fields: [], open: [''] }), ['size | string · may be sent · read · no default']);
});

test('in a crowded chain every row opens code or unfolds, and the first level fits a screen', () => {
  const [row] = top(crowdedReport());
  assert.ok(row.children().length <= 12);
  (function visit({ label, place, children }) {
    assert.ok(place || children, label);
    children?.().forEach(visit);
  })(row);
});

test('filters: text from a route, file, findings, notes and changes', () => {
  const both = report([...after.chains, job('void', { queue: 'voids', producers: [] })], { findings: after.findings });
  const notes = [{ file: 'a.md', chain: 'bullmq:labels/void', title: 'A', status: 'open' }];
  const jobs = (filter) => top(both, filter, notes).map(({ chainId }) => chainId.split('/')[1]);
  assert.deepEqual(jobs({}), ['print', 'void']);
  for (const filter of [{ text: 'post REPRINT' }, { file: 'api/parcels.ts' }, { withFindings: true }])
    assert.deepEqual(jobs(filter), ['print']);
  for (const filter of [{ withNotes: true }, { changed: new Set(['bullmq:labels/void']) }]) assert.deepEqual(jobs(filter), ['void']);
});

test('notes show on their chain, and stay when it is gone', () => {
  const notes = [
    { file: 'a.md', chain: chain().id, title: 'Late labels', status: 'open' },
    { file: 'b.md', chain: 'bullmq:old/print', title: 'Lost labels', status: 'resolved' },
    { file: 'c.md', chain: undefined, title: 'c', status: '', problem: message('tree.unreadable') },
  ];
  const [row, orphans] = top(report([chain()]), {}, notes);
  assert.match(row.description, /note: open/);
  assert.deepEqual(lines(orphans.children()), ['Lost labels | resolved · old/print is gone', 'c | cannot be read']);
});

test('the text report lets no control character through, in either language', () => {
  for (const language of ['en', 'zh-CN']) {
    const text = scanText(hostileReport('a\u001b[2J\rb'), { translate: translator(language), verbose: true });
    assert.match(text, /a\\u001b\[2J\\rb/);
    assert.doesNotMatch(text, /[^\P{Cc}\n]/u);
  }
});

test('a harmless switch is not counted as config to look at', () => {
  const config = [variable('SIGNING_KEY', { missing: true }), variable('DUPLEX', { kind: 'switch', required: false, default: 'false' })];
  assert.ok(lines(top(report([chain({ config })]))[0].children()).includes('Config | 1 to look at, of 2 found'));
});

test('the picture of a payload that is passed on whole has the fields that the tree has', () => {
  const read = (name, more = {}) => ({ ...inWorker(14), name, required: false, type: 'unknown', ...more });
  const reads = [read('to'), read('subject', { possible: true })];
  const scanned = report([chain({ producers: [producer({ payload: { fields: [], open: [''] } })], reads })]);
  const fields = stepsOf(scanned.chains[0]).filter(({ stage }) => stage === 'payload');
  assert.deepEqual(
    fields.map(({ label }) => label),
    ['to', 'subject'],
  );
  assert.ok(lines(top(scanned)[0].children()).includes('Payload | to, subject'));
});
