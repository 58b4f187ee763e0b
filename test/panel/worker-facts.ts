import { at, chain, effect, inWorker, producer, report } from '../checklist/chains';

export const MARKUP = '<img src=x> `late`';

/** A chain with each of the marks that qualify a worker's steps, exits and retries. */
export const workerFacts = report([
  chain({
    producers: [producer({ kind: 'schedule', schedule: { cron: '0 6 * * *', atStart: true } })],
    effects: [
      effect('storage', 'bucket.remove', 14, { partlyContained: true }),
      effect('http', 'printer.post', 20, { handedTo: MARKUP }),
      effect('email', 'mailer.send', 30, { contained: true }),
    ],
    timeLimits: [
      { ...at('worker/limit.ts', 9), path: [{ ...at('worker/main.ts', 6), name: 'inTime' }], ms: 5000, error: `Error: ${MARKUP}` },
    ],
    exits: [{ ...inWorker(16), kind: 'failure', condition: 'bucket.remove', someErrors: true, failing: at('worker/label.ts', 14) }],
    idempotency: [
      { ...at('worker/label.ts', 21), kind: 'key', name: 'idempotencyKey' },
      { ...at('worker/label.ts', 24), kind: 'upsert', name: '!label', guessed: true },
      { ...at('worker/label.ts', 13), kind: 'check', name: 'parcel.printedAt' },
    ],
    discardedAt: at('worker/main.ts', 11),
    edges: [{ ...at('worker/label.ts', 35), kind: 'next', chain: 'bullmq:labels/archive', possible: true }],
  }),
]);
