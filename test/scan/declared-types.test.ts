import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

function declared(worker, more = {}, job = '') {
  const scanner = new Scanner(
    memorySource({ 'types.ts': 'export interface Ride { id: number; to?: string }', 'worker.ts': worker, ...more }),
  );
  const { id } = scanner.scan().chains.find((chain) => chain.id.includes(job));
  return scanner.declaredPayload(id).map(({ name, type, optional }) => `${name}${optional ? '?' : ''}: ${type}`);
}

const RIDE = ['id: number', 'to?: string'];
const bullmq = (code) => `import { type Job, type Processor, Worker } from 'bullmq';\nimport type { Ride } from './types';\n${code}`;

const FORMS = {
  'an alias of the job': `import { Agenda, type Job } from 'agenda';
    import * as types from './types';
    type RideJob = Job<types.Ride>;
    new Agenda().define('rides', async (job: RideJob) => {});`,
  "a type under the package's default export": `import PgBoss from 'pg-boss';
    import type { Ride } from './types';
    new PgBoss().work('rides', async (jobs: PgBoss.Job<Ride>[]) => {});`,
  "the handler's own type": bullmq("const run: Processor<Ride> = async (job) => {};\nnew Worker('rides', run);"),
  "the registration's type argument": bullmq("new Worker<Ride>('rides', async (job) => {});"),
  'a cast': bullmq("new Worker('rides', async (job) => { const ride = job.data as Ride; });"),
  'a typed variable': bullmq("new Worker('rides', async (job) => { const ride: Ride = job.data; });"),
  'a handler that a factory makes': bullmq("const make = () => async (job: Job<Ride>) => {};\nnew Worker('rides', make());"),
  'a function that is handed the job': bullmq(`async function book(job: Job) { return job.data as Ride; }
    new Worker('rides', async (job) => { console.log(job.data); await book(job); });`),
};

for (const [form, worker] of Object.entries(FORMS))
  test(`the payload is declared by ${form}`, () => assert.deepEqual(declared(worker), RIDE));

test('each branch has the type of the function that it hands the payload to', () => {
  const worker = bullmq(`async function book(ride: Ride) {}
    async function refund(data: { cents: number }) {}
    new Worker('rides', async (job: Job) => {
      switch (job.name) {
        case 'book':
          return book(job.data);
        case 'refund':
          return refund(job.data);
      }
    });`);
  assert.deepEqual([declared(worker, {}, 'book'), declared(worker, {}, 'refund')], [RIDE, ['cents: number']]);
});

test('a type is found behind an index of hundreds of files, and through zod', () => {
  const others = Array.from({ length: 300 }, (_, n) => [`shared/part${n}.ts`, `export const part${n} = ${n};`]);
  const files = {
    ...Object.fromEntries(others),
    'shared/index.ts': [...others.map((_, n) => `export * from './part${n}';`), "export * from './queues';"].join('\n'),
    'shared/stop.ts':
      "import * as z from 'zod';\nexport default z.object({ name: z.string().min(1), zone: z.enum(['a', 'b']).nullish() });",
    'shared/queues.ts': `import { z } from 'zod';
      import stop from './stop';
      export enum Queues { Rides = 'rides' }
      export const ride = z.object({ stop, fare: z.string().transform(Number) }).extend({ seats: z.array(z.number()).optional() });
      export type Payloads = { [Queues.Rides]: { at: Date; ride: z.infer<typeof ride> } };`,
  };
  const using = (handler) =>
    declared(bullmq(`import { type Payloads, Queues, ride } from './shared';\nnew Worker(Queues.Rides, ${handler});`), files).sort();
  const fields = ['ride.fare: unknown', 'ride.seats?: array', 'ride.stop.name: string', 'ride.stop.zone?: string', 'ride.stop: object'];
  assert.deepEqual(using('async (job: Job<Payloads[Queues.Rides]>) => {}'), ['at: Date', ...fields, 'ride: object']);
  assert.deepEqual(using('async (job) => ride.parse(job.data.ride)'), fields);
});

test('where nothing declares the payload, no other type stands in for it', () => {
  const worker = bullmq(
    "function track(job: { id: string }) {}\nnew Worker('rides', async (job: Job) => { track(job); await fetch(job.data.url); });",
  );
  assert.deepEqual(declared(worker), []);
});
