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
