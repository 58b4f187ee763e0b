import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const files = `import { promises as dns } from 'node:dns'; import { request as secure } from 'node:https'; import { request as plain } from 'node:http';
async function ask(host, init) {
  await dns.lookup(host, { all: true });
  return await new Promise((resolve) => {
    const open = host.secure ? secure : plain;
    const request = open({ host, method: init.method ?? 'GET' }, (answer) => resolve(answer));
    request.end();
  });
}`;

const writesWith = (method: string) =>
  chainIn(application(`await ask(job.data.host, { method: '${method}' });`, { files })).effects.map(({ writes }) => writes);

test('a caller’s method decides whether a request with a callback writes, and never whether a DNS look-up does', () => {
  assert.deepEqual(writesWith('POST'), [false, true]);
  assert.deepEqual(writesWith('GET'), [false, false]);
});

test('the writes that note why a request is not made do not take its place', () => {
  const files = `const note = (state) => pool.query('update hooks set state = $1', [state]);`;
  const body = `if (job.data.gone) return await note('gone');
    if (job.data.off) return await note('off');
    if (job.data.old) return await note('old');
    try { await fetch(job.data.url, { method: 'POST' }); } catch { await note('failed'); }`;
  assert.deepEqual(
    chainIn(application(body, { files })).exits?.map(({ condition }) => condition),
    ['job.data.gone', 'job.data.off', 'job.data.old', 'fetch'],
  );
});
