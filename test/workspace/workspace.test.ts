import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mentionsIn } from '../../src/index/mentions';
import { configJsonSchema, configSchema } from '../../src/workspace/config';
import { DEFAULT_CONFIG } from '../../src/workspace/listing';
import { open } from './open';

const empty = (...files: string[]) => Object.fromEntries(files.map((file) => [file, '']));

test('tests and build output are left out, and folders that only share their names are not', () => {
  const source = ['app/api/test/route.ts', 'scripts/a.ts', 'src/core/build/a.js', 'src/out/a.js'];
  const workspace = open(empty(...source, 'dist/a.js', 'build/a.js', 'src/a.d.ts', 'src/a.spec.ts', 'test/b.ts', 'src/__mocks__/a.ts'));
  assert.deepEqual(workspace.sourceFiles(), source);
  assert.deepEqual(workspace.testFiles(), ['src/a.spec.ts', 'test/b.ts']);
  assert.deepEqual(open(empty('test/api/a.ts'), ['test/api']).files(), ['test/api/a.ts']);
});

test('an integration file is a test only beside the file that it tests, and a NestJS feature may be called test', () => {
  const source = ['src/chat.integration.ts', 'src/mail.ts', 'src/test/test.controller.ts', 'src/test/test.module.ts'];
  const workspace = open(empty(...source, 'src/mail.integration.ts', 'src/a/test/b.ts'));
  assert.deepEqual(workspace.sourceFiles(), source);
  assert.deepEqual(workspace.testFiles(), ['src/a/test/b.ts', 'src/mail.integration.ts']);
});

test('words are whole, in any case, and follow unsaved text', () => {
  const workspace = open({ 'a.ts': "import 'bee-queue'; `mail${x}`", 'b.ts': 'MailQueue; queue.bee' });
  assert.deepEqual(
    ['MAIL', 'mailqueue', 'bee-queue', 'que'].map((word) => mentionsIn(workspace).filesWith(word)),
    [['a.ts'], ['b.ts'], ['a.ts'], []],
  );
  assert.deepEqual(workspace.setText('b.ts', 'mail'), { structural: false, wasRead: true });
  assert.deepEqual(mentionsIn(workspace).filesWith('MAIL'), ['a.ts', 'b.ts']);
  workspace.setText('b.ts', undefined);
  assert.equal(mentionsIn(workspace).isIn('b.ts', 'mail'), false);
  assert.deepEqual([workspace.setText('c.ts', '').structural, workspace.setText('c.ts', undefined).structural], [true, true]);
});

test('imports resolve with nothing built', () => {
  const workspace = open({
    ...empty(
      'api/src/a.ts',
      'api/src/b.mts',
      'api/src/dir/index.jsx',
      'api/src/bull.ts',
      'jobs/src/index.ts',
      'jobs/src/q/mail.ts',
      'bull/index.js',
    ),
    'base.json': '{ // note\n "compilerOptions": { "paths": { "@api/*": ["api/src/*"], } } }',
    'api/tsconfig.json': { extends: ['./gone', '../base.json'] },
    'api/package.json': {
      imports: { '#*': './dist/*.js' },
      _moduleAliases: { '@old': 'dist/dir' },
      dependencies: { bull: '^4.0.0', mq: 'npm:bullmq@5' },
    },
    'jobs/package.json': { name: '@shop/jobs', exports: { '.': { types: './dist/index.d.ts' }, './q/*': './dist/esm/q/*.js' } },
    'bull/package.json': { name: 'bull', version: '1.0.0' },
  });
  const expected = {
    './a.js': 'api/src/a.ts',
    './b.mjs': 'api/src/b.mts',
    './dir': 'api/src/dir/index.jsx',
    '@api/a': 'api/src/a.ts',
    '#a': 'api/src/a.ts',
    '@old': 'api/src/dir/index.jsx',
    '@shop/jobs': 'jobs/src/index.ts',
    '@shop/jobs/q/mail': 'jobs/src/q/mail.ts',
  };
  for (const [specifier, file] of Object.entries(expected))
    assert.deepEqual(workspace.resolve('api/src/a.ts', specifier), { file }, specifier);
  assert.deepEqual(
    ['bull', 'node:fs/promises', 'mq', './gone', '@/gone'].map((specifier) => workspace.resolve('api/src/a.ts', specifier)),
    [{ package: 'bull' }, { package: 'fs/promises' }, { package: 'bullmq' }, undefined, undefined],
  );
});

const LOCKS = {
  'package-lock.json': '{"packages":{"node_modules/bullmq":{"version":"5.9.0"},"api/node_modules/bullmq":{"version":"5.4.0"}}}',
  'pnpm-lock.yaml':
    'importers:\r\n\r\n  .:\r\n    dependencies:\r\n      bullmq:\r\n        specifier: 5\r\n        version: 5.9.0\r\n\r\n' +
    '  api:\r\n    dependencies:\r\n      bullmq:\r\n        specifier: ^5.1.0\r\n        version: 5.4.0(x@1.0.0)\r\n',
  'yarn.lock': '"bullmq@npm:5":\n  version: 5.9.0\n\n"bullmq@npm:^5.0.0, bullmq@npm:^5.1.0":\n  version: 5.4.0\n',
  'bun.lock': '{"packages":{"bullmq": ["bullmq@5.9.0"], "api/bullmq": ["bullmq@5.4.0"],}}',
};
for (const [name, text] of Object.entries(LOCKS)) {
  test(`${name} gives the importer's own version`, () => {
    const workspace = open({ [name]: text, 'api/package.json': { name: 'api', dependencies: { bullmq: '^5.1.0' } } });
    assert.equal(workspace.versionOf('api/a.ts', 'bullmq'), '5.4.0');
  });
}

test('without a lock file, the lowest version of the range or catalog counts', () => {
  const workspace = open({
    'pnpm-workspace.yaml': 'catalog:\n  bull: ^4.2.0\n',
    'package.json': { dependencies: { bull: 'catalog:', agenda: '~5.1' } },
  });
  assert.deepEqual(
    ['bull', 'agenda', 'other'].map((name) => workspace.versionOf('a.ts', name)),
    ['4.2.0', '5.1.0', undefined],
  );
});

test('a fault in the config names its key, and the rest applies', () => {
  const workspace = open({
    ...empty('legacy/a.ts', 'test/jobs/b.ts'),
    '.jobtrail/config.json': {
      exclude: ['legacy/'],
      include: ['test/jobs'],
      exlude: [],
      rules: { 'no-consumer': 'off', 'no-producer': 'loud', nope: 'off' },
      producers: [
        { module: 'bus', call: 'a' },
        { module: 'bus', call: 'b', queue: { arg: 0 } },
      ],
    },
  });
  assert.deepEqual(
    workspace
      .skipped()
      .map(({ reason }) => reason.values?.key)
      .sort(),
    ['exlude', 'producers[0].queue', 'rules.no-producer', 'rules.nope'],
  );
  assert.deepEqual(workspace.sourceFiles(), ['test/jobs/b.ts']);
  assert.deepEqual(workspace.configOf('a.ts').rules, { 'no-consumer': 'off' });
  assert.deepEqual(workspace.configOf('a.ts').producers, [{ library: 'custom', module: 'bus', call: 'b', queue: { arg: 0 } }]);
});

test('the defaults and the JSON schema come from one definition', () => {
  assert.deepEqual(DEFAULT_CONFIG, configSchema.parse({}));
  assert.match(JSON.stringify(configJsonSchema()), /servedElsewhere/);
});
