import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainNamed } from '../../src/cli/chain-named';
import { currentChainOf } from '../../src/extension/evidence/chain-notes';
import { allWithId } from '../../src/model/former-ids';
import { checkResult } from '../../src/reports/check-result';
import { scan } from '../links/fixture';

// Version 0.1.0 took the test of `kind` for a dispatch, and named these jobs `hooks/opened` and `hooks/moved`.
const report = scan(`
    //- hooks.ts
    import { Queue, Worker } from 'bullmq';
    const publish = (data) => new Queue('hooks').add('hook', data, { jobId: '0' });
    new Worker('hooks', async (job) => {
      if (['opened', 'closed'].includes(job.data.kind)) await fetch('/more');
      await fetch('/all', { method: 'POST' });
    });
    publish({ kind: 'opened' });
    publish({ kind: 'moved' });`);

test('an id of an earlier release finds its chain, for --chain and for a note', () => {
  const around = { chain: (id) => allWithId(report.chains, id)[0] };
  for (const id of ['bullmq:hooks/opened', 'bullmq:hooks/moved']) {
    assert.equal(chainNamed(id, report.chains).id, 'bullmq:hooks/hook');
    assert.equal(currentChainOf({ note: { chain: id } }, around), 'bullmq:hooks/hook');
  }
  assert.equal(currentChainOf({ note: { chain: 'bullmq:other/opened' } }, around), 'bullmq:other/opened');
});

test('a baseline that holds such an id still hides the finding, and the entry is not stale', () => {
  const rules = (accepted) => checkResult(report, new Set(accepted), true).report.findings.map(({ rule }) => rule);
  const old = 'invalid-job-id:hooks.ts:bullmq:hooks/opened';
  assert.deepEqual([rules([]).includes('invalid-job-id'), rules([old]).includes('invalid-job-id')], [true, false]);
  assert.deepEqual(checkResult(report, new Set([old]), true).staleInBaseline, []);
});
