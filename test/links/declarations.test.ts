import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, english, retryOf, scan, waitsOf } from './fixture';

const config = (value) => `//- .jobtrail/config.json\n${JSON.stringify(value)}`;

test("a package's handles, builder, job shape and retry policy are declared as data", () => {
  const library = {
    name: 'kue',
    module: 'kue',
    queue: { of: 'createQueue', arg: 0, path: 'name' },
    shape: { name: 'type', payload: ['data'] },
    retry: {
      attempts: {
        from: [
          { step: 'retries', arg: 0 },
          { of: 'createQueue', arg: 0, path: 'retries' },
        ],
        counts: 'retries',
        default: 0,
      },
      backoff: { type: 'exponential', unitMs: 1000, default: 2 },
    },
    producers: [{ call: 'createQueue().create', job: { arg: 0 }, payload: { arg: 1 }, commit: 'save' }],
    consumers: [{ call: 'createQueue().process', handler: { arg: -1 } }],
  };
  const report = assertLinks(
    `
    ${config({ libraries: [library] })}
    //- queue.ts
    import kue from 'kue';
    export const post = kue.createQueue({ name: 'post', retries: 1 });
    //- app.ts
    import { post } from './queue';
    /*producer:a*/ post.create('letter', {}).retries(3).save();
    /*producer:b*/ post.create('parcel', {}).save();
    post.create('draft', {});
    post.process(async (job) => {
      switch (job.type) {
        /*handler:a*/ case 'letter': return stamp();
        /*handler:b*/ case 'parcel': return weigh();
      }
    });
  `,
    ['kue:post/letter', 'kue:post/parcel'],
  );
  assert.deepEqual(waitsOf(report, 'kue:post/letter'), [2000, 4000, 8000]);
  const { value, origin, file } = retryOf(report, 'kue:post/parcel').attempts;
  assert.deepEqual([value, origin, file], [2, 'queue', 'queue.ts']);
  assert.equal(report.notFollowed, undefined);
});

test("a workspace module's class, factory, decorator, poller and binding are declared alike", () => {
  const library = {
    name: 'lanes',
    module: 'lanes.ts',
    queue: { of: 'Lane', arg: 0 },
    producers: [
      { call: 'Lane().push', payload: { arg: 0 } },
      { call: 'topic().emit', queue: { of: 'topic', arg: 0 } },
      { call: 'pushAll', each: { arg: 0 }, queue: { item: true, path: 'to' } },
    ],
    consumers: [
      { call: 'Lane().pull', fetches: '*' },
      { call: 'OnLane', queue: { arg: 0 } },
    ],
    bindings: [{ call: 'connect', from: { arg: 0 }, to: { arg: 1 } }],
  };
  assertLinks(
    `
    ${config({ libraries: [library] })}
    //- lanes.ts
    export class Lane { constructor(name) {} push(data) {} async pull() { return load(); } }
    export function topic(name) { return { emit(data) {} }; }
    export function pushAll(list) {}
    export function connect(from, to) {}
    export function OnLane(name) { return () => {}; }
    //- app.ts
    import { connect, Lane, OnLane, pushAll, topic } from './lanes';
    const thumbs = new Lane('thumbs');
    /*producer:a*/ thumbs.push({});
    /*producer:b*/ topic('sold').emit({});
    /*producer:a,b*/ pushAll([{ to: 'thumbs' }, { to: 'ledger' }]);
    connect('sold', 'ledger');
    /*handler:a*/ export async function drain() { for (const job of await thumbs.pull()) console.log(job); }
    export class Books {
      @OnLane('ledger') /*handler:b*/ book(job) {}
    }
  `,
    ['lanes:ledger', 'lanes:sold', 'lanes:thumbs'],
  );
});

test('a binding in the config joins two libraries, for one job or for all', () => {
  const report = assertLinks(
    `
    ${config({ bindings: [{ from: 'bullmq:orders', to: 'kafka:audit', job: 'paid' }] })}
    //- app.ts
    import { Queue } from 'bullmq';
    import { Kafka } from 'kafkajs';
    /*producer:a*/ new Queue('orders').add('paid', {});
    new Queue('orders').add('viewed', {});
    const consumer = new Kafka({}).consumer({});
    consumer.subscribe({ topic: 'audit' });
    consumer.run({ eachMessage: /*handler:a*/ async () => {} });
  `,
    ['bullmq:orders/paid', 'bullmq:orders/viewed', 'kafka:audit'],
  );
  const [{ file, group }] = chainOf(report, 'bullmq:orders/paid').consumers;
  assert.deepEqual([file, group], ['.jobtrail/config.json', 'audit']);
});

test('a declaration that matches nothing is listed with its cause', () => {
  const producers = [
    ['gone.ts', 'put'],
    ['bus.ts', 'putt'],
    ['bus.ts', 'put'],
  ].map(([module, call]) => ({ module, call, queue: 'q' }));
  const { skipped } = scan(`
    ${config({ producers })}
    //- bus.ts
    export function put() {}
  `);
  assert.deepEqual(
    skipped.map(({ file, reason }) => `${file}: ${english(reason)}`),
    [
      '.jobtrail/config.json: `producers[0]` matches nothing: gone.ts is no source file, and no file imports it as a package',
      '.jobtrail/config.json: `producers[1]` matches nothing: bus.ts has no function putt',
      '.jobtrail/config.json: `producers[2]` matches nothing: nothing calls put of bus.ts',
    ],
  );
});

test('a job library with no declaration is named, unless only its types are imported', () => {
  const { notFollowed } = scan(`
    //- a.ts
    import type { Options } from 'bree';
    const kue = require('kue');
    //- b.ts
    import kue from 'kue';
  `);
  assert.deepEqual(notFollowed, [{ file: 'a.ts', line: 2, package: 'kue', files: 2 }]);
});
