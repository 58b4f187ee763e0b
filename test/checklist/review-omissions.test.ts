// What a change leaves out: a field that is no longer used, an option that is not repeated. And code that no handler calls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { app, HEAD, review, SAVE } from './kiln';
import { edited } from './reviews';

const PAINT = 'async function paint({ id, glaze }) { await db.pot.update({ where: { id }, data: { glaze } }); }';

test('a field that the worker stops passing on is asked about while it is still sent', () => {
  const before = app(`${PAINT}\nawait paint({ id: job.data.id, glaze: job.data.glaze });`, '{ id, glaze }');
  const after = edited(before, [[', glaze: job.data.glaze', '']]);
  assert.match(review(before, after), /Payload: the worker no longer takes `glaze` from the job .* still sends it/);
  assert.doesNotMatch(review(before, edited(after, [["'fire', { id, glaze }", "'fire', { id }"]])), /no longer takes/);
  assert.doesNotMatch(review(before, edited(before, [['{ id: job.data.id, glaze: job.data.glaze }', 'job.data']])), /no longer takes/);
  assert.doesNotMatch(review(app(`${SAVE} console.log(job.data.glaze);`, '{ id, glaze }'), app(SAVE, '{ id, glaze }')), /no longer takes/);
});

test('a field that goes with the call that used it has no box', () => {
  const version = (work: string): Record<string, string> => app(work + SAVE, '{ id, glaze }');
  assert.doesNotMatch(review(version('await check(job.data.glaze);'), version('')), /no longer takes/);
});

test('a renamed field is asked about where the payload is not fully followed', () => {
  const version = (read: string, sent: string): Record<string, string> =>
    app(`await db.pot.update({ data: { finish: job.data.${read} } });`, `{ ...JSON.parse(id), ${sent}: 1 }`);
  assert.match(review(version('tint', 'tint'), version('coat', 'coat')), /the worker now reads `coat` .* and no longer `tint`/);
  assert.doesNotMatch(review(version('tint', 'size'), version('coat', 'size')), /Deploy/);
});

test('a further enqueue that lacks the options of the others is asked about', () => {
  const further = (options: string): Record<string, string> =>
    app(SAVE, '{ id }', {
      'again.ts': `import { kiln } from './api';\nexport const again = (id) => kiln.add('fire', { id }, ${options});`,
    });
  assert.match(review(app(SAVE), further('{}')), /Options: the new enqueue \(again.ts:2\) goes without .*: 3 tries/);
  for (const options of ['{ attempts: 1 }', '{ attempts: 2 }', '{ ...JSON.parse(id) }'])
    assert.doesNotMatch(review(app(SAVE), further(options)), /Options:/);
  assert.doesNotMatch(review(app(SAVE), edited(app(SAVE), [[', { attempts: 3 }', '']])), /Options:/);
});

for (const listener of ["'failed', report", "'completed', (job) => report(job)"]) {
  test(`an edit to the shared listener of ${listener} touches the chain`, () => {
    const before = app(SAVE, '{ id }', {
      'worker.ts': `${HEAD}import { report } from './report';\nconst worker = new Worker('kiln', async (job) => { ${SAVE} });\nworker.on(${listener});`,
      'report.ts': 'export function report(job) { console.error(job.id); }\nexport function other() { return 1; }',
    });
    assert.match(review(before, edited(before, [['error(job.id)', 'error(job.name)']])), /edits `report` .* in one chain \(`kiln/);
    assert.match(review(before, edited(before, [['return 1', 'return 2']])), /touch no chain/);
  });
}
