import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

/** Each variable's name, with `!` where it has no default, and `!!` where the code throws without it. */
const needsOf = (body: string, files = '') =>
  chainIn(application(body, { files }))
    .config.map(({ name, required, enforced, possible }) => `${name}${required ? '!' : ''}${enforced ? '!' : ''}${possible ? '?' : ''}`)
    .sort();

test('a reader that throws enforces its variable, unless it is told not to', () => {
  const files = `import { BASE, PROXY } from './env';
//- env.ts
const inBrowser = typeof document !== 'undefined';
function setting(name: string, { needed = true } = {}) {
  const value = (inBrowser ? window.env : process.env)[name];
  if (!value && needed) throw new Error('unset');
  return value;
}
export const BASE = setting('BASE_URL').replace(/x/, '');
export const PROXY = setting('PROXY_URL', { needed: false });`;
  assert.deepEqual(needsOf('try { await fetch(BASE, { headers: { via: PROXY } }); } catch {}', files), ['BASE_URL!!', 'PROXY_URL']);
});

test('a schema enforces what has no default and is not optional', () => {
  const files = `import { cleanEnv, str } from 'envalid';
    const one = cleanEnv(process.env, { A_KEY: str(), B_KEY: str({ default: undefined }) });
    const two = z.object({ C_KEY: z.string().min(1), D_KEY: z.string().optional() }).parse(process.env);`;
  assert.deepEqual(needsOf('await fetch(`${one.A_KEY}/${one.B_KEY}`, { body: two.C_KEY, referrer: two.D_KEY });', files), [
    'A_KEY!!',
    'B_KEY',
    'C_KEY!!',
    'D_KEY',
  ]);
});

test('a throw in the job enforces each variable that is enough to cause it', () => {
  const body = `if (!process.env.A_URL || !process.env.B_URL) throw new Error('unset');
    if (!process.env.C_URL && !process.env.D_URL) throw new Error('neither');
    await fetch(process.env.E_URL);`;
  assert.deepEqual(needsOf(body), ['A_URL!!', 'B_URL!!', 'C_URL', 'D_URL', 'E_URL!']);
});

test('a variable that is read only under a condition is not enforced', () => {
  const files = `function need(name) { const value = process.env[name]; if (!value) throw new Error(name); return value; }
    const target = Math.random() > 0.5 ? need('SPARE_URL') : process.env.MAIN_URL;`;
  assert.ok(!needsOf('await fetch(target);', files).includes('SPARE_URL!!'));
});

test('a fallback to null, and a helper that reads a switch, do without the variable', () => {
  const files = `import { isTrue } from 'some-helpers'; const NAME = process.env.TLS_NAME || null;`;
  const body = 'await fetch(NAME, { cache: isTrue(process.env.TLS_IGNORE_CERT), keepalive: isTrue(process.env.KEEP) });';
  assert.deepEqual(needsOf(body, files), ['KEEP', 'TLS_IGNORE_CERT', 'TLS_NAME']);
  assert.equal(chainIn(application(body, { files })).config.find(({ name }) => name === 'TLS_IGNORE_CERT')?.kind, 'switch');
});

const MODEL = `import mongoose from 'mongoose'; const Note = mongoose.model('Note', new mongoose.Schema({}));`;

test('a model needs the connection that is made at start-up', () => {
  const files = `${MODEL}\n//- start.ts\nimport mongoose from 'mongoose'; mongoose.connect(process.env.NOTES_URI, { user: process.env.NOTES_USER });`;
  assert.deepEqual(needsOf('await Note.deleteMany({});', files), ['NOTES_URI!', 'NOTES_USER']);
  assert.deepEqual(needsOf('await fetch("/");', files), []);
});

test('the options of a NestJS module, from a factory or a class', () => {
  const module = (options: string) => `${MODEL}
//- app.module.ts
import { MongooseModule } from '@nestjs/mongoose'; import { ConfigService } from '@nestjs/config';
class Options { createMongooseOptions() { return { uri: process.env.NOTES_URI }; } }
export const imports = [MongooseModule.forRootAsync({ ${options} })];`;
  assert.deepEqual(needsOf('await Note.deleteMany({});', module('useClass: Options')), ['NOTES_URI!']);
  const factory = `useFactory: (settings: ConfigService) => ({ uri: settings.getOrThrow('NOTES_URI') })`;
  assert.deepEqual(needsOf('await Note.deleteMany({});', module(factory)), ['NOTES_URI!!']);
});

test('a Prisma client takes its address from the schema, unless it is given one', () => {
  const files = (options: string) => `import { PrismaClient } from '@prisma/client'; const db = new PrismaClient(${options});
//- prisma/schema.prisma
datasource db {
  provider = "postgresql"
  url = env("SHOP_URL")
}`;
  const [read] = chainIn(application('await db.note.deleteMany();', { files: files('') })).config;
  assert.deepEqual([read?.name, read?.file, read?.line, read?.enforced], ['SHOP_URL', 'prisma/schema.prisma', 3, true]);
  assert.deepEqual(needsOf('await db.note.deleteMany();', files('{ datasourceUrl: process.env.OWN_URL }')), ['OWN_URL!']);
});

test('a wrapper around an enqueue, and a callback that a function makes, read for the job', () => {
  const files = `import { Queue } from 'bullmq'; const next = new Queue('next');
    async function later(name) { await next.add(name, { region: process.env.REGION }); }
    const prefixed = (sign) => (text) => process.env.PREFIX + sign + text;`;
  assert.deepEqual(needsOf(`await later('tidy'); await fetch(job.data.parts.map(prefixed('/')));`, files), ['PREFIX!', 'REGION!']);
});

test('a check at the top of a file enforces its variable', () => {
  const files = `const base = process.env.BASE_URL; if (!base) throw new Error('unset');`;
  assert.deepEqual(needsOf('await fetch(base);', files), ['BASE_URL!!']);
});

test('a connection is read with the address that its function is given', () => {
  const files = `${MODEL}\n//- start.ts\nimport mongoose from 'mongoose'; const open = (uri) => mongoose.connect(uri); open(process.env.NOTES_URI);`;
  assert.deepEqual(needsOf('await Note.deleteMany({});', files), ['NOTES_URI!']);
});

test('a payload field is enforced where the handler throws without it', () => {
  const { reads = [] } = chainIn(application('await fetch(job.data.url.trim(), { body: job.data.note });'));
  assert.deepEqual(
    reads.map(({ name, required, enforced }) => [name, required, enforced]),
    [
      ['url', true, true],
      ['note', true, undefined],
    ],
  );
});
