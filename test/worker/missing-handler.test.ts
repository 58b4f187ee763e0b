import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('a job that has a handler does not take the dispatcher’s branch for one that has none', () => {
  const files = `const handlers = { run: async () => { await mailer.sendMail({}); }, rest: async () => {} };`;
  const body = `const handler = handlers[job.name];
    if (!handler) { await pool.query('insert into strays values (1)'); return; }
    await handler(job.data);`;
  const { effects, exits } = chainIn(application(body, { files }));
  assert.deepEqual(
    effects.map(({ name, conditions }) => `${name} ${conditions}`),
    ['mailer.sendMail undefined'],
  );
  assert.equal(exits, undefined);
});
