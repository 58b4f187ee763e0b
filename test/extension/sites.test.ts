import assert from 'node:assert/strict';
import { win32 } from 'node:path';
import { test } from 'node:test';
import { calledName, nearestCall } from '../../src/extension/call-text';
import { freePath } from '../../src/extension/investigation/free-path';
import { findingsAt } from '../../src/extension/navigation/site-findings';
import { SiteIndex } from '../../src/extension/site-index';
import { at, chain, finding, producer, report } from '../checklist/chains';

test('a cursor beside a call means that call', () => {
  for (const marked of [
    '  aw|ait mail.^add(1);',
    '|  return await this.mail?.^send();',
    'const s|ent: Job = await ^enqueue(a);',
    'if (late) a|wait ^enqueue(a);',
    'enqueue(a^); |',
    'enqueue(a, |^{ b });',
  ]) {
    const [cursor, call] = [marked.replace('^', '').indexOf('|'), marked.replace('|', '').indexOf('^')];
    assert.equal(nearestCall(marked.replace(/[|^]/g, ''), cursor), call, marked);
  }
});

test('the called name is the one before the last arguments', () => {
  for (const call of ['orders.add(name(a), ")")', 'queueFor(id)\n  .add<Order>(a /* ( */)', 'queue?.add?.(`(${f(a)}`)']) {
    const { start, end } = calledName(call);
    assert.equal(call.slice(start, end), 'add');
  }
});

test('a finding about one producer or caller is not told at another', () => {
  const shared = { via: [at('queues.ts', 5)] };
  const producers = [
    producer({ ...at('a.ts', 3), endLine: 6, ...shared, callers: [at('a.ts', 20), at('a.ts', 30)], payload: undefined }),
    producer({ ...at('b.ts', 3), ...shared, payload: undefined }),
  ];
  const findings = [at('a.ts', 4), at('a.ts', 20), at('b.ts', 3), at('queues.ts', 5), at('worker/label.ts', 14)].map((place) =>
    finding('no-consumer', place, ''),
  );
  const index = new SiteIndex(report([chain({ producers })]));
  const toldAt = (file, line) =>
    findingsAt(
      index.sitesIn(file).find(({ place }) => place.line === line),
      findings,
    ).map(({ file, line }) => `${file}:${line}`);
  const everywhere = ['queues.ts:5', 'worker/label.ts:14'];
  assert.deepEqual(toldAt('b.ts', 3), ['b.ts:3', ...everywhere]);
  assert.deepEqual(toldAt('a.ts', 30), ['a.ts:4', ...everywhere]);
  assert.equal(toldAt('queues.ts', 5).length, findings.length);
  assert.equal(toldAt('worker/label.ts', 12).length, findings.length);
});

test('on Windows, a reproduction with unsaved edits is not replaced, however its path is spelled', () => {
  const pathWith = (...unsaved) => freePath('C:\\Shop', 'bullmq:mail', unsaved, win32);
  assert.equal(pathWith('c:\\shop\\other.ts'), 'C:\\Shop\\repro-mail.ts');
  assert.equal(pathWith('c:\\shop\\repro-mail.ts'), 'C:\\Shop\\repro-mail-2.ts');
});
