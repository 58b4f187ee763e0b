import { test } from 'node:test';
import { application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('payload-field-missing', fixture);

test('a field that the handler opens is not sent', () => {
  check(application(`await pool.query('', [job.data.range.from]);`, { payload: '{ id: 1 }', mark: '/*error*/' }));
});

test('a nested field is not sent', () => {
  check(application(`await pool.query('', [job.data.user.name.trim()]);`, { payload: '{ user: { id: 1 } }', mark: '/*error*/' }));
});

test('a renamed field reaches an effect as undefined', () => {
  check(
    application(
      `
    const { address } = job.data;
    await mailer.sendMail({ to: address });`,
      { payload: '{ email: input.email }', mark: '/*warning*/' },
    ),
  );
});

test('a schema requires it', () => {
  check(
    application(
      `
    const data = z.object({ id: z.string(), note: z.string().optional(), size: z.number().default(1) }).parse(job.data);
    await pool.query('', [data.id, data.note.trim(), data.size]);`,
      { mark: '/*error*/' },
    ),
  );
});

test('the handler throws without it', () => {
  check(application(`if (!job.data.tenant) throw new Error('no tenant');`, { mark: '/*error*/' }));
});

test('it is read in a function that is handed the payload', () => {
  check(
    application(`await load(job.data);`, { mark: '/*error*/', files: 'async function load({ range }) { await pool.query(range.from); }' }),
  );
});

test('guarded, defaulted and optional fields are not needed', () => {
  check(
    application(`
    const { size = 1, tags, cc } = job.data;
    if (tags) await pool.query(tags.join());
    await pool.query('', [size, cc?.name, job.data.limit ?? 5]);
    console.log(job.data.trace);`),
  );
});

test('a field of one branch is not needed by every job', () => {
  check(application(`if (job.data.full) await pool.query(job.data.range.from);`, { payload: '{ full: false }' }));
});

test('an unknown spread may hold it', () => {
  check(application(`await pool.query('', [job.data.range.from]);`, { payload: '{ ...input, id: 1 }' }));
});

test('an event class lacks the field', () => {
  check(
    application(`job.data.email.trim();`, {
      before: `class Joined { constructor(public id) {} }`,
      payload: `new Joined(input)`,
      mark: `/*error*/`,
    }),
  );
  check(
    application(`job.data.email.trim();`, {
      before: `class Joined { constructor(email) { this.email = email; } }`,
      payload: `new Joined(input)`,
    }),
  );
});

test('a Joi schema', () => {
  check(
    application(`await Joi.object({ id: Joi.string().required() }).validateAsync(job.data);`, {
      files: `import Joi from 'joi';`,
      mark: `/*error*/`,
    }),
  );
  check(application(`await Joi.object({ id: Joi.string() }).validateAsync(job.data);`, { files: `import Joi from 'joi';`, mark: `` }));
});

test('its type is tested first', () => {
  check(application(`if (Array.isArray(job.data.copies)) await fetch(job.data.copies.join());`));
});

test('one producer leaves out the address', () => {
  const before = `await queue.add('run', { to: input.to, subject: 'a' }); await queue.add('run', { to: input.to }); /*info*/`;
  check(
    application(`await mailer.sendMail({ to: job.data.to, subject: job.data.subject });`, {
      before,
      payload: `{ subject: 'b' }`,
      mark: '/*warning*/',
    }),
  );
});

test('the payload comes from the callers of the enqueue', () => {
  for (const payload of ['data', '{ ...data, at: 1 }'])
    check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const enqueue = (data) => new Queue('work').add('run', ${payload});
    export const first = (id) => enqueue({ id, period: id.period });
    export const second = (id) => enqueue({ id }); /*error*/
    export const third = (input) => enqueue(input.body);
    new Worker('work', async (job) => job.data.period.from);`);
});

test('a field that stands in only where another is absent is not needed', () => {
  for (const operator of ['??', '||'])
    check(application(`await mailer.sendMail({ to: job.data.to ${operator} job.data.legacy.to });`, { payload: '{ to: input.to }' }));
});
