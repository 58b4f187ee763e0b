import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { write } from '../notes/scratch';
import { LABEL_APP, repository } from './repository';

function checklist(root, ...args) {
  return spawnSync(process.execPath, [join(__dirname, '../../dist/cli.js'), 'checklist', '--no-cache', ...args], {
    cwd: root,
    encoding: 'utf8',
  });
}

const rewritten = (from, to) => Object.fromEntries(Object.entries(LABEL_APP).map(([file, text]) => [file, text.replace(from, to)]));

test('--since tells what an uncommitted change does to a chain', (t) => {
  const { root } = repository(t, LABEL_APP);
  assert.match(checklist(root, '--since', 'main').stdout, /touch no chain/);
  write(root, rewritten('attempts: 2', 'attempts: 5'));
  const { status, stdout } = checklist(root, '--since', 'main');
  assert.equal(status, 0);
  assert.match(stdout, /^## labels \/ print, since main\nChanged: tries 2 → 5$/m);
});

test('--out keeps a tick, also in another language', (t) => {
  const { root } = repository(t, LABEL_APP);
  write(root, rewritten("'labels'", "'tags'"));
  const generate = (...args) => {
    checklist(root, '--since', 'main', '--out', 'review.md', ...args);
    return readFileSync(join(root, 'review.md'), 'utf8');
  };
  write(root, { 'review.md': generate().replace('[ ] Deploy: no worker handles', '[x] Deploy: no worker handles') });
  assert.match(generate('--lang', 'zh-CN'), /- \[x\] 部署：不再有 worker 处理 `labels \/ print`/);
});

test('--out keeps the ticks of each scope, and of a question that is not asked for a while', (t) => {
  const { root } = repository(t, LABEL_APP);
  write(root, rewritten("'labels'", "'tags'"));
  const generate = (...args) => {
    assert.equal(checklist(root, '--out', 'review.md', ...args).status, 0);
    return readFileSync(join(root, 'review.md'), 'utf8');
  };
  const ticked = generate('--since', 'main').replace(/\[ \] (Deploy: no worker handles.*)/, '[x] $1\n  Drained on Friday.');
  write(root, { 'review.md': ticked });

  const [asked, kept] = generate('--chain', 'tags/print').split('## Answered earlier');
  assert.doesNotMatch(asked, /\[x\]|Drained/);
  assert.match(kept, /### Changes since main\n- \[x\] Deploy.*\n {2}Drained on Friday\.\n$/);
  assert.equal(generate('--since', 'main'), ticked);

  write(root, LABEL_APP);
  assert.match(generate('--since', 'main'), /touch no chain[^]*Answered earlier[^]*\[x\] Deploy/);
  write(root, rewritten("'labels'", "'tags'"));
  assert.equal(generate('--since', 'main'), ticked);
});

test('a wrong call ends with status 2 and one line', (t) => {
  const { root } = repository(t, LABEL_APP);
  for (const [args, cause] of [
    [['--since', 'nowhere'], /knows no commit/],
    [['--since=--all'], /cannot be the name of a commit/],
    [['--chain', 'bullmq:nothing'], /no chain bullmq:nothing/],
    [['--out', 'package.json'], /not a Jobtrail checklist/],
    [['--link-base', 'main'], /no web address/],
  ]) {
    const { status, stdout, stderr } = checklist(root, ...args);
    assert.deepEqual([status, stdout, stderr.trim().split('\n').length], [2, '', 1]);
    assert.match(stderr, cause);
  }
});
