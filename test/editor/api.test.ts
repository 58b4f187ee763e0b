import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { application } from './application';
import { runSuite } from './host/run-suite';

test('through the API of a real VS Code, in a multi-root workspace with nothing installed', async (t) => {
  const results = await runSuite(join(__dirname, 'api.suite.ts'), application().folders);
  if (typeof results === 'string') return t.skip(results);
  assert.notEqual(results.length, 0);
  for (const { name, error } of results) await t.test(name, () => assert.ok(!error, error));
});
