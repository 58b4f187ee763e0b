import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { extensionPage } from '../../scripts/build/vsix.mjs';
import { application } from '../editor/application';
import { packVsix } from '../editor/host/code-server';
import { checkout, scratchFolder } from '../editor/host/scratch';

const dist = join(checkout, 'dist');

test('the .vsix is under 6 MB', async () => {
  assert.ok(statSync(await packVsix()).size < 6_000_000);
});

test("the extension's page says what it does, with no picture or link that VS Code cannot load", () => {
  assert.match(extensionPage(), /^# Jobtrail\n\nAn enqueue call[^]*## What it does/);
  assert.doesNotMatch(extensionPage(), /\]\(|npm start/);
});

test('the compiler ships once beside its parser, with its licence', () => {
  const holders = readdirSync(dist).filter(
    (file) => file.endsWith('.js') && readFileSync(join(dist, file), 'latin1').includes('Unterminated_string_literal_1002'),
  );
  assert.deepEqual(holders, ['parser.js', 'typescript.js']);
  assert.match(readFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), 'utf8'), /^typescript \d.*\n\n\s*Apache License/m);
});

test('the parser is loaded only for a workspace with a queue library', () => {
  const probe = 'process.on("exit", () => console.log(Object.keys(require.cache).some((file) => /(parser|typescript)\\.js$/.test(file))));';
  const preload = join(scratchFolder({ 'probe.js': probe }), 'probe.js');
  const loadsCompiler = (folder) =>
    execFileSync(process.execPath, ['-r', preload, join(dist, 'cli.js'), 'scan', '--no-cache', folder])
      .toString()
      .trim()
      .endsWith('true');
  assert.equal(loadsCompiler(scratchFolder({ 'index.ts': 'export const answer = 42;\n' })), false);
  assert.equal(loadsCompiler(application().top), true);
});

test('the trimmed parser still words a syntax error', () => {
  const folder = scratchFolder({ 'jobs.ts': "import { Queue } from 'bullmq';\nnew Queue('mail'.add(;\n" });
  const { skipped } = JSON.parse(execFileSync(process.execPath, [join(dist, 'cli.js'), 'scan', '--no-cache', '--format', 'json', folder]));
  assert.deepEqual(skipped, [{ file: 'jobs.ts', reason: "syntax error on line 2: ')' expected." }]);
});

test('the built command, with its trimmed parser, gives the report that the source gives', () => {
  const scan = ['scan', '--no-cache', '--format', 'json', 'test/example'];
  const reportOf = (...entry) => execFileSync(process.execPath, [...entry, ...scan], { cwd: checkout, encoding: 'utf8', maxBuffer: 1e8 });
  const built = reportOf('dist/cli.js');
  assert.ok(JSON.parse(built).findings.length > 0);
  assert.equal(built, reportOf('--import', 'tsx', 'src/cli/main.ts'));
});

test('npm pack gives a jobtrail command that works outside the checkout', () => {
  const cwd = scratchFolder({ 'package.json': '{}' });
  execSync(`npm pack --ignore-scripts --silent "${checkout}"`, { cwd });
  execSync(`npm install --offline --no-audit --no-fund --silent ./${readdirSync(cwd).find((file) => file.endsWith('.tgz'))}`, { cwd });
  const output = execSync(`"${join(cwd, 'node_modules', '.bin', 'jobtrail')}" scan --no-cache "${application().top}"`, { cwd });
  assert.match(output.toString(), /mail \/ welcome → sendWelcome/);
});
