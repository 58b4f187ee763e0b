import { test } from 'node:test';
import { assertLinks } from './fixture';

const LOADS = {
  'a global that holds the root': "require(top + 'src/post/lane')",
  'a template': 'require(`${__dirname}/../post/lane`)',
  'path.resolve': "require(path.resolve('./src/post/lane'))",
  'path.join': "require(path.join(process.cwd(), 'src', 'post/lane.js'))",
  'app-root-path': 'require(`${root}/src/post/lane`)',
  "app-root-path's path": "require(root.path + '/src/post/lane')",
  'a loader of its own': "topRequire('src/post/lane')",
};

for (const [how, load] of Object.entries(LOADS))
  test(`a queue is found in a file that loads it by way of ${how}`, () => {
    assertLinks(`
    //- package.json
    { "dependencies": { "bull": "4" } }
    //- index.js
    global.top = __dirname + '/';
    global.topRequire = (name) => require(__dirname + '/' + name);
    //- src/post/lane.js
    const Bull = require('bull');
    module.exports = new Bull('letters');
    module.exports.process(async (job) => { await fetch(job.data.to); }); /*handler:a*/
    //- src/routes/send.js
    const path = require('path');
    const root = require('app-root-path');
    const letters = ${load};
    letters.add({}); /*producer:a*/`);
  });
