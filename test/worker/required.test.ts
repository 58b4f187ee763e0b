import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan } from './scan';

const SEND = 'await mailer.sendMail({});';
const variableOf = (body: string, files = '') => chainIn(application(body, { files })).config[0];
const TEXT = `async function text() { if (!process.env.SMS_ACCOUNT) throw new Error('Unset'); await fetch(process.env.SMS_ACCOUNT, { method: 'POST' }); }`;

test('a check enforces a variable only where no job works without it', () => {
  assert.equal(variableOf(`await text(); ${SEND}`, TEXT).enforced, true);
  assert.equal(variableOf(`if (job.data.phone) await text(); ${SEND}`, TEXT).enforced, undefined);
  assert.equal(variableOf('try { await text(); } catch {}', TEXT).enforced, undefined);
});

test('a schema at start-up enforces a variable wherever the job reads it', () => {
  const files = 'const env = z.object({ SITE: z.string() }).parse(process.env);';
  assert.equal(variableOf(`try { if (job.data.late) throw new Error('Late'); await fetch(env.SITE); } catch {}`, files).enforced, true);
});

test('an amount is no switch', () => {
  assert.equal(variableOf(`if (job.data.misses > Number(process.env.DISABLE_THRESHOLD)) ${SEND}`).kind, 'variable');
});

test('a schema that only drops the job is not said to throw', () => {
  const fixtureOf = (refusal: string) =>
    application(`const parsed = z.object({ to: z.string() }).safeParse(job.data); if (!parsed.success) ${refusal} ${SEND}`, {
      payload: '{ id: 1 }',
    });
  const told = (refusal: string) => {
    const { chains, findings } = scan(fixtureOf(refusal));
    return [chains[0].reads?.[0].enforced, findings.find(({ rule }) => rule === 'payload-field-missing')?.message.key];
  };
  assert.deepEqual(told('return;'), [undefined, 'rules.fieldMissing.dropped']);
  assert.deepEqual(told(`throw new Error('Unfit');`), [true, 'rules.fieldMissing.throws']);
});

test('a client that start-up hands down brings its variables, and no other client does', () => {
  const { config } = chainIn(`
//- worker.ts
import { Queue, Worker } from 'bullmq'; import type { AxiosInstance } from 'axios';
new Queue('work').add('run', {});
const report = (http: AxiosInstance) => http.post('/done');
export function start(clients: { http: AxiosInstance }) { new Worker('work', async () => { await report(clients.http); }); }
//- main.ts
import axios from 'axios'; import { start } from './worker';
export const other = axios.create({ baseURL: process.env.OTHER_SITE });
start({ http: axios.create({ baseURL: process.env.REPORT_SITE }) });`);
  assert.deepEqual(
    config.map(({ name }) => name),
    ['REPORT_SITE'],
  );
});
