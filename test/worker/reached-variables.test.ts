// Variables that lie behind a list, a synchronous helper, a package's own default, or settings that cannot be traced.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const SETTINGS = `import './settings';\n//- settings.ts\nexport const all = [process.env.DB_HOST, process.env.TEST_DB_HOST, process.env.REDIS_HOST];`;
const NAMES = ['A_A', 'A_B', 'A_C', 'A_D', 'A_E', 'A_F'];

/** `names` has `?` after each variable that is a guess. */
const CASES: [title: string, body: string, files: string, names: string][] = [
  [
    'a set that is made of a variable',
    `if (hosts.has('a')) await fetch('a');`,
    `const hosts = new Set((process.env.HOSTS ?? '').split(','));`,
    'HOSTS',
  ],
  [
    'a list that is made of a variable, in settings that are spread together',
    'await fetch(settings.hosts);',
    `const lists = { hosts: process.env.HOSTS ? process.env.HOSTS.split(',').map((one) => one.trim()) : [] }; const settings = { ...lists };`,
    'HOSTS',
  ],
  [
    'a synchronous helper that imports from a file which reads the environment',
    'await tell();',
    `import { link } from './link'; async function tell() { await fetch(link(1)); }
//- link.ts
import { places } from './places';
export const link = (id) => places.site + id;
//- places.ts
export const places = { site: process.env.SITE, other: process.env.OTHER };`,
    'SITE',
  ],
  [
    'each of many names that a long reader is given',
    NAMES.map((name) => `await read('${name}');`).join(' '),
    `async function read(name) { ${'note(); '.repeat(9)} return process.env[name]; } function note() {}`,
    NAMES.join(' '),
  ],
  [
    'an address that goes through a URL',
    'await seats.query("select 1 from seats");',
    `const url = new URL(process.env.SEATS); const seats = new pg.Pool({ connectionString: url.toString() });`,
    'SEATS',
  ],
  [
    'the key that a client reads by itself',
    'await model.responses.create({});',
    `import OpenAI from 'openai'; const model = new OpenAI();`,
    'OPENAI_API_KEY',
  ],
  [
    'not that key where the client is given one',
    'await model.responses.create({});',
    `import OpenAI from 'openai'; const model = new OpenAI({ apiKey: process.env.MODEL_KEY });`,
    'MODEL_KEY',
  ],
  [
    'one that only the branch for production reads',
    'await fetch(settings.site);',
    `const settings = { site: process.env.STAGE === 'live' ? process.env.SITE : 'http://localhost', other: process.env.OTHER };`,
    'SITE STAGE',
  ],
  [
    'a name that one reader hands to another',
    `await ask('SITE_URL');`,
    'async function ask(name: string) { return read(name); } async function read(name: string) { return process.env[name]; }',
    'SITE_URL',
  ],
  [
    'a field of what a getter gives, or of one entry of a list',
    'await fetch(limits().most + PLANS.find(({ id }) => id === job.id).price);',
    `import { limits, PLANS } from './plans';
//- plans.ts
const all = { most: process.env.MOST, least: process.env.LEAST };
export const limits = () => all;
export const PLANS = [{ id: 'a', price: process.env.PRICE }];`,
    'MOST PRICE',
  ],
  [
    'those that are encoded into a header or an address',
    `await fetch(login); await seats.query('select 1 from seats');`,
    `const login = 'Basic ' + Buffer.from(process.env.LOGIN).toString('base64');
const seats = new pg.Pool({ connectionString: 'postgres://' + encodeURIComponent(process.env.OWNER) + '@seats' });`,
    'LOGIN OWNER',
  ],
  ['Bun’s environment', 'await fetch(env.SITE);', `import { env } from 'bun';`, 'SITE'],
  [
    'a parameter of Firebase',
    'await fetch(site.value());',
    `import { defineString } from 'firebase-functions/params'; const site = defineString('SITE');`,
    'SITE',
  ],
  [
    'the name that a lost getter is asked for',
    `await fetch(await lost.readSetting('SITE_URL'));`,
    `import { lost } from './gone';`,
    'SITE_URL?',
  ],
  [
    'a field of lost settings that an example file has too',
    'const { config } = await lost(); await fetch(config.SITE_URL + config.PAGE_SIZE);',
    `import { lost } from './gone';\n//- .env.example\nSITE_URL=`,
    'SITE_URL?',
  ],
  [
    'those that are named for a store whose client cannot be traced',
    'await seats.query("select 1 from seats");',
    `const seats = new pg.Pool(lost());\n${SETTINGS}`,
    'DB_HOST?',
  ],
  ['none of those for a client that the job makes', 'await new pg.Pool(job.data).query("select 1 from seats");', SETTINGS, ''],
];

for (const [title, body, files, names] of CASES)
  test(`a handler's variables: ${title}`, () => {
    const { config } = chainIn(application(body, { files }));
    assert.equal(config.map(({ name, guess }) => name + (guess ? '?' : '')).join(' '), names);
  });
