import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { mattersToScan } from '../../src/extension/scanned-paths';
import { commitSource } from '../../src/workspace/commit-source';
import { diskSource } from '../../src/workspace/disk-source';
import { branchPoint, listRefs } from '../../src/workspace/git';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { repository } from '../checklist/repository';
import { scratch, write } from '../notes/scratch';

const open = (folder) => new OpenWorkspace(diskSource([folder]));
const privateIn = (workspace) => workspace.files().filter((file) => workspace.isPrivate(file));

/** A comparison shows no change exactly if the disk and the commit give the same files, texts and links. */
function assertClean(folder, sourceFiles) {
  const seenIn = (source) => {
    const workspace = new OpenWorkspace(source);
    return [workspace.files().map((file) => [file, workspace.read(file), workspace.isPrivate(file)]), source.links()];
  };
  assert.deepEqual(seenIn(diskSource([folder])), seenIn(commitSource([folder], 'HEAD')));
  assert.deepEqual(open(folder).sourceFiles(), sourceFiles);
}

const WITH_EXAMPLE = { '.gitignore': '.env*\n', '.env.example': 'A=1', 'api/.env.example': 'B=2', 'api/a.ts': 'a' };

test('a tracked env file is not private, in a worktree or with any version of the index', (t) => {
  const { root, git } = repository(t, WITH_EXAMPLE);
  const worktree = join(scratch(t), 'second');
  git('worktree', 'add', '-q', worktree);
  assertClean(worktree, ['api/a.ts']);
  git('update-index', '--index-version', '4');
  assertClean(root, ['api/a.ts']);
  git('update-index', '--split-index');
  assertClean(join(root, 'api'), ['a.ts']);
  write(root, { '.env': 'A=2', 'fresh/deep/.env.local': '' });
  assert.deepEqual(privateIn(open(root)), ['.env', 'fresh/deep/.env.local']);
});

test('a tracked file in an ignored folder is scanned, and its untracked neighbours are not', (t) => {
  const { root } = repository(t, { '.gitignore': 'gen/\n', 'gen/deep/kept.ts': 'a' });
  write(root, { 'gen/made.ts': '', 'gen/deep/made.ts': '', 'gen/more/made.ts': '' });
  assertClean(root, ['gen/deep/kept.ts']);
  assertClean(join(root, 'gen'), ['deep/kept.ts']);
});

test("info/exclude and the user's own rules apply, also to a nested checkout", (t) => {
  const { root, git } = repository(t, { 'a.ts': 'a' });
  git('worktree', 'add', '-q', join(root, 'trees/second'));
  write(root, { '.git/info/exclude': 'trees/\n', '.git/mine': '*.scratch.ts\n', 'b.scratch.ts': '' });
  git('config', 'core.excludesFile', join(root, '.git/mine'));
  assertClean(root, ['a.ts']);
});

test('a submodule is read under its own rules, and at the commit that was recorded for it', (t) => {
  const shared = repository(t, { '.gitignore': 'made.ts\n', 'names.ts': 'old' });
  const { root, git, commit } = repository(t, { '.gitignore': 'names.ts\n', 'a.ts': 'a' });
  git('submodule', '-q', 'add', shared.root, 'shared');
  commit();
  write(root, { 'shared/made.ts': '' });
  assertClean(root, ['a.ts', 'shared/names.ts']);
  write(root, { 'shared/names.ts': 'new' });
  git('-C', 'shared', 'commit', '-qam', 'change');
  assert.equal(commitSource([root], 'HEAD').read('shared/names.ts'), 'old');

  git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},shared`);
  git('commit', '-qm', 'a commit that was never fetched');
  assert.throws(() => commitSource([root], 'HEAD'), /git\.submoduleCommit.*git fetch origin 1{40}/);
  git('submodule', '-q', 'deinit', '-f', 'shared');
  assertClean(root, ['a.ts']);
});

test('what a sparse checkout leaves out is not taken for deleted', (t) => {
  const { root, git } = repository(t, { 'api/a.ts': 'a', 'worker/b.ts': 'b' });
  git('sparse-checkout', 'set', 'api');
  assertClean(root, ['api/a.ts']);
});

test('symbolic links lead to the same files at a commit as on the disk', (t) => {
  const { root, commit } = repository(t, { 'app/lib/a.ts': 'a', 'shared/b.ts': 'b', 'c.ts': 'c' });
  const links = { alias: 'lib', 'one.ts': 'lib/a.ts', shared: '../shared', 'two.ts': '../shared/b.ts', 'x.ts': '../c.ts', up: '..' };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, 'app', link));
  commit();
  assertClean(join(root, 'app'), ['lib/a.ts', 'shared/b.ts', 'x.ts']);
  assertClean(root, ['app/lib/a.ts', 'c.ts', 'shared/b.ts']);
});

test('names that mean something to git are only names', (t) => {
  const { root } = repository(t, { '.gitignore': '*.made.ts\n' });
  const names = [':(top)a', '-n', '[id]', '邮 件'];
  write(root, Object.fromEntries(names.flatMap((name) => [`${name}.ts`, `${name}.made.ts`]).map((file) => [file, ''])));
  assert.deepEqual(open(root).sourceFiles(), names.map((name) => `${name}.ts`).sort());
});

test('a download in an ignored folder is scanned when it is named, under its own .gitignore', (t) => {
  const { root } = repository(t, { '.gitignore': 'downloads/\n' });
  write(root, { 'downloads/app/a.ts': '', 'downloads/app/b.ts': '', 'downloads/app/.gitignore': 'b.ts' });
  assert.deepEqual(open(join(root, 'downloads/app')).sourceFiles(), ['a.ts']);
});

test('without git, .gitignore still applies', (t) => {
  const { root } = repository(t, { '.gitignore': 'gen/\n.env\n', 'a.ts': '' });
  write(root, { 'gen/b.ts': '', '.env': '' });
  const { PATH } = process.env;
  t.after(() => (process.env.PATH = PATH));
  process.env.PATH = scratch(t);
  assert.throws(() => listRefs(root), /git\.unavailable/);
  const workspace = open(root);
  assert.deepEqual([workspace.sourceFiles(), privateIn(workspace)], [['a.ts'], ['.env']]);
});

test("an open workspace follows git's answer as it changes", (t) => {
  const { root, git } = repository(t, { '.gitignore': 'gen/\n.env*\n', 'a.ts': '' });
  write(root, { '.env.example': '' });
  const workspace = open(root);
  const notice = (path) => mattersToScan(path) && workspace.refresh(path).structural;
  write(root, { 'gen/b.ts': '', 'c.ts': '' });
  assert.deepEqual([notice('gen/b.ts'), notice('c.ts'), notice('.git/index')], [false, true, false]);
  git('add', '-f', '.env.example');
  assert.deepEqual([notice('.git/index'), privateIn(workspace)], [true, []]);
  git('add', '-f', 'gen/b.ts');
  notice('.git/index');
  write(root, { '.git/info/exclude': 'c.ts' });
  notice('.git/info/exclude');
  assert.deepEqual(workspace.sourceFiles(), ['a.ts', 'gen/b.ts']);
});

test("a file whose content git's store lacks is skipped, and the rest of the commit is read", (t) => {
  const { root, git } = repository(t, { 'kept.ts': 'a', 'lost.ts': 'b', 'lost.png': 'c' });
  const [source, image] = ['lost.ts', 'lost.png'].map((file) => git('rev-parse', `HEAD:${file}`));
  for (const id of [source, image]) rmSync(join(root, '.git/objects', id.slice(0, 2), id.slice(2)));
  const workspace = new OpenWorkspace(commitSource([root], 'HEAD'));
  assert.equal(workspace.read('kept.ts'), 'a');
  assert.deepEqual(workspace.skipped(), [{ file: 'lost.ts', reason: { key: 'git.missingObject', values: { id: source } } }]);
});

test('no program that the repository configures is run, not even to fetch what is missing', (t) => {
  const { root, git } = repository(t, { 'a.ts': 'a', '.gitattributes': '* diff=x filter=x\n', '.gitignore': 'b.ts\n' });
  const hooks = ['mark', 'post-index-change', 'reference-transaction', 'post-checkout'];
  const programs = scratch(t, Object.fromEntries(hooks.map((name) => [name, '#!/bin/sh\ntouch "$(dirname "$0")/ran"\nexit 1\n'])));
  for (const name of hooks) chmodSync(join(programs, name), 0o755);
  const blob = git('rev-parse', 'HEAD:a.ts');
  const commands = ['core.fsmonitor', 'core.pager', 'core.askPass', 'diff.external', 'diff.x.textconv', 'remote.origin.uploadpack'];
  for (const key of [...commands, 'filter.x.smudge', 'filter.x.clean', 'filter.x.process']) git('config', key, join(programs, 'mark'));
  const settings = { 'core.hooksPath': programs, 'remote.origin.url': programs, 'remote.origin.promisor': 'true' };
  for (const [key, value] of Object.entries({ ...settings, 'protocol.file.allow': 'always' })) git('config', key, value);
  write(root, { 'a.ts': 'b', 'b.ts': '', 'c.ts': '' });

  assert.deepEqual([open(root).sourceFiles(), listRefs(root)], [['a.ts', 'c.ts'], ['main']]);
  assert.equal(commitSource([root], branchPoint([root], 'main')).read('a.ts'), 'a');
  rmSync(join(root, '.git/objects', blob.slice(0, 2), blob.slice(2)));
  assert.throws(() => commitSource([root], 'main'), /git\.partial/);
  assert.equal(existsSync(join(programs, 'ran')), false);

  // Git left to itself does run them, so the silence above means something.
  assert.throws(() => git('cat-file', 'blob', blob));
  assert.equal(existsSync(join(programs, 'ran')), true);
});
