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

test('a job in a query that a local variable holds stands at its own line', () => {
  assertLinks(`
    //- app.ts
    import { run } from 'graphile-worker';
    export function contact(db) {
      const sql = \`
        select graphile_worker.add_job('contact'); /*producer*/
      \`;
      db.query(sql);
    }
    run({ taskList: { contact: async () => 1 } }); /*handler*/`);
});
