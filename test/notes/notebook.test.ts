import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ChainNotes } from '../../src/extension/evidence/chain-notes';
import { writeAtomically } from '../../src/notes/atomic-write';
import { Notebook } from '../../src/notes/notebook';
import { HOSTILE, scratch, write } from './scratch';

const CODE = 'export function post(letter) {\n  return courier.take(letter.address);\n}\n';

function editing(t, unsavedText?) {
  const root = scratch(t, { 'post.ts': CODE });
  const notebook = new Notebook([root], unsavedText);
  const open = (unsaved?) =>
    new ChainNotes('bull:post', { notebook: () => notebook, chain: () => undefined, language: () => 'en' }, unsaved);
  const notes = open();
  const path = join(root, '.jobtrail/notes/bull-post.md');
  const type = (part, value, base = '') => {
    notes.type({ note: notes.current, part, base, value, serial: 1 });
    notes.save();
  };
  const read = () => readFileSync(path, 'utf8');
  return { root, notebook, notes, open, path, type, read, outside: (from, to) => writeFileSync(path, read().replace(from, to)) };
}

test('a note gets its file with the first keystroke, and typing on does not conflict with its own saves', (t) => {
  const { root, notes, read } = editing(t);
  assert.equal(notes.view().selected, '');
  assert.deepEqual(readdirSync(root), ['post.ts']);
  for (const value of ['O', 'One', 'One try']) {
    notes.type({ note: '', part: 'retries', base: '', value, serial: 1 });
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
    notes.resolve(notes.current, 'retries', how);
    assert.deepEqual([notes.view().parts.retries, notes.unsaved], [expected, []]);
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
  open(JSON.parse(JSON.stringify(notes.unsaved))).save();
  assert.match(read(), /\nmore\n/);
});

test('a deleted note is not brought back unasked, and the text can go to a new one', (t) => {
  const { notes, type, path, read } = editing(t);
  type('retries', 'start');
  const note = notes.current;
  rmSync(path);
  notes.type({ note, part: 'retries', base: 'start', value: 'more', serial: 2 });
  notes.save();
  assert.deepEqual([notes.view().list, notes.unsaved[0].problem.key], [[], 'note.deleted']);
  notes.resolve(note, 'retries', 'new-note');
  assert.match(read(), /\nmore\n/);
});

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
  assert.deepEqual(notes.view().pins, [{ id: 'e1', section: 'retries', label: 'Output', quote: 'failed token=***', state: 'excerpt' }]);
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
