import assert from 'node:assert/strict';
import { constants } from 'node:buffer';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { test } from 'node:test';
import fc from 'fast-check';
import { reasonFor } from '../../src/cli/input-error';
import { translator } from '../../src/model/translate';
import { jsonPieces } from '../../src/reports/json';
import { scratch, write } from '../notes/scratch';
import { CLI, FAULTY_APP } from './command';

const english = translator('en');

for (const command of [
  ['explain', '-'],
  ['repro', 'labels', '--record', '-', '--out', 'repro.ts'],
]) {
  test(`${command[0]} stops reading standard input at the limit`, async (t) => {
    const child = spawn(process.execPath, [CLI, ...command, '--no-cache'], { cwd: scratch(t, FAULTY_APP) });
    let sent = 0;
    function* megabytes() {
      for (; sent < 1024; sent++) yield Buffer.alloc(2 ** 20, ' ');
    }
    const feeding = assert.rejects(pipeline(Readable.from(megabytes(), { objectMode: false }), child.stdin));
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close'), feeding]);
    assert.equal(status, 2);
    assert.match(stderr, /^jobtrail: .*64 MB.*\n$/);
    assert.ok(sent < 80, `${sent} MB were taken`);
  });
}

test('JSON in pieces has the bytes that JSON in one string has', () => {
  fc.assert(
    fc.property(fc.anything({ maxDepth: 6 }), (value) => {
      assert.equal([...jsonPieces({ value }, english)].join(''), `${JSON.stringify({ value }, null, 2)}\n`);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('a report can be longer than any string, even within one chain', () => {
  const producer = { file: 'a'.repeat(2 ** 20) };
  let length = 0;
  for (const piece of jsonPieces({ chains: [{ producers: Array(520).fill(producer) }] }, english)) length += piece.length;
  assert.ok(length > constants.MAX_STRING_LENGTH);
});

test('text that is longer than any string is refused with a remedy', () => {
  assert.throws(
    () => 'a'.repeat(constants.MAX_STRING_LENGTH + 1),
    (error) => /--format json/.test(english(reasonFor(error))),
  );
  assert.throws(
    () =>
      Array(600)
        .fill('a'.repeat(2 ** 20))
        .join('\n'),
    (error) => /--format json/.test(english(reasonFor(error))),
  );
});

test('a reader that closes the pipe early is no fault', async (t) => {
  const root = scratch(t, FAULTY_APP);
  write(root, { 'many.ts': `import { Queue } from 'bullmq';\n${"new Queue('labels').add('print', {});\n".repeat(300)}` });
  const child = spawn(process.execPath, [CLI, 'scan', '--format', 'json', '--no-cache'], { cwd: root });
  child.stdout.once('data', () => child.stdout.destroy());
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  assert.deepEqual([status, stderr], [0, '']);
});
