import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'request-context-in-worker';

test('only a middleware fills the store', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    import { AsyncLocalStorage } from 'node:async_hooks';
    const scope = new AsyncLocalStorage();
    app.use((req, res, next) => scope.run({ user: req.user }, next));
    function currentUser() {
      const store = scope.getStore(); // !warning
      if (!store) throw new Error('no request');
      return store.user;
    }
    const context = () => scope.getStore(); // !warning
    new Worker('a', async () => { await save(currentUser()); });
    new Worker('b', async () => { await save(context().user); });
  `,
  );
});

test('the handler or its wrapper fills it, or its absence is handled', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    import { AsyncLocalStorage } from 'node:async_hooks';
    const scope = new AsyncLocalStorage();
    app.use((req, res, next) => scope.run({ user: req.user }, next));
    const currentUser = () => scope.getStore().user;
    const withUser = (handler) => (job) => scope.run({ user: job.data.user }, () => handler(job));
    new Worker('a', (job) => scope.run({ user: job.data.user }, () => currentUser()));
    new Worker('b', withUser(async (job) => currentUser()));
    new Worker('c', async () => { await save(scope.getStore()?.user ?? 'system'); });
    new Worker('d', async () => { const store = scope.getStore(); if (store) await save(store.user); });
  `,
  );
});

test('request APIs of frameworks', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    import { Inject } from '@nestjs/common';
    import { REQUEST } from '@nestjs/core';
    import { cookies } from 'next/headers';
    import { ClsService } from 'nestjs-cls';
    class Audit {
      constructor(@Inject(REQUEST) private request, private cls: ClsService) {}
      async write() {
        await save(this.request.user.id); // !warning
        await save(this.cls.get('tenant')); // !warning
        await save(this.cls.get('locale') ?? 'en');
      }
    }
    export const start = (audit: Audit) => new Worker('a', async () => { await audit.write(); });
    new Worker('b', async () => { await save(await cookies()); }); // !warning
  `,
  );
});

test('the store is read in a getter', () => {
  assertFindings(
    RULE,
    `
    import { Worker } from 'bullmq';
    import { AsyncLocalStorage } from 'node:async_hooks';
    class Context {
      private static scope = new AsyncLocalStorage();
      static run(value, next) { return this.scope.run(value, next); }
      static get user() { return this.scope.getStore().user; } // !warning
    }
    app.use((req, res, next) => Context.run({ user: req.user }, next));
    new Worker('a', async () => { await save(Context.user); });
  `,
  );
});

test("another worker's wrapper fills the store", () => {
  assertFindings(
    RULE,
    `
    import { AsyncLocalStorage } from 'node:async_hooks';
    import { Worker } from 'bullmq';
    const scope = new AsyncLocalStorage();
    app.use((req, res, next) => scope.run(req.tenant, next));
    export const scoped = (handle) => (job) => scope.run(job.data.tenant, () => handle(job));
    new Worker('sums', async () => fetch(scope.getStore().url)); // !warning
  `,
  );
});

test("NextAuth's session", () => {
  assertFindings(
    RULE,
    `
    import { Worker } from 'bullmq';
    import { getServerSession } from 'next-auth';
    new Worker('sums', async () => { await getServerSession(); }); // !warning
  `,
  );
});

test('a module variable that a middleware sets', () => {
  assertFindings(
    RULE,
    `
    import { Worker } from 'bullmq';
    let currentTenant;
    app.use((req, res, next) => { currentTenant = req.tenant; next(); });
    new Worker('sums', async () => fetch(currentTenant.url)); // !warning
  `,
  );
});

test('an interceptor fills the store', () => {
  assertFindings(
    RULE,
    `
    import { AsyncLocalStorage } from 'node:async_hooks';
    import { Worker } from 'bullmq';
    const scope = new AsyncLocalStorage();
    export class Scoping { intercept(context, next) { return scope.run(context, () => next.handle()); } }
    new Worker('sums', async () => fetch(scope.getStore().url)); // !warning`,
  );
});
