import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ESLint } from 'eslint';
import { checkout, scratchFolder } from '../editor/host/scratch';

test('the lint rules hold the layers and the owners of packages', async () => {
  const eslint = new ESLint({ cwd: checkout });
  const allows = async (file, code) => (await eslint.lintText(code, { filePath: join(checkout, 'src', file) }))[0].errorCount === 0;
  assert.ok(await allows('rules/a.ts', "import '../chains/b';"));
  assert.ok(!(await allows('chains/deep/a.ts', "import '../../rules/b';")));
  assert.ok(!(await allows('cli/a.ts', "import 'vscode';")));
  assert.ok(await allows('syntax/a.ts', "require('typescript');"));
  assert.ok(!(await allows('flow/a.ts', "require('typescript');")));
  assert.ok(await allows('scan/declared-types/index.ts', "require('ts-morph');"));
  assert.ok(!(await allows('scan/a.ts', "void import('ts-morph');")));
});

test('a skipped test is told of, and fails the run in CI', () => {
  const file = join(scratchFolder({ 'a.test.js': 'require("node:test")("real Redis", { skip: "no server" }, () => {});' }), 'a.test.js');
  const reporter = `--test-reporter=${pathToFileURL(join(checkout, 'scripts/report-skips.mjs'))}`;
  const run = (CI) =>
    spawnSync(process.execPath, ['--test', reporter, file], { env: { ...process.env, CI, NODE_TEST_CONTEXT: undefined } });
  assert.match(run('').stdout.toString(), /real Redis: no server/);
  assert.deepEqual([run('').status, run('true').status], [0, 1]);
});
