import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, textOf } from './scan';

const SEND = 'await mailer.sendMail({});';
const POST = `fetch('https://example.invalid', { method: 'POST' })`;

const chainOf = (body: string, files = '') => chainIn(application(body, { files }));
const exitsOf = (body: string, files = '') =>
  (chainOf(body, files).exits ?? []).map(({ kind, condition, skipped }) => `${kind} ${condition}${skipped ? ` > ${skipped.name}` : ''}`);

test('a return in a `finally` keeps every error, also one that the catch throws', () => {
  for (const rest of ['', `catch (error) { throw new Error('Not sent'); }`]) {
    const { effects, exits, throws } = chainOf(`try { ${SEND} } ${rest} finally { return 1; }`);
    assert.deepEqual([effects[0]?.contained, exits?.[0]?.kind, throws], [true, 'failure', undefined]);
  }
  assert.deepEqual(exitsOf(`try { ${SEND} } finally { console.log(1); } try { console.log(2); } finally { return 1; }`), []);
});

test('`Promise.any` may keep an error, so a check under it enforces nothing', () => {
  const files = `async function post() { if (!process.env.POST_KEY) throw new Error('No key'); await ${POST}; }`;
  const { effects, config } = chainOf('await Promise.any([mailer.sendMail({}), post()]);', files);
  assert.deepEqual(
    effects.map(({ handedTo }) => handedTo),
    ['Promise.any', 'Promise.any'],
  );
  assert.equal(config[0]?.enforced, undefined);
});

test('a `switch`, a `??` or a `?.` over the only effect is an exit', () => {
  const read = `const row = await pool.query('select * from loans');`;
  assert.deepEqual(exitsOf(`${read} switch (row.state) { case 'due': ${SEND} break; default: console.log(1); }`), [
    `return row.state !== 'due' > mailer.sendMail`,
  ]);
  assert.deepEqual(exitsOf(`${read} switch (row.state) { case 'due': ${SEND} break; default: throw new Error('Odd'); }`), []);
  assert.deepEqual(exitsOf(`${read} return row.receipt ?? (await mailer.sendMail({}));`), ['return row.receipt > mailer.sendMail']);
  const files = 'const post = process.env.POST_HOST ? nodemailer.createTransport({}) : undefined;';
  assert.deepEqual(exitsOf('await post?.sendMail({});', files), ['return !post > post.sendMail']);
});

test('`process.exit` is listed, whatever catch stands around it', () => {
  const text = textOf(application(`try { if (job.data.last) process.exit(1); } catch {} ${SEND}`));
  assert.match(text, /ends the process +process\.exit\(1\) \| if job\.data\.last/);
});

test('an exit names a step that its own branch would have come to', () => {
  const rest = `if (kind === 'online') await ${POST}; await pool.query('delete from readers');`;
  for (const check of [`if (kind === 'paper') { if (!ref) return; }`, `if (kind === 'paper' && !ref) return;`])
    assert.deepEqual(exitsOf(`const { kind, ref } = job.data; ${check} ${rest}`), [`return kind === 'paper' && !ref > pool.query`]);
});

test('a refused request that is only logged is an exit', () => {
  const refused = (reaction: string) => `const answer = await ${POST}; if (!answer.ok) { ${reaction} }`;
  assert.match(
    textOf(application(refused('console.error(answer.status);'))),
    /fetch fails \| an answer with an error status does not fail/,
  );
  for (const reaction of [`throw new Error('Refused');`, `await ${POST};`]) assert.deepEqual(exitsOf(refused(reaction)), [], reaction);
  const files = `async function post() { ${refused('return false;')} return true; }`;
  assert.deepEqual(exitsOf(`if (!(await post())) throw new Error('Refused');`, files), []);
});

test('a getter that throws until start-up has called its setter is among the throws', () => {
  const files = `import { hub } from './hub'; async function free() { await pool.query('delete from holds'); hub(); }
//- hub.ts
let current;
export function setHub(given) { current = given; }
export function hub() { if (!current) throw new Error('No hub yet'); return current; }`;
  assert.deepEqual(
    chainOf('await free();', files).throws?.map(({ name }) => name),
    ['Error: No hub yet'],
  );
});

test('an error that one catch hands on may be kept further out', () => {
  const stored = `let failure; try { ${SEND} } catch (error) { failure = error; } if (failure) throw failure;`;
  assert.equal(chainOf(`try { ${stored} } catch (error) { if (error.code !== 404) throw error; }`).exits?.[0]?.someErrors, true);
  const files = `function note(error) { console.error(error); throw error; } async function send() { await mailer.sendMail({}).catch(note); }`;
  assert.deepEqual(exitsOf('await Promise.allSettled([send()]);', files), ['failure mailer.sendMail']);
});

test('a result that a caller does not look at leads to no later throw', () => {
  const files = `async function send() { try { ${SEND} } catch { return null; } } async function tell() { await send(); }`;
  const body = `const all = await Promise.allSettled([tell()]); for (const one of all) if (one.status === 'rejected') throw one.reason;`;
  assert.deepEqual(exitsOf(body, files), ['failure mailer.sendMail']);
});

test('a comparison of two amounts is no check that the work was done', () => {
  const body = `const row = await pool.query('select * from parcels'); const tries = row.tries + 1;
if (tries >= row.limit) return;
await ${POST}; await pool.query('update parcels set tries = $1', [tries]);`;
  assert.equal(chainOf(body).idempotency, undefined);
});
