import { test } from 'node:test';
import { amqpApplication, application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('unawaited-work', fixture);

test('a dropped effect', () => {
  check(application(`mailer.sendMail({}); /*warning*/`));
});

test('a dropped call of a function that does the work', () => {
  check(application(`send().catch(console.error); /*warning*/`, { files: 'function send() { return mailer.sendMail({}); }' }));
});

test('forEach with an async callback', () => {
  check(application(`job.data.people.forEach(async (to) => { await mailer.sendMail({ to }); }); /*warning*/`));
});

test('promises that are never used', () => {
  check(application(`const sends = job.data.people.map((to) => mailer.sendMail({ to })); /*warning*/`));
});

test('a timer', () => {
  check(application(`setTimeout(() => mailer.sendMail({}), 100); /*warning*/`));
});

test('marked void and caught', () => {
  check(application(`void mailer.sendMail({}).catch(console.error);`));
});

test('awaited in other ways', () => {
  check(
    application(`
    const sends = job.data.people.map((to) => mailer.sendMail({ to }));
    await Promise.all(sends);
    await new Promise((resolve) => { mailer.sendMail({}).then(resolve); });
    return mailer.sendMail({});`),
  );
});

test('the chain acknowledges when it has ended', () => {
  check(amqpApplication(`pool.query('insert into a values (1)').then(() => channel.ack(message));`));
});

test('a callback that nothing waits for', () => {
  check(application(`mailer.sendMail({}, (error) => console.log(error)); /*warning*/`));
  check(application(`await new Promise((resolve) => mailer.sendMail({}, (error) => resolve(error)));`));
});

test('a stream that nothing waits for', () => {
  check(application(`rows().on('data', async (row) => { await pool.query('insert into a values ($1)', [row]); }); /*warning*/`));
  check(application(`await finished(rows().on('data', async (row) => { await pool.query('insert into a values ($1)', [row]); }));`));
});

test('promises are gathered in a list, and that is dropped', () => {
  check(
    application(`
    const sends = [];
    sends.push(mailer.sendMail({})); /*warning*/
    Promise.all(sends);`),
  );
  check(
    application(`
    const sends = [];
    sends.push(mailer.sendMail({})); 
    await Promise.all(sends);`),
  );
});

test('a side step that catches its own failure', () => {
  check(
    application(`await mailer.sendMail({}); count(); /*info*/`, {
      files: `async function count() { try { await pool.query('update counts set n = n + 1'); } catch {} }`,
    }),
  );
});

test('an enqueue or a step is dropped', () => {
  check(`
    //- app.ts
    import { Inngest } from 'inngest';
    const client = new Inngest({ id: 'shop' });
    client.createFunction({ id: 'a' }, { event: 'paid' }, async ({ step }) => {
      step.run('book', () => fetch('/book', { method: 'POST' })); /*warning*/
    });
    client.createFunction({ id: 'b' }, { event: 'packed' }, async () => {
      client.send({ name: 'paid' }); /*warning*/
    });`);
});

test("the forEach of Effect and of async waits, unlike lodash's", () => {
  const each = (from) => `await ${from}.forEach(job.data.users, async (to) => { await mailer.sendMail({ to }); });`;
  const files = "import { Effect } from 'effect'; import async from 'async'; import _ from 'lodash';";
  check(application(`${each('Effect')}\n${each('async')}`, { files }));
  check(application(`${each('_')} /*warning*/`, { files }));
});
