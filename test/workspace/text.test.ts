import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { annotationsIn } from '../../src/index/annotations';
import { withoutComments } from '../../src/index/code';
import { loadsIn } from '../../src/index/imports';
import { isAmong } from '../../src/index/sorted-files';
import { joinPath } from '../../src/workspace/paths';

test('imports are found in every form, but not in comments or strings', () => {
  const text = `import a, {\n b, // it's\n} from 'a';\nimport type { T } from 'b'; import { type U } from 'c'; import 'd';
    export * as e from 'e'; export { f }\nimport g from 'g'; // import 'no'
    const r = /['"]/, s = "require('no')", t = \`import 'no' \${require('h')}\`; await import(/* x */ 'i'); import(\`./\${no}\`);`;
  assert.deepEqual(
    loadsIn(text).imports.map(({ specifier, line, typeOnly, dynamic }) => `${specifier}${line}${typeOnly ? 't' : ''}${dynamic ? 'd' : ''}`),
    ['a1', 'b4t', 'c4t', 'd4', 'e5', 'g6', 'h7', 'i7d'],
  );
});

const brief = (text: string, file: string) =>
  annotationsIn(text, file).map(({ kind, argument, reason, target }) => [kind, argument, reason, target]);

test('loading by a computed name is told from code, and not from a comment', () => {
  const computed = ['require(path)', 'import(`./${name}`)', "import('./' + name)", "import.meta.glob('./*')", "require('require-dir')"];
  const plain = ["require('./a')", "import('./a')", '// require(path)', 'rules.require(field)'];
  assert.deepEqual(
    [...computed, ...plain].filter((text) => loadsIn(text).byName),
    computed,
  );
});

test('an annotation applies to its own line of code, or the next', () => {
  const text =
    "/**\r\n * @consumes mail/welcome\r\n * Prose on @idempotent.\r\n */\r\n\r\nrun(); /* @idempotent upserts */\r\n'// @enqueues no'; // jobtrail-ignore a, b -- old\r\n";
  assert.deepEqual(brief(text, 'a.ts'), [
    ['consumes', 'mail/welcome', '', 6],
    ['idempotent', '', 'upserts', 6],
    ['ignore', 'a,b', 'old', 7],
  ]);
  assert.deepEqual(brief('# @worker-only KEY signs\nKEY=" # @worker-only NO"', '.env'), [['worker-only', 'KEY', 'signs', 2]]);
  assert.deepEqual(brief('-- @enqueues "send mail"\nselect \'-- @enqueues no\';', 'a.sql'), [['enqueues', 'send mail', '', 2]]);
});

test('in any text, an annotation points at its tag', () => {
  const piece = fc.constantFrom(
    '//',
    '/*',
    '*/',
    '#',
    '--',
    '\n',
    '\r\n',
    ' ',
    '"',
    "'",
    '`',
    '${',
    '}',
    '/',
    '\\',
    'x',
    '@enqueues',
    '// jobtrail-ignore ',
    '# @idempotent',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), fc.constantFrom('a.ts', '.env', 'a.sql'), (pieces, file) => {
      const lines = pieces.join('').split('\n');
      for (const { line, column, target } of annotationsIn(pieces.join(''), file)) {
        assert.match(lines[line - 1].slice(column - 1), /^(@|jobtrail-ignore)/);
        assert.ok(target >= line && target <= lines.length);
      }
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test('a sorted list holds just its own files', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), fc.string(), (files, other) => {
      files.sort();
      return [...files, other].every((file) => isAmong(files, file) === files.includes(file));
    }),
  );
});

test('code keeps its offsets and its own wide characters when comments are blanked', () => {
  assert.equal(withoutComments("a('é'); // → b\nc();"), "a('é');       \nc();");
  assert.equal(withoutComments("a('发送'); /* — */"), "a('发送');        ");
});

test('a path is joined the same whether or not it needs normalising', () => {
  const part = fc.array(fc.constantFrom('a', '.b', 'c..', '.', '..', '')).map((segments) => segments.join('/'));
  fc.assert(
    fc.property(
      fc.array(part),
      (parts) =>
        joinPath(...parts) ===
        posix
          .join('.', ...parts)
          .replace(/\/$/, '')
          .replace(/^\.$/, ''),
    ),
  );
});
