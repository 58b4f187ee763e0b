import { test } from 'node:test';
import { application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('payload-not-serializable', fixture);

test('a Date is used as one', () => {
  check(application(`job.data.at.getTime();`, { payload: '{ at: new Date() }', mark: '/*error*/' }));
});

test('a Date from a record is used as one', () => {
  check(application(`job.data.at.toISOString();`, { payload: '{ at: input.createdAt }', mark: '/*error*/' }));
});

test('a Map is looked into', () => {
  check(
    application(`job.data.prices.get('a');`, {
      before: 'const prices = new Map(); prices.set(1, 2);',
      payload: '{ prices }',
      mark: '/*error*/',
    }),
  );
});

test('a Set is iterated', () => {
  check(application(`for (const id of job.data.ids) await pool.query(id);`, { payload: '{ ids: new Set(input.ids) }', mark: '/*error*/' }));
});

test('a Buffer is written out', () => {
  check(application(`await fs.writeFile('a.pdf', job.data.pdf);`, { payload: '{ pdf: Buffer.from(input.pdf) }', mark: '/*error*/' }));
});

test('a method of an instance is called', () => {
  check(application(`job.data.cart.total();`, { before: 'class Cart { total() {} }', payload: '{ cart: new Cart() }', mark: '/*error*/' }));
});

test('a BigInt cannot be enqueued', () => {
  check(application(``, { payload: '{ cents: BigInt(input.cents) }', mark: '/*error*/' }));
});

test('the handler converts them back', () => {
  check(
    application(
      `
    new Date(job.data.at).getTime();
    await fs.writeFile('a.pdf', Buffer.from(job.data.pdf));
    z.object({ end: z.coerce.date() }).parse(job.data).end.getTime();`,
      { payload: '{ at: new Date(), end: new Date(), pdf: Buffer.from(input.pdf) }' },
    ),
  );
});

test('Trigger.dev keeps a Date', () => {
  check(`
    //- task.ts
    import { task } from '@trigger.dev/sdk';
    const remind = task({ id: 'remind', run: async (payload) => payload.at.getTime() });
    await remind.trigger({ at: new Date() });`);
});
