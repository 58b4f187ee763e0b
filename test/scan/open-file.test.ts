import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

const workerOf = (queue: string) => `import { Worker } from 'bullmq'; new Worker('${queue}', async () => fetch('/${queue}'));`;
const FILES = { 'a.ts': workerOf('a'), 'b.ts': workerOf('b') };

test("the open file's worker side comes before the others, and the last report is the same", () => {
  const shown: number[][] = [];
  const report = new Scanner(memorySource(FILES)).scan({
    openFile: 'b.ts',
    onLinks: ({ chains }) => shown.push(chains.map(({ effects }) => effects.length)),
  });
  assert.deepEqual(shown, [
    [0, 0],
    [0, 1],
  ]);
  assert.deepEqual(report, new Scanner(memorySource(FILES)).scan());
});

test('a file that comes or goes beside the others leaves their chains as they were worked out', () => {
  const scanner = new Scanner(memorySource(FILES));
  const [before] = scanner.scan().chains;
  scanner.setText('c.ts', workerOf('c'));
  const { chains } = scanner.scan();
  assert.deepEqual(
    chains.map(({ queue }) => queue),
    ['a', 'b', 'c'],
  );
  assert.equal(chains[0].effects[0].path, before.effects[0].path);
});

test('a new file has no handler walked again because a Prisma schema gives the address of its database', () => {
  const scanner = new Scanner(
    memorySource({
      'schema.prisma': 'datasource db {\n  url = env("DATABASE_URL")\n}',
      'a.ts': `import { Worker } from 'bullmq'; import { PrismaClient } from '@prisma/client';
        const db = new PrismaClient(); const save = () => db.order.create({}); new Worker('a', async () => { await save(); await save(); });`,
    }),
  );
  const [before] = scanner.scan().chains;
  scanner.setText('new.ts', 'export {};');
  const [after] = scanner.scan().chains;
  assert.ok(after.config.some(({ name }) => name === 'DATABASE_URL'));
  assert.equal(after.effects[0].path, before.effects[0].path);
});
