import { test } from 'node:test';
import { assertLinks } from './fixture';

const SENT = `
    //- send.ts
    import { Queue } from 'bullmq';
    new Queue('mail').add('receipt', {}); /*producer:a*/
    new Queue('stock').add('count', {}); /*producer:b*/`;

const TABLE = `${SENT}
    //- work.ts
    import { Worker } from 'bullmq';
    const table = {
      mail: async (job) => { await fetch(job.data.url); }, /*handler:a*/
      stock: async (job) => { await fetch(job.data.shelf); }, /*handler:b*/
    };`;

test('a process that is told its queue on the command line serves each key of its table', () => {
  assertLinks(`${TABLE}
    const [, , lane] = process.argv;
    new Worker(lane, table[lane]);`);
});

test('so does one that takes a list of queues from its environment, and picks inside the handler', () => {
  assertLinks(`${TABLE}
    for (const lane of process.env.LANES.split(',')) new Worker(lane, (job) => table[lane](job));`);
});

test('so does one that imports the file of that name', () => {
  assertLinks(`${SENT}
    //- work.ts
    import { Worker } from 'bullmq';
    import { program } from 'commander';
    async function serve(lane) { const { default: work } = await import(\`./lanes/\${lane}.js\`); new Worker(lane, work); }
    program.command('serve <lane>').action(serve);
    //- lanes/mail.ts
    export default async (job) => { await fetch(job.data.url); }; /*handler:a*/
    //- lanes/stock.ts
    export default async (job) => { await fetch(job.data.shelf); }; /*handler:b*/`);
});

test('a variable that picks the handler says nothing of a queue that another names', () => {
  assertLinks(`${TABLE.replaceAll(/\/\*handler:\w\*\//g, '')}
    const [, , lane, kind] = process.argv;
    new Worker(lane, table[kind]); /*unresolved*/`);
});

test('an enqueue whose queue is picked at run time is not read for each key', () => {
  assertLinks(`
    //- admin.ts
    import { Queue } from 'bullmq';
    const tries = { mail: 3, stock: 1 };
    const [, , lane] = process.argv;
    new Queue(lane).add('again', {}, { attempts: tries[lane] }); /*unresolved*/`);
});

test('workers of a group that a variable picks land behind their wrapper', () => {
  assertLinks(`
    //- worker.js
    import { Queue, Worker } from 'bullmq';
    async function deliver(job) { await fetch(job.data); } /*handler:post*/
    async function count(job) { await fetch(job.data); } /*handler:stock*/
    const all = [{ name: 'post', run: deliver }, { name: 'stock', run: count }];
    const groups = { fast: [all[0]], slow: [all[1]] };
    for (const one of groups[process.env.GROUP] ?? all) new Worker(one.name, async (job) => { await one.run(job); });
    new Queue('post').add('letter', {}); /*producer:post*/
    new Queue('stock').add('count', {}); /*producer:stock*/
  `);
});
