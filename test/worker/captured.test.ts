import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chainOf, scan } from '../links/fixture';

test('a handler that is written in a constructor needs the variables that its `new` passes for what it reads', () => {
  const report = scan(`
    //- poller.ts
    import { Worker } from 'bullmq';
    export class Poller { constructor({ lane, work }) { new Worker(lane, work); } }
    //- rates.ts
    import { Poller } from './poller';
    export class Rates extends Poller {
      constructor({ host, banner }) { super({ lane: 'rates', work: async () => { await fetch(\`\${host}/rates\`); } }); console.log(banner); }
    }
    //- main.ts
    import { Rates } from './rates';
    export const start = () => new Rates({ host: process.env.RATES_HOST, banner: process.env.BANNER });`);
  assert.deepEqual(
    chainOf(report, 'bullmq:rates').config.map(({ name }) => name),
    ['RATES_HOST'],
  );
});
