import assert from 'node:assert/strict';
import fs, { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ChainNotes } from '../../src/extension/evidence/chain-notes';
import { writeAtomically } from '../../src/notes/atomic-write';
import { Notebook } from '../../src/notes/notebook';
import { memoryKeeper } from './keeper';
import { HOSTILE, scratch, write } from './scratch';

const CODE = 'export function post(letter) {\n  return courier.take(letter.address);\n}\n';

function editing(t, unsavedText?) {
  const root = scratch(t, { 'post.ts': CODE });
  const notebook = new Notebook([root], unsavedText);
  const keeper = memoryKeeper();
  const open = () => new ChainNotes('bull:post', { notebook: () => notebook, chain: () => undefined, language: () => 'en' }, keeper);
  let serial = 0;
  const notes = open();
  const path = join(root, '.jobtrail/notes/bull-post.md');
  const type = (part, value, base = '') => {
    notes.receive({ type: 'edit', id: String(++serial), note: notes.current, part, base, value, serial });
    notes.save();
  };
  const read = () => readFileSync(path, 'utf8');
  return { root, notebook, notes, keeper, open, path, type, read, outside: (from, to) => writeFileSync(path, read().replace(from, to)) };
}

test('a note gets its file with the first keystroke, and typing on does not conflict with its own saves', (t) => {
  const { root, notes, read } = editing(t);
  assert.equal(notes.view().selected, '');
  assert.deepEqual(readdirSync(root), ['post.ts']);
  for (const value of ['O', 'One', 'One try']) {
    notes.receive({ type: 'edit', id: 'a', note: '', part: 'retries', base: '', value, serial: value.length });
    notes.save();
  }
  assert.match(read(), /## Retries\n\nOne try\n/);
  assert.deepEqual([notes.unsaved, readdirSync(join(root, '.jobtrail/notes'))], [[], ['bull-post.md']]);
});

test('an outside edit of another part is kept', (t) => {
  const { type, outside, read } = editing(t);
  type('retries', 'mine');
  outside('## Side effect\n', '## Side effect\ntheirs\n');
  type('retries', 'mine too', 'mine');
  assert.match(read(), /mine too[^]*theirs/);
});

for (const [how, expected] of Object.entries({ both: 'theirs\n\nmine', mine: 'mine', discard: 'theirs' })) {
  test(`an outside edit of the same part stays until the person chooses: ${how}`, (t) => {
    const { notes, type, outside } = editing(t);
    type('retries', 'start');
    outside('start', 'theirs');
    type('retries', 'mine', 'start');
    notes.save();
    assert.deepEqual([notes.view().parts.retries, notes.unsaved[0].value, notes.unsaved[0].theirs], ['theirs', 'mine', 'theirs']);
    notes.receive({ ...notes.unsaved[0], type: 'resolve', how });
    assert.deepEqual([notes.view().parts.retries, notes.unsaved.map(({ value }) => value)], [expected, ['start']]);
  });
}

test('text that cannot be saved is kept, and a later panel saves it once the file is mended', (t) => {
  const { notes, open, type, outside, read } = editing(t);
  type('retries', 'start');
  outside('version: 1', 'version: 9');
  const untouched = read();
  type('retries', 'more', 'start');
  assert.deepEqual([read(), notes.unsaved[0].problem.key], [untouched, 'note.newerVersion']);
  outside('version: 9', 'version: 1');
  open().save();
  assert.match(read(), /\nmore\n/);
});

test('a deleted note is not brought back unasked, and goes to a new file with its pins', (t) => {
  const { root, notes, type, path, read } = editing(t);
  type('retries', 'start');
  type('side-effect', 'saved long ago');
  notes.change(notes.current, () => [{ kind: 'pin', pin: { section: 'retries', label: 'log', quote: 'try 1 failed' } }]);
  const [note, stashed] = [notes.view().selected, read()];
  rmSync(path);
  type('retries', 'start, and more', 'start');
  const view = notes.view();
  assert.deepEqual(
    [view.selected, view.problem.key, view.parts['side-effect'], readdirSync(join(path, '..'))],
    [note, 'note.deleted', 'saved long ago', []],
  );

  notes.receive({ type: 'moveText', note });
  assert.deepEqual([notes.unsaved, readdirSync(join(path, '..'))], [[], ['bull-post-2.md']]);
  assert.equal(readFileSync(join(root, notes.current), 'utf8'), stashed.replace('start', 'start, and more'));
});

test('a note that git brings back takes what was typed while it was away', (t) => {
  const { notes, type, path, read } = editing(t);
  type('retries', 'start');
  const stashed = read();
  rmSync(path);
  type('retries', 'start, and more', 'start');
  writeFileSync(path, stashed);
  notes.save();
  assert.deepEqual([notes.unsaved, notes.view().parts.retries], [[], 'start, and more']);
});

test('saved lines that leave the file are offered back, but not those of others, nor once the panel is closed', (t) => {
  const { notes, open, type, outside } = editing(t);
  type('retries', 'first');
  outside('first', 'first\ntheirs');
  type('retries', 'first\ntheirs\nsecond', 'first\ntheirs');
  outside('first\ntheirs\nsecond', 'first, reworded');
  assert.deepEqual(
    notes.unsaved.map(({ value, ways }) => [value, ways]),
    [['second', ['put-back', 'discard']]],
  );
  notes.receive({ ...notes.unsaved[0], type: 'resolve', how: 'put-back' });
  assert.deepEqual([notes.view().parts.retries, notes.unsaved], ['first, reworded\n\nsecond', []]);
  notes.close();
  outside('second', '');
  assert.deepEqual(open().unsaved, []);
});

test('a renamed note has lost nothing', (t) => {
  const { notes, type, path } = editing(t);
  type('retries', 'start');
  fs.renameSync(path, join(path, '../late.md'));
  assert.deepEqual([notes.unsaved, notes.view().selected], [[], '.jobtrail/notes/late.md']);
});

test('unsaved text that the first release kept is saved', (t) => {
  const { keeper, open, read } = editing(t);
  const problem = { key: 'note.unwritable', values: { cause: 'EACCES' } };
  keeper.update('unsavedNotes bull:post', [{ note: '', part: 'retries', base: '', value: 'from before', problem }]);
  open().save();
  assert.match(read(), /## Retries\n\nfrom before\n/);
});

test('a record is filed once, beside the prose, and never in a resolved note', (t) => {
  const { notebook, notes, type, read } = editing(t);
  const file = (text) => notes.fileRecord({ section: 'worker-time', text, verdict: 'retry-path' });
  const first = file('Job `1` failed.\n\n- **Twice**');
  assert.equal(file('Job `1` failed.\n\n- **Twice**'), first);
  type('worker-time', '> My own quote');
  assert.match(read(), /\n> My own quote\n\n\[e1: Job record\]\n\n> Job `1` failed\.\n>\n> - \*\*Twice\*\*\n\n## Retries/);
  assert.deepEqual([notes.view().parts['worker-time'], notes.view().pins.length], ['> My own quote', 1]);

  type('status', 'resolved', 'open');
  const closed = read();
  const second = file('Job `2` failed.');
  assert.deepEqual([read(), notebook.read(second).pins[0].quote, notebook.read(second).parts.status], [closed, 'Job `2` failed.', 'open']);
  notes.select(first);
  assert.equal(file('Job `3` failed.'), second);
});

for (const code of ['EPERM', 'EBUSY']) {
  test(`a rename that fails with ${code} is tried again, though not for ever`, (t) => {
    const root = scratch(t, { 'a.md': 'old' });
    const path = join(root, 'a.md');
    const { renameSync } = fs;
    let refusals = 2;
    t.mock.method(fs, 'renameSync', (from, to) => {
      if (refusals-- > 0) throw Object.assign(new Error(code), { code });
      renameSync(from, to);
    });
    writeAtomically(path, 'new');
    refusals = Infinity;
    assert.throws(() => writeAtomically(path, 'newer'), { code });
    assert.deepEqual([readFileSync(path, 'utf8'), readdirSync(root)], ['new', ['a.md']]);
  });
}

test('a folder that cannot be made is a failed save, not a crash', (t) => {
  const { root, notes, type } = editing(t);
  write(root, { '.jobtrail': 'a file' });
  type('retries', 'kept');
  assert.deepEqual(
    notes.unsaved.map(({ value, problem }) => [value, problem.key]),
    [['kept', 'note.unwritable']],
  );
});

test('a note with unsaved changes in a text editor is not written', (t) => {
  const { notes, type } = editing(t, (path) => (path.endsWith('.md') ? 'unsaved' : undefined));
  type('retries', 'kept');
  assert.equal(notes.unsaved[0].problem.key, 'note.openInEditor');
});

test('a write replaces the file whole, and one that is called off leaves nothing behind', (t) => {
  const root = scratch(t, { 'a.md': 'old' });
  const path = join(root, 'a.md');
  assert.throws(() => writeAtomically(path, 'new', () => assert.fail('called off')), /called off/);
  assert.deepEqual([readFileSync(path, 'utf8'), readdirSync(root)], ['old', ['a.md']]);
  const { ino } = statSync(path);
  writeAtomically(path, 'new');
  assert.notEqual(statSync(path).ino, ino);
});

test('a save brings the links of moved code up to date', (t) => {
  const { root, notebook, notes, type, read } = editing(t);
  const selection = { path: join(root, 'post.ts'), name: 'post.ts', text: CODE, line: 2, endLine: 2 };
  notes.change('', (file) => [{ kind: 'pin', pin: { section: 'side-effect', ...notebook.quote(file, selection) } }]);
  write(root, { 'post.ts': `\n\n${CODE}` });
  assert.equal(notes.view().pins[0].place.line, 4);
  type('retries', 'x');
  assert.match(read(), /\[e1: post\]\(\.\.\/\.\.\/post\.ts#L4\)\n\n {4}return courier/);
});

test('a log excerpt is quoted without a place', (t) => {
  const { notebook, notes } = editing(t);
  const selection = { name: 'Output', text: 'boot\n\u001b[31mfailed\u001b[0m token=abc\n', line: 2, endLine: 2 };
  notes.change('', (file) => [{ kind: 'pin', pin: { section: 'retries', ...notebook.quote(file, selection) } }]);
  assert.deepEqual(JSON.parse(JSON.stringify(notes.view().pins)), [
    { id: 'e1', section: 'retries', label: 'Output', quote: 'failed token=***', state: 'excerpt' },
  ]);
});

test('whatever a chain is called, its note stays inside .jobtrail/notes', (t) => {
  const outer = scratch(t, { 'app/post.ts': CODE });
  const notebook = new Notebook([join(outer, 'app')]);
  for (const name of HOSTILE) assert.equal(notebook.read(notebook.create(`bull:${name}`, name, 'en')).chain, `bull:${name}`);
  const written = readdirSync(outer, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.md'));
  assert.equal(written.filter((path) => /^app\/\.jobtrail\/notes\/[^/]+$/.test(path)).length, HOSTILE.length);
  assert.equal(written.length, HOSTILE.length);
  for (const file of ['../x.md', '.jobtrail/notes/../../x.md', 'post.ts']) assert.throws(() => notebook.edit(file, []), /note\.outside/);
});

test('links and anchors that lead out of the workspace are not followed', (t) => {
  const anchor = '{ id: e1, section: retries, file: ../private.ts, fingerprint: "0", line: 2 }';
  const note = `---\nversion: 1\nchain: a:b\nevidence: [${anchor}]\n---\n## Retries\n[e1: post]\n\n    return courier.take(letter.address);\n`;
  const outer = scratch(t, { 'private.ts': CODE, 'app/.jobtrail/notes/a.md': note, 'linked/a.ts': '', 'target/a.md': note });
  const notebook = new Notebook([join(outer, 'app')]);
  assert.equal(notebook.stateOf('.jobtrail/notes/a.md', notebook.read('.jobtrail/notes/a.md').pins[0], []).state, 'gone');
  symlinkSync(join(outer, 'target/a.md'), join(outer, 'app/.jobtrail/notes/b.md'));
  assert.throws(() => notebook.edit('.jobtrail/notes/b.md', []), /note\.link/);
  symlinkSync(join(outer, 'target'), join(outer, 'linked/.jobtrail'));
  assert.throws(() => new Notebook([join(outer, 'linked')]).create('a:b', 'b', 'en'), /note\.link/);
});

test('with several folders, a note goes beside its handler', (t) => {
  const outer = scratch(t, { 'api/a.ts': '', 'worker/post.ts': CODE });
  const notebook = new Notebook([join(outer, 'api'), join(outer, 'worker')]);
  assert.equal(notebook.create('bull:post', 'post', 'en', 'worker/post.ts'), 'worker/.jobtrail/notes/bull-post.md');
});
