import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'no-producer';

test('a consumer that nothing feeds is worth a look', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('fed').add('run', {});
    new Worker('fed', async () => {});
    new Worker('idle', async () => {}); // !info
  `,
  );
});

test('a dead letter and a declaration both feed a queue', () => {
  assertFindings(
    RULE,
    `
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    await boss.createQueue('mail', { deadLetter: 'dead-mail' });
    await boss.send('mail', {});
    await boss.work('dead-mail', async () => {});
    await boss.work('imports', async () => {});
    //- .jobtrail/config.json
    { "fedElsewhere": ["imports"] }
  `,
  );
});

test('a schedule that a migration inserts feeds its queue', () => {
  assertFindings(
    RULE,
    `
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    await boss.work('digest', async () => {});
    await boss.work('idle', async () => {}); // !info
    //- migrations/1.sql
    insert into pgboss.schedule (name, cron) values ('digest', '0 5 * * *');
  `,
  );
});
