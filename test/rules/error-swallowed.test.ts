import { test } from 'node:test';
import { amqpApplication, application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('error-swallowed', fixture);
const retried = { options: '{ attempts: 3 }' };

test('a catch around the work', () => {
  check(
    application(
      `
    try { await mailer.sendMail({}); }
    catch (error) { await pool.query('update mails set failed = true'); } /*warning*/`,
      retried,
    ),
  );
});

test('a catch in a chain', () => {
  check(application(`await mailer.sendMail({}).catch((error) => console.error(error)); /*warning*/`, retried));
});

test('work that the catalogue does not know', () => {
  check(application(`try { await crm.sync(job.data); } catch {} /*warning*/`, { ...retried, files: `import crm from 'some-crm';` }));
});

test('one try', () => {
  check(application(`try { await mailer.sendMail({}); } catch {} /*info*/`));
});

test('a side step', () => {
  check(
    application(
      `
    await pool.query('insert into orders values (1)');
    try { await mailer.sendMail({}); } catch {}`,
      retried,
    ),
  );
});

test('the caller throws on the result', () => {
  check(
    application(`if (!(await send())) throw new Error('not sent');`, {
      ...retried,
      files: 'async function send() { try { return await mailer.sendMail({}); } catch { return false; } }',
    }),
  );
});

test('it enqueues again', () => {
  check(
    application(`try { await mailer.sendMail({}); } catch { await enqueue(); }`, { ...retried, files: `import { enqueue } from './web';` }),
  );
});

test('a message is acknowledged whatever happens', () => {
  check(
    amqpApplication(`
    try { await pool.query('insert into a values (1)'); } catch {} /*warning*/
    channel.ack(message);`),
  );
});

test('a message is refused', () => {
  check(
    amqpApplication(
      `try { await pool.query('insert into a values (1)'); channel.ack(message); } catch { channel.nack(message, false, false); }`,
    ),
  );
});

test('a wrapper swallows it', () => {
  check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const safely = (run) => async (job) => { try { await run(job); } catch (error) { console.error(error); } }; /*warning*/
    await new Queue('work').add('run', {}, { attempts: 2 });
    new Worker('work', safely(async (job) => { await fetch('/a', { method: 'POST' }); }));`);
});

test('status updates stand around the catch', () => {
  check(
    application(
      `
    await pool.query("update exports set status = 'running'");
    try { await fs.writeFile('/export', ''); } catch {} /*warning*/
    await pool.query("update exports set status = 'done'");`,
      { ...retried },
    ),
  );
});

test('a side step that reads first', () => {
  check(
    application(
      `
    await pool.query('insert into orders values (1)');
    try { await fetch('/address'); await mailer.sendMail({}); } catch {}`,
      { ...retried },
    ),
  );
});

test('a step has used up its tries', () => {
  check(`
    //- app.ts
    import { Inngest } from 'inngest';
    new Inngest({ id: 'shop' }).createFunction({ id: 'ship' }, { event: 'paid' }, async ({ step }) => {
      try { await step.run('book', () => fetch('/book', { method: 'POST' })); } catch { return 'unbooked'; }
    });`);
});

test('no acknowledgement is in sight', () => {
  check(amqpApplication(`try { await pool.query('insert into a values (1)'); } catch {}`));
});
