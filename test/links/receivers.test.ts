import { test } from 'node:test';
import { assertLinks } from './fixture';

test('a receiver that cannot be followed is taken for the factory that it is named after', () => {
  assertLinks(`
    //- publisher.ts
    import { Queue, Worker } from 'bullmq';
    export const createJobPublisher = () => ({ post: (lane: string) => new Queue(lane).add('x', {}) });
    new Worker('mail', /*handler:a*/ async () => {});
    //- api.ts
    export function signUp(scope) {
      /*producer:a*/ scope.jobPublisher.post('mail');
      scope.forum.post('mail');
    }
  `);
});

test('a function that is injected under its own name is called there', () => {
  assertLinks(`
    //- jobs.ts
    import { Queue, Worker } from 'bullmq';
    export const enqueueOn = (lane: string) => new Queue(lane).add('x', {});
    new Worker('mail', /*handler:a*/ async () => {});
    //- sign-up.ts
    export const makeSignUp = (deps) => () => /*producer:a*/ deps.enqueueOn('mail');
    //- main.ts
    import { enqueueOn } from './jobs';
    import { makeSignUp } from './sign-up';
    makeSignUp({ enqueueOn })();
  `);
});

test('a stand-in under src/testing is not what an interface means', () => {
  assertLinks(`
    //- src/inbox.ts
    import { Queue, Worker } from 'bullmq';
    export interface Inbox { listen(lane: string, run: () => void): void }
    export const createInbox = () => wrap(() => {
      const listen = (lane, run) => new Worker(lane, run);
      return { listen };
    });
    new Queue('mail').add('run', {}); /*producer:a*/
    //- src/testing/quiet-inbox.ts
    import type { Inbox } from '../inbox';
    export class QuietInbox implements Inbox { listen() {} }
    //- src/mail.ts
    import type { Inbox } from './inbox';
    export const start = (inbox: Inbox) => inbox.listen('mail', /*handler:a*/ async () => {});`);
});

const OUTBOX = `
    //- outbox.ts
    import { Queue, Worker } from 'bullmq';
    import { Effect } from 'effect';
    export interface Outbox { post: (lane: string) => void }
    export const makeOutbox = (): Effect.Effect<Outbox, Error> =>
      Effect.gen(function* () {
        return { post: (lane) => new Queue(lane).add('run', {}) };
      });
    new Worker('mail', /*handler:a*/ async () => {});`;

test('an object that an Effect gives is followed, by its value or by its declared type', () => {
  assertLinks(`${OUTBOX}
    //- api.ts
    import { Effect } from 'effect';
    import { type Outbox, makeOutbox } from './outbox';
    const first = await Effect.runPromise(makeOutbox());
    first.post('mail'); /*producer:a*/
    const outbox = await Effect.runPromise(makeOutbox().pipe(traced));
    if (outbox) outbox.post('mail'); /*producer:a*/
    export const join = (second: Outbox) => second.post('mail'); /*producer:a*/`);
});

test("among many namesakes, a method is looked for where its factory's interface is named", () => {
  const namesakes = Array.from({ length: 17 }, (_, n) => `//- form${n}.ts\nexport const save = (client) => client.post('/forms');`);
  const getters = Array.from(
    { length: 4 },
    (_, n) => `//- app${n}.ts\nimport type { Outbox } from './ports';\nexport const get = (): Promise<Outbox> => load();`,
  );
  assertLinks(`${OUTBOX.replace('export interface Outbox { post: (lane: string) => void }', "import type { Outbox } from './ports';")}
    //- ports.ts
    export interface Outbox { post: (lane: string) => void }
    //- api.ts
    import type { Outbox } from './ports';
    export const join = (out: Outbox) => out.post('mail'); /*producer:a*/
    ${[...namesakes, ...getters].join('\n')}`);
});

test('a key that a setter stores picks one queue of a table', () => {
  assertLinks(`//- app.ts
    import { Queue, Worker } from 'bullmq';
    const queues = { mail: new Queue('mail'), sms: new Queue('sms') };
    class Sender {
      use(channel) { this.channel = channel; }
      send() { queues[this.channel].add('notice', {}); } /*producer:a*/
    }
    const sender = new Sender();
    sender.use('sms');
    new Worker('sms', async () => {}); /*handler:a*/
    new Worker('mail', async () => {});`);
});

test('a class implements the interfaces that its own interface extends', () => {
  assertLinks(`
    //- outbox.ts
    import { Queue, Worker } from 'bullmq';
    export interface Outbox { put(lane: string): void }
    interface CountingOutbox extends Outbox { count: number }
    export class Tray implements CountingOutbox { count = 0; put(lane) { new Queue(lane).add('x', {}); } }
    new Worker('mail', /*handler:a*/ async () => {});
    //- api.ts
    import type { Outbox } from './outbox';
    export const ask = (given: Outbox) => given.put('mail'); /*producer:a*/
  `);
});
