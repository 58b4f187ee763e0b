import { test } from 'node:test';
import { assertLinks } from './fixture';

test('a bound sender is placed at its calls, and not at the bind', () => {
  assertLinks(
    `
    //- lanes.js
    import { Queue, Worker } from 'bullmq';
    function put(lane, kind) { return new Queue(lane).add(kind, {}); }
    export const post = put.bind(null, 'post');
    export const desk = { hand: put.bind(null, 'post') };
    new Worker('post', async (job) => { await fetch(job.data); }); /*handler*/
    //- api.js
    import { post, desk } from './lanes';
    post('letter'); /*producer*/
    desk.hand('parcel'); /*producer*/
  `,
    ['bullmq:post/letter', 'bullmq:post/parcel'],
  );
});

test('a set accessor gets what is assigned on its own object', () => {
  assertLinks(
    `
    //- lane.js
    import { Queue, Worker } from 'bullmq';
    export class Lane {
      set title(value) { this.kept = 'shop-' + value; }
      set work(value) { this.run = value; }
      hand() { return new Queue(this.kept).add('job', {}); }
      serve() { new Worker(this.kept, (job) => this.run(job)); }
    }
    //- app.js
    import { Lane } from './lane';
    async function deliver(job) { await fetch(job.data); } /*handler:post*/
    async function count(job) { await fetch(job.data); } /*handler:stock*/
    const post = new Lane();
    const stock = new Lane();
    post.title = 'post'; post.work = deliver; post.serve();
    stock.title = 'stock'; stock.work = count; stock.serve();
    post.hand(); /*producer:post*/
    stock.hand(); /*producer:stock*/
  `,
    ['bullmq:shop-post/job', 'bullmq:shop-stock/job'],
  );
});

test('an enqueue inside a set accessor is found', () => {
  assertLinks(`
    //- app.js
    import { Queue, Worker } from 'bullmq';
    const post = new Queue('post');
    class Order { set state(value) { post.add('moved', { value }); } } /*producer*/
    new Worker('post', async (job) => { await fetch(job.data); }); /*handler*/
  `);
});

test('the promise of Promise.withResolvers gives what its own resolve is passed', () => {
  assertLinks(`
    //- lanes.js
    import { Queue, Worker } from 'bullmq';
    const { promise, resolve: opened } = Promise.withResolvers();
    export const stock = Promise.withResolvers();
    export const post = promise;
    export function start() { opened(new Queue('post')); stock.resolve(new Queue('stock')); }
    new Worker('post', async (job) => { await fetch(job.data); }); /*handler:post*/
    new Worker('stock', async (job) => { await fetch(job.data); }); /*handler:stock*/
    //- api.js
    import { post, stock } from './lanes';
    (await post).add('letter', {}); /*producer:post*/
    (await stock.promise).add('count', {}); /*producer:stock*/
  `);
});
