import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const configOf = (body: string, files: string) => chainIn(application(body, { files })).config;
const namesOf = (body: string, files: string) =>
  configOf(body, files)
    .map(({ name }) => name)
    .sort();

/** A NestJS service with this constructor parameter, whose `go` the handler calls as `SERVICE`. */
const service = (parameter: string, body: string) => `import { Inject, Injectable } from '@nestjs/common';
  @Injectable() class Sender { constructor(${parameter}) {} async go() { ${body} } }
  class Holder { sender: Sender; }`;
const SERVICE = 'await new Holder().sender.go();';

for (const [source, read, files] of [
  ['Valibot', 'env.MAIL_URL', `import * as v from 'valibot'; const env = v.parse(v.object({ MAIL_URL: v.string() }), process.env);`],
  [
    'class-transformer',
    'env.MAIL_URL',
    `import { plainToInstance } from 'class-transformer'; class Env {} const env = plainToInstance(Env, { ...process.env });`,
  ],
  ['env-schema', 'env.MAIL_URL', `import envSchema from 'env-schema'; const env = envSchema({ schema: {} });`],
  ['ArkEnv', 'env.MAIL_URL', `import arkenv from 'arkenv'; const env = arkenv({ MAIL_URL: 'string' });`],
  [
    '@fastify/env',
    'app.config.MAIL_URL',
    `import fastify from 'fastify'; import env from '@fastify/env'; const app = fastify(); app.register(env, {});`,
  ],
  ['dotenv', 'env.MAIL_URL', `import dotenv from 'dotenv'; const env = dotenv.config().parsed;`],
  ['SvelteKit', 'env.MAIL_URL', `import { env } from '$env/dynamic/private';`],
  ['nconf', `nconf.get('MAIL_URL')`, `import nconf from 'nconf'; nconf.env().get('OTHER');`],
  ['AdonisJS', `Env.get('MAIL_URL')`, `import Env from '@ioc:Adonis/Core/Env';`],
  ['a loop', 'config.MAIL_URL', `const config = { a: 1 }; for (const key of ['MAIL_URL', 'OTHER']) config[key] = process.env[key];`],
  [
    'a field of the package config, mapped in YAML',
    'config.mail.url',
    `import config from 'config';
//- config/default.yml
mail: { url: local, other: local }
//- config/custom-environment-variables.yml
mail: { url: MAIL_URL, other: OTHER }`,
  ],
  [
    'the package config, in production only',
    `config.get('mail.url')`,
    `import config from 'config';
//- config/default.js
module.exports = { mail: { url: 'local' } };
//- config/production.js
module.exports = { mail: { url: process.env.MAIL_URL } };`,
  ],
  ['a URL', 'base.toString()', `const base = new URL('/send', process.env.MAIL_URL);`],
  [
    'a wrapper around convict',
    `config.get('mailUrl')`,
    `import convict from 'convict';
    class Settings { inner = convict({ mailUrl: { default: '', env: 'MAIL_URL' }, other: { default: '', env: 'OTHER' } }); get(key) { return this.inner.get(key); } }
    export const config = new Settings();`,
  ],
  [
    'a helper that looks the name up',
    `urlOf('mail')`,
    `function urlOf(kind: string) { return process.env[{ mail: 'MAIL_URL', other: 'OTHER' }[kind]]; }`,
  ],
]) {
  test(`a variable is read through ${source}`, () => {
    assert.deepEqual(namesOf(`await fetch(${read});`, files), ['MAIL_URL']);
  });
}

test('a variable whose schema is not read is not required', () => {
  const [read] = configOf('await fetch(env.MAIL_URL);', `import { parseEnv } from 'znv'; const env = parseEnv(process.env, {});`);
  assert.deepEqual([read.name, read.required], ['MAIL_URL', false]);
});

test('settings are followed into a typed parameter', () => {
  const files = `interface Options { url: string; other: string }
    const options: Options = { url: process.env.MAIL_URL, other: process.env.OTHER };
    async function send({ given }: { given: Options }) { await fetch(given.url); }`;
  assert.deepEqual(namesOf('await send({ given: options });', files), ['MAIL_URL']);
});

test('the settings for production count beside the default ones', () => {
  const files = `const all = { development: { url: 'local' }, production: { url: process.env.MAIL_URL, other: process.env.OTHER } };
    const chosen = all[process.env.NODE_ENV || 'development'];`;
  assert.deepEqual(namesOf('await fetch(chosen.url);', files), ['MAIL_URL', 'NODE_ENV']);
});

test('a field that a constructor works out has the variables that went into it', () => {
  const files = `import clamp from 'clamp';
    class Pager { constructor() { this.size = clamp(process.env.PAGE_SIZE); this.other = clamp(process.env.OTHER); } async go() { await fetch('/', { body: this.size }); } }
    const pager = new Pager();`;
  assert.deepEqual(namesOf('await pager.go();', files), ['PAGE_SIZE']);
});

test('an injected NestJS namespace gives the fields that are read', () => {
  const files = `import { registerAs, ConfigType } from '@nestjs/config';
    const mail = registerAs('mail', () => ({ url: process.env.MAIL_URL, other: process.env.OTHER }));
    ${service('@Inject(mail.KEY) private given: ConfigType<typeof mail>', 'await fetch(this.given.url);')}`;
  assert.deepEqual(namesOf(SERVICE, files), ['MAIL_URL']);
});

test('a section that NestJS is asked for gives the fields that are read', () => {
  const files = `import { ConfigModule, ConfigService } from '@nestjs/config';
    ConfigModule.forRoot({ load: [() => ({ mail: { url: process.env.MAIL_URL, other: process.env.OTHER } })] });
    ${service('private given: ConfigService', `const { url } = this.given.get('mail', { infer: true }); await fetch(url);`)}`;
  assert.deepEqual(namesOf(SERVICE, files), ['MAIL_URL']);
});

test('a dynamic module provides the options that its caller gives', () => {
  const files = `${service(`@Inject('OPTIONS') private given`, 'await fetch(this.given.url);')}
    class MailModule { static forRoot(options) { return { providers: [{ provide: 'OPTIONS', useValue: options }, Sender] }; } }
    MailModule.forRoot({ url: process.env.MAIL_URL, other: process.env.OTHER });`;
  assert.deepEqual(namesOf(SERVICE, files), ['MAIL_URL']);
});

test('a setting that cannot be followed is guessed by its key', () => {
  const config = configOf(
    'await fetch(config.mail.host, { body: config.pageSize, referrer: config.unheardOf, method: job.data.config.mail.port });',
    `import config from './config';
//- config.ts
import { load } from 'some-loader';
export default load({ mail: { host: process.env.SMTP_SERVER, port: process.env.SMTP_PORT }, db: { host: process.env.DB_HOST } });
//- .env.example
PAGE_SIZE=
OTHER=`,
  );
  assert.deepEqual(config.map(({ name, guess, possible, required }) => [name, guess?.id, possible, required]).sort(), [
    ['PAGE_SIZE', 'setting-key', true, false],
    ['SMTP_SERVER', 'setting-key', true, false],
  ]);
});

for (const [client, body, files] of [
  [
    'known only by its type',
    'await save(registry.search);',
    `import { Client as Search } from 'typesense'; export const search = new Search({ apiKey: process.env.THE_KEY });
    async function save(given: Search) { await given.collections('a').documents().upsert({}); }`,
  ],
  [
    'made with what a caller gives',
    `await Store.client.db().collection('a').insertOne({});`,
    `import { MongoClient } from 'mongodb';
    class Store { static client; static async open(url) { Store.client = await MongoClient.connect(url); } } Store.open(process.env.THE_KEY);`,
  ],
  [
    'made by a plain call in a constructor',
    'await texter.go();',
    `import twilio from 'twilio';
    class Texter { constructor() { this.inner = twilio(process.env.THE_KEY); } async go() { await this.inner.messages.create({}); } } const texter = new Texter();`,
  ],
  [
    'only given to a signer',
    'await fetch(await getSignedUrl(store, {}));',
    `import { S3Client } from '@aws-sdk/client-s3'; import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
    const store = new S3Client({ endpoint: process.env.THE_KEY });`,
  ],
  [
    'made under another name than its type’s',
    'await save(registry.cache);',
    `import Cache, { Redis } from 'ioredis'; export const cache = new Cache(process.env.THE_KEY);
    async function save(given: Redis) { await given.set('a', 1); }`,
  ],
  [
    'set up in another file',
    'await mail.send({});',
    `import mail from '@sendgrid/mail';
//- boot.ts
import mail from '@sendgrid/mail'; mail.setApiKey(process.env.THE_KEY);`,
  ],
  [
    'given an interceptor',
    `await api.get('/a');`,
    `import axios from 'axios'; const api = axios.create(); const other = axios.create(); other.defaults.baseURL = process.env.OTHER;
    api.interceptors.request.use((request) => ({ ...request, auth: process.env.THE_KEY }));`,
  ],
  [
    'injected by a NestJS module',
    SERVICE,
    `import { InjectRedis, RedisModule } from '@nestjs-modules/ioredis'; RedisModule.forRoot({ url: process.env.THE_KEY });
    ${service('@InjectRedis() private cache', `await this.cache.set('a', 1);`)}`,
  ],
]) {
  test(`a client that is ${client} has its variables`, () => {
    assert.deepEqual(namesOf(body, files), ['THE_KEY']);
  });
}

test('a client that is made with no variable does not get those of another', () => {
  assert.deepEqual(namesOf(`await pool.query('select 1');`, 'export const other = new pg.Pool({ host: process.env.OTHER });'), []);
});

test('a client that a script makes for itself is not the handler’s', () => {
  const files = `async function save(given: pg.Pool) { await given.query('select 1'); }
//- repair.ts
import pg from 'pg'; new pg.Pool({ host: process.env.OTHER });`;
  assert.deepEqual(namesOf('await save(registry.pool);', files), []);
});

test('the variable that chooses among clients counts, and none of theirs is required', () => {
  const files = `function make() {
      if (process.env.RELAY === 'on') return nodemailer.createTransport({ host: process.env.RELAY_HOST });
      return nodemailer.createTransport({ host: process.env.SMTP_HOST });
    }
    const transport = make();`;
  const config = configOf('await transport.sendMail({});', files);
  assert.deepEqual(config.map(({ name, required }) => `${name} ${required}`).sort(), [
    'RELAY false',
    'RELAY_HOST false',
    'SMTP_HOST false',
  ]);
});

test('options that are merged into a local variable count where a package is handed them', () => {
  const files = `import _ from 'lodash';\nconst sender = { from: process.env.MAIL_FROM };`;
  for (const merged of ['{ ...(sender as object), to: job.data.to }', '_.defaults({ to: job.data.to }, sender)'])
    assert.deepEqual(namesOf(`const mail = ${merged}; await mailer.sendMail(mail);`, files), ['MAIL_FROM']);
});

test('a section of the config package counts where a client is made with it', () => {
  const files = `import config from 'config'; const { relay } = config; const post = nodemailer.createTransport(relay);
//- config/default.json
{ "relay": { "host": "" }, "port": 1 }
//- config/custom-environment-variables.json
{ "relay": { "host": "RELAY_HOST" }, "port": "HTTP_PORT" }`;
  assert.deepEqual(namesOf('await post.sendMail({});', files), ['RELAY_HOST']);
});

test("the options of the application's own client count where a request goes through it", () => {
  const files = `const call = (options: Options, path: string) => fetch(options.base + path);
class Billing { constructor(private given: Options) {} charge() { return call({ base: this.given?.base }, 'charge'); } label() { return ''; } }
const billing = new Billing({ base: process.env.BILLING_URL });`;
  assert.deepEqual(namesOf('await billing.charge();', files), ['BILLING_URL']);
  assert.deepEqual(namesOf('billing.label();', files), []);
});

test("lodash's defaultTo gives a variable its default", () => {
  const files = `import defaultTo from 'lodash/defaultTo';
const sender = { from: \`<\${defaultTo(process.env.MAIL_FROM, 'shop')}>\` };`;
  assert.deepEqual(
    configOf('await mailer.sendMail(sender);', files).map(({ name, required }) => [name, required]),
    [['MAIL_FROM', false]],
  );
});
