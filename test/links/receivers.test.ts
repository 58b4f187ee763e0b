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
