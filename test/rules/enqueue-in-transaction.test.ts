import { test } from 'node:test';
import { MAIL, assertFindings } from '../request/scan';

const RULE = 'enqueue-in-transaction';

test('callbacks of the common clients, also through a helper', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    const notify = () => mail.add('a', {}); // !warning
    export async function save(sequelize, kysely, session) {
      await sequelize.transaction(async () => { await notify(); });
      await kysely.transaction().execute(async () => { await mail.add('b', {}); }); // !warning
      await session.withTransaction(() => Promise.all([1, 2].map(() => mail.add('c', {})))); // !warning
      await mail.add('d', {});
    }
  ` + MAIL,
  );
});

test('between BEGIN and COMMIT', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    export async function save(client, runner) {
      try {
        await client.query('BEGIN');
        await mail.add('a', {}); // !warning
        await client.query('COMMIT');
        await mail.add('b', {});
      } catch {
        await client.query('ROLLBACK');
        await mail.add('c', {});
      }
      await runner.startTransaction();
      await mail.add('d', {}); // !warning
      await runner.commitTransaction();
    }
  ` + MAIL,
  );
});

test('under a decorator or a middleware', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    class Orders { @Transactional() async place() { await mail.add('a', {}); } } // !warning
    router.post('/orders', transaction(), async () => { await mail.add('b', {}); }); // !warning
  ` + MAIL,
  );
});

test('an after-commit hook, and a tracer, are silent', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    async function notify(transaction) {
      if (transaction) return transaction.afterCommit(() => mail.add('a', {}));
      await mail.add('b', {});
    }
    export async function save(sequelize, options) {
      await sequelize.transaction(async () => { await notify(options.transaction); });
      await Sentry.withTransaction(() => mail.add('c', {}));
    }
  ` + MAIL,
  );
});

test('a job that joins the transaction is silent', () => {
  assertFindings(
    RULE,
    `
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    export const save = (knex) => knex.transaction(async (trx) => {
      await boss.send('joined', {}, { db: adapt(trx) });
      await trx.raw("select graphile_worker.add_job('also_joined')");
      await boss.send('apart', {}); // !warning
    });
  `,
  );
});

test('a wrapper counts by what it does, and an early commit ends the transaction', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    async function atomically(work) { await client.query('BEGIN'); await work(client); await client.query('COMMIT'); }
    async function withLock(work) { await client.query('BEGIN'); await client.query('select pg_advisory_xact_lock(1)'); await work(client); await client.query('COMMIT'); }
    export async function save(knex) {
      await withLock(async () => { await mail.add('d', {}); });
      await atomically(async () => { await mail.add('a', {}); }); // !warning
      await knex.transaction(async (trx) => { trx.executionPromise.then(() => mail.add('b', {})); });
      await knex.transaction(async (trx) => { await trx.commit(); await mail.add('c', {}); });
    }
  ` + MAIL,
  );
});

test("a model's hook, where the write has a transaction", () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    Order.afterCreate(async (order) => { await mail.add('run', {}); }); // !warning
    Refund.afterCreate(async (refund) => { await mail.add('run', {}); });
    Label.afterCreate(async (label) => { await mail.add('run', {}); }); // !warning
    export const place = () => sequelize.transaction((transaction) => Order.create({}, { transaction }));
    export const refund = (transaction) => Refund.bulkCreate([], { transaction });
    export const print = (transaction) => Label.bulkCreate([], { transaction, individualHooks: true });
  ` + MAIL,
  );
});

test('a TypeORM subscriber', () => {
  assertFindings(
    RULE,
    `
    import { EventSubscriber } from 'typeorm';
    import { mail } from './queue';
    @EventSubscriber() export class Orders {
      async afterInsert() { await mail.add('run', {}); } // !warning
      async afterTransactionCommit() { await mail.add('run', {}); }
    }
  ` + MAIL,
  );
});
