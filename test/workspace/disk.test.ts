import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, win32 } from 'node:path';
import { test, type TestContext } from 'node:test';
import { message } from '../../src/model/message';
import { mentionsIn } from '../../src/index/mentions';
import { diskSource } from '../../src/workspace/disk-source';
import { layoutOf } from '../../src/workspace/layout';
import { memorySource } from '../../src/workspace/memory-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';

function folder(t: TestContext, files: Record<string, string | Buffer>) {
  const top = mkdtempSync(join(tmpdir(), 'jobtrail dísk '));
  t.after(() => rmSync(top, { recursive: true }));
  for (const [file, content] of Object.entries({ '.git/HEAD': '', ...files })) {
    mkdirSync(dirname(join(top, file)), { recursive: true });
    writeFileSync(join(top, file), content);
  }
  return top;
}
const open = (...dirs: string[]) => new OpenWorkspace(diskSource(dirs));

test('Windows folders share their ancestor, whatever the case of the drive', () => {
  const layout = layoutOf(['c:\\code\\api', 'C:\\code\\jobs'], win32);
  assert.deepEqual(layout.roots, ['api', 'jobs']);
  assert.equal(layout.toAbsolute('api/a.ts'), 'C:\\code\\api\\a.ts');
  assert.equal(layout.toRelative('c:/code/jobs/src/b.ts'), 'jobs/src/b.ts');
  assert.equal(layout.toRelative('C:\\code\\api-old\\a.ts'), undefined);
  const apart = layoutOf(['c:\\api', 'D:\\jobs'], win32);
  assert.equal(apart.toRelative('d:\\jobs\\b.ts'), 'D:/jobs/b.ts');
  assert.equal(apart.toAbsolute('D:/jobs/b.ts'), 'D:\\jobs\\b.ts');
});

test('nested ignore rules apply, and an ignored env file is listed as private', (t) => {
  const workspace = open(
    folder(t, {
      '.gitignore': 'gen\r\n.env\r\n[z-a\r\n',
      'gen/a.ts': '',
      'node_modules/x/a.js': '',
      '.env': 'A=1',
      '.env.example': '',
      'api/.gitignore': '!gen\nlocal.ts',
      'api/gen/b.ts': '',
      'api/local.ts': '',
    }),
  );
  assert.deepEqual(workspace.sourceFiles(), ['api/gen/b.ts']);
  assert.deepEqual(
    workspace.files().filter((file) => workspace.isPrivate(file)),
    ['.env'],
  );
});

test('every encoding gives the same text', (t) => {
  const text = 'const 茶 = 1;\r\n';
  const workspace = open(
    folder(t, {
      'a.ts': `\ufeff${text}`,
      'b.ts': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'c.ts': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    }),
  );
  assert.deepEqual(
    workspace.sourceFiles().map((file) => workspace.read(file)),
    [text, text, text],
  );
});

test('large files and bundles are skipped with a reason', (t) => {
  const workspace = open(
    folder(t, { 'big.js': '\n'.repeat(3e6), 'bundle.js': 'f(a);'.repeat(5000), 'image.js': `x='${'A'.repeat(2e4)}'` }),
  );
  assert.deepEqual(
    workspace.skipped().map(({ file, reason }) => [file, reason.key]),
    [
      ['big.js', 'workspace.tooLarge'],
      ['bundle.js', 'workspace.minified'],
    ],
  );
});

test('links are followed once, and loops end', (t) => {
  const top = folder(t, { 'app/lib/a.ts': '', 'shared/b.ts': '' });
  for (const [link, target] of [
    ['alias', 'lib'],
    ['lib/up', '../..'],
    ['self', 'self'],
    ['shared', '../shared'],
  ])
    symlinkSync(target, join(top, 'app', link));
  const workspace = open(join(top, 'app'));
  assert.deepEqual(workspace.files(), ['lib/a.ts', 'shared/b.ts']);
  assert.deepEqual(workspace.resolve('main.ts', './alias/a'), { file: 'lib/a.ts' });
});

test('a sub-folder gets its lock file, base config and ignore rules from above, and nothing else', (t) => {
  const workspace = open(
    join(
      folder(t, {
        '.gitignore': '.env',
        'other.ts': 'x',
        'yarn.lock': 'bull@^4.0.0:\n  version "4.9.1"\n',
        'apps/base.json': '{ "compilerOptions": { "paths": { "#/*": ["${configDir}/src/*"] } } }',
        'apps/api/package.json': '{ "dependencies": { "bull": "^4.0.0" } }',
        'apps/api/tsconfig.json': '{ "extends": "../base" }',
        'apps/api/src/a.ts': '',
        'apps/api/.env': '',
      }),
      'apps/api',
    ),
  );
  assert.equal(workspace.versionOf('src/a.ts', 'bull'), '4.9.1');
  assert.deepEqual(workspace.resolve('main.ts', '#/a'), { file: 'src/a.ts' });
  assert.ok(workspace.isPrivate('.env'));
  assert.equal(workspace.read('../../other.ts'), undefined);
});

test('refresh tells edits from changes of structure', (t) => {
  const top = folder(t, { '.gitignore': '*.log', 'a.ts': 'old', 'package.json': '{}' });
  const workspace = open(top);
  const write = (file: string, text: string) => {
    writeFileSync(join(top, file), text);
    return workspace.refresh(file).structural;
  };
  assert.deepEqual(mentionsIn(workspace).filesWith('fresh'), []);
  assert.deepEqual(
    [write('a.ts', 'fresh'), write('x.log', ''), write('b.ts', 'fresh'), write('package.json', '{ }')],
    [false, false, true, true],
  );
  assert.deepEqual(mentionsIn(workspace).filesWith('fresh'), ['a.ts', 'b.ts']);
  assert.ok(write('.gitignore', 'b.ts\n*.log'));
  rmSync(join(top, 'a.ts'));
  assert.ok(workspace.refresh('a.ts').structural);
  assert.deepEqual(workspace.sourceFiles(), []);
});

test('a folder that was asked for by name is scanned although the rules above it ignore it', (t) => {
  const top = folder(t, {
    '.gitignore': 'tmp/**',
    'tmp/app/a.ts': '',
    'tmp/app/.env': '',
    'tmp/app/.gitignore': 'b.ts',
    'tmp/app/b.ts': '',
  });
  const workspace = open(join(top, 'tmp/app'));
  assert.deepEqual([workspace.sourceFiles(), workspace.isPrivate('.env')], [['a.ts'], true]);
});

test("the config's exclude also silences a folder that cannot be read", () => {
  const unreadable = () => ['data', 'jobs'].map((file) => ({ file, reason: message('workspace.unreadable', { code: 'EACCES' }) }));
  const workspace = new OpenWorkspace({ ...memorySource({ '.jobtrail/config.json': '{ "exclude": ["data"] }' }), unreadable });
  assert.deepEqual(
    workspace.skipped().map(({ file }) => file),
    ['jobs'],
  );
});
