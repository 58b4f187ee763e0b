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
