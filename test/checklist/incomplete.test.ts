import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { jobtrailIn } from '../cli/command';
import { scratch, write } from '../notes/scratch';
import { LABEL_APP, repository } from './repository';

const WORKER = LABEL_APP['worker/label.ts'];
const FALSE_ALARM = /no worker handles|is removed|Drain first|workers \d/;

/** A clone of `feature`, which has more tries than the commit it left `main` at. `main` has gained a chain since. */
function clone(t, ...options) {
  const { root, git, commit } = repository(t, LABEL_APP);
  git('config', 'uploadpack.allowFilter', 'true');
  write(root, { 'worker/sweep.ts': WORKER.replace("'labels'", "'sweep'") });
  commit();
  git('switch', '-qc', 'feature', 'HEAD~');
  write(root, { 'api/labels.ts': LABEL_APP['api/labels.ts'].replace('attempts: 2', 'attempts: 5') });
  commit();
  const copy = join(scratch(t), 'copy');
  git('clone', '-q', ...options, pathToFileURL(root).href, copy);
  return copy;
}

for (const [name, options, cause] of [
  ['a shallow clone with no merge base', ['--depth=1', '--no-single-branch'], /shallow, and does not reach back/],
  ['a shallow clone of one branch', ['--depth=1'], /knows no commit `origin\/main`, and this clone is shallow/],
  ['a clone without blobs', ['--filter=blob:none'], /partial clone/],
  ['a clone without trees', ['--filter=tree:0'], /partial clone/],
]) {
  test(`${name} is refused with a command that mends it`, (t) => {
    const copy = clone(t, ...options);
    const refused = jobtrailIn(copy, 'checklist', '--since', 'origin/main');
    assert.deepEqual([refused.status, refused.stdout], [2, '']);
    assert.match(refused.stderr, cause);
    execSync(/^jobtrail: .*: (git fetch .*)\n$/.exec(refused.stderr)[1], { cwd: copy, stdio: 'ignore' });
    const { status, stdout } = jobtrailIn(copy, 'checklist', '--since', 'origin/main');
    assert.equal(status, 0);
    assert.match(stdout, /tries 2 → 5/);
    assert.doesNotMatch(stdout, /sweep/);
  });
}

test('a shallow and blobless clone can still be compared with its own HEAD', (t) => {
  assert.match(jobtrailIn(clone(t, '--depth=1', '--filter=blob:none'), 'checklist', '--since', 'HEAD').stdout, /touch no chain/);
});

test('a worker that cannot be analysed is named, and not taken for removed', (t) => {
  const { root } = repository(t, LABEL_APP);
  for (const broken of [WORKER.replace("new Worker('labels',", 'new (( `'), WORKER + '\n'.repeat(3e6)]) {
    write(root, { 'worker/label.ts': broken });
    const { stdout } = jobtrailIn(root, 'checklist', '--since', 'main');
    assert.match(stdout, /^## Not analysed[^]*worker\/label\.ts.*: (syntax error|larger than)/m);
    assert.match(stdout, /Changed: not known, because `worker\/label.ts` could not be analysed/);
    assert.doesNotMatch(stdout, FALSE_ALARM);
  }
});

test('a worker that could not be analysed at the commit is not taken for new', (t) => {
  const { root } = repository(t, { ...LABEL_APP, 'worker/label.ts': WORKER + '\n'.repeat(3e6) });
  write(root, LABEL_APP);
  const { stdout } = jobtrailIn(root, 'checklist', '--since', 'main');
  assert.match(stdout, /Changed: not known/);
  assert.doesNotMatch(stdout, FALSE_ALARM);
});

test('a file that neither version could analyse does not hide that a worker is really gone', (t) => {
  const { root } = repository(t, { ...LABEL_APP, 'vendor.js': '\n'.repeat(3e6) });
  write(root, { 'worker/label.ts': '' });
  assert.match(jobtrailIn(root, 'checklist', '--since', 'main').stdout, /no worker handles `labels \/ print`/);
});
