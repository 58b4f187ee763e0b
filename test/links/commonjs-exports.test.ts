import { test } from 'node:test';
import { assertLinks } from './fixture';

const EXPORTED = {
  'a variable that is the exports': 'const self = (module.exports = {});\nself.push = (name) => new Queue(name).add("send", {});',
  'an object of a constructor function':
    'function Post() { this.push = (name) => new Queue(name).add("send", {}); }\nmodule.exports = new Post();',
};

for (const [how, code] of Object.entries(EXPORTED))
  test(`a sender is followed on ${how}`, () => {
    assertLinks(`
    //- post.js
    const { Queue, Worker } = require('bullmq');
    new Worker('letters', async (job) => { await fetch(job.data.to); }); /*handler:a*/
    ${code}
    //- app.js
    require('./post').push('letters'); /*producer:a*/`);
  });

test('an export that a descriptor defines is followed, by its value or its getter', () => {
  assertLinks(
    `
    //- lanes.js
    const { Queue } = require('bullmq');
    const post = new Queue('post');
    Object.defineProperty(exports, '__esModule', { value: true });
    Object.defineProperty(exports, 'lane', { enumerable: true, get: function () { return post; } });
    Object.defineProperty(exports, 'dispatch', { value: (kind) => post.add(kind, {}) });
    Object.defineProperty(module.exports, 'NAME', { get: () => 'post' });
    //- index.js
    const lanes = require('./lanes');
    Object.defineProperty(exports, 'outgoing', { get: function () { return lanes.lane; } });
    //- worker.js
    const { Worker } = require('bullmq');
    new Worker(require('./lanes').NAME, async (job) => { await fetch(job.data); }); /*handler*/
    //- api.js
    const { lane, dispatch } = require('./lanes');
    lane.add('letter', {}); /*producer*/
    dispatch('parcel'); /*producer*/
    //- other.js
    const { outgoing } = require('./index');
    outgoing.add('card', {}); /*producer*/
  `,
    ['bullmq:post/card', 'bullmq:post/letter', 'bullmq:post/parcel'],
  );
});
