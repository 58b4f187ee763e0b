import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, english } from './fixture';

const LAYER = `
    //- task.ts
    import { Site } from './site';
    export interface Packed { kind: string; body: unknown; options: { attempts: number } }
    export class Task implements Packed {
      static $label: string = Task.constructor.name;
      options = { attempts: 3 };
      constructor(public body: unknown) {}
      get kind() { return this.type.$label; }
      get type() { return this.constructor as typeof Task; }
      static async run(body: unknown): Promise<void> { throw new Error('abstract'); }
      later(delay: number) { return this; }
      async submit() { return Site.current.lane.push(this); }
    }
    //- site.ts
    import { Lane } from './lane';
    import { Mail, Sweep } from './tasks';
    export class Site {
      static current = new Site();
      lane = new Lane();
    }
    for (const type of [Mail, Sweep]) Site.current.lane.learn(type);
    Site.current.lane.serve();
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    import { Packed, Task } from './task';
    function slices<T>(all: T[], size: number) {
      const parts: T[][] = [];
      for (let at = 0; at < all.length; at += size) parts.push(all.slice(at, at + size));
      return parts;
    }
    export class Lane {
      queue = new Queue('work');
      runs: Record<string, (body: unknown) => Promise<void>> = {};
      learn(type: typeof Task) { this.runs[type.$label] = type.run; }
      serve() { new Worker('work', (job) => this.runs[job.data.kind](job.data.body)); }
      async push(task: Packed) { await this.queue.add(task.kind, task, task.options); }
      async pushAll(tasks: Packed[]) {
        for (const part of slices(tasks, 50)) await this.queue.addBulk(part.map((task) => ({ name: task.kind, data: task, opts: task.options })));
      }
    }
    //- tasks.ts
    import { Task } from './task';
    export class Mail extends Task {
      static $label = 'mail';
      options = { attempts: 5 };
      static about(id: number): Mail { return new this({ id }); }
      static async run(body) { await fetch('https://mail.test'); } /*handler:mail*/
    }
    export class Sweep extends Task {
      static $label = 'sweep';
      static about(id: number): Sweep { return new this({ id }); }
      static async run(body) { await fetch('https://sweep.test'); } /*handler:sweep*/
    }
`;

const attemptsOf = (report, id) => chainOf(report, id).producers.map(({ retry }) => retry.attempts.value);

test('a job that goes through its base class or a batch is placed where its class is known, also under a name with a dollar', () => {
  const report = assertLinks(`${LAYER}
    //- app.ts
    import { Site } from './site';
    import { Mail, Sweep } from './tasks';
    await Mail.about(1).submit(); /*producer:mail*/
    await Sweep.about(1).later(5).submit(); /*producer:sweep*/
    await Site.current.lane.pushAll([Sweep.about(2)]); /*producer:sweep*/
  `);
  assert.deepEqual(attemptsOf(report, 'bullmq:work/mail'), [5]);
  assert.deepEqual(attemptsOf(report, 'bullmq:work/sweep'), [3, 3]);
});

test('a batch whose classes no caller tells is unresolved, and not a producer of every job', () => {
  const more = ['A', 'B', 'C'].map((name) => `export class ${name} extends Task { static $label = '${name}'; }`).join('\n');
  const report = assertLinks(`${LAYER}
    ${more}
    //- app.ts
    import { Site } from './site';
    import { Mail } from './tasks';
    import { pending } from 'outbox';
    await Site.current.lane.pushAll([Mail.about(1)]); /*producer:mail*/
    await Mail.about(2).submit(); /*producer:mail*/
    pending((tasks) => Site.current.lane.pushAll(JSON.parse(tasks))); /*unresolved*/
  `);
  assert.match(english(report.unresolved[0].reason), /any of 5 jobs/);
});

test('a class that a function makes for each queue, under a decorator of its own', () => {
  assertLinks(`
    //- q.ts
    import { Injectable, Module } from '@nestjs/common';
    import { Processor, Process, InjectQueue } from '@nestjs/bull';
    function Registered(name: string, scope?: any): ClassDecorator {
      return (target) => { if (scope) Processor({ name, scope })(target); else Processor(name)(target); };
    }
    abstract class Base { @Process({ name: 'x' }) async run(job) { await fetch(job.data.u); } } /*handler:a,b*/
    export function make(name: string) {
      @Registered(name)
      class P extends Base {}
      return P;
    }
    @Module({ providers: [make('mail'), make('sms')] })
    export class M {}
    @Injectable()
    export class S { constructor(@InjectQueue('mail') private m, @InjectQueue('sms') private s) {}
     a() { return this.m.add('x', {}); } /*producer:a*/
     b() { return this.s.add('x', {}); } /*producer:b*/
    }
  `);
});

test('a subclass that says it has no schedule gets none', () => {
  const { chains } = assertLinks(`
    //- timers.js
    import Bull from 'bull';
    class Timer {
      isTimed = () => this.time() !== null;
      start = () => (this.isTimed() ? new Bull(this.lane()).add({}, { repeat: { cron: this.time() } }) : null); /*producer:a*/
    }
    class Sweep extends Timer { time = () => '0 0 * * *'; lane = () => 'sweep'; }
    class Mail extends Timer { time = () => null; lane = () => 'mail'; }
    export const timers = [new Sweep(), new Mail()];
    new Bull('sweep').process(async () => { await fetch('a'); }); /*handler:a*/
    new Bull('mail').process(async () => { await fetch('b'); });
  `);
  assert.equal(chains.find(({ id }) => id === 'bull:mail').producers.length, 0);
});
