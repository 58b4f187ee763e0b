import assert from 'node:assert/strict';
import { test } from 'node:test';
import { retryOf, scan } from './fixture';

for (const [from, parsed] of [
  ['joi', 'v.object({ retryLimit: v.number(), retryBackoff: v.boolean() }).validate(written).value'],
  ['zod', 'v.object({ retryLimit: v.coerce.number(), retryBackoff: v.coerce.boolean() }).parse(written)'],
]) {
  test(`options that ${from} converts from text count as numbers and booleans`, () => {
    const report = scan(`
    //- send.ts
    import PgBoss from 'pg-boss';
    import v from '${from}';
    const written = { retryLimit: '7', retryBackoff: 'true' };
    new PgBoss().send('mail', {}, ${parsed});`);
    const { attempts, backoff } = retryOf(report, 'pg-boss:mail');
    assert.deepEqual([attempts.value, backoff.value.type], [8, 'exponential']);
  });
}
