import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, scan } from './fixture';

const SERVER = `
    //- package.json
    {}
    //- server/lib/lanes.ts
    import { Queue } from 'bullmq';
    export const lane = (name) => new Queue(name);
    //- server/utils/jobs/later.ts
    import { Worker } from 'bullmq';
    import { lane } from '~/lib/lanes';
    export const later = (name, data) => lane(name).add('run', data);
    export const serve = (name, work) => new Worker(name, work);
    //- server/plugins/work.ts
    serve('mail', async () => { await $fetch(useRuntimeConfig().mailUrl); }); /*handler:a*/
    //- server/api/join.post.ts
    export default defineEventHandler(() => later('mail', {})); /*producer:a*/
    //- scripts/outside.ts
    later('mail', {});`;

for (const [file, settings] of [
  ['nitro.config.ts', "defineNitroConfig({ srcDir: 'server',"],
  ['nuxt.config.ts', 'defineNuxtConfig({'],
]) {
  const fixture = `${SERVER}
    //- ${file}
    export default ${settings} runtimeConfig: { mailUrl: process.env.MAIL_URL } });`;

  test(`with a ${file}, server code has the exports of utils without an import`, () => {
    assertLinks(fixture);
  });

  test(`the runtime config of a ${file} and $fetch are read`, () => {
    const { config, effects } = chainOf(scan(fixture), 'bullmq:mail/run');
    assert.deepEqual([config.map(({ name }) => name), effects.map(({ kind }) => kind)], [['MAIL_URL'], ['http']]);
  });
}

test('without such a config, a name that is not imported is not taken from utils', () => {
  assert.deepEqual(scan(SERVER).chains, []);
});
