import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

for (const file of ['ecosystem.config.js', 'deploy/pm2.config.cjs']) {
  test(`after an edit to ${file}, the scan equals a cold one`, () => {
    const starting = (script) => `module.exports = { apps: [{ name: 'jobs', script: '${script}' }] };`;
    const files = {
      'package.json': JSON.stringify({ scripts: { start: `pm2-runtime start ${file}` }, dependencies: { bullmq: '^5.0.0' } }),
      [file]: starting('worker.js'),
      'api.js': "const { Queue } = require('bullmq');\nnew Queue('labels').add('print', {});",
      'worker.js': "const { Worker } = require('bullmq');\nnew Worker('labels', async () => {});",
    };
    const scanner = new Scanner(memorySource(files));
    const first = scanner.scan();
    scanner.setText(file, starting('api.js'));
    const cold = new Scanner(memorySource({ ...files, [file]: starting('api.js') })).scan();
    assert.notDeepEqual(cold, first);
    assert.deepEqual(scanner.scan(), cold);
  });
}
