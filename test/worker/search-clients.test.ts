import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('a handle on a Meilisearch index is no write, and the wait for its task is a step', () => {
  const files = `import { MeiliSearch } from 'meilisearch';
    class Shelf {
      client = new MeiliSearch({});
      async books() { return this.client.index('books'); }
      async settle(id) { return this.client.tasks.waitForTask(id); }
    }`;
  const body = `const shelf = new Shelf(); const books = await shelf.books();
    await shelf.client.index('books').search(''); await books.deleteDocuments([1]); await shelf.settle(1);`;
  const { effects, notFollowed } = chainIn(application(body, { files }));
  assert.equal(notFollowed, undefined);
  assert.deepEqual(
    effects.map(({ name, writes }) => `${name} ${writes}`),
    ['shelf.client.index…search false', 'books.deleteDocuments true', 'client.tasks.waitForTask false'],
  );
});

test('an unknown method of a store’s client is listed where its result is only returned', () => {
  const files = `import { Client } from '@elastic/elasticsearch';
    const search = new Client({});
    async function renew() { return search.indices.rollover({}); }`;
  assert.deepEqual(
    chainIn(application('await renew();', { files })).notFollowed.map(({ name }) => name),
    ['search.indices.rollover'],
  );
});
