import { test } from 'node:test';
import { assertLinks } from './fixture';

test('a handle that a tsyringe factory makes is found where it is resolved with no type', () => {
  assertLinks(
    `
    //- tokens.ts
    export const Tokens = { Post: Symbol('Post') };
    //- wiring.ts
    import { container, instanceCachingFactory } from 'tsyringe';
    import { Queue, Worker } from 'bullmq';
    import { Tokens } from './tokens';
    import { Clerk } from './clerk';
    container.register('name', { useValue: 'post' });
    container.register(Tokens.Post, { useFactory: (box) => new Queue(box.resolve('name')) });
    container.register('out-tray', { useFactory: instanceCachingFactory(() => new Queue('post')) });
    container.register('tray', { useToken: 'out-tray' });
    container.register('clerk', { useFactory: (box) => new Clerk(box.resolve(Tokens.Post)) });
    container.register('tags', { useFactory: () => new Set() });
    new Worker('post', async (job) => { await fetch(job.data); }); /*handler*/
    //- clerk.ts
    export class Clerk { constructor(private lane) {} hand(kind) { return this.lane.add(kind, {}); } }
    //- api.ts
    import { container } from 'tsyringe';
    import { Tokens } from './tokens';
    container.resolve(Tokens.Post).add('letter', {}); /*producer*/
    container.resolve('out-tray').add('parcel', {}); /*producer*/
    container.resolve('tray').add('card', {}); /*producer*/
    container.resolve('clerk').hand('wire'); /*producer*/
    container.resolve('tags').add('red');
  `,
    ['bullmq:post/card', 'bullmq:post/letter', 'bullmq:post/parcel', 'bullmq:post/wire'],
  );
});

test('BottleJS hands out its constants, factories and services', () => {
  assertLinks(
    `
    //- bottle.js
    const Bottle = require('bottlejs');
    const { Queue } = require('bullmq');
    const bottle = new Bottle();
    bottle.constant('title', 'post');
    bottle.factory('lane', (container) => new Queue(container.title));
    bottle.service('clerk', require('./clerk'), 'lane');
    require('./work')(bottle);
    module.exports = bottle;
    //- clerk.js
    module.exports = class Clerk { constructor(lane) { this.out = lane; } hand(kind) { return this.out.add(kind, {}); } };
    //- work.js
    async function deliver(job) { await fetch(job.data); } /*handler*/
    module.exports = (given) => { given.value('deliver', deliver); };
    //- worker.js
    const { Worker } = require('bullmq');
    const { container } = require('./bottle');
    new Worker(container.title, container.deliver);
    //- api.js
    const bottle = require('./bottle');
    bottle.container.lane.add('letter', {}); /*producer*/
    bottle.container.clerk.hand('parcel'); /*producer*/
  `,
    ['bullmq:post/letter', 'bullmq:post/parcel'],
  );
});
