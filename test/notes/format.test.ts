import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { containedText, printable } from '../../src/notes/body';
import { blankNote, editNote, NoteConflict } from '../../src/notes/edit';
import { noteFileName } from '../../src/notes/file-name';
import { SECTIONS } from '../../src/notes/note';
import { readNote } from '../../src/notes/read';
import { HOSTILE } from './scratch';

const HAND_WRITTEN = `---
version: 1
chain: bullmq:post/letter
status: open
verdict: worker-config
# for the weekly review
ticket: 00123
budget: 12345678901234567890
evidence:
  - { id: e1, section: worker-time, file: worker/post.ts, symbol: pickCourier, fingerprint: 1e234567, line: 7, by: night-shift }
---
# Letters never leave
Seen twice.
## Request time
The route answers 201.
## Worker time
No courier is chosen. [e1: pickCourier](../../worker/post.ts#L7)

    if (env.COURIER === 'off') return nobody;
## Timeline
\`\`\`sh
## Retries
\`\`\`
## Retries
One try.
`;

function noteOf(text) {
  const reading = readNote(text);
  assert.ok('note' in reading, JSON.stringify(reading));
  return reading.note;
}

const set = (text, part, value) => editNote(text, [{ kind: 'set', part, value, base: noteOf(text).parts[part] }]);
const pin = (section, quote, file = 'a.ts') => ({
  kind: 'pin',
  pin: { section, quote, label: file, anchor: { file, fingerprint: '00000001', line: 3 } },
});
const markup = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary', maxLength: 6 }),
      fc.constantFrom(
        ...HOSTILE,
        '\n',
        '\n\n',
        '\r\n',
        '\n```',
        '\n~~~',
        '\n# ',
        '\n---\n',
        '\n<<<<<<< HEAD\n',
        '\n>>>>>>> x',
        '\n    ',
        '\\',
        ': ',
        ' #',
      ),
    ),
    { maxLength: 8 },
  )
  .map((parts) => parts.join(''));

test('a hand-written note is read with its pins and its own sections', () => {
  const note = noteOf(HAND_WRITTEN);
  assert.equal(note.parts.title, 'Letters never leave');
  assert.equal(note.parts.retries, 'One try.');
  assert.equal(note.pins[0].quote, "if (env.COURIER === 'off') return nobody;");
  assert.equal(note.pins[0].anchor.fingerprint, '1e234567');
  assert.deepEqual(
    note.others.map(({ heading }) => heading),
    ['', 'Timeline'],
  );
});

test('an edit changes only its own part', () => {
  assert.equal(set(HAND_WRITTEN, 'retries', 'Two tries.'), HAND_WRITTEN.replace('One try.\n', '\nTwo tries.\n\n'));
  assert.equal(set(HAND_WRITTEN, 'status', 'resolved'), HAND_WRITTEN.replace('status: open', 'status: resolved'));
});

test('line endings and a byte-order mark survive', () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  assert.equal(set(windows(HAND_WRITTEN), 'retries', 'a\nb'), windows(set(HAND_WRITTEN, 'retries', 'a\nb')));
});

test('a Chinese note is read, and gains its missing sections in Chinese', () => {
  const text = set(blankNote('bull:post', '信件未寄出', 'zh-CN').replace('## 重试\n', ''), 'retries', '只尝试一次');
  assert.match(text, /## Worker 阶段\s+## 重试\s+只尝试一次\s+## 副作用/);
  assert.equal(noteOf(text).parts.retries, '只尝试一次');
});

test('an edit of a part that has changed meanwhile is refused', () => {
  assert.throws(
    () => editNote(HAND_WRITTEN, [{ kind: 'set', part: 'retries', base: '', value: 'mine' }]),
    (error) => error instanceof NoteConflict && error.theirs === 'One try.',
  );
});

test('pinning leaves the prose alone, and unpinning takes only its own quote', () => {
  const pinned = editNote(HAND_WRITTEN, [pin('retries', 'first()'), pin('retries', 'second()')]);
  assert.equal(noteOf(pinned).parts.retries, 'One try.');
  const left = editNote(set(pinned, 'retries', 'Reworded.'), [{ kind: 'unpin', id: 'e2' }]);
  assert.deepEqual(
    noteOf(left).pins.map(({ id, quote }) => `${id} ${quote.slice(0, 8)}`),
    ['e1 if (env.', 'e3 second()'],
  );
  assert.doesNotMatch(left, /first/);
});

test('a suggested verdict never replaces a chosen one', () => {
  const suggest = (text) =>
    noteOf(
      editNote(text, [
        { kind: 'suggest', verdict: 'retry-path' },
        { kind: 'set', part: 'side-effect', base: '', value: 'More.' },
      ]),
    );
  assert.equal(suggest(HAND_WRITTEN).parts.verdict, 'worker-config');
  assert.equal(suggest(HAND_WRITTEN).parts['side-effect'], 'More.');
  assert.equal(suggest(blankNote('a:b', 'b', 'en')).parts.verdict, 'retry-path');
});

for (const [cause, text] of Object.entries({
  'note.mergeMarkers': HAND_WRITTEN.replace('One try.', '<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> main'),
  'note.brokenFrontMatter': HAND_WRITTEN.replace('status: open', 'status: [open'),
  'note.newerVersion': HAND_WRITTEN.replace('version: 1', 'version: 2'),
  'note.noFrontMatter': HAND_WRITTEN.slice(4),
  'note.badField': HAND_WRITTEN.replace('  - { id: e1,', '  - {'),
})) {
  test(`${cause}: the note keeps its chain and cannot be edited`, () => {
    const { problem, chain } = readNote(text);
    assert.deepEqual([problem.key, chain], [cause, 'bullmq:post/letter']);
    assert.throws(
      () => editNote(text, [{ kind: 'attach', chain: 'x' }]),
      (error) => error.reason.key === cause,
    );
  });
}

test('no text, in any field, disturbs another part of the note', () => {
  fc.assert(
    fc.property(markup, markup, markup, markup, fc.constantFrom(...SECTIONS), (name, title, typed, quote, section) => {
      const chain = `bull:${name}`;
      const anchor = { file: `f${name}`, symbol: name, fingerprint: '0', tokens: 1, line: 2 };
      const ticks = [{ step: chain }, { step: 'a', code: { anchor, quote: printable(quote), among: 2 } }];
      let text = blankNote(chain, title, 'en');
      for (const other of SECTIONS) text = set(text, other, `\`\`\`\n${other}\n\`\`\``);
      text = editNote(set(text, section, typed), [pin(section, `x${quote}`, `f${name}`), { kind: 'ticks', ticks }]);
      const note = noteOf(text);
      assert.deepEqual([note.chain, note.ticks, note.others, note.pins[0].anchor.file], [chain, ticks, [], `f${name}`]);
      assert.ok(note.pins[0].quote.startsWith('x'));
      for (const other of SECTIONS) assert.equal(note.parts[other], other === section ? containedText(typed) : `\`\`\`\n${other}\n\`\`\``);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a damaged file gives a note or a cause, never a crash', () => {
  fc.assert(
    fc.property(fc.nat(HAND_WRITTEN.length), fc.nat(20), markup, (at, cut, inserted) => {
      const reading = readNote(HAND_WRITTEN.slice(0, at) + inserted + HAND_WRITTEN.slice(at + cut));
      assert.ok('note' in reading ? reading.note.chain !== '' : reading.problem.key.startsWith('note.'));
    }),
    { seed: 6, numRuns: 400 },
  );
});

test('file names are short, safe on Windows and distinct on a case-blind disk', () => {
  assert.equal(noteFileName('bullmq:post/letter', []), 'bullmq-post-letter.md');
  assert.equal(noteFileName('bullmq:post/Letter', ['BullMQ-post-letter.md']), 'bullmq-post-letter-2.md');
  assert.equal(noteFileName('CON', []), 'con-note.md');
  fc.assert(
    fc.property(markup, (chain) => {
      const name = noteFileName(chain.repeat(9), []);
      assert.match(name, /^[\p{L}\p{Nd}][\p{L}\p{Nd}-]*\.md$/u);
      assert.ok(Buffer.byteLength(name) < 255);
    }),
    { seed: 6 },
  );
});
