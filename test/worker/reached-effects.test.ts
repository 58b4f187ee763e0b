// Effects that lie behind a default, a parameter, an emitter, a package's callback or a client that the catalogue does not list.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, scan } from './scan';

const SEND = 'await mailer.sendMail({});';
const EMITTER = `import { EventEmitter } from 'node:events';`;
const LISTENERS = `bus.on('sold', () => mailer.sendMail({})); bus.on('lost', () => fs.rm('a'));`;

/** `kinds` has `?` after each effect that is a guess. */
const CASES: [title: string, body: string, files: string, kinds: string][] = [
  [
    'a list that is split off a variable rules no branch out',
    `if (hosts.length > 0 && hosts.includes('a')) ${SEND}`,
    `const hosts = (process.env.HOSTS || '').split(',').filter(Boolean);`,
    'email',
  ],
  [
    'a setting that is off by default rules no branch out',
    `const { on } = config.get('mail'); if (on) ${SEND}`,
    `import config from 'config';\n//- config/default.json\n{ "mail": { "on": false } }`,
    'email',
  ],
  [
    'the job still rules out a branch that a setting also guards',
    `if (job.data && 1 === 2 && settings.on) ${SEND}`,
    'const settings = { on: false };',
    '',
  ],
  [
    'a call on a parameter is followed with what the caller gives',
    'await runAll(stages);',
    `const stages = [{ run: () => mailer.sendMail({}) }];
async function runAll(all: Stage[]) { await runEach(all); }
async function runEach(all: Stage[]) { for (const stage of all) await stage.run(); }`,
    'email',
  ],
  [
    'the objects in a list that the job fills are followed',
    'const all = []; all.push(new Post()); await Promise.all(all.map((one) => one.send()));',
    `class Post { async send() { ${SEND} } }`,
    'email',
  ],
  [
    'a service’s method may have the name of a string’s or a set’s',
    'await ledger.match(job.id); ledger.add(job.id);',
    `class Ledger { async match(id) { ${SEND} } add(id) { void fs.rm(id); } } const ledger = new Ledger();`,
    'email file',
  ],
  [
    'a logger that is waited for is followed',
    'await trail.logger.log({});',
    `const trail = { logger: { async log() { await pool.query('insert into trail values (1)'); } } };`,
    'database',
  ],
  [
    'an emitter may be of the application’s class',
    `bus.emit('sold');`,
    `${EMITTER} class Bus extends EventEmitter {} const bus = new Bus(); ${LISTENERS}`,
    'email',
  ],
  [
    'an event may be named by the caller of a wrapper',
    `bus.emit('sold', {});`,
    `${EMITTER} class Bus extends EventEmitter { emit(event, data) { return super.emit(event, data); } } const bus = new Bus(); ${LISTENERS}`,
    'email',
  ],
  [
    'any container gives an object of the class that it is asked for',
    'const post = await app.make(Post); await post.send();',
    `import { app } from 'crate'; class Post { async send() { ${SEND} } }`,
    'email',
  ],
  [
    'a model may run its tools',
    'await generateText({ tools: { tell } });',
    `import { generateText, tool } from 'ai'; const tell = tool({ execute: () => mailer.sendMail({}) });`,
    'http email',
  ],
  [
    'a graph may run its nodes',
    'await graph.invoke({});',
    `import { StateGraph } from '@langchain/langgraph'; const graph = new StateGraph({}).addNode('tell', () => mailer.sendMail({})).compile();`,
    'email',
  ],
  [
    'Bun’s own clients are known',
    'await sql`delete from seats`; await s3.file("a").write(""); await redis.get("a"); await $`ls`; await Bun.file("a").text();',
    `import { $, redis, s3, sql } from 'bun';`,
    'database storage cache process file',
  ],
  ['an HTTP verb may be known only at run time', `await axios[job.data.verb]('a');`, `import axios from 'axios';`, 'http'],
  [
    'a queue’s Redis client is one',
    `await (await lane.client).set('a', 1);`,
    `import { Queue } from 'bullmq'; const lane = new Queue('b');`,
    'cache',
  ],
  [
    'an unlisted method of a service’s client is guessed to call it',
    `await bot.guilds.fetch('a');`,
    `import { Client } from 'discord.js'; const bot = new Client({});`,
    'http?',
  ],
  [
    'an unknown package is guessed to call the address that it is given',
    `await pull('https://tides.example/a');`,
    `import pull from 'pull';`,
    'http?',
  ],
  [
    'an unknown client that is made with a variable for a key is guessed to call a service',
    'await tides.forecast();',
    `import { Tides } from 'tides'; const key = process.env.TIDES_API_KEY; const tides = new Tides(key);`,
    'http?',
  ],
  ['one that only signs is not', `await wallet.signMessage('a');`, `import { Wallet } from 'ethers'; const wallet = new Wallet('');`, ''],
  ['an unknown package that is given no address is not guessed at', `await pull('a');`, `import pull from 'pull';`, ''],
];

for (const [title, body, files, kinds] of CASES)
  test(title, () => {
    const { effects } = chainIn(application(body, { files }));
    assert.equal(effects.map(({ kind, guess }) => kind + (guess ? '?' : '')).join(' '), kinds);
  });

const POST = `import nodemailer from 'nodemailer'; const send = () => nodemailer.createTransport({}).sendMail({});`;

const LOST: [title: string, body: string, file: string][] = [
  ['the class that it is named after', 'await lost.services.post.send();', `export class PostService { async send() { await send(); } }`],
  ['the export that it is named after', 'await lost.post.send();', `export const post = { async send() { await send(); } };`],
  [
    'the only function of a particular name',
    'await lost.sendBoardingPass();',
    `export default { async sendBoardingPass() { await send(); } };`,
  ],
];

for (const [title, body, file] of LOST)
  test(`a lost call is guessed to run ${title}, and stays listed`, () => {
    const { effects, notFollowed } = chainIn(application(body, { files: `//- post.ts\n${POST}\n${file}` }));
    assert.deepEqual([effects.map(({ kind, guess }) => `${kind} ${guess.id}`), notFollowed.length], [['email unique-method'], 1]);
  });

test('a method of a class that lodash has composed is not silent', () => {
  const files = `import _ from 'lodash'; const Store = _.flow([(Base) => class extends Base {}])(Object); const store = new Store();`;
  assert.equal(chainIn(application('await store.seats();', { files })).notFollowed.length, 1);
});

test('a job takes only its own arm of a match, however long that is', () => {
  const idle = Array.from({ length: 30 }, (_, index) => `.with({ name: 'idle${index}' }, async () => {})`).join('');
  const { chains } = scan(`
//- app.ts
import { Worker } from 'bullmq'; import fs from 'node:fs/promises'; import { match } from 'ts-pattern';
new Worker('work', (job) =>
  match(job).with({ name: 'first' }, () => fetch('a'))${idle}.with({ name: 'last' }, () => fs.rm('a')).exhaustive());`);
  const stepsOf = (name: string) => chains.find(({ job }) => job === name).effects.map(({ kind, possible }) => [kind, possible]);
  assert.deepEqual([stepsOf('first'), stepsOf('last')], [[['http', undefined]], [['file', undefined]]]);
});

test('Convex and Clerk are called through their Next.js helpers', () => {
  const { effects } = chainIn(
    application(`await require('convex/nextjs').fetchMutation('save', {});
      await require('@clerk/nextjs/server').clerkClient().users.updateUser('1', {});`),
  );
  assert.deepEqual(
    effects.map(({ kind }) => kind),
    ['database', 'http'],
  );
});
