import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Budgets } from '../../src/query/budgets';
import { Memo } from '../../src/query/database';
import { defineQuery } from '../../src/query/define';
import { ModuleCache } from '../../src/scan/modules';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Edits the files in turn, and counts the parsed versions that something still holds after each half of the edits. */
async function versionsKept(context, files, edited, onParsed = () => {}) {
  const versions = [];
  const seen = new WeakSet();
  const { get } = ModuleCache.prototype;
  // A mock would itself keep every result.
  ModuleCache.prototype.get = function (file) {
    const module = get.call(this, file);
    if (!module || seen.has(module)) return module;
    seen.add(module);
    versions.push(new WeakRef(module));
    onParsed(module);
    return module;
  };
  context.after(() => (ModuleCache.prototype.get = get));
  const scanner = new Scanner(memorySource(files));
  const counts = [];
  for (let edit = 0; edit < 24 * edited.length; edit += 1) {
    const file = edited[edit % edited.length];
    scanner.setText(file, `// ${edit}\n${files[file]}`);
    assert.notEqual(scanner.scan().chains[0].consumers.length, 0);
    if ((edit + 1) % (12 * edited.length) !== 0) continue;
    // A weak reference holds until the task that made it has ended.
    await setImmediate();
    collectGarbage();
    counts.push(versions.filter((version) => version.deref()).length);
  }
  return counts;
}

function assertLevel([early, late]) {
  assert.ok(late <= early + 2, `${early} versions were held half-way, and ${late} at the end`);
}

test('edits to the handlers behind one registration do not pile up old versions', async (context) => {
  const names = ['Bill', 'Greet', 'Sweep'];
  const task = (name) => `import { session } from '../session';
    export class ${name} { async perform() { await fetch(process.env.HOOK + session.getStore()?.user); } }`;
  const files = {
    'session.ts': "import { AsyncLocalStorage } from 'node:async_hooks'; export const session = new AsyncLocalStorage();",
    'worker.ts': `import { Worker } from 'bullmq'; ${names.map((name) => `import { ${name} } from './tasks/${name}';`).join(' ')}
      const tasks = { ${names.join(', ')} };
      new Worker('tasks', async (job) => { const Picked = tasks[job.name]; await new Picked().perform(); });`,
    ...Object.fromEntries(names.map((name) => [`tasks/${name}.ts`, task(name)])),
  };
  assertLevel(await versionsKept(context, files, Object.keys(files).slice(2)));
});

test('an old version that is still held does not keep the versions after it', async (context) => {
  const step = (own, other) => `import { ${other} } from './${other}';
    export async function ${own}() { await fetch(process.env.HOOK); await ${other}(); }`;
  const files = {
    'worker.ts': "import { Worker } from 'bullmq'; import { ping } from './ping'; new Worker('rally', ping);",
    'ping.ts': step('ping', 'pong'),
    'pong.ts': step('pong', 'ping'),
  };
  // These stand for an outdated answer that is never asked for again.
  const held = [];
  assertLevel(await versionsKept(context, files, ['ping.ts', 'pong.ts'], (module) => held.length < 3 && held.push(module)));
});

test('nor do edits to one of the classes that a call chooses among', async (context) => {
  const names = ['Mail', 'Chat', 'Push'];
  const files = {
    'channel.ts': 'export class Channel { async send() { await fetch(this.url()); } }',
    'worker.ts': `import { Worker } from 'bullmq'; ${names.map((name) => `import { ${name} } from './${name}';`).join(' ')}
      const channels = [${names.map((name) => `new ${name}()`).join()}];
      new Worker('alerts', async () => { for (const channel of channels) await channel.send(); });`,
    ...Object.fromEntries(
      names.map((name) => [
        `${name}.ts`,
        `import { Channel } from './channel'; export class ${name} extends Channel { url() { return process.env.${name}; } }`,
      ]),
    ),
  };
  assertLevel(await versionsKept(context, files, ['Chat.ts', 'Push.ts']));
});

test('a result does not keep the results that it was made from, and still follows what they read', async () => {
  for (const count of [1, 50]) {
    const { db } = new Budgets();
    const inputs = Array.from({ length: count }, () => new Memo());
    const outer = new Map<string, Memo>();
    const parts: WeakRef<object>[] = [];
    const part = (): object => {
      for (const input of inputs) db.read(input);
      return {};
    };
    const ask = (): number => db.memo(outer, 'whole', () => parts.push(new WeakRef(db.memo(new Map(), 'part', part, {}))), 0);
    assert.equal(ask(), 1);
    await setImmediate();
    collectGarbage();
    assert.equal(parts[0]!.deref(), undefined);
    db.invalidate(new Memo());
    assert.equal(ask(), 1);
    db.invalidate(inputs.at(-1)!);
    assert.equal(ask(), 2);
  }
});

test('a query that is asked with more arguments and with fewer keeps its results apart', () => {
  const host = new Budgets();
  let runs = 0;
  const ask = defineQuery({ onCycle: '' }, (_host: typeof host, ...words: (string | undefined)[]) => `${(runs += 1)}:${words.join()}`);
  const all = (): string[] => [ask(host), ask(host, undefined), ask(host, 'a'), ask(host, 'a', 'b')];
  assert.deepEqual([all(), all()], Array(2).fill(['1:', '2:', '3:a', '4:a,b']));
});

test('a query does not keep a function that it was asked about', async () => {
  const host = new Budgets();
  const ask = defineQuery({ onCycle: 0 }, (_host: typeof host, read: () => number) => read());
  const asked = new WeakRef(() => 1);
  assert.equal(ask(host, asked.deref()!), 1);
  await setImmediate();
  collectGarbage();
  assert.equal(asked.deref(), undefined);
  assert.equal(
    ask(host, () => 2),
    2,
  );
});
