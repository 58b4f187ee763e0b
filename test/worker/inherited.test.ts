import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, scan } from './scan';

const steps = (key) => `
//- step.ts
export abstract class Step {
  schema() { return null; }
  abstract work(job): Promise<void>;
  check(job) { const schema = this.schema(); if (!schema) return; schema.parse(job.data); }
  async handle(job) { this.check(job); await this.work(job); }
}
//- steps.ts
import { z } from 'zod'; import fs from 'node:fs/promises'; import { Step } from './step';
class Resize extends Step {
  schema() { return z.object({ width: z.number() }); }
  async work(job) { await fs.writeFile('small', ''); }
}
class Notify extends Step {
  async work(job) { await fetch('https://example.com', { method: 'POST' }); }
}
const steps = new Map([['resize', new Resize()], ['notify', new Notify()]]);
export const stepFor = (name) => steps.get(name);
//- worker.ts
import { Worker } from 'bullmq'; import { stepFor } from './steps';
['work', 'spare'].map((lane) => new Worker(lane, async (job) => { const step = stepFor(${key}); return step.handle(job); }));
//- web.ts
import { Queue } from 'bullmq'; const queue = new Queue('work');
queue.add('resize', {});
queue.add('notify', { to: 1 });
`;

const chainOf = ({ chains }, job) => chains.find(({ id }) => id === `bullmq:work/${job}`);
const effectsOf = (report, job) => chainOf(report, job).effects.map(({ kind, possible }) => (possible ? `maybe ${kind}` : kind));
const lacking = ({ findings }) => findings.filter(({ rule }) => rule === 'payload-field-missing').map(({ line }) => line);

test("a worker for any queue that looks up an object by the job's name lands in that object's class, with its schema alone", () => {
  const report = scan(steps('job.name'));
  const landings = ['resize', 'notify'].map((job) =>
    chainOf(report, job).consumers.map(({ handler }) => `${handler.file}:${handler.line}`),
  );
  assert.deepEqual(landings, [['steps.ts:4'], ['steps.ts:7']]);
  assert.deepEqual([effectsOf(report, 'resize'), effectsOf(report, 'notify'), lacking(report)], [['file'], ['http'], [2]]);
});

test('where the object is not known, an inherited method may run on any of them, and no schema is held against a payload', () => {
  const report = scan(steps('Math.random()'));
  assert.deepEqual([effectsOf(report, 'notify'), lacking(report)], [['maybe file', 'maybe http'], []]);
});

test('each of many drivers is still followed, on its class', () => {
  const names = ['A', 'B', 'C', 'D', 'E'];
  const { chains } = scan(
    application('await driverFor(job.data.kind).send();', {
      files: `class Driver { constructor(label) { this.label = label; } async send() { await fetch(this.url()); } }
      ${names.map((name) => `class ${name} extends Driver { url() { return process.env.URL_${name}; } }`).join(' ')}
      const drivers = { ${names.map((name) => `${name}: new ${name}('${name}')`).join()} };
      const driverFor = (kind) => drivers[kind];`,
    }),
  );
  assert.deepEqual(
    chains[0].config.map(({ name }) => name),
    names.map((name) => `URL_${name}`),
  );
});
