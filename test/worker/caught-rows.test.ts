// The rows that tell of a caught error say which call they mean.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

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
