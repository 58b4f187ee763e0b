import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('a long error text is cut between words', () => {
  const [thrown] = chainIn(application(`throw new Error('${'The ledger refused it. '.repeat(5)}');`)).throws ?? [];
  assert.match(thrown?.name ?? '', /refused it\. The ledger…$/);
});

test("a key names the field that it is made of, also where the object's type is a package's", () => {
  const { producers } = chainIn(`
    //- app.ts
    import { Queue } from 'bullmq';
    import type { Order } from 'orders';
    export const put = (order: Order) => new Queue('work').add('run', order, { jobId: \`bill-\${order.number}\` });`);
  assert.equal(producers[0]?.retry.dedupeKey?.value, 'bill-{number}');
});
