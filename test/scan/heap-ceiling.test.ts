import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ThreadClient } from '../../src/scan/thread-client';
import { scratchFolder } from '../editor/host/scratch';

/** The ceiling of the thread that ends up with a workspace of this many source files. */
async function ceilingAt(sourceFiles: number, isRoomy = false): Promise<number> {
  const script = `
    const { parentPort, resourceLimits, workerData } = require('node:worker_threads');
    parentPort.on('message', () => parentPort.postMessage(${sourceFiles} > workerData.mostFiles
      ? { type: 'outgrown', sourceFiles: ${sourceFiles} }
      : { type: 'answer', value: resourceLimits.maxOldGenerationSizeMb }));`;
  const thread = new ThreadClient(join(scratchFolder({ 'thread.js': script }), 'thread.js'), { folders: [] }, {}, isRoomy);
  try {
    return Number(await thread.ask({ type: 'scan', changes: { texts: new Map(), paths: new Set() }, wantsLinks: false }));
  } finally {
    thread.dispose();
  }
}

test("a thread's ceiling rises with the workspace, and stays where the engine collects early", async () => {
  const [small, large, larger] = [await ceilingAt(5000), await ceilingAt(5001), await ceilingAt(20_000)];
  assert.ok(small < large && large < larger && larger < 2048, `${small}, ${large} and ${larger} MB`);
});

test('a workspace too large for any such ceiling gets none', async () => {
  assert.equal(await ceilingAt(50_000), await ceilingAt(1, true));
});
