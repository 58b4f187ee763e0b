// Small edits with large consequences.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { app, HEAD, PACKAGE, review, SAVE, type Files } from './kiln';
import { boxes } from './reviews';

const SEND = 'await mailer.sendMail({ to: job.data.id });';

test('a new job that deletes a row is asked what happens if a later step fails', () => {
  const text = review({ 'package.json': PACKAGE }, app('await db.pot.delete({ where: { id: job.data.id } });\nawait db.shelf.update({});'));
  assert.match(text, /If `db.shelf.update` .* fails, the rows are gone already/);
});

test('a field that a schema begins to require is asked about', () => {
  const version = (glaze: string): Files =>
    app('', 'JSON.parse(id)', {
      'worker.ts': `${HEAD}import { z } from 'zod';\nconst Firing = z.object({ id: z.string(), glaze: ${glaze} });
        new Worker('kiln', async (job) => { const { id, glaze } = Firing.parse(job.data); await db.pot.update({ id, glaze }); });`,
    });
  const [loose, strict] = [version('z.string().optional()'), version('z.string()')];
  assert.match(review(loose, strict), /Deploy: the schema .* now requires `glaze`, which was optional/);
  assert.deepEqual(boxes(review(strict, loose)), []);
});

test('a new look-up that keeps an email back is asked about, though a log says why', () => {
  const exit = "if (await db.complaint.count({ where: { id: job.data.id } }) > 2) { console.log('unhappy'); return; }";
  assert.match(review(app(SEND), app(`${exit}\n${SEND}`)), /Condition of `mailer.sendMail`.* now skipped if/);
});

test('a new return from a loop holds back the email after it', () => {
  const exit = 'for (const shelf of await db.shelf.findMany()) { if (shelf.heat > 900) return; }';
  assert.match(review(app(SEND), app(`${exit}\n${SEND}`)), /now skipped if `shelf.heat > 900`/);
});

test('a test that held back only an update is told without a box when it goes', () => {
  const text = review(app(`if (job.data.id > 9) return;\n${SAVE}`), app(SAVE));
  assert.match(text, /^Changed: .*no longer skipped if `job.data.id > 9`/m);
  assert.deepEqual(boxes(text), []);
});

test('a new enqueue for rows that are deleted first is asked about, and names its job', () => {
  const version = (table: string, more: string): Files =>
    app(`const pots = await db.pot.findMany();\nawait db.${table}.deleteMany();\n${more}`);
  const print = "for (const pot of pots) await labels.add('print', { id: pot.id });";
  assert.match(review(version('pot', ''), version('pot', print)), /with an enqueue of `labels[^]*does another run still find them/);
  assert.doesNotMatch(review(version('shelf', ''), version('shelf', print)), /still find them/);
});

test('a new throw comes after an email only where one run can meet both', () => {
  const THROW = "if (job.data.id > 99) throw new Error('Too many');";
  const asked = (work: string): string => review(app(work.replace(THROW, '')), app(work));
  assert.match(asked(`${SEND}\n${THROW}`), /is new, and comes after `mailer.sendMail`/);
  assert.doesNotMatch(asked(`if (job.data.id < 9) { ${SEND} return; }\n${THROW}\n${SAVE}`), /comes after/);
  assert.doesNotMatch(asked(`if (job.data.id < 9) { ${SEND} } else {\n${THROW}\n${SAVE} }`), /comes after/);
  const sent = `const sent = ${SEND}`;
  assert.doesNotMatch(review(app(sent), app(`${sent}\nif (sent.error) throw new Error('Not sent');`)), /comes after/);
});

test('a new job is not asked about an insert that skips duplicates, or about removing its own rows', () => {
  for (const work of [
    `await db.lid.createMany({ data: [], skipDuplicates: true });\n${SAVE}`,
    `const { id } = await db.lock.upsert({});\n${SAVE}\nawait db.lock.delete({ where: { id } });`,
  ])
    assert.deepEqual(boxes(review({ 'package.json': PACKAGE }, app(work))), []);
});

test('one new fault in several jobs of a file has one box', () => {
  const version = (wrap: (work: string) => string): Files =>
    app(`if (job.name === 'fire') { ${wrap(SAVE)} }\nif (job.name === 'cool') { ${wrap('await db.shelf.update({});')} }`, '{ id }', {
      'cool.ts': "import { kiln } from './api';\nexport const cool = (id) => kiln.add('cool', { id }, { attempts: 3 });",
    });
  const asked = boxes(
    review(
      version(String),
      version((work) => `try { ${work} } catch (error) { console.error(error); }`),
    ),
  );
  assert.equal(asked.length, 1);
  assert.match(asked[0], /This catch ends normally.* Likewise at worker.ts/);
});

test('a new call of an old function is not said to do what that does only for some callers', () => {
  const asked = (body: string): string => {
    const more = { 'pots.ts': `${HEAD}export async function change(pot) { ${body} }` };
    return review(
      app(SAVE, '{ id }', more),
      app(`${SAVE}\nawait (await import('./pots')).change(await db.pot.findFirst());`, '{ id }', more),
    );
  };
  const send = "if (pot.state === 'sold') await mailer.sendMail({ to: pot.buyer });";
  assert.doesNotMatch(asked(`await db.shelf.update({}); ${send}`), /now sends an email/);
  assert.match(asked(send), /now sends an email/);
});

test('schedules that go together share a box', () => {
  const clock = (code: string): Files => app(SAVE, '{ id }', { 'clock.ts': `import { kiln, labels } from './api';\n${code}` });
  const repeat = "{ repeat: { pattern: '0 3 * * *' } }";
  const asked = boxes(review(clock(`await kiln.add('fire', { id: 1 }, ${repeat});\nawait labels.add('print', {}, ${repeat});`), clock('')));
  assert.equal(asked.length, 1);
  assert.match(asked[0], /each lose a schedule/);
});
