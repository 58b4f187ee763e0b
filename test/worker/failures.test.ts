import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, assertFindings, chainIn, scan } from './scan';

const exitsOf = (body: string, files = '') =>
  (chainIn(application(body, { files })).exits ?? []).map(({ kind, condition }) => `${kind} ${condition}`);

test('a try takes the failure only of a promise that it waits for', () => {
  assert.deepEqual(exitsOf('try { await mailer.sendMail({}); } catch {}'), ['failure mailer.sendMail']);
  assert.deepEqual(exitsOf('try { mailer.sendMail({}); } catch {}'), []);
  assert.deepEqual(exitsOf('try { return mailer.sendMail({}); } catch {}'), []);
  assert.deepEqual(exitsOf('try { await send(); } catch {}', 'function send() { return mailer.sendMail({}); }'), [
    'failure mailer.sendMail',
  ]);
});

test('a failure that is handed to a promise goes on from there', () => {
  const body = 'await new Promise((resolve, reject) => { mailer.sendMail({}).then(resolve, reject); });';
  assert.equal(chainIn(application(body)).effects[0]?.contained, undefined);
  assert.deepEqual(exitsOf(`try { ${body} } catch {}`), ['failure mailer.sendMail']);
});

test('Promise.allSettled takes failures, unless a throw follows', () => {
  const settle = 'const sends = job.data.to.map((to) => mailer.sendMail({ to })); const results = await Promise.allSettled(sends);';
  assert.deepEqual(exitsOf(settle), ['failure mailer.sendMail']);
  assert.deepEqual(exitsOf(`${settle} if (results.some(({ reason }) => reason)) throw new Error('failed');`), []);
});

test('the returns of the function that does the work are exits, also where it is handed its sender', () => {
  const files = `async function post(to) { await mailer.sendMail({ to }); }
    async function notify(data, send) { const { rows } = await pool.query('select 1'); if (!rows.length) return { ok: false }; await send(data.to); }`;
  assert.deepEqual(exitsOf('await notify(job.data, post);', files), ['return !rows.length']);
});

test('a return of a helper that only records an event is no exit', () => {
  const files = `import { PostHog } from 'posthog-node'; const events = new PostHog('');
    async function track(user) { if (!user) return; await events.capture({ user }); }`;
  assert.deepEqual(exitsOf(`await pool.query('delete from notes'); await track(job.data.user);`, files), []);
});

test('promises in a list that nothing waits for are dropped', () => {
  const pushed = (mark: string) => `const sends = []; sends.push(mailer.sendMail({})); ${mark}`;
  assertFindings('unawaited-work', application(pushed('/*warning*/')));
  assertFindings('unawaited-work', application(pushed('await Promise.all(sends);')));
});

test('an effect in a catch is marked, unless the same call also runs without a failure', () => {
  const marks = (body: string) =>
    chainIn(application(body, { files: `const tell = () => fetch('/');` })).effects.map(({ onFailure }) => onFailure);
  const guarded = 'try { await mailer.sendMail({}); } catch { await tell(); }';
  assert.deepEqual(marks(guarded), [undefined, true]);
  assert.deepEqual(marks(`${guarded} await tell();`), [undefined, undefined]);
});

test('a return that skips one of many items is no exit', () => {
  const files = 'async function greet(user) { if (!user.email) return; await mailer.sendMail({}); }';
  assert.deepEqual(exitsOf('for (const user of job.data.users) await greet(user);', files), []);
  assert.deepEqual(exitsOf('await greet(job.data.user);', files), ['return !user.email']);
});

test('a call whose failure is ignored, beside several writes, is not what the job is for', () => {
  const writes = ['a', 'b', 'c'].map((table) => `await pool.query('delete from ${table}');`).join(' ');
  assert.deepEqual(exitsOf(`${writes} try { await fetch('/', { method: 'POST' }); } catch {}`), []);
});

test('a chat message that only announces many writes has no exits', () => {
  const files = `async function announce() { if (!process.env.CHAT) return; await fetch('https://hooks.slack.com/x', { method: 'POST' }); }`;
  const writes = ['a', 'b', 'c', 'd'].map((table) => `await pool.query('delete from ${table}');`).join(' ');
  assert.deepEqual(exitsOf(`await announce(); ${writes}`, files), []);
  assert.deepEqual(exitsOf('await announce();', files), ['return !process.env.CHAT']);
});

test('a catch swallows the writes that it waits for, also beside one that it does not', () => {
  const body = `try { await pool.query('delete from notes'); mailer.sendMail({}); } catch (error) { console.log(error); }`;
  assert.equal(scan(application(body)).findings.filter(({ rule }) => rule === 'error-swallowed').length, 1);
});
