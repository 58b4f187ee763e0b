import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createRegistry } from 'vscode-tmgrammar-test/dist/common/index';
import { blankNote, editNote } from '../../src/notes/edit';

async function coloured(text) {
  const scopeName = 'jobtrail.note';
  const grammar = await createRegistry([{ scopeName, path: join(__dirname, '../../syntaxes/note.tmLanguage.json') }]).loadGrammar(
    scopeName,
  );
  return text.split('\n').flatMap((line) =>
    grammar
      .tokenizeLine(line, null)
      .tokens.filter(({ scopes }) => scopes.length > 1 && !/^(entity\.name\.tag|punctuation|constant)/.test(scopes.at(-1)))
      .map(({ scopes, startIndex, endIndex }) => `${scopes.at(-1).split('.').at(-2)} ${line.slice(startIndex, endIndex)}`),
  );
}

test('the grammar colours what Jobtrail writes', async () => {
  const anchor = { file: 'worker/sign.ts', symbol: 'sign', fingerprint: '5be0c1a7', line: 6 };
  const note = editNote(blankNote('bullmq:labels/print', 'Title', 'en'), [
    { kind: 'suggest', verdict: 'retry-path' },
    { kind: 'pin', pin: { section: 'retries', label: 'sign', quote: 'sign()', anchor } },
  ]);
  assert.deepEqual(await coloured(note), [
    'chain bullmq:labels/print',
    'status open',
    'verdict retry-path',
    'pin e1',
    'section retries',
    'file worker/sign.ts',
    'symbol sign',
    'pin e1',
    'symbol sign',
    'link ../../worker/sign.ts#L6',
  ]);
});

test('it leaves other Markdown alone', async () => {
  assert.deepEqual(await coloured('status: draft\nchain: of command\nSee [the guide](../../guide.md) and [e2e: tests](x).'), []);
});
