import { test } from 'node:test';
import { assertLinks } from './fixture';

// Functions, fields and files whose names are worked out and not written.

test('a method of a Proxy enqueues the job that it is named after', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('main');
    export const jobs = new Proxy({} as any, { get: (_t, name: string) => (data: any) => q.add(name, data) });
    const table = {
      mail: async (d) => { await fetch(d.u); }, /*handler:a*/
      sms: async (d) => { await fetch(d.v); }, /*handler:b*/
    };
    new Worker('main', (job) => table[job.name](job.data));
    //- use.ts
    import { jobs } from './q';
    export async function a() { await jobs.mail({}); } /*producer:a*/
    export async function b() { await jobs.sms({}); } /*producer:b*/`);
});

test('a sender that is made for each name enqueues where it is called', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('main');
    const table = {
      mail: async (d) => { await fetch(d.u); }, /*handler:a*/
      sms: async (d) => { await fetch(d.v); }, /*handler:b*/
    };
    export const jobs = Object.fromEntries(Object.keys(table).map((name) => [name, (data: any) => q.add(name, data)]));
    new Worker('main', (job) => table[job.name](job.data));
    //- use.ts
    import { jobs } from './q';
    export async function a() { await jobs.mail({}); } /*producer:a*/
    export async function b() { await jobs.sms({}); } /*producer:b*/`);
});

test('so does one that a loop stores under a name that it puts together', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    const names = ['mail', 'sms'];
    const api = {};
    names.forEach((name) => {
      const q = new Bull(name);
      q.process(require(\`./jobs/\${name}\`));
      api[\`send\${name[0].toUpperCase()}\${name.slice(1)}\`] = (data) => q.add(data);
    });
    module.exports = api;
    //- jobs/mail.js
    module.exports = async (job) => { await fetch(job.data.u); }; /*handler:a*/
    //- jobs/sms.js
    module.exports = async (job) => { await fetch(job.data.u); }; /*handler:b*/
    //- use.js
    const api = require('./q');
    exports.a = () => api.sendMail({}); /*producer:a*/
    exports.b = () => api.sendSms({}); /*producer:b*/`);
});

test('a wrapper that a loop makes for each queue enqueues where it is called', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export const lanes: any = {};
    for (const n of ['mail', 'sms']) { const q = new Queue(n); lanes[n] = { put: (d) => q.add('x', d) }; }
    new Worker('mail', async (j) => { await fetch('a'); }); /*handler:a*/
    new Worker('sms', async (j) => { await fetch('a'); }); /*handler:b*/
    //- use.ts
    import { lanes } from './q';
    export const a = () => lanes.mail.put({}); /*producer:a*/
    export const b = () => lanes.sms.put({}); /*producer:b*/`);
});

test("a job lands in the file that is imported by the job's name", () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export const q = new Queue('main');
    new Worker('main', async (job) => { const mod = await import(\`./jobs/\${job.name}.js\`); return mod.default(job.data); });
    //- jobs/mail.ts
    export default async function mail(d) { await fetch(d.u); } /*handler:a*/
    //- jobs/sms.ts
    export default async function sms(d) { await fetch(d.u); } /*handler:b*/
    //- use.ts
    import { q } from './q';
    export async function a() { await q.add('mail', {}); } /*producer:a*/
    export async function b() { await q.add('sms', {}); } /*producer:b*/`);
});

test("a job lands in the file that is required by a path with the job's name", () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull'); const path = require('path');
    const q = new Bull('main');
    q.process('*', (job) => require(path.join(__dirname, 'jobs', job.name))(job.data));
    exports.a = () => q.add('mail', {}); /*producer:a*/
    exports.b = () => q.add('sms', {}); /*producer:b*/
    //- jobs/mail.js
    module.exports = async (d) => { await fetch('a'); }; /*handler:a*/
    //- jobs/sms.js
    module.exports = async (d) => { await fetch('a'); }; /*handler:b*/`);
});

test('a job lands in the entry whose key holds its name', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export const q = new Queue('main');
    const steps = {
      'on-mail': async (d) => { await fetch('a'); }, /*handler:a*/
      'on-sms': async (d) => { await fetch('b'); }, /*handler:b*/
    };
    new Worker('main', (job) => steps[\`on-\${job.name}\`](job.data));
    export async function a() { await q.add('mail', {}); } /*producer:a*/
    export async function b() { await q.add('sms', {}); } /*producer:b*/`);
});

test('a folder that a package requires is a table of its files', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    const jobs = require('require-dir')('./jobs');
    const all = require('require-all')({ dirname: __dirname + '/more' });
    for (const [n, f] of Object.entries({ ...jobs, ...all })) new Bull(n).process(f);
    exports.a = () => new Bull('mail').add({}); /*producer:a*/
    exports.b = () => new Bull('sms').add({}); /*producer:b*/
    //- jobs/mail.js
    module.exports = async (d) => { await fetch('a'); }; /*handler:a*/
    //- more/sms.js
    module.exports = async (d) => { await fetch('a'); }; /*handler:b*/`);
});

test('a constructor may set its fields in a loop', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    class Jobs { constructor(names) { for (const n of names) this[n] = new Bull(n); } }
    const jobs = new Jobs(['mail', 'sms']);
    jobs.mail.process(async (d) => { await fetch('a'); }); /*handler:a*/
    jobs.sms.process(async (d) => { await fetch('a'); }); /*handler:b*/
    module.exports = jobs;
    //- use.js
    const jobs = require('./q');
    exports.a = () => jobs.mail.add({}); /*producer:a*/`);
});

test('a file may export in a loop', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    ['mail', 'sms'].forEach((n) => { exports[n] = new Bull(n); });
    //- use.js
    const { mail, sms } = require('./q');
    mail.process(async (d) => { await fetch('a'); }); /*handler:a*/
    sms.process(async (d) => { await fetch('a'); }); /*handler:b*/
    exports.a = () => mail.add({}); /*producer:a*/`);
});

test('a queue may be a property that is defined with a getter', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    const queues = {};
    for (const name of ['mail', 'sms']) Object.defineProperty(queues, name, { get: () => new Bull(name) });
    module.exports = queues;
    //- use.js
    const queues = require('./q');
    queues.mail.process(async (job) => { await fetch(job.data.u); }); /*handler:a*/
    exports.a = () => queues.mail.add({}); /*producer:a*/`);
});

test('a table of queues may be gathered by reduce in any of three ways', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    enum N { Mail = 'mail', Sms = 'sms' }
    export const qs = Object.values(N).reduce((acc, n) => ({ ...acc, [n]: new Queue(n) }), {} as any);
    export const rs = Object.values(N).reduce((acc, n) => Object.assign(acc, { [\`\${n}Queue\`]: new Queue(n) }), {} as any);
    export const ms = Object.values(N).reduce((acc, n) => acc.set(n, new Queue(n)), new Map());
    new Worker('mail', async (j) => { await fetch('a'); }); /*handler:a*/
    new Worker('sms', async (j) => { await fetch('a'); }); /*handler:b*/
    export const a = () => qs.mail.add('x', {}); /*producer:a*/
    export const b = () => rs.smsQueue.add('x', {}); /*producer:b*/
    export const c = () => ms.get(N.Sms).add('x', {}); /*producer:b*/`);
});

test('a counted loop keeps the lists that it indexes in step', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    const names = ['mail', 'sms']; 
    const fns = [async (j) => { await fetch('a'); }, /*handler:a*/
     async (j) => { await fetch('a'); }]; /*handler:b*/
    const qs = [];
    for (let i = 0; i < names.length; i++) { qs[i] = new Bull(names[i]); qs[i].process(fns[i]); }
    exports.a = () => qs.find((q) => q.name === 'mail').add({}); /*producer:a*/
    exports.b = () => qs[1].add({}); /*producer:b*/`);
});

test('a counted loop keeps the fields of one element together', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    const jobs = [{ name: 'mail', run: async (j) => { await fetch('a'); } }, /*handler:a*/
     { name: 'sms', run: async (j) => { await fetch('a'); } }]; /*handler:b*/
    for (let i = 0; i < jobs.length; i++) { new Bull(jobs[i].name).process(jobs[i].run); }
    exports.a = () => new Bull('mail').add({}); /*producer:a*/
    exports.b = () => new Bull('sms').add({}); /*producer:b*/`);
});

test('a package that goes through a list passes its elements on', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull'); const P = require('bluebird'); const pMap = require('p-map'); const async = require('async'); const _ = require('lodash'); const hl = require('highland');
    const jobs = [{ n: 'mail', f: async (j) => { await fetch('a'); } }, /*handler:a*/
     { n: 'sms', f: async (j) => { await fetch('a'); } }]; /*handler:b*/
    P.each(jobs, (j) => new Bull(j.n).process(j.f));
    const names = ['mail', 'sms'];
    exports.a = () => pMap(names, (n) => new Bull(n).add({})); /*producer:a,b*/
    exports.b = () => async.eachLimit(names, 2, (n, cb) => new Bull(n).add({})); /*producer:a,b*/
    exports.c = () => _(names).forEach((n) => new Bull(n).add({})); /*producer:a,b*/
    exports.d = () => hl(names).flatMap((n) => new Bull(n).add({})); /*producer:a,b*/`);
});

test('a mirrored object has its keys for values', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull'); const keyMirror = require('keymirror');
    const N = keyMirror({ MAIL: null });
    new Bull(N.MAIL).process(async (j) => { await fetch('a'); }); /*handler:a*/
    exports.a = () => new Bull('MAIL').add({}); /*producer:a*/`);
});

test('a name may be formatted', () => {
  assertLinks(`
    //- q.js
    const util = require('util'); const Bull = require('bull');
    const mk = (n) => new Bull(util.format('%s:%s', 'app', n));
    mk('mail').process(async (job) => { await fetch(job.data.u); }); /*handler:a*/
    exports.a = () => mk('mail').add({}); /*producer:a*/`);
});

test("members of a package's enum name jobs by their spelling", () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { Kinds } from '@shop/contracts';
    const [byField, byName] = [new Queue('fields'), new Queue('names')];
    const later = (data) => byField.add('any', data);
    new Worker('fields', async (job) => { switch (job.data.kind) {
      case Kinds.Mail: return await fetch('a'); /*handler:a*/
      case Kinds.Sms: return await fetch('b'); } }); /*handler:b*/
    const table = { [Kinds.Mail]: async () => { await fetch('a'); }, /*handler:c*/
      [Kinds.Sms]: async () => { await fetch('b'); } }; /*handler:d*/
    new Worker('names', (job) => table[job.name](job.data));
    export const a = () => later({ kind: Kinds.Mail }); /*producer:a*/
    export const b = () => later({ kind: Kinds.Sms }); /*producer:b*/
    export const c = () => byName.add(Kinds.Mail, {}); /*producer:c*/
    export const d = () => byName.add(Kinds.Sms, {}); /*producer:d*/`);
});

test("a job's name with a record's id in it stays where it is put together", () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('exports', async (job) => { await fetch('a'); }); /*handler:a*/
    const later = (user) => new Queue('exports').add(\`export-\${user}-\${Date.now()}\`, {}); /*producer:a*/
    export const a = (request) => later(\`staff-\${request.id}\`);
    export const b = (request) => later(request.id);`);
});

test('a numeric enum gives the name of a member for its number', () => {
  assertLinks(
    `
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    enum Kind { Mail, Sms }
    const lane = new Queue('main');
    new Worker('main', async (job) => {
      switch (job.name) {
        case Kind[Kind.Mail]: return fetch('a'); /*handler:a*/
        case Kind[Kind.Sms]: return fetch('b'); /*handler:b*/
      }
    });
    const later = (kind: Kind) => lane.add(Kind[kind], {});
    export const a = () => later(Kind.Mail); /*producer:a*/
    export const b = () => later(Kind.Sms); /*producer:b*/
  `,
    ['bullmq:main/Mail', 'bullmq:main/Sms'],
  );
});

test('a wrapper that picks its queue by an argument, and that nothing calls, is unresolved', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const lanes = { mail: new Queue('mail'), sms: new Queue('sms') };
    export function one(name: string) { return lanes[name].add('x', {}); }
    export function many(name: string) { return lanes[name].addBulk([{ name: 'x' }]); } /*unresolved*/
    export const a = () => one('mail'); /*producer:a*/
    new Worker('mail', async () => { await fetch('a'); }); /*handler:a*/
  `);
});

for (const given of ["register({ name: 'mail' })", "registerAsync({ useFactory: () => ({ name: 'mail' }) })"])
  test(`the options of a configurable NestJS module are those of its ${given}`, () => {
    assertLinks(`
    //- lanes.ts
    import { ConfigurableModuleBuilder, Inject, Injectable, Module } from '@nestjs/common';
    import { Queue, Worker } from 'bullmq';
    export const { ConfigurableModuleClass: Base, MODULE_OPTIONS_TOKEN: OPTIONS } = new ConfigurableModuleBuilder().build();
    @Injectable()
    export class Lane {
      constructor(@Inject(OPTIONS) private options: any) {}
      put() { return new Queue(this.options.name).add('x', {}); } /*producer:a*/
    }
    @Module({ providers: [Lane] })
    export class Lanes extends Base {}
    @Module({ imports: [Lanes.${given}] })
    export class App {}
    new Worker('mail', async () => { await fetch('a'); }); /*handler:a*/
  `);
  });

test('a job that goes by the id in its payload is not moved to a script that reads that id from its environment', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const lane = new Queue('erase');
    export const erase = (data: { id: string }) => lane.add(data.id, data); /*producer:a*/
    new Worker('erase', async () => { await fetch('a'); }); /*handler:a*/
    //- script.ts
    import { erase } from './q';
    await erase({ id: process.env.ACCOUNT || '' });
    await erase({ id: process.env.OTHER });
  `);
});
