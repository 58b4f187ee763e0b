import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('a variable that decides whether a client gets an option is listed', () => {
  const files = `const options = { host: process.env.LEDGER_HOST };
    if (process.env.LEDGER_TLS === 'true') options.ssl = {};
    const ledger = new pg.Pool(options);`;
  const { config } = chainIn(application(`await ledger.query('delete from drafts');`, { files }));
  assert.deepEqual(config.map(({ name, required }) => `${name} ${required}`).sort(), ['LEDGER_HOST true', 'LEDGER_TLS false']);
});
