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

test('a BigInt can be enqueued where the application has given it a toJSON', () => {
  const before = 'BigInt.prototype.toJSON = function () { return String(this); };';
  check(application(``, { before, payload: '{ cents: BigInt(input.cents) }' }));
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

test('an upload that is kept in memory', () => {
  check(application(`job.data.sheet.toString('utf8');`, { payload: `{ sheet: input.file.buffer }`, mark: `/*error*/` }));
});

test('the payload itself is an instance', () => {
  check(
    application(`job.data.total();`, {
      before: `class Basket { constructor(public items) {} total() {} }`,
      payload: `new Basket(input)`,
      mark: `/*error*/`,
    }),
  );
});

test('an object of a package', () => {
  check(
    application(`job.data.price.times(2);`, {
      before: `const Decimal = require('decimal.js');`,
      payload: `{ price: new Decimal(input) }`,
      mark: `/*error*/`,
    }),
  );
  check(
    application(`await job.data.user.save();`, {
      before: `const User = require('mongoose').model('User');`,
      payload: `{ user: await User.findById(input) }`,
      mark: `/*error*/`,
    }),
  );
});

test('a date is compared with the time', () => {
  check(application(`if (job.data.until < new Date()) return;`, { payload: `{ until: new Date() }`, mark: `/*error*/` }));
  check(application(`if (new Date(job.data.until) < new Date()) return;`, { payload: `{ until: new Date() }` }));
});

test('a parameter is declared as bigint', () => {
  check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    export const index = (block: bigint) => new Queue('work').add('run', { block }); /*error*/
    new Worker('work', async () => {});`);
});

test('a reviver brings the date back', () => {
  check(`
    //- app.ts
    import amqp from 'amqplib';
    const channel = await (await amqp.connect('')).createChannel();
    channel.sendToQueue('work', Buffer.from(JSON.stringify({ at: new Date() })));
    channel.consume('work', (message) => { const event = JSON.parse(message.content.toString(), revive); event.at.getTime(); });`);
});

test('the payload is not written out, and the handler needs a date', () => {
  check(application(`job.data.from.toISOString();`, { payload: 'input', mark: '/*error*/' }));
  check(application(`new Date(job.data.from).toISOString();`, { payload: 'input' }));
});

test('the class says what its JSON holds', () => {
  const before = `class Basket { constructor(public items) {} get total() { return 1; } toJSON() { return { total: this.total }; } }`;
  check(application(`await fetch(job.data.total);`, { before, payload: 'new Basket(input)' }));
});
