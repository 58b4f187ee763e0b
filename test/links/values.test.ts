import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, english } from './fixture';

const WORKER = `
    //- worker.ts
    import { Worker } from 'bullmq';
    new Worker('mail', /*handler:a*/ async () => {});
    new Worker('sms', /*handler:b*/ async () => {});
`;

test('names come from enums, frozen objects and templates, through barrels and tsconfig paths', () => {
  assertLinks(
    `
    //- tsconfig.json
    { "compilerOptions": { "paths": { "~lib/*": ["./lib/*"] } } }
    //- lib/names.ts
    export enum Lane { Mail = 'mail' }
    const S = 's';
    export const Lanes = Object.freeze({ sms: \`\${S}m\` + S } as const);
    //- lib/index.ts
    export * from './names';
    export { Lanes as All } from './names';
    //- api.ts
    import { Queue } from 'bullmq';
    import { Lane, All } from '~lib/index';
    /*producer:a*/ new Queue(Lane.Mail).add('x', {});
    /*producer:b*/ new Queue(All.sms).add('x', {});
    ${WORKER}`,
    ['bullmq:mail/x', 'bullmq:sms/x'],
  );
});

test('a producer need not import the library, and a workspace package is read from its source', () => {
  assertLinks(`
    //- packages/lanes/package.json
    { "name": "@shop/lanes", "main": "dist/index.js" }
    //- packages/lanes/src/index.ts
    import { Queue } from 'bullmq';
    export class Outbox {
      private static it: Queue | null = null;
      static get() { if (!Outbox.it) Outbox.it = new Queue('mail'); return Outbox.it; }
    }
    //- app/holder.ts
    import { Outbox } from '@shop/lanes';
    export const services = { out: Outbox.get() };
    //- app/api.ts
    import { services } from './holder';
    export const go = () => /*producer:a*/ services.out?.add('x', {});
    ${WORKER}`);
});

test('CommonJS exports, requires and a handle passed to an untyped parameter', () => {
  assertLinks(`
    //- lanes.js
    const { Queue } = require('bullmq');
    module.exports = { mail: new Queue('mail') };
    //- more.js
    const bullmq = require('bullmq');
    exports.sms = new bullmq.Queue('sms');
    //- send.js
    module.exports = function send(target) { return target.add('x', {}); };
    //- api.js
    const lanes = require('./lanes');
    const send = require('./send');
    /*producer:a*/ send(lanes.mail);
    /*producer:b*/ require('./more').sms.add('x', {});
    ${WORKER}`);
});

test('an environment default gives the name, and both ends reading one variable link', () => {
  const report = assertLinks(`
    //- env.ts
    import { z } from 'zod';
    export const env = z.object({ LANE: z.string().default('mail') }).parse(process.env);
    //- api.ts
    import { Queue, Worker } from 'bullmq';
    import { env } from './env';
    /*producer:a*/ new Queue(env.LANE).add('x', {});
    /*producer:b*/ new Queue(process.env.TEXTS || 'sms').add('x', {});
    /*producer:c*/ new Queue(process.env.FAX!).add('x', {});
    new Worker(process.env.FAX, /*handler:c*/ async () => {});
    new Worker(process.env.OTHER, async () => {});
    ${WORKER}`);
  assert.deepEqual(chainOf(report, 'bullmq:mail/x').queueEnv, ['LANE']);
  assert.equal(chainOf(report, 'bullmq:$FAX/x').queue, '*');
});

test('names come from a committed env file, convict, node-config and ConfigService factories', () => {
  assertLinks(`
    //- package.json
    {}
    //- .env.example
    LANE=mail
    //- config/default.json
    { "lanes": { "texts": "sms" } }
    //- api.ts
    import { Queue } from 'bullmq';
    import config from 'config';
    import convict from 'convict';
    import { ConfigService, registerAs } from '@nestjs/config';
    export default registerAs('lanes', () => ({ first: 'mail' }));
    /*producer:a*/ new Queue(process.env.LANE).add('x', {});
    /*producer:b*/ new Queue(config.get('lanes.texts')).add('x', {});
    /*producer:b*/ new Queue(convict({ lane: { default: 'sms', env: 'TEXTS' } }).get('lane')).add('x', {});
    export const go = (settings: ConfigService) => /*producer:a*/ new Queue(settings.get('lanes.first')).add('x', {});
    ${WORKER}`);
});

test('a variable that is reassigned from itself, and a handle that gives its own name back', () => {
  assertLinks(
    `
    //- api.ts
    import { Queue, Worker } from 'bullmq';
    function lane(name) { name = 'shop-' + name; return new Queue(name); }
    const faxes = lane('fax');
    /*producer:a*/ faxes.add('x', {});
    new Worker(faxes.name, /*handler:a*/ async () => {});
  `,
    ['bullmq:shop-fax/x'],
  );
});

test('nested schema defaults, the branches of a match, and one variable that both ends read', () => {
  assertLinks(`
    //- settings.ts
    import { match } from 'ts-pattern';
    import { z } from 'zod';
    import { load } from 'yaml-settings';
    const lanes = z.object({ first: z.string().default('mail') }).prefault({});
    export const parsed = z.object({ lanes }).parse(JSON.parse(read()));
    export const picked = match(mode()).with('a', () => 'sms').otherwise(() => 'sms');
    export const loaded = load();
    //- api.ts
    import { Queue, Worker } from 'bullmq';
    import { loaded, parsed, picked } from './settings';
    /*producer:a*/ new Queue(parsed.lanes.first).add('x', {});
    /*producer:b*/ new Queue(picked).add('x', {});
    /*producer:c*/ new Queue(loaded.fax).add('x', {});
    new Worker(loaded.fax, /*handler:c*/ async () => {});
    /*unresolved*/ new Worker(loaded.pager, async () => {});
    ${WORKER}`);
});

test('a sharded queue goes by its first shard', () => {
  assertLinks(
    `
    //- api.ts
    import { Queue } from 'bullmq';
    import { hash } from 'hashing';
    const shard = (key) => { const n = hash(key); return new Queue(\`mail\${n > 0 ? \`-\${n}\` : ''}\`); };
    export const go = (user) => /*producer:a*/ shard(user).add('x', {});
    ${WORKER}`,
    ['bullmq:mail/x', 'bullmq:sms'],
  );
});

test('handles kept on globalThis, app.locals and a Fastify decorator', () => {
  assertLinks(`
    //- setup.js
    import { Queue } from 'bullmq';
    globalThis.outbox ??= new Queue('mail');
    export const outbox = globalThis.outbox;
    export function mount(app, fastify) { app.locals.smsQueue = new Queue('sms'); fastify.decorate('mailQueue', new Queue('mail')); }
    //- routes.js
    import { outbox } from './setup';
    /*producer:a*/ outbox.add('x', {});
    export const one = (req) => /*producer:b*/ req.app.locals.smsQueue.add('x', {});
    export const two = (request) => /*producer:a*/ request.server.mailQueue.add('x', {});
    ${WORKER}`);
});

test('what cannot be told is listed with its reason, and look-alikes are left out', () => {
  const report = assertLinks(
    `
    //- api.ts
    import { Queue } from 'bullmq';
    import PQueue from 'p-queue';
    export function admin(req) {
      /*unresolved*/ new Queue(req.body.lane).add('x', {});
      new Set().add('mail');
      const queue = new PQueue();
      queue.add(() => 1, {});
      new Worker('mail');
    }
    ${WORKER}`,
    ['bullmq:mail', 'bullmq:sms'],
  );
  assert.match(english(report.unresolved[0].reason), /comes from the request/);
});

test('tests and mocks are left out', () => {
  assertLinks(
    `
    //- api.test.ts
    import { Queue } from 'bullmq';
    new Queue('mail').add('x', {});
    ${WORKER}`,
    ['bullmq:mail', 'bullmq:sms'],
  );
});

test('the evidence leads from the call to the name', () => {
  const report = assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    const LANE = 'mail';
    const put = (job) => new Queue(LANE).add(job, {});
    /*producer:a*/ put('welcome');
    ${WORKER}`);
  const steps = chainOf(report, 'bullmq:mail/welcome').producers[0].evidence.map(({ line, text }) => `${line} ${english(text)}`);
  assert.deepEqual(steps, [
    '4 put is called here',
    '3 new Queue(LANE).add is the call into bullmq',
    '2 the queue name comes through LANE',
    '2 the queue is "mail"',
    '3 the job name comes through job',
    '4 the job is "welcome"',
  ]);
});
