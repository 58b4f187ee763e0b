import { test } from 'node:test';
import { assertLinks } from './fixture';

test("a runner's second argument takes the place of the task list in its options", () => {
  assertLinks(`
    //- worker.js
    import { quickAddJob, run } from 'graphile-worker';
    const tasks = { mail: async (payload) => { await fetch(payload.to); } }; /*handler*/
    run({ taskList: { mail: async (payload) => { await fetch(payload.old); } } }, tasks);
    quickAddJob({}, 'mail', {}); /*producer*/
  `);
});
