import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const files = `async function book(seat) {
  const { rows } = await pool.query('select * from seats');
  if (!rows[0]) return { problem: 'No seat' };
  if (rows[0].sold) return { note: 'Sold' };
  await pool.query('update seats set sold = true');
  return {};
}`;

const chainWith = (ending: string) => chainIn(application(`const { problem } = await book(job.data.seat); ${ending}`, { files }));
const exitsWith = (ending: string) => chainWith(ending).exits?.map(({ condition }) => condition);

test('a returned error that the handler fails with is no exit', () => {
  assert.deepEqual(exitsWith('if (problem) throw new Error(problem);'), ['rows[0].sold']);
  assert.deepEqual(exitsWith('return problem ? Promise.reject(problem) : 1;'), ['rows[0].sold']);
});

test('it is one where the handler may complete all the same', () => {
  const both = ['!rows[0]', 'rows[0].sold'];
  assert.deepEqual(exitsWith('if (problem && job.data.strict) throw new Error(problem);'), both);
  assert.deepEqual(exitsWith('try { if (problem) throw new Error(problem); } catch {}'), both);
});

test('a rejection that is returned is a throw', () => {
  const { throws } = chainWith('return problem ? Promise.reject(new Error("Not booked")) : 1;');
  assert.deepEqual(
    throws?.map(({ name, condition }) => `${name} if ${condition}`),
    ['Error: Not booked if problem'],
  );
});

test('a catch whose result the handler does not always throw for is an exit', () => {
  const failuresWith = (again: string, ending: string) => {
    const files = `async function ping() {
      try { await fetch('https://example.test', { method: 'POST' }); return {}; } catch (error) { return { problem: 'Down', again: ${again} }; }
    }`;
    const { exits = [] } = chainIn(application(`const result = await ping(); if (result.problem) { ${ending} }`, { files }));
    return exits.map(({ condition, someErrors }) => `${condition} ${someErrors}`);
  };
  const sorting = 'if (result.again) throw new Error();';
  assert.deepEqual(failuresWith('false', sorting), ['fetch undefined']);
  assert.deepEqual(failuresWith('error.status > 499', sorting), ['fetch true']);
  assert.deepEqual(failuresWith('true', sorting), []);
  assert.deepEqual(failuresWith('error.status > 499', `${sorting} throw new TypeError();`), []);
});
