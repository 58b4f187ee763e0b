import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, scan } from './fixture';

// Packages that are loaded in a way that a compiler does not see.

const around = (load) => `
    //- lane.ts
    import { native } from './native';
    export class Lane {
      private client: any;
      async open() {
        const { PgBoss } = await ${load};
        this.client = new PgBoss('');
        await this.client.work('mail', async () => { await fetch('a'); }); /*handler:a*/
      }
      put() { return this.client.send('mail', {}); } /*producer:a*/
    }
    //- native.ts
    export const native = new Function('name', 'return import(name)') as (name: string) => Promise<any>;
`;

for (const load of [
  "native('pg-boss')",
  `Function('return import("pg-boss")')()`,
  `eval('import("pg-boss")')`,
  "eval('require')('pg-boss')",
])
  test(`a library is followed through ${load}`, () => {
    const { chains } = assertLinks(around(load), ['pg-boss:mail']);
    assert.equal(chains[0].producers[0].guess, undefined);
  });

test('a `createRequire` may have any name', () => {
  assertLinks(`
    //- lane.mjs
    import { createRequire } from 'node:module';
    const load = createRequire(import.meta.url);
    const lane = new (load('bull'))('mail');
    lane.process(async (job) => { await fetch(job.data.url); }); /*handler:a*/
    export const later = () => lane.add({}); /*producer:a*/
  `);
});

test('a string that only spells a library loads nothing', () => {
  const report = scan(`
    //- page.ts
    export const title = translate('agenda');
  `);
  assert.deepEqual([report.chains, report.notFollowed], [[], undefined]);
});

test('a known library that is imported, with no job found, is named', () => {
  const client = `
    //- client.ts
    import { Kafka } from 'kafkajs';
    import { Listener } from '@shop/events';
    export const listener = new Listener(new Kafka({ brokers: [] }));
  `;
  assert.deepEqual(scan(client).notFollowed, [{ file: 'client.ts', line: 1, package: 'kafkajs', files: 1, known: true }]);
  const sending = `${client}    export const later = () => new Kafka({}).producer().send({ topic: 'paid', messages: [{ value: '' }] });\n`;
  assert.equal(scan(sending).notFollowed, undefined);
});
