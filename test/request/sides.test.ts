import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

const [chain] = scan(`import { Queue } from 'bullmq';
  import { publish, rates, setCurrency, signature } from './shared';
  const queue = new Queue('prices');
  const port = process.env.LISTEN_PORT;
  app.post('/prices', async () => {
    if (process.env.PRICES_LOCKED || !process.env.MARKET_REGION) return;
    rates.set('eur', 1);
    setCurrency('eur');
    await queue.add('publish', {});
    await fetch(process.env.AFTERWARDS_URL);
  });
  app.get('/signature', () => signature());
  //- admin.ts
  import { publish } from './shared';
  app.post('/admin/publish', async (req) => { await publish(req.body.id); });
  //- shared.ts
  export const rates = new Map();
  let currency = 'usd';
  export function setCurrency(next) { currency = next; }
  export const signature = () => process.env.SHOP_SIGNATURE;
  export async function publish(id) {
    await fetch('https://market.example/' + id, { method: 'PUT', body: currency + rates.get('eur') });
  }
  //- worker.ts
  import { Worker } from 'bullmq';
  import { publish, signature } from './shared';
  new Worker('prices', async (job) => {
    await publish(job.data.id + process.env.MARKET_REGION + process.env.BATCH_LABEL + signature());
  });
`).chains;

test('config is marked by the side that reads it; start-up and what follows the enqueue are neither', () => {
  assert.deepEqual(Object.fromEntries(chain?.config.map(({ name, side, readByWeb }) => [name, [side, readByWeb]]) ?? []), {
    BATCH_LABEL: ['worker', false],
    MARKET_REGION: ['both', true],
    PRICES_LOCKED: ['request', true],
    SHOP_SIGNATURE: ['worker', true],
  });
});

test('memory that the handler reads says where a request writes it', () => {
  const memory = chain?.state
    ?.filter(({ kind }) => kind === 'memory')
    .map(({ name, writtenAt }) => `${name} ${writtenAt?.file}:${writtenAt?.line}`);
  assert.deepEqual(memory?.sort(), ['currency shared.ts:3', 'rates app.ts:7']);
});

test('a function that a route also calls directly has both paths', () => {
  const [direct] = chain?.directPaths ?? [];
  assert.equal(direct?.name, 'publish');
  assert.deepEqual(
    [direct.request, direct.worker].map((path) => path.map(({ name }) => name)),
    [['POST /admin/publish', 'publish'], ['publish']],
  );
  assert.ok(direct.differences.some(({ key }) => key === 'request.direct.arguments'));
});
