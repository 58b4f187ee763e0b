import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan } from './scan';

const effectsOf = ({ effects }) => effects.map(({ name }) => name);

const feathers = (registration: string) =>
  application(`await app.service('letters').post(job.data);`, {
    files: `import { app } from './app';
//- app.ts
import { feathers } from '@feathersjs/feathers'; import { letters } from './letters';
export const app = feathers();
app.configure(letters);
//- letters.ts
import fs from 'node:fs/promises';
class Letters { async post(data) { await fs.writeFile('letter', data.text); } }
class Drafts { async post(data) { await fs.rm('draft'); } }
export function letters(app) { app.use('letters/drafts', new Drafts()); ${registration} }`,
  });

test("Feathers' `app.service` gives what `app.use` registered under that path, and stays listed for its hooks", () => {
  const chain = chainIn(feathers(`app.use('/letters', (request, response, next) => next(), new Letters(), { methods: [] });`));
  assert.deepEqual(effectsOf(chain), ['fs.writeFile']);
  assert.equal(chain.notFollowed?.[0]?.reason.key, 'worker.serviceHooks');
  assert.deepEqual(effectsOf(chainIn(feathers(''))), []);
});

const handedDown = (starts: string) => `
//- worker.ts
import { Queue, Worker } from 'bullmq';
type Needs = { stores: { loans: { close(id: string): Promise<unknown> } } };
const makeHandler = (needs: Needs) => async (job) => { await needs.stores.loans.close(job.data.id); };
export function startWorkers({ stores }: Needs) {
  new Worker('work', makeHandler({ stores: { loans: stores.loans } }));
}
export const enqueue = () => new Queue('work').add('run', {});
//- main.ts
import pg from 'pg'; import fs from 'node:fs/promises'; import { startWorkers } from './worker';
const pool = new pg.Pool();
const loansIn = (db) => ({ close: (id) => db.query('delete from loans where id = $1', [id]) });
export function main() { ${starts} }`;

test('a store that start-up hands down through several factories is followed, where one caller gives it', () => {
  const start = 'startWorkers({ stores: { loans: loansIn(pool) } });';
  assert.deepEqual(effectsOf(chainIn(handedDown(start))), ['db.query']);
  const twice = chainIn(handedDown(`${start} startWorkers({ stores: { loans: { close: (id) => fs.rm(id) } } });`));
  assert.notDeepEqual(effectsOf(twice), ['db.query']);
});

const parts = (maker: string) =>
  application(`const sheet = new Sheet(); sheet.loans; await sheet.gather();`, {
    files: `interface Part { gather(): Promise<void> }
interface Linked extends Part { link(): void }
function titles(): Part { return { async gather() { await pool.query('select * from titles'); } }; }
function linked(): Linked { return { link() {}, async gather() { await fs.readFile('loans'); } }; }
class Sheet {
  fixed = titles();
  private extra = {};
  get loans() { return this.part('loans', () => linked()); }
  part(name: string, ${maker}) { return (this.extra[name] ??= make()); }
  async gather() { await Promise.all([this.fixed, ...Object.values(this.extra)].map((part) => part.gather())); }
}`,
  });

test('an object that is declared to be of an interface runs its own code for an inherited method', () => {
  assert.deepEqual(effectsOf(chainIn(parts('make: () => Linked'))), ['pool.query', 'fs.readFile']);
});

test('a call on each of a list of which only some are known is listed as not followed', () => {
  assert.deepEqual(
    chainIn(parts('make')).notFollowed?.map(({ reason }) => reason.key),
    ['worker.someTargets'],
  );
});

test('each record of a query has the methods of its model', () => {
  const files = `import mongoose from 'mongoose'; const Cart = mongoose.model('Cart', new mongoose.Schema({}));`;
  for (const loop of [
    'for (const cart of carts) await cart.save();',
    'for (let at = 0; at < carts.length; at++) { const cart = carts[at]; await cart.save(); }',
    'await Promise.all(carts.map(async (cart) => { await cart.save(); }));',
  ])
    assert.deepEqual(
      effectsOf(chainIn(application(`const carts = await Cart.find({}); ${loop}`, { files }))),
      ['Cart.find', 'cart.save'],
      loop,
    );
});

test("a call's name keeps the space after `new`, and a long one its end", () => {
  const files = `import mongoose from 'mongoose'; const Cart = mongoose.model('Cart', new mongoose.Schema({}));`;
  const long = 'job.everythingThatTheWorkerNeeds.allOfItsManyRepositories.loans.closeOverdue';
  const [chain] = scan(application(`await new Cart({}).save(); await unknown.${long}();`, { files })).chains;
  assert.deepEqual([...effectsOf(chain), chain?.notFollowed?.[0]?.name], ['new Cart…save', '…loans.closeOverdue']);
});
