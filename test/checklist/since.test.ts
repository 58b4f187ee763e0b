import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Notebook } from '../../src/notes/notebook';
import { chainChanges } from '../../src/reports/checklist/changes';
import { parseCodeowners } from '../../src/reports/checklist/codeowners';
import { writeChecklist } from '../../src/reports/checklist/file';
import { generateChecklist } from '../../src/reports/checklist/generate';
import { commitSource } from '../../src/workspace/commit-source';
import { diskSource } from '../../src/workspace/disk-source';
import { branchPoint } from '../../src/workspace/git';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { scratch, write } from '../notes/scratch';
import { chain, consumer, report } from './chains';
import { repository } from './repository';

const WEIGH = `const LIMIT = 20;
const UNUSED = 1;
export function weigh(parcel) {
  return Math.min(parcel.grams, LIMIT, 'x');
}
export function other() { return 2; }
`;
const reaching = (from, to) =>
  report([
    chain({
      reach: { 'lib/weigh.ts': [[from, to]] },
      consumers: [consumer({ access: { export: 'printLabel', needs: [], parameters: [] } })],
    }),
  ]);

function edited(text, now = reaching(3, 5)) {
  const version = (of, content) => ({ report: of, read: (file) => (file === 'lib/weigh.ts' ? content : '') });
  return chainChanges(version(reaching(3, 5), WEIGH), version(now, text))
    .get(chain().id)
    ?.edited.map(({ name }) => name);
}

test('a change deep under the handler touches the chain', () => {
  assert.deepEqual(edited(WEIGH.replace('min', 'max')), ['weigh']);
  assert.deepEqual(edited(WEIGH.replace('20', '30')), ['LIMIT']);
});

test('other code in the same file, moved lines, comments and reformatting do not', () => {
  assert.equal(edited(WEIGH.replace('return 2', 'return 3').replace('= 1', '= 5')), undefined);
  assert.equal(edited(`\n\n${WEIGH.replace("'x');", '\n"x",\n) // grams')}`, reaching(5, 9)), undefined);
});

test("an edit in one branch of a dispatcher touches that branch's job only", () => {
  const dispatcher = (call) => `function run(job) {\n  if (job.name === 'a') ${call};\n  if (job.name === 'b') b();\n}\n`;
  const branch = (job, line) =>
    chain({
      id: job,
      reach: { 'run.ts': [[1, 4]] },
      consumers: [consumer({ dispatch: 'name', body: { file: 'run.ts', line, endLine: line } })],
    });
  const version = (call) => ({
    report: report([branch('a', 2), branch('b', 3)]),
    read: (file) => (file === 'run.ts' ? dispatcher(call) : ''),
  });
  assert.deepEqual([...chainChanges(version('a(1)'), version('a(2)')).keys()], ['a']);
});

test('a commit is read as it was, from a subfolder too, and nothing is checked out', (t) => {
  const { root } = repository(t, {
    'package-lock.json': '{}',
    '.gitignore': 'generated/\n',
    'app/邮件 "a".ts': '\ufeffold',
    'app/crontab': '* x',
    'app/generated/a.ts': '',
    'else/b.ts': '',
  });
  write(root, { 'app/邮件 "a".ts': 'new', 'app/new.ts': '' });
  const source = commitSource([join(root, 'app')], 'HEAD');
  assert.deepEqual(source.list().sort(), ['crontab', 'generated/a.ts', '邮件 "a".ts']);
  assert.deepEqual(['邮件 "a".ts', 'crontab', '../package-lock.json', 'new.ts'].map(source.read), ['old', '* x', '{}', undefined]);
  assert.equal(readFileSync(join(root, 'app/邮件 "a".ts'), 'utf8'), 'new');
  assert.equal(commitSource([join(root, 'app'), join(root, 'else')], 'HEAD').read('app/crontab'), '* x');
});

test('a bad ref or a folder outside git is refused with its cause', (t) => {
  const { root } = repository(t, { 'a.ts': '' });
  assert.throws(() => commitSource([root], '--output=x'), /git\.badRef/);
  assert.throws(() => commitSource([root], 'nowhere'), /git\.unknownRef/);
  assert.throws(() => commitSource([scratch(t)], 'HEAD'), /git\.noRepository/);
});

test('what the other branch has gained since is left out', (t) => {
  const { root, git, commit } = repository(t, { 'a.ts': '1' });
  const fork = git('rev-parse', 'HEAD');
  write(root, { 'a.ts': '2' });
  commit();
  git('switch', '-qc', 'feature', fork);
  assert.equal(branchPoint([root], 'main'), fork);
});

test('folders of two repositories are each compared with their own branch point', (t) => {
  const roots = ['api', 'worker'].map((name) => {
    const { root, git, commit } = repository(t, { 'a.ts': `${name} at the fork` });
    write(root, { 'a.ts': 'gained since' });
    commit();
    git('switch', '-qc', 'feature', 'HEAD~');
    return root;
  });
  const source = commitSource(roots, branchPoint(roots, 'main'));
  assert.deepEqual(source.list().map(source.read), ['api at the fork', 'worker at the fork']);
});

test('uncommitted changes, CODEOWNERS, tests and notes all reach the checklist', (t) => {
  const { root } = repository(t, {
    'lib/weigh.ts': WEIGH,
    'worker/label.ts': 'export function printLabel() {}',
    'worker/label.test.ts': "\nimport { printLabel } from './label';",
    'worker/types.test.ts': "import type { printLabel } from './label';",
    '.github/CODEOWNERS': '* @depot\n/api/ @shop\n',
  });
  write(root, { 'lib/weigh.ts': WEIGH.replace('min', 'max') });
  new Notebook([root]).create(chain().id, 'Too heavy', 'en');
  const present = { dirs: [root], report: reaching(3, 5), workspace: new OpenWorkspace(diskSource([root])) };
  const generate = (links) =>
    generateChecklist(present, { since: { ref: 'main', commit: 'main', report: reaching(3, 5) }, full: true, language: 'en', links });
  const text = generate({ from: join(root, '.jobtrail') });
  assert.match(text, /Changed: code in `weigh` \(\[lib\/weigh.ts:3\]\(\.\.\/lib\/weigh.ts#L3\)\)/);
  assert.match(text, /Owner: .*`@shop`.*`@depot`/);
  assert.match(text, /under test in \[worker\/label.test.ts:2\]\S+\. </);
  assert.match(text, /Open note: "Too heavy"/);
  assert.match(generate({ url: 'https://example.invalid/blob/x/' }), /\(https:\/\/example.invalid\/blob\/x\/lib\/weigh.ts#L3\)/);
});

test('CODEOWNERS: the last match wins, and patterns are read as the hosts read them', () => {
  const ownersOf = parseCodeowners('* @all # rest\ndocs/* @docs\n/api/ @a @b\n/api/free.ts\napp/[id]/ @ids\n[Jobs] @jobs\nworker/\n');
  const paths = ['x.ts', 'docs/a.md', 'docs/deep/a.md', 'api/v/a.ts', 'api/free.ts', 'app/[id]/a.ts', 'worker/a.ts'];
  assert.deepEqual(
    paths.map((path) => ownersOf(path).join()),
    ['@all', '@docs', '@all', '@a,@b', '', '@ids', '@jobs'],
  );
});

test('a file that is no checklist is never replaced', (t) => {
  const root = scratch(t, { 'README.md': '# Mine' });
  assert.throws(() => writeChecklist(join(root, 'README.md'), () => ''), /checklist\.notOurs/);
  assert.equal(readFileSync(join(root, 'README.md'), 'utf8'), '# Mine');
});
