// The rows that tell of a caught error say which call they mean.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, textOf } from './scan';

const SET_STATE = `async function setState(state) {
  const saved = await pool.query('update runs set state = $1', [state]);
  if (!saved) throw new Error('Gone');
}`;

test('a catch that notes the failure through the same helper completes the job, and one that tries again does not', () => {
  const exitsOf = (state: string) =>
    chainIn(application(`try { await setState('done'); } catch { await setState('${state}'); }`, { files: SET_STATE })).exits;
  assert.deepEqual(
    exitsOf('failed').map(({ kind, allWork }) => `${kind} ${allWork}`),
    ['failure true'],
  );
  assert.equal(exitsOf('done'), undefined);
});

test('of two calls that are spelled the same, the one whose error is caught is named by its place', () => {
  const body = `try { await mailer.sendMail({ to: 'desk' }); } catch {}
    await mailer.sendMail({ to: 'guest' });`;
  assert.match(textOf(application(body)), /^mailer.sendMail fails \| the error is caught · of the call at worker.ts:3/m);
});

test('a step after a failure says that its own error is caught', () => {
  const body = `try { await pool.query('delete from drafts'); } catch { try { await mailer.sendMail({}); } catch {} }`;
  assert.match(textOf(application(body)), /mailer.sendMail \| only after a failure · its error is caught/);
});

test('a request says that some of its errors become a value, or that an unknown package is given them', () => {
  const files = `import { settle } from 'outcomes';
    async function list() { try { return await fetch('https://a.test'); } catch (error) { if (error.status === 401) return []; throw error; } }`;
  const body = `await list(); await settle(fetch('https://b.test')); await fetch('https://c.test');`;
  assert.deepEqual(
    chainIn(application(body, { files })).effects.map(({ partlyContained, handedTo }) => partlyContained ?? handedTo),
    [true, 'settle', undefined],
  );
});
