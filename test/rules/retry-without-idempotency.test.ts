import { test } from 'node:test';
import { application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('retry-without-idempotency', fixture);
const retried = { options: '{ attempts: 3 }' };

test('a payment', () => {
  check(application(`await stripe.charges.create({ amount: 5 }); /*warning*/`, retried));
});

test('messages in a loop', () => {
  check(application(`await Promise.all(job.data.people.map((to) => mailer.sendMail({ to }))); /*warning*/`, retried));
});

test('work after the send', () => {
  check(
    application(
      `
    const user = await pool.query('select 1');
    if (!user) return;
    await mailer.sendMail({}); /*warning*/
    await pool.query('insert into log values (1)');`,
      retried,
    ),
  );
});

test('a send that comes last is only worth a look', () => {
  check(application(`await mailer.sendMail({}); /*info*/`, retried));
});

test('a loop that catches each failure does not repeat', () => {
  check(application(`for (const to of job.data.people) await mailer.sendMail({ to }).catch(console.error);`, retried));
});

test('a delete, a question and a decryption are safe to repeat, and a write after them is still worth a look', () => {
  const safe = `
    await pool.query('delete from drafts where id = 1');
    await fs.unlink('/tmp/draft');
    await fetch('/drafts/1', { method: 'DELETE' });
    await fetch('/drafts/search', { method: 'POST' });
    await fetch('/vault/decrypt', { method: 'POST' });`;
  check(application(safe, retried));
  check(application(`${safe}\n await pool.query('insert into log values (1)'); /*info*/`, retried));
});

test('an idempotency key', () => {
  check(
    application(
      `
    const options = { idempotencyKey: job.id };
    await stripe.charges.create({ amount: 5 }, options);`,
      retried,
    ),
  );
});

test('a done-check', () => {
  check(
    application(
      `
    const order = await pool.query('select * from orders');
    if (order.receiptAt) return;
    await mailer.sendMail({});
    await pool.query('update orders set receiptAt = now()');`,
      retried,
    ),
  );
});

test('a check that is recorded only after the whole loop does not guard it', () => {
  check(
    application(
      `
    const issue = await pool.query('select * from issues');
    if (issue.sentAt) return;
    for (const to of issue.readers) await mailer.sendMail({ to }); /*warning*/
    await pool.query('update issues set sent_at = now()');`,
      retried,
    ),
  );
});

test('a loop over those who have not had it, each of whom is recorded', () => {
  check(
    application(
      `
    for (const reader of job.data.readers.filter((other) => !other.notified)) {
      await mailer.sendMail({});
      await pool.query('update readers set notified = true');
    }`,
      retried,
    ),
  );
});

test('a look for the record of an earlier try', () => {
  check(
    application(
      `
    const earlier = await pool.query('select 1 from receipts');
    if (earlier.rowCount > 0) return;
    await stripe.charges.create({});
    await pool.query('insert into receipts values (1)');`,
      retried,
    ),
  );
});

test('a claim', () => {
  check(
    application(
      `
    const row = await pool.query('insert into sends values (1) on conflict do nothing');
    if (row.rowCount === 0) return;
    await stripe.charges.create({});`,
      retried,
    ),
  );
});

test('an annotation', () => {
  check(
    application(
      `
    // @idempotent the provider drops repeats
    await stripe.charges.create({});`,
      retried,
    ),
  );
});

test('one try', () => {
  check(application(`await stripe.charges.create({});`));
});

test('a key that is new on each try', () => {
  check(application(`await stripe.refunds.create({}, { idempotencyKey: crypto.randomUUID() }); /*warning*/`, { ...retried }));
  check(application(`const idempotencyKey = uuid(); await stripe.refunds.create({}, { idempotencyKey }); /*warning*/`, { ...retried }));
});

test('each round is noted in the job', () => {
  check(
    application(`for (let at = job.data.next; at < 9; at++) { await mailer.sendMail({}); await job.updateData({ next: at + 1 }); }`, {
      ...retried,
    }),
  );
});

test('the producer lives elsewhere', () => {
  check(`
    //- app.ts
    import { Consumer } from 'sqs-consumer';
    import Stripe from 'stripe';
    Consumer.create({ queueUrl: process.env.REFUNDS_URL, handleMessage: () => new Stripe('').refunds.create({}) }); /*warning*/`);
});

test('whether an invoice is paid says nothing of a mail', () => {
  check(
    application(
      `
    if (job.data.isPaid) return;
    await mailer.sendMail({}); /*warning*/
    await fetch('/crm', { method: 'POST' });`,
      retried,
    ),
  );
});

test("the payment's id is stored, and asked for", () => {
  check(
    application(
      `
    const { rows: [order] } = await pool.query('select 1');
    if (order.chargeId) return;
    await stripe.charges.create({});
    await pool.query('update orders set charge_id = $1');`,
      retried,
    ),
  );
});

test('only those with no delivery are asked for', () => {
  check(
    application(
      `
    const { rows } = await pool.query('select 1 from readers where not exists (select 1 from deliveries)');
    for (const row of rows) { await mailer.sendMail(row); await pool.query('insert into deliveries values (1)'); }`,
      retried,
    ),
  );
});
