import { test } from 'node:test';
import { assertLinks } from './fixture';

const SENDER = `
    //- send.js
    import { Queue } from 'bullmq';
    new Queue('mail').add('go', {}); /*producer:mail*/
    new Queue('stock').add('go', {}); /*producer:stock*/
`;

test('a list is filled by the function that it is handed to', () => {
  assertLinks(`${SENDER}
    //- mail.js
    export const list = () => [{ queue: 'mail', run: async (job) => { await fetch(job.data.to); } }]; /*handler:mail*/
    //- stock.js
    export const list = () => [{ queue: 'stock', run: async (job) => { await fetch(job.data.sku); } }]; /*handler:stock*/
    //- worker.js
    import { Worker } from 'bullmq';
    import * as mail from './mail';
    import * as stock from './stock';
    async function collect(area, into) {
      const found = await area.list();
      found.forEach((one) => { into.push(one); });
    }
    async function gather() {
      const all = [];
      await collect(mail, all);
      await collect(stock, all);
      return all;
    }
    gather().then((all) => all.forEach((one) => new Worker(one.queue, one.run)));
  `);
});

test('a Map is handed on through other files, and one that is not served stays apart', () => {
  assertLinks(`${SENDER}
    //- put.js
    export function put(table, name, run) { table.set(name, run); }
    //- areas.js
    import { put } from './put';
    export function addAreas(served, retired) {
      put(served, 'mail', async (job) => { await fetch(job.data.to); }); /*handler:mail*/
      put(served, 'stock', async (job) => { await fetch(job.data.sku); }); /*handler:stock*/
      put(retired, 'mail', async (job) => { await fetch(job.data.old); });
    }
    //- worker.js
    import { Worker } from 'bullmq';
    import { addAreas } from './areas';
    const current = new Map();
    const former = new Map();
    addAreas(current, former);
    for (const [name, run] of current) new Worker(name, run);
  `);
});

for (const [where, fill] of [
  ['around the call', 'for (const area of areas) put(table, area.name, area.run);'],
  ['in the function', 'putAll(table, areas);'],
]) {
  test(`the rounds of a loop ${where} stay apart`, () => {
    assertLinks(`${SENDER}
    //- worker.js
    import { Worker } from 'bullmq';
    const areas = [
      { name: 'mail', run: async (job) => { await fetch(job.data.to); } }, /*handler:mail*/
      { name: 'stock', run: async (job) => { await fetch(job.data.sku); } }, /*handler:stock*/
    ];
    function put(into, name, run) { into[name] = run; }
    function putAll(into, list) { for (const { name, run } of list) into[name] = run; }
    export function start() {
      const table = {};
      ${fill}
      for (const [name, run] of Object.entries(table)) new Worker(name, run);
    }
    `);
  });
}

test('a function that hands the list to itself is followed once', () => {
  assertLinks(`${SENDER}
    //- worker.js
    import { Worker } from 'bullmq';
    function flatten(area, into) {
      into.push(area);
      for (const part of area.parts ?? []) flatten(part, into);
    }
    const all = [];
    flatten({ name: 'mail', run: async (job) => { await fetch(job.data.to); } }, all); /*handler:mail*/
    flatten({ name: 'stock', run: async (job) => { await fetch(job.data.sku); } }, all); /*handler:stock*/
    for (const area of all) new Worker(area.name, area.run);
  `);
});
