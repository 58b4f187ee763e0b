import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, scan } from './fixture';

const application = (config, api) => `
    //- package.json
    { "dependencies": { "bullmq": "5" } }
    //- server/background/post.js
    import { Queue, Worker } from 'bullmq';
    export const post = new Queue('post');
    export function hand(kind) { return post.add(kind, {}); }
    export default post;
    hand('card'); /*producer*/
    new Worker('post', async (job) => { await fetch(job.data); }); /*handler*/
    //- api.js
    ${api}
    ${config}
`;

const CONFIGS = {
  'an object of Vite':
    "//- vite.config.ts\nexport default { resolve: { alias: { /* it's ours */ '@lanes': fileURLToPath(new URL('./server/background', import.meta.url)) } } };",
  'a list of Vite':
    "//- vite.config.js\nexport default { resolve: { alias: [{ find: /^x/, replacement: '' }, { find: '@lanes', replacement: '/server/background' }] } };",
  'webpack, in a folder of its own':
    "//- tools/webpack.server.js\nmodule.exports = { resolve: { alias: { bullmq: './api.js', '@lanes': path.resolve(__dirname, '..', 'server/background') } } };",
  "Babel's module-resolver": '//- .babelrc\n{ "plugins": [["module-resolver", { "alias": { "@lanes": "./server/background" } }]] }',
};

for (const [title, config] of Object.entries(CONFIGS))
  test(`an alias is read from ${title}`, () => {
    assertLinks(application(config, "import { post } from '@lanes/post'; post.add('letter', {}); /*producer*/"));
  });

test("a root of Babel's module-resolver is searched", () => {
  const config = "//- babel.config.js\nmodule.exports = { plugins: [['module-resolver', { root: ['./server'] }]] };";
  assertLinks(application(config, "import { post } from 'background/post'; post.add('letter', {}); /*producer*/"));
});

const WORKED_OUT = "//- vite.config.js\nexport default { resolve: { alias: { '@lanes': path.join(base, 'server/background') } } };";
const skippedBy = (api) => scan(application(WORKED_OUT, api)).skipped.map(({ file, reason }) => `${file} ${reason.key}`);

test('an alias that is worked out is reported where it hides a queue or a sender', () => {
  for (const api of [
    "import { post } from '@lanes/post'; post.add('letter', {});",
    "import { hand } from '~lanes'; hand('letter');",
    "import lane from '@lanes/post'; lane.add('letter', {});",
    "const lanes = require('@lanes/all'); lanes.post.add('letter', {});",
  ])
    assert.deepEqual(skippedBy(api), ['api.js links.skipped.import'], api);
});

test('an import that takes nothing of the kind, or is of a declared package, is not reported', () => {
  for (const api of ["import { other } from '@lanes/post'; const post = other();", "import { post } from 'bullmq/extra';"])
    assert.deepEqual(skippedBy(api), [], api);
});
