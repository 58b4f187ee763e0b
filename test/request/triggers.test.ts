import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LIMITS } from '../../src/query/limits';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { MAIL, filesOf, scan } from './scan';

const SEND = `
  //- send.ts
  import { mail } from './queue';
  export async function sendMail() { await mail.add('send', {}); }
${MAIL}`;

const producerIn = (fixture: string) => scan(fixture + SEND).chains.find(({ id }) => id === 'bullmq:mail/send')?.producers[0];
const triggersIn = (fixture: string) => producerIn(fixture)?.triggers?.map(({ kind, name }) => `${kind} ${name}`);

const ROUTES: Record<string, [fixture: string, ...names: string[]]> = {
  'an untyped router': [
    `
    import { sendMail } from './send';
    export default (router, cache) => {
      router.post('/invite', async () => { await sendMail(); });
      router.route('/users/:id').get(() => {}).put(async () => sendMail());
    };`,
    'POST /invite',
    'PUT /users/:id',
  ],
  'mounted routers and a handler passed by name through a wrapper': [
    `
    import express from 'express';
    import teams from './teams';
    const app = express();
    const api = express.Router();
    api.use('/teams', teams);
    app.use('/v1', api);
    //- teams.ts
    import { Router } from 'express';
    import asyncHandler from 'express-async-handler';
    import { invite, remove } from './controller';
    const router = Router();
    router.post('/:id/invite', asyncHandler(invite));
    router.delete('/:id', remove);
    export default router;
    //- controller.ts
    import { sendMail } from './send';
    const guarded = (handler) => (req, res, next) => handler(req, res).catch(next);
    export async function invite(a, b) { await sendMail(); }
    export const remove = guarded(async (a, b) => { await sendMail(); });`,
    'POST /v1/teams/:id/invite',
    'DELETE /v1/teams/:id',
  ],
  'controller methods and handler factories': [
    `
    import users, { resend } from './users';
    router.post('/users', users.store.bind(users));
    router.post('/resend', resend({ retries: 1 }));
    //- users.ts
    import { sendMail } from './send';
    class Users { async store() { await sendMail(); } }
    export const resend = (options) => async () => { await sendMail(); };
    export default new Users();`,
    'POST /users',
    'POST /resend',
  ],
  'Fastify plugins and route objects': [
    `
    import { create } from './handlers';
    import { sendMail } from './send';
    async function routes(fastify) {
      fastify.post('/a', { schema: {} }, async () => sendMail());
      fastify.route({ method: 'PUT', url: '/b', handler: create });
    }
    server.register(routes, { prefix: '/v2' });
    //- handlers.ts
    import { sendMail } from './send';
    export const create = async () => { await sendMail(); };`,
    'POST /v2/a',
    'PUT /v2/b',
  ],
  'Koa and Hono': [
    `
    import Router from '@koa/router';
    import { Hono } from 'hono';
    import { sendMail } from './send';
    const koa = new Router({ prefix: '/koa' });
    koa.post('users.invite', async () => { await sendMail(); });
    const shop = new Hono().basePath('/hono');
    shop.patch('/cart', async () => { await sendMail(); });`,
    'POST /koa/users.invite',
    'PATCH /hono/cart',
  ],
  'NestJS controllers and resolvers, through an injected service': [
    `
    import { Controller, Post } from '@nestjs/common';
    import { Mutation } from '@nestjs/graphql';
    import { sendMail } from './send';
    class Invitations { async send() { await sendMail(); } }
    @Controller('teams')
    class Teams {
      constructor(private readonly invitations: Invitations) {}
      @Post(':id/invite') invite() { return this.invitations.send(); }
      @Mutation(() => Boolean) inviteAgain() { return this.invitations.send(); }
    }`,
    'POST /teams/:id/invite',
    'Mutation.inviteAgain',
  ],
  'Next.js': [
    `
    //- app/(shop)/orders/[id]/route.ts
    import { sendMail } from '../../../../send';
    export const PUT = withAuth(async () => { await sendMail(); });
    //- app/actions.ts
    'use server';
    import { sendMail } from '../send';
    export async function subscribe() { await sendMail(); }
    //- pages/api/invite/index.ts
    import { sendMail } from '../../../send';
    export default async function handler(req, res) {
      if (req.method === 'POST') await sendMail();
    }`,
    'PUT /orders/[id]',
    'subscribe',
    'POST /api/invite',
  ],
  'a NestJS event between the controller and the enqueue': [
    `
    import { sendMail } from './send';
    enum Events { Joined = 'user.joined' }
    class Listener { @OnEvent(Events.Joined) async greet() { await sendMail(); } }
    @Controller()
    class Users {
      @Post('join') join() { this.events.emit(Events.Joined, {}); }
      @Post('leave') leave() { this.events.emit('user.left', {}); }
    }`,
    'POST /join',
  ],
  'an untyped model method with a name of its own, under a controller that is wrapped whole': [
    `
    import * as raw from './controller';
    const controller = wrapAll(raw);
    app.post('/invitations', controller.invite);
    //- controller.ts
    export async function invite(input) { const user = await input.load(); await user.sendInvitationEmail('sendInvitationEmail'); }
    //- user.ts
    import { sendMail } from './send';
    export class User { async sendInvitationEmail() { await sendMail(); } }`,
    'POST /invitations',
  ],
  'tRPC and resolver maps': [
    `
    import { sendMail } from './send';
    export const teamRouter = router({ invite: protectedProcedure.input(schema).mutation(async () => { await sendMail(); }) });
    export const resolvers = { Mutation: { async signUp() { await sendMail(); } } };`,
    'team.invite',
    'Mutation.signUp',
  ],
};

for (const [title, [fixture, ...names]] of Object.entries(ROUTES)) {
  test(`routes: ${title}`, () =>
    assert.deepEqual(
      triggersIn(fixture),
      names.map((name) => `route ${name}`),
    ));
}

test('a cache that takes a loader is no route', () => {
  assert.deepEqual(
    triggersIn(`
    import { sendMail } from './send';
    export async function warm(cache) { await cache.get('key', async () => sendMail()); }`),
    ['call warm'],
  );
});

test('timers and other jobs lead to a producer, each by its own branch', () => {
  assert.deepEqual(
    triggersIn(`
    import { Queue, Worker } from 'bullmq';
    import cron from 'node-cron';
    import { sendMail } from './send';
    cron.schedule('0 3 * * *', async () => { await sendMail(); }, { name: 'digest' });
    export function poll() { setInterval(() => sendMail(), 5000); }
    new Worker('orders', async (job) => {
      switch (job.name) {
        case 'paid': return sendMail();
        case 'packed': return console.log('packed');
      }
    });`),
    ['schedule digest', 'schedule poll', 'job bullmq:orders/paid'],
  );
});

test('a caller whose argument rules the enqueue out is no trigger', () => {
  assert.deepEqual(
    triggersIn(`
    import { sendMail } from './send';
    async function notify(channel: string) { if (channel === 'mail') await sendMail(); }
    app.post('/mail', () => notify('mail'));
    app.post('/push', () => notify('push'));`),
    ['route POST /mail'],
  );
});

test('a call with several possible targets is no trigger', () => {
  assert.deepEqual(
    triggersIn(`
    import { sendMail } from './send';
    const channels = { mail: { deliver: () => sendMail() }, push: { deliver: () => null } };
    app.post('/any', (req) => channels[req.body.channel].deliver());`),
    ['call deliver'],
  );
});

test('a trigger has its path, its save, its transaction and its dropped promise', () => {
  const [trigger] =
    producerIn(`import { PrismaClient } from '@prisma/client';
    import { sendMail } from './send';
    const prisma = new PrismaClient();
    const sendInvitation = () => sendMail();
    app.post('/invite', () => prisma.$transaction(async () => {
      await prisma.invitation.create({ data: {} });
      sendInvitation();
    }));`)?.triggers ?? [];
  assert.deepEqual(
    trigger?.path.map(({ name }) => name),
    ['sendInvitation', 'sendMail'],
  );
  assert.deepEqual([trigger.transaction?.line, trigger.savedAt?.line, trigger.notAwaited?.line], [5, 6, 7]);
});

test('the audit trail is not the record that was saved', () => {
  const [trigger] =
    producerIn(`import { PrismaClient } from '@prisma/client';
    import { sendMail } from './send';
    const prisma = new PrismaClient();
    app.post('/invite', async () => {
      await prisma.invitation.create({ data: {} });
      await prisma.auditEntry.create({ data: {} });
      await sendMail();
    });`)?.triggers ?? [];
  assert.equal(trigger?.savedAt?.line, 5);
});

test('the calls of thin functions above the enqueue have the jump, and those of busy ones do not', () => {
  const callers = producerIn(`import { sendMail } from './send';
    export async function sendInvitation() { await sendMail(); }
    export async function invite(db) { await db.insert({}); await sendInvitation(); }
    app.post('/invite', () => invite(db));`)?.callers;
  assert.deepEqual(
    callers?.map(({ name, line }) => `${name} ${line}`),
    ['sendMail 2', 'sendInvitation 3'],
  );
});

test('an edit to a route changes the triggers of the next scan', () => {
  const route = (path: string) => `import { sendMail } from './send';\napp.post('${path}', () => sendMail());`;
  const scanner = new Scanner(memorySource(filesOf(route('/old') + SEND)));
  const names = () => scanner.scan().chains[0]?.producers[0]?.triggers?.map(({ name }) => name);
  assert.deepEqual(names(), ['POST /old']);
  scanner.setText('app.ts', route('/new'));
  assert.deepEqual(names(), ['POST /new']);
});

test('a producer says where callers were left out', () => {
  const head = "//- app.ts\nimport { sendMail } from './send';\n";
  const nested = (depth) => Array.from({ length: depth }, (_, n) => `function f${n + 1}() { return f${n}(); }`).join('\n');
  assert.equal(producerIn(`${head}const f0 = () => sendMail();\n${nested(3)}`).moreTriggers, undefined);
  assert.equal(producerIn(`${head}const f0 = () => sendMail();\n${nested(12)}`).moreTriggers, true);
  const picked =
    'const acts = { sendMail, rest() {} };\nexport const act = (flag) => { const run = flag ? sendMail : acts.rest; return run(); };';
  assert.equal(producerIn(head + picked).moreTriggers, true);
});

test('a wrapper that enqueues lists its routes, unless more files use it than the limit', () => {
  const wrapper = `
  //- audited.ts
  import { sendMail } from './send';
  export function audited(handler) { return async (request: Request) => { await sendMail(); return handler(request); }; }`;
  const route = (_, index) => `
  //- app/r${index}/route.ts
  import { audited } from '../../audited';
  export const POST = audited(async () => new Response());`;
  const triggersWith = (count: number) => triggersIn(wrapper + Array.from({ length: count }, route).join(''));
  assert.equal(triggersWith(LIMITS.namesakes)?.[0], 'route POST /r0');
  assert.deepEqual(triggersWith(LIMITS.namesakes + 1), ['call audited']);
});
