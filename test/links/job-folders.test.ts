import { test } from 'node:test';
import { assertLinks } from './fixture';

// Workers that load their jobs by listing files.

test('the modules of import.meta.glob', () => {
  assertLinks(`
    //- t.ts
    import { Queue, Worker } from 'bullmq';
    const mods = import.meta.glob('./jobs/*.ts', { eager: true });
    for (const m of Object.values(mods)) new Worker(m.name, m.default);
    export const a = () => new Queue('a').add('x', {}); /*producer:a*/
    //- jobs/a.ts
    export const name = 'a';
    export default async function (j) { await fetch(j.data.x); } /*handler:a*/
  `);
});

test('the files that fit a glob', () => {
  assertLinks(`
    //- t.js
    const { Queue, Worker } = require('bullmq');
    const glob = require('glob');
    const path = require('path');
    for (const f of glob.sync(path.join(__dirname, 'jobs/**/*.job.js'))) { const m = require(f); new Worker(m.name, m.run); }
    exports.a = () => new Queue('a').add('x', {}); /*producer:a*/
    //- jobs/x/a.job.js
    exports.name = 'a';
    exports.run = async function (j) { await fetch(j.data.x); }; /*handler:a*/
  `);
});

test('directory entries, imported by their URLs', () => {
  assertLinks(`
    //- t.ts
    import { Queue, Worker } from 'bullmq';
    import fs from 'node:fs';
    import path from 'node:path';
    import { pathToFileURL } from 'node:url';
    const dir = path.join(import.meta.dirname, 'jobs');
    for (const e of fs.readdirSync(dir, { withFileTypes: true })) { if (!e.isFile()) continue; const m = await import(pathToFileURL(path.join(dir, e.name)).href); new Worker(m.name, m.default); }
    export const a = () => new Queue('a').add('x', {}); /*producer:a*/
    //- jobs/a.ts
    export const name = 'a';
    export default async function (j) { await fetch(j.data.x); } /*handler:a*/
  `);
});

test('a folder for each job', () => {
  assertLinks(`
    //- t.js
    const { Queue, Worker } = require('bullmq');
    const fs = require('fs');
    const path = require('path');
    for (const name of fs.readdirSync(path.join(__dirname, 'jobs'))) new Worker(name, require(path.join(__dirname, 'jobs', name, 'index.js')));
    exports.a = () => new Queue('a').add('x', {}); /*producer:a*/
    //- jobs/a/index.js
    module.exports = async function (j) { await fetch(j.data.x); }; /*handler:a*/
  `);
});
