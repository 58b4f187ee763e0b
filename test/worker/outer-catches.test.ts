import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('a poller’s catch is a way to complete only if the message is deleted after it', () => {
  const exitsWith = (leaving: string) =>
    chainIn(
      `//- app.ts
import { SQSClient, ReceiveMessageCommand, DeleteMessageCommand } from '@aws-sdk/client-sqs';
const [sqs, QueueUrl] = [new SQSClient({}), 'https://sqs.test/1/parcels'];
export async function poll() {
  const { Messages } = await sqs.send(new ReceiveMessageCommand({ QueueUrl }));
  for (const { Body, ReceiptHandle } of Messages) {
    try { await fetch('https://ship.test', { method: 'POST', body: Body }); } catch (error) { console.error(error); ${leaving} }
    await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
  }
}`,
      'sqs:parcels',
    ).exits?.map(({ kind }) => kind);
  assert.deepEqual([exitsWith(''), exitsWith('continue;'), exitsWith('return;')], [['failure'], undefined, undefined]);
});

test('an outer catch is named after a call whose error reaches it, and takes the work although a note comes before it', () => {
  const { exits } = chainIn(
    application(`await pool.query('insert into imports values (1)');
try {
  await pool.query('insert into books values (1)');
  try { await mailer.sendMail({}); } catch {}
  await pool.query('insert into chapters values (1)');
} catch {}`),
  );
  assert.deepEqual(
    exits?.map(({ condition, allWork }) => `${condition} ${allWork}`),
    ['mailer.sendMail undefined', 'pool.query true'],
  );
});

test('two requests through one helper are two steps, however deep they part', () => {
  const files = `const call = (url, init) => fetch(url, init);
    const renew = async () => { await call('https://auth.test', { method: 'POST' }); };
    const list = async () => { await call('https://shop.test', { method: 'PUT' }); };
    async function one(id) { if (id) await renew(); await list(); }
    async function all(ids) { for (const id of ids) await one(id); }`;
  const [{ again, path }] = chainIn(application('await all(job.data.ids);', { files })).effects;
  assert.deepEqual([path, ...(again ?? []).map((way) => way.path)].map((calls) => calls[2]?.name).sort(), ['list', 'renew']);
});
