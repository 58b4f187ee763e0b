import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('a removal from Cloudinary is a write to storage, and a LangChain sequence calls its model', () => {
  const files = `import { v2 as pictures } from 'cloudinary';
    import { RunnableSequence } from '@langchain/core/runnables';
    const summary = RunnableSequence.from([]);`;
  const { effects } = chainIn(application('await pictures.uploader.destroy(job.data.id); await summary.invoke({});', { files }));
  assert.deepEqual(
    effects.map(({ kind, writes }) => `${kind} ${writes}`),
    ['storage true', 'http true'],
  );
});

test('a field of the `env` of a package that is not in the workspace is guessed to be that variable', () => {
  const { config } = chainIn(application('await fetch(env.SHELF_URL);', { files: `import { env } from '@shop/env';` }));
  assert.deepEqual(
    config.map(({ name, guess }) => `${name} ${guess?.id}`),
    ['SHELF_URL setting-key'],
  );
});
