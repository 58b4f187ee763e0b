import { test } from 'node:test';
import { application, assertFindings, compose } from '../worker/scan';

test('a synchronous helper in a file of its own reads the store', () => {
  assertFindings(
    'request-context-in-worker',
    `
    //- scope.ts
    import { AsyncLocalStorage } from 'node:async_hooks';
    export const scope = new AsyncLocalStorage();
    export function tenant() { return scope.getStore().tenant; } /*warning*/
    //- app.ts
    import { Worker } from 'bullmq';
    import { scope, tenant } from './scope';
    app.use((req, res, next) => scope.run({ tenant: req.tenant }, next));
    const sum = async () => { await fetch('/sums/' + tenant()); };
    new Worker('sums', () => sum());`,
  );
});

test('a wrapper does not wait for the handler', () => {
  assertFindings(
    'unawaited-work',
    `
    //- app.ts
    import { Worker } from 'bullmq';
    const timed = (handle) => async (job) => { handle(job); }; /*warning*/
    new Worker('sums', timed(async () => { await fetch('/sums', { method: 'POST' }); }));`,
  );
});

test('tries on a Process decorator', () => {
  assertFindings(
    'retry-option-ignored',
    `
    //- app.ts
    import { Process, Processor } from '@nestjs/bull';
    @Processor('mail') class Mail { @Process({ name: 'send', attempts: 3 }) send() {} } /*warning*/
    export const providers = [Mail];`,
  );
});

test('one debounce key for all records', () => {
  assertFindings(
    'dedupe-key-constant',
    `
    //- app.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    boss.work('sums', async () => {});
    export const all = (id) => boss.sendDebounced('sums', { id }, {}, 30, 'sum'); /*warning*/
    export const each = (id) => boss.sendDebounced('sums', { id }, {}, 30, id);`,
  );
});

test('SQL builds the payload with another key', () => {
  assertFindings(
    'payload-field-missing',
    `
    //- jobs.sql
    select graphile_worker.add_job('greet', json_build_object('user_id', 1)); /*warning*/
    select graphile_worker.add_job('greet', json_build_object('userId', 1));
    select graphile_worker.add_job('greet', to_json(new));
    //- app.ts
    import { run } from 'graphile-worker';
    run({ taskList: { greet: async ({ userId }) => { await fetch('/greet/' + userId); } } });`,
  );
});

test('a switch that is parsed as JSON', () => {
  const body = `if (!JSON.parse(process.env.SCANS_ENABLED || 'false')) return; /*warning*/\nawait mailer.sendMail({});`;
  assertFindings('worker-switched-off', application(body, { files: `${compose('', '')}//- .env.example\nSCANS_ENABLED=true\n` }));
});
