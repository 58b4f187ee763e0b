import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const FILES = `import { ledger } from './ledger'; import { seal } from './seal';
//- settings.ts
export const settings = { key: process.env.SEAL_KEY, salt: process.env.SEAL_SALT };
//- ledger.ts
import pg from 'pg';
if (!process.env.LEDGER_URL) throw new Error('No address');
export const ledger = new pg.Pool({ connectionString: process.env.LEDGER_URL });
//- seal.ts
import { settings } from './settings';
const key = settings.key;
if (!key) throw new Error('No key');
export const seal = async (text) => [text, key, settings.salt];`;

test('a check at the top of a file makes a variable required, also where a client is made with it', () => {
  const { config } = chainIn(application(`await ledger.query('delete from drafts'); await seal('');`, { files: FILES }));
  assert.deepEqual(config.map(({ name, enforced = false }) => `${name} ${enforced}`).sort(), [
    'LEDGER_URL true',
    'SEAL_KEY true',
    'SEAL_SALT false',
  ]);
});

test('so does a second check, after one that throws for another variable', () => {
  const files = `import { post } from './post';
//- post.ts
const [host, key] = [process.env.POST_HOST, process.env.POST_KEY];
if (!host) throw new Error('No host');
if (!key) throw new Error('No key');
export const post = () => fetch(host, { headers: { key } });`;
  const { config } = chainIn(application(`await post();`, { files }));
  assert.deepEqual(config.map(({ name, enforced = false }) => `${name} ${enforced}`).sort(), ['POST_HOST true', 'POST_KEY true']);
});
