import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

test("a client that is taken out of a package's context is known by its declared type", () => {
  const { chains } = scan(`
    //- tasks.ts
    import { PrismaClient } from '@prisma/client';
    import { locals, task } from '@trigger.dev/sdk';
    const connect = () => new PrismaClient();
    type Store = ReturnType<typeof connect>;
    const key = locals.create('store');
    const store = (): Store => locals.getOrThrow(key);
    export const purge = task({ id: 'purge', run: async ({ id }) => { await store().basket.deleteMany({ where: { id } }); } });`);
  assert.deepEqual(
    chains[0].effects.map(({ kind, writes }) => [kind, writes]),
    [['database', true]],
  );
});

test("an interface whose methods are declared by aliases of function types has its factories' objects", () => {
  const { chains } = scan(`
    //- tasks.ts
    import { task } from '@trigger.dev/sdk';
    import { writeFile } from 'node:fs/promises';
    type Keep = (text: string) => Promise<void>;
    interface Shelf { keep: Keep }
    export function diskShelf(): Shelf { return { keep: (text) => writeFile('receipt.txt', text) }; }
    export const archive = (shelf: Shelf) => task({ id: 'archive', run: async ({ text }) => { await shelf.keep(text); } });`);
  assert.deepEqual(
    chains[0].effects.map(({ name }) => name),
    ['writeFile'],
  );
});

test("Mailjet's request is an email, and a variable keeps its name through two steps of validation", () => {
  const [{ effects, config }] = scan(`
    //- lane.ts
    import { Value } from '@sinclair/typebox/value';
    import { Worker } from 'bullmq';
    import Mailjet from 'node-mailjet';
    const settings = Value.Decode({}, Value.Default({}, { ...process.env }));
    const post = Mailjet.apiConnect(settings.MAIL_KEY, '');
    new Worker('mail', async (job) => { await post.post('send').request(job.data); });`).chains;
  assert.deepEqual([effects.map(({ kind }) => kind), config.map(({ name }) => name)], [['email'], ['MAIL_KEY']]);
});
