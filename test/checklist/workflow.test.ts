import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { CLI } from '../cli/command';
import { onPath } from '../editor/host/programs';
import { checkout } from '../editor/host/scratch';
import { scratch, write } from '../notes/scratch';
import { LABEL_APP, repository } from './repository';

const workflow = /```yaml\n(name: Jobtrail\n[^]*?)```/.exec(readFileSync(join(checkout, 'docs/checklist.md'), 'utf8'))[1];
const actionlint = process.env.JOBTRAIL_ACTIONLINT ?? onPath('actionlint');

test(
  'actionlint accepts the workflow in the docs',
  { skip: !actionlint && 'needs actionlint, on the PATH or named by JOBTRAIL_ACTIONLINT' },
  () => {
    const lint = (input) => spawnSync(actionlint, ['-'], { input, encoding: 'utf8' });
    const { status, stdout } = lint(workflow);
    assert.deepEqual([status, stdout], [0, '']);
    assert.match(lint(workflow.replace('github.base_ref', 'github.base')).stdout, /property "base" is not defined/);
  },
);

/** Keeps the one comment in a file, in place of GitHub. */
const GH = `#!/bin/sh
for last; do :; done
case "$*" in
  *body=@*) cp "\${last#body=@}" "$COMMENT"; echo "$*" >> "$COMMENT.calls" ;;
  *--paginate*) if [ -f "$COMMENT" ]; then echo 7; fi ;;
  *) cat "$COMMENT" ;;
esac
`;

test("the workflow's script posts one comment, and keeps its ticks", { skip: process.platform === 'win32' && 'needs bash' }, (t) => {
  const { root } = repository(t, LABEL_APP);
  const runner = scratch(t, { gh: GH, npx: `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${CLI}" "$@" --no-cache\n` });
  for (const program of ['gh', 'npx']) chmodSync(join(runner, program), 0o755);
  const script = parse(workflow).jobs.review.steps.find(({ name }) => name === 'Post the review').run;
  const env = {
    PATH: runner + delimiter + process.env.PATH,
    RUNNER_TEMP: runner,
    GITHUB_STEP_SUMMARY: join(runner, 'summary'),
    COMMENT: join(runner, 'comment'),
    ...{ BASE: 'main', LINKS: 'https://example.invalid/blob/x', IS_FORK: 'false', ISSUES: 'issues', NUMBER: '1' },
  };
  const run = () => assert.equal(spawnSync('bash', ['-e', '-c', script], { cwd: root, env }).status, 0);
  const read = (name) => readFileSync(join(runner, name), 'utf8');

  run();
  assert.match(read('summary'), /touch no chain/);
  write(root, { 'worker/label.ts': '' });
  run();
  write(runner, { comment: read('comment').replace('[ ] Deploy', '[x] Deploy') });
  run();
  assert.match(read('comment'), /\[x\] Deploy: no worker handles/);
  assert.match(read('comment.calls'), /^api --silent issues\/1\/comments .*\napi --silent --method PATCH issues\/comments\/7 .*\n$/);
});
