import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const configOf = (body: string, files: string) =>
  chainIn(application(body, { files }))
    .config.map(({ name, required, enforced }) => `${name}${enforced ? ' enforced' : required ? ' required' : ''}`)
    .sort();

test("a key that is put on a package's shared client, through variables, counts for its other classes", () => {
  const files = `import Sdk from 'sib-api-v3-sdk';
const shared = Sdk.ApiClient.instance;
const login = shared.authentications['api-key'];
login.apiKey = process.env.POST_KEY;
const post = new Sdk.TransactionalEmailsApi();`;
  assert.deepEqual(configOf('await post.sendTransacEmail({});', files), ['POST_KEY required']);
});

test("so does the set-up of an unknown package's client", () => {
  const files = `import { words } from 'word-service'; words.init({ token: process.env.WORDS_TOKEN ?? '' });`;
  assert.deepEqual(configOf('await words.translate(job.data.text);', files), ['WORDS_TOKEN']);
});

test('a reader that throws for a variable enforces it, whatever it makes of the value', () => {
  for (const result of [`Buffer.from(raw, 'hex')`, `raw.split(',')`]) {
    const files = `function load(name) { const raw = process.env[name]; if (!raw) throw new Error('Unset'); return ${result}; }
const seal = load('SEAL_KEY');`;
    assert.deepEqual(configOf('await mailer.sendMail({ seal });', files), ['SEAL_KEY enforced'], result);
  }
});

test('so does a method that the top of a file always calls on it', () => {
  const hosts = (read: string) => configOf('await mailer.sendMail({ hosts });', `const hosts = ${read};`);
  assert.deepEqual(hosts(`process.env.HOSTS!.split(',')`), ['HOSTS enforced']);
  assert.deepEqual(hosts(`process.env.HOSTS?.split(',')`), ['HOSTS']);
  assert.deepEqual(hosts(`process.env.HOSTS ? process.env.HOSTS.split(',') : []`), ['HOSTS']);
});

test('of two checked variables that stand in for each other, neither is enforced', () => {
  const files = `function need(value) { if (!value) throw new Error('Unset'); return value; }
function address() { if (Math.random() > 0.5) return need(process.env.NEAR_URL); return need(process.env.FAR_URL); }
const ledger = new pg.Pool({ connectionString: address() });`;
  assert.deepEqual(configOf(`await ledger.query('delete from drafts');`, files), ['FAR_URL required', 'NEAR_URL required']);
});

test('the fallback of another variable is not required', () => {
  const body = 'const base = process.env.SITE_URL ?? process.env.BASE_URL!; await mailer.sendMail({ text: base });';
  assert.deepEqual(configOf(body, ''), ['BASE_URL', 'SITE_URL']);
});

test("a script's connection does not hide that of the application", () => {
  const files = `import { Cart } from './libs/store/index';
//- libs/store/package.json
{}
//- libs/store/index.ts
import mongoose from 'mongoose';
mongoose.connect(process.env.STORE_URL);
export const Cart = mongoose.model('Cart', new mongoose.Schema({}));
//- scripts/seed.ts
import mongoose from 'mongoose';
mongoose.connect(process.env.SEED_URL);`;
  assert.deepEqual(configOf('await Cart.deleteMany({});', files), ['STORE_URL required']);
});

test('a client that comes out of an AsyncLocalStorage has the variables that it was made with', () => {
  const files = `import { current } from './context';
//- context.ts
import { AsyncLocalStorage } from 'node:async_hooks'; import pg from 'pg';
const storage = new AsyncLocalStorage();
export const within = (work) => storage.run({ db: new pg.Pool({ connectionString: process.env.JOBS_DB_URL }) }, work);
export const current = () => storage.getStore().db;`;
  assert.deepEqual(configOf(`await current().query('delete from drafts');`, files), ['JOBS_DB_URL required']);
});

test('what a longer wrapper around an enqueue reads for every job counts, and not what its branches read', () => {
  const files = `import { publish } from './publish';
//- publish.ts
import { Queue } from 'bullmq';
export async function publish(topic, data) {
  const body = { ...data, from: process.env.SENDER ?? 'shop', at: new Date().toISOString(), id: Math.random().toString(36).slice(2) };
  if (data.urgent) body.pager = process.env.PAGER;
  await new Queue(topic).add('event', body);
}`;
  assert.ok(configOf(`await publish('events', {});`, files).includes('SENDER'));
  assert.ok(!configOf(`await publish('events', {});`, files).includes('PAGER required'));
});
