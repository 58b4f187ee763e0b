import { test } from 'node:test';
import { application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('retry-without-backoff', fixture);

test('tries with no wait, and a remote service', () => {
  check(application(`await fetch('/a');`, { options: '{ attempts: 5 }', mark: '/*warning*/' }));
});

test('nothing remote', () => {
  check(application(`await pool.query('select 1');`, { options: '{ attempts: 5 }', mark: '/*info*/' }));
});

test('a backoff', () => {
  check(application(`await fetch('/a');`, { options: '{ attempts: 5, backoff: 1000 }' }));
});

test('pg-boss with a limit and no delay', () => {
  check(`
    //- app.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    await boss.send('sync', {}, { retryLimit: 4 }); /*warning*/
    await boss.work('sync', async () => { await fetch('/a'); });`);
});
