import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf } from './fixture';

const WORKER = `
    //- worker.ts
    import { run } from 'graphile-worker';
    run({ taskList: {
      /*handler:a*/ index: async () => {},
      /*handler:b*/ purge: async () => {},
    } });`;
const defining = (name, body) => `create or replace function ${name}() returns trigger as $$ begin\n${body}\nend $$ language plpgsql;`;
const adding = (task) => `perform graphile_worker.add_job('${task}');`;

test('of the migrations that define a function the last counts, and no way back does', () => {
  assertLinks(`${WORKER}
    //- migrations/2_first.js
    exports.up = (db) => db.raw(\`${['on_save', 'on_hide', 'on_move'].map((name) => defining(name, adding('purge'))).join('\n')}\`);
    //- migrations/10_second.js
    exports.up = (db) => db.raw(\`${defining('on_save', `/*producer:a*/ ${adding('index')}`)}\`);
    exports.down = (db) => db.raw(\`${defining('on_save', adding('purge'))}\`);
    //- migrations/11_third.js
    exports.up = (db) => db.raw(\`${defining('on_hide', 'return new;')}\`);
    //- migrations/12_fourth.sql
    drop function if exists public.on_move;
    -- migrate:down
    ${defining('on_move', adding('purge'))}
  `);
});

test('a query adds a job at its own line, also by an insert into the jobs table', () => {
  const report = assertLinks(`${WORKER}
    //- app.ts
    export const all = (db) => db.query(\`
      with stale as (select id from pages)
      /*producer:b*/ insert into graphile_worker.jobs (payload, task_identifier, max_attempts)
      select json_build_object('id', id) as payload, 'purge' as task_identifier, 2 as max_attempts from stale\`);
    const add = (db, task, more) => db.raw('insert into graphile_worker.jobs (task_identifier, payload) values (?, ?)', [task, '{}', ...more]);
    /*producer:a*/ export const one = (db) => add(db, 'index', ['x']);
  `);
  assert.equal(retryOf(report, 'graphile-worker:purge').attempts.value, 2);
});

test('the entries of graphile-scheduler are schedules', () => {
  const report = assertLinks(`${WORKER}
    //- clock.ts
    import { run } from 'graphile-scheduler';
    /*producer:b*/ run({ schedules: [{ name: 'nightly', taskIdentifier: 'purge', pattern: '0 3 * * *' }] });
  `);
  assert.equal(chainOf(report, 'graphile-worker:purge').producers[0].schedule.cron, '0 3 * * *');
});

test("a list keeps what is pushed to it when it spreads another file's list of the same name", () => {
  assertLinks(`${WORKER}
    //- more.ts
    export const schedules = [];
    //- clock.ts
    import { run } from 'graphile-scheduler';
    import { schedules as more } from './more';
    export function start() {
      const schedules = [...more, { taskIdentifier: 'index' }];
      schedules.push({ taskIdentifier: 'purge' });
      /*producer:a,b*/ run({ schedules });
    }
  `);
});
