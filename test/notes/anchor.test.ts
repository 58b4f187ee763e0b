import assert from 'node:assert/strict';
import { test } from 'node:test';
import { locate, pinLines } from '../../src/notes/anchor';
import { maskSecrets } from '../../src/model/secrets';
import { SourceText } from '../../src/notes/source-text';

const CODE = `export class Post {
  async send(letter) {
    const price = (letter.grams + 20) * rate;
    await courier.take({ 'to': letter.address, kind: 'priority' }, x => x.id);
    return;
  }
}
export const weigh = (letter) => {
  return;
};
`;

function follow(line, edited, { file = 'post.ts', text = CODE, others = {}, endLine = line } = {}) {
  const { anchor, quote } = pinLines(new SourceText(file, text), line, endLine);
  const elsewhere = Object.entries(others).map(([name, content]) => new SourceText(name, content));
  const found = locate(anchor, quote, edited === undefined ? undefined : new SourceText(file, edited), () => elsewhere);
  return found.state === 'gone' ? 'gone' : `${found.state} ${found.file}:${found.line}`;
}

test('a pin is named after the symbol around it', () => {
  const label = (line, endLine = line) => pinLines(new SourceText('src/post.ts', CODE), line, endLine).label;
  assert.deepEqual([label(3), label(8, 10), label(1, 10)], ['Post.send', 'weigh', 'post.ts']);
});

test('it follows moved lines', () => assert.equal(follow(4, `\n\n${CODE}`), 'same post.ts:6'));

test('it follows reformatting: quotes, semicolons, commas, parentheses, wrapping and comments', () => {
  const formatted = CODE.replace(
    /await courier.*/,
    `// first class
    await courier.take(
      {
        to: letter.address, /* where */
        kind: "priority",
      },
      (x) => x.id,
    )`,
  );
  assert.equal(follow(4, formatted), 'same post.ts:5');
});

test('it follows a renamed function', () => assert.equal(follow(4, CODE.replace('send', 'post')), 'same post.ts:4'));

test('it follows code into another file', () => {
  assert.equal(follow(4, undefined, { others: { 'mail.ts': `\n${CODE}` } }), 'same mail.ts:5');
});

test('it says when the code has changed', () => {
  assert.equal(follow(4, `\n${CODE.replace('priority', 'economy')}`), 'changed post.ts:5');
  assert.equal(follow(3, CODE.replace('(letter.grams + 20)', 'letter.grams + 20')), 'changed post.ts:3');
  assert.equal(follow(4, CODE.replace('await courier', '// await courier')), 'changed post.ts:4');
});

test('it follows code that was moved to another file and then edited, though its old function remains', () => {
  const left = CODE.replace(/await courier.*/, 'await handOver(letter);');
  const moved = `\nexport async function handOver(letter) {\n${CODE.split('\n')[3].replace('priority', 'economy')}\n}`;
  assert.equal(follow(4, left, { others: { 'other.ts': 'export const letter = courier;', 'mail.ts': moved } }), 'changed mail.ts:3');
  assert.equal(follow(4, left), 'gone');
});

test('a credential that is written out in code is not quoted, and the pin still holds', () => {
  const text = CODE.replace("kind: 'priority'", "password: 'hunter2'");
  assert.doesNotMatch(pinLines(new SourceText('post.ts', text), 4, 4).quote, /hunter2/);
  assert.equal(follow(4, `\n${text}`, { text }), 'same post.ts:5');
});

test('it does not take a twin in another function for the original', () => {
  assert.equal(follow(5, CODE.replace('    return;\n', '')), 'changed post.ts:2');
  assert.equal(follow(9, `\n\n\n\n${CODE}`), 'same post.ts:13');
});

test('it says when the code is gone', () => {
  assert.equal(follow(4, 'export const other = 1;'), 'gone');
  assert.equal(follow(4, undefined), 'gone');
});

test('it holds while the file has a syntax error', () => assert.equal(follow(4, `const = {\n${CODE}`), 'same post.ts:5'));

test('comments and files that are no JavaScript can be pinned', () => {
  const commented = `// weights are in grams\n${CODE}`;
  assert.equal(follow(1, `\n${commented}`, { text: commented }), 'same post.ts:2');
  const compose = { file: 'compose.yml', text: 'worker:\n  environment:\n    COURIER: "off"\n', endLine: 3 };
  assert.equal(follow(2, "web: {}\nworker:\n    environment:\n        COURIER: 'off'\n", compose), 'same compose.yml:3');
  assert.equal(follow(2, compose.text.replace('off', 'on'), compose), 'changed compose.yml:2');
});

test('credentials in config files and logs are masked, and switches are not', () => {
  assert.equal(
    pinLines(new SourceText('.env', 'COURIER=off\nAPI_TOKEN=hunter2\nDB_PASSWORD=\n'), 1, 3).quote,
    'COURIER=off\nAPI_TOKEN=***\nDB_PASSWORD=',
  );
  for (const line of [
    'url=redis://user:hunter2@cache',
    'GET /a?x=1&token=hunter2',
    '{"msg":"x","password":"hunter2"}',
    'Authorization: Bearer hunter2hunter2',
  ]) {
    assert.doesNotMatch(maskSecrets(line), /hunter2/);
  }
});
