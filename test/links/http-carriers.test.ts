import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf, waitsOf } from './fixture';

const QSTASH = `
    //- lib/qstash.ts
    import { Client } from '@upstash/qstash';
    export const qstash = new Client({});
    export const SITE = process.env.PUBLIC_URL || 'http://localhost:3000';`;

test('QStash reaches the route file that serves its URL, through groups, parameters, aliases and catch-alls', () => {
  const report = assertLinks(
    `${QSTASH}
    //- lib/send.ts
    import { qstash, SITE } from './qstash';
    const post = (path, body) => qstash.publishJSON({ url: \`\${SITE}\${path}\`, body });
    export async function go(id) {
      /*producer:a*/ await qstash.publishJSON({ url: \`\${SITE}/api/mail?to=\${id}\`, retries: 2, delay: '5m' });
      /*producer:b*/ await post(\`/api/orders/\${id}/sync\`, {});
      /*producer:c*/ await qstash.queue({ queueName: 'slow' }).enqueueJSON({ url: new URL('/api/orders/all/sync', SITE).toString() });
      /*producer:d*/ await qstash.batchJSON([id].map((one) => ({ url: \`https://shop.example/api/files/\${one}/big\` })));
      /*producer:e*/ await qstash.schedules.create({ destination: \`\${SITE}/api/legacy\`, cron: '0 4 * * *' });
    }
    //- app/(jobs)/api/mail/route.ts
    export function GET() {}
    /*handler:a*/ export async function POST(request) {}
    //- app/api/orders/[id]/sync/route.ts
    /*handler:b*/ const sync = async () => {};
    export { sync as POST };
    //- app/api/orders/all/sync/route.ts
    export const POST = /*handler:c*/ async () => {};
    //- app/api/files/[...rest]/route.ts
    export const POST = /*handler:d*/ async () => {};
    //- pages/api/legacy.ts
    /*handler:e*/ export default async function legacy(req, res) {}
  `,
    ['qstash:/api/files/*/big', 'qstash:/api/legacy', 'qstash:/api/mail', 'qstash:/api/orders/*/sync', 'qstash:/api/orders/all/sync'],
  );
  const { attempts, delayMs } = retryOf(report, 'qstash:/api/mail');
  assert.deepEqual([attempts.value, delayMs.value, waitsOf(report, 'qstash:/api/mail')], [3, 300_000, [12_182, 148_413]]);
  assert.equal(retryOf(report, 'qstash:/api/legacy').attempts.value, null);
  assert.equal(chainOf(report, 'qstash:/api/legacy').producers[0].schedule.cron, '0 4 * * *');
});

test('a callback is a destination, a workflow lands in its function, and a signed route needs no producer', () => {
  const report = assertLinks(
    `${QSTASH}
    //- lib/send.ts
    import { Client } from '@upstash/workflow';
    import { qstash, SITE } from './qstash';
    /*producer:a*/ export const hook = (row) => qstash.publishJSON({ url: row.url, failureCallback: \`\${SITE}/api/failed\` });
    /*producer:b*/ export const start = () => new Client({}).trigger({ url: \`\${SITE}/api/onboard\` });
    //- lib/signed.ts
    import { Receiver } from '@upstash/qstash';
    const check = (request) => new Receiver({}).verify({ body: request.body });
    export const signed = (next) => async (request) => { await check(request); return next(request); };
    //- app/api/failed/route.ts
    /*handler:a*/ export async function POST() {}
    //- app/api/onboard/route.ts
    import { serve } from '@upstash/workflow/nextjs';
    export const { POST } = serve(
      /*handler:b*/ async (context) => {});
    //- app/api/nightly/route.ts
    import { signed } from '../../../lib/signed';
    export const POST = signed(async () => {});
    //- app/api/open/route.ts
    export const POST = async () => {};
  `,
    ['qstash:/api/failed', 'qstash:/api/nightly', 'qstash:/api/onboard'],
  );
  assert.equal(retryOf(report, 'qstash:/api/onboard').attempts.value, 4);
});

test("a route's dispatch on its body splits the chain, and its reads are the payload's", () => {
  const report = assertLinks(
    `${QSTASH}
    //- lib/send.ts
    import { qstash, SITE } from './qstash';
    const step = (body) => qstash.publishJSON({ url: \`\${SITE}/api/import\`, body });
    /*producer:a*/ step({ action: 'people', file: 'a.csv' });
    /*producer:b*/ step({ action: 'orders' });
    //- app/api/import/route.ts
    export async function POST(request) {
      const input = JSON.parse(await request.text());
      switch (input.action) {
        /*handler:a*/ case 'people': return await people(input.file);
        /*handler:b*/ case 'orders': return await orders();
      }
    }
  `,
    ['qstash:/api/import/orders', 'qstash:/api/import/people'],
  );
  assert.ok(chainOf(report, 'qstash:/api/import/people').reads.some(({ name }) => name === 'file'));
});

test('one route serves many jobs from a table that is loaded on demand', () => {
  assertLinks(`${QSTASH}
    //- lib/define.ts
    import { qstash, SITE } from './qstash';
    export const define = ({ name, work }) => ({
      name,
      run: async (data) => { await work(data); },
      send: (data) => qstash.publishJSON({ url: \`\${SITE}/api/jobs/\${name}\`, body: { name, data } }),
    });
    //- lib/jobs.ts
    import { define } from './define';
    export const resize = define({ name: 'resize', work: /*handler:a*/ async () => {} });
    export const notify = define({ name: 'notify', work: /*handler:b*/ async () => {} });
    //- lib/table.ts
    const loaders = { resize: () => import('./jobs').then((m) => m.resize), notify: () => import('./jobs').then((m) => m.notify) };
    const loaded = new Map();
    export async function load(name) {
      const known = loaded.get(name);
      if (known) return known;
      const loader = loaders[name];
      if (!loader) return undefined;
      const job = await loader();
      loaded.set(name, job);
      return job;
    }
    //- lib/send.ts
    import { notify, resize } from './jobs';
    /*producer:a*/ resize.send({});
    /*producer:b*/ notify.send({});
    //- app/api/jobs/[name]/route.ts
    import { z } from 'zod';
    import { load } from '../../../../lib/table';
    const envelope = z.object({ name: z.string() });
    export async function POST(request) {
      const parsed = envelope.safeParse(await request.json());
      const { name } = parsed.data;
      const job = await load(name);
      try { await job.run(parsed.data.data); } catch { return new Response('', { status: 500 }); }
    }
  `);
});

const TASKS = `
    //- tasks.ts
    import { CloudTasksClient } from '@google-cloud/tasks';
    const client = new CloudTasksClient();
    export const call = (path, httpMethod) => client.createTask({ parent, task: { httpRequest: { httpMethod, url: \`https://api.example\${path}\` } } });`;

test('Cloud Tasks reaches the routes of Express, Fastify, Hono, Koa and NestJS under their mounts', () => {
  assertLinks(`${TASKS}
    //- send.ts
    import { call } from './tasks';
    /*producer:a*/ call('/v1/express/7/run', 'POST');
    /*producer:b*/ call('/fastify/run', 'PUT');
    /*producer:c*/ call('/hono/inner/run', 'GET');
    /*producer:d*/ call('/koa/run', 'POST');
    /*producer:e*/ call('/nest/jobs/run', 'POST');
    call('/run', 'POST');
    //- express/router.ts
    import { Router } from 'express';
    export const router = Router();
    router.get('/:id/run', () => {});
    router.post('/:id/run', guard, /*handler:a*/ async (req, res) => {});
    //- express/app.ts
    import express from 'express';
    import { router } from './router';
    const [app, versioned] = [express(), express.Router()];
    versioned.use('/express', router);
    app.use('/v1', versioned);
    app.all('*', () => {});
    //- fastify.ts
    import Fastify from 'fastify';
    async function plugin(instance) {
      instance.route({ method: 'PUT', url: '/run', handler: /*handler:b*/ async () => {} });
    }
    Fastify().register(plugin, { prefix: '/fastify' });
    //- hono.ts
    import { Hono } from 'hono';
    const inner = new Hono().get('/run', /*handler:c*/ async (c) => {});
    new Hono().basePath('/hono').route('/inner', inner);
    //- koa.ts
    import Router from '@koa/router';
    new Router({ prefix: '/koa' }).post('/run', /*handler:d*/ async (ctx) => {});
    //- nest.ts
    import { Body, Controller, Post } from '@nestjs/common';
    app.setGlobalPrefix('nest');
    @Controller('jobs')
    export class Jobs {
      @Post('run') /*handler:e*/ run(@Body() body) {}
    }
  `);
});

test('a route that only ends like a URL with an unknown base is a marked guess', () => {
  const report = assertLinks(`
    //- send.ts
    import { Client } from '@upstash/qstash';
    /*producer:a*/ new Client({}).publishJSON({ url: \`\${process.env.API_URL}/jobs/mail\` });
    new Client({}).publishJSON({ url: 'https://other.example/mail' });
    //- app/api/jobs/mail/route.ts
    /*handler:a*/ export async function POST() {}
  `);
  assert.equal(chainOf(report, 'qstash:/jobs/mail').consumers[0].guess.id, 'route-suffix');
});

test("Firebase's task queues go by their function's name", () => {
  const report = assertLinks(`
    //- index.ts
    import { getFunctions } from 'firebase-admin/functions';
    import { onTaskDispatched } from 'firebase-functions/v2/tasks';
    export const backup = onTaskDispatched({ retryConfig: { maxAttempts: 6 } }, /*handler:a*/ async (request) => {});
    /*producer:a*/ export const start = () => getFunctions().taskQueue('locations/europe-west1/functions/backup').enqueue({});
  `);
  assert.equal(retryOf(report, 'cloud-tasks:/backup').attempts.value, 6);
});

test("Vercel's crons call GET, and its queues reach the files that vercel.json subscribes", () => {
  const report = assertLinks(
    `
    //- vercel.json
    { "crons": [
        /*producer:a*/ { "path": "/api/sweep?deep=1", "schedule": "0 5 * * *" }],
      "functions": { "app/api/queues/user/route.ts": { "experimentalTriggers": [{ "type": "queue/v2beta", "topic": "user-*", "retryAfterSeconds": 20 }] } } }
    //- app/api/sweep/route.ts
    /*handler:a*/ export async function GET() {}
    export async function POST() {}
    //- app/api/queues/user/route.ts
    import { handleCallback } from '@vercel/queue';
    export const POST = handleCallback(/*handler:b*/ async (message) => {});
    //- send.ts
    import { send } from '@vercel/queue';
    /*producer:b*/ send('user-joined', {});
    send('order-paid', {});
  `,
    ['vercel-cron:/api/sweep', 'vercel-queue:order-paid', 'vercel-queue:user-joined'],
  );
  assert.equal(retryOf(report, 'vercel-queue:user-joined').backoff.value.delayMs, 20_000);
});
