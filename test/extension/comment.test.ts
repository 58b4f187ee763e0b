import assert from 'node:assert/strict';
import { test } from 'node:test';
import { transformSync } from 'esbuild';
import { commentAbove } from '../../src/extension/annotations/comment';
import { annotationsIn } from '../../src/index/annotations';

function written(file, text, target, words = '@tag  a\nb ') {
  const comment = commentAbove(text, file, text.indexOf(target), words);
  return comment && text.slice(0, comment.offset) + comment.text + text.slice(comment.offset);
}

test("a comment goes above its line, in the file's own style", () => {
  assert.equal(written('a.ts', 'f();\r\n\tg();\r\n', 'g('), 'f();\r\n\t// @tag a b\r\n\tg();\r\n');
  assert.equal(written('compose.yml', 'env:\n  - A=1\n', 'A='), 'env:\n  # @tag a b\n  - A=1\n');
  for (const file of ['Dockerfile', 'worker/Dockerfile.prod', 'worker.dockerfile', 'Containerfile'])
    assert.equal(written(file, 'FROM node\nENV A=1\n', 'A='), 'FROM node\n# @tag a b\nENV A=1\n');
  assert.equal(written('package.json', '{}', '{'), undefined);
});

test('a comment never goes inside a value that runs over several lines', () => {
  assert.equal(written('a.js', 'sql(`\n  select add_job()\n`);\n', 'add_job'), '// @tag a b\nsql(`\n  select add_job()\n`);\n');
  assert.equal(written('compose.yml', 'a:\n  run: >\n    node\n    $A\n', '$A'), 'a:\n  # @tag a b\n  run: >\n    node\n    $A\n');
  assert.equal(written('.env', 'B=1\nC="x\n$A"\n', '$A'), 'B=1\n# @tag a b\nC="x\n$A"\n');
});

test("another tool's comment stays next to its line", () => {
  for (const directive of ['// @ts-expect-error', '// eslint-disable-next-line no-void\n// prettier-ignore', '/* c8 ignore next */'])
    assert.equal(written('a.ts', `// Why.\n${directive}\ng();\n`, 'g('), `// Why.\n// @tag a b\n${directive}\ng();\n`);
});

const PAGES = {
  'among children': '<p>\n  <b onClick={() => mail.add()} />\n</p>',
  'among attributes': '<b\n  onClick={() => mail.add()}\n/>',
  'in an expression': '<p>\n  {items.map(() =>\n    mail.add())}\n</p>',
  'in a sentence': "<p>\n  Don't wait,\n  just <b onClick={() => mail.add()} />\n</p>",
  'below a directive': '<>\n  {/* @ts-expect-error */}\n  <b onClick={() => mail.add()} />\n</>',
};

for (const [where, page] of Object.entries(PAGES)) {
  test(`in JSX ${where}, the page stays the same and the comment is read`, () => {
    const before = `export const page = (\n${page}\n);\n`;
    const after = written('page.tsx', before, 'mail.add', 'jobtrail-ignore no-consumer see */ there');
    const compiled = (code) => transformSync(code, { loader: 'tsx', minify: true, minifyIdentifiers: false }).code;
    assert.equal(compiled(after), compiled(before));
    const [{ argument, target }] = annotationsIn(after, 'page.tsx');
    assert.equal(argument, 'no-consumer');
    assert.match(after.split('\n')[target - 1], /mail\.add/);
    assert.doesNotMatch(after, /@ts-expect-error.*\n.*jobtrail/);
  });
}
