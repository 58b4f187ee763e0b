import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ThreadSupervisor } from '../../src/scan/thread-supervisor';
import { scratchFolder } from '../editor/host/scratch';

// A thread that speaks the protocol, reports the texts that it holds, and misbehaves when one of them says so.
const THREAD = `
const { parentPort, resourceLimits, workerData } = require('node:worker_threads');
const texts = {};
parentPort.on('message', ({ type, changes, wantsLinks }) => {
  if (type === 'declaredPayload') throw new Error('too many types');
  for (const [file, text] of changes.texts) texts[file] = text;
  if (changes.paths.has('crash once') || texts.order === 'crash') throw new Error('out of luck');
  if (wantsLinks) parentPort.postMessage({ type: 'links', report: { stage: 'links' } });
  const value = { stage: 'full', texts, ceiling: resourceLimits.maxOldGenerationSizeMb };
  if (texts.order !== 'hang') return parentPort.postMessage({ type: 'answer', value });
  parentPort.postMessage({ type: 'progress', files: 1 });
  while (Atomics.load(workerData.cancelled, 0) === 0);
  parentPort.postMessage({ type: 'answer', value: undefined });
});`;

function supervise(t) {
  const seen = { stages: [], states: [], errors: [] };
  let onProgress;
  const busy = new Promise((resolve) => (onProgress = resolve));
  const supervisor = new ThreadSupervisor(join(scratchFolder({ 'thread.js': THREAD }), 'thread.js'), [], {
    onReport: ({ stage }) => seen.stages.push(stage),
    onState: (state) => seen.states.push(state),
    onError: (cause) => seen.errors.push(cause.message),
    onProgress,
  });
  t.after(() => supervisor.dispose());
  return { supervisor, seen, busy };
}

test('links come first once, and edits in a row make one scan', async (t) => {
  const { supervisor, seen } = supervise(t);
  await supervisor.settled();
  supervisor.setText('a.ts', 'one');
  supervisor.setText('a.ts', 'two');
  assert.deepEqual((await supervisor.settled()).texts, { 'a.ts': 'two' });
  assert.deepEqual(seen.stages, ['links', 'full', 'full']);
});

test('a thread that dies is replaced, with its cause told and unsaved text kept', async (t) => {
  const { supervisor, seen } = supervise(t);
  supervisor.setText('a.ts', 'unsaved');
  await supervisor.settled();
  supervisor.refresh('crash once');
  assert.deepEqual((await supervisor.settled()).texts, { 'a.ts': 'unsaved' });
  assert.deepEqual(seen.errors, ['out of luck']);
});

for (const [when, kill] of Object.entries({
  'in a scan': (supervisor) => supervisor.refresh('crash once'),
  'between scans': (supervisor) => assert.rejects(supervisor.declaredPayload('bullmq:mail'), /too many types/),
})) {
  test(`a thread that dies ${when} is followed by one with more room`, async (t) => {
    const { supervisor } = supervise(t);
    const first = await supervisor.settled();
    await kill(supervisor);
    assert.ok((await supervisor.settled()).ceiling > first.ceiling);
  });
}

test('a scan that keeps failing stops, until the next change', async (t) => {
  const { supervisor, seen } = supervise(t);
  supervisor.setText('order', 'crash');
  await assert.rejects(supervisor.settled(), /failed/);
  assert.deepEqual(seen.states, ['scanning', 'failed']);
  supervisor.setText('order', 'mended');
  assert.equal((await supervisor.settled()).stage, 'full');
});

test('the user can cancel a scan that is under way', async (t) => {
  const { supervisor, seen, busy } = supervise(t);
  supervisor.setText('order', 'hang');
  const settled = supervisor.settled();
  await busy;
  supervisor.cancel();
  await assert.rejects(settled, /cancelled/);
  assert.deepEqual(seen.states, ['scanning', 'cancelled']);
});

test('an edit ends the scan that it has made pointless', async (t) => {
  const { supervisor, busy } = supervise(t);
  await supervisor.settled();
  supervisor.setText('order', 'hang');
  supervisor.scan();
  await busy;
  supervisor.setText('order', 'go on');
  assert.deepEqual((await supervisor.settled()).texts, { order: 'go on' });
});
