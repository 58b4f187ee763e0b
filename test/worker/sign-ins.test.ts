// A helper's early return is no end of the job where the job goes on.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const TOKENS = `
async function tokenFor(shop) {
  if (shop.token) { if (shop.until > Date.now()) return shop.token; }
  const token = await fetch('https://shop.test/tokens', { method: 'POST' });
  await pool.query('update shops set token = $1', [token]);
  return token;
}`;
const SAVE = `await pool.query('update orders set body = $1', [1]);`;

test('the request for a token is not what the job is for, and stands under its condition', () => {
  const body = `const token = await tokenFor(job.data.shop);
    if (!token) return;
    const orders = await fetch('https://shop.test/orders', { headers: { token } });
    if (!orders) return;
    ${SAVE}`;
  const { exits, effects } = chainIn(application(body, { files: TOKENS }));
  assert.deepEqual(
    exits.map(({ condition, skipped }) => `${condition} ${skipped.name}`),
    ['!token pool.query', '!orders pool.query'],
  );
  assert.deepEqual(effects[0].conditions, ['!(shop.token && shop.until > Date.now())']);
});

test('a return from inside two branches of a helper is no exit where a write follows', () => {
  assert.equal(chainIn(application(`await tokenFor(job.data.shop); ${SAVE}`, { files: TOKENS })).exits, undefined);
});

test('such a return is an exit where the helper gives up', () => {
  const files = TOKENS.replace('return shop.token;', 'return;');
  assert.equal(chainIn(application(`if (await tokenFor(job.data.shop)) ${SAVE}`, { files })).exits.length, 1);
});
