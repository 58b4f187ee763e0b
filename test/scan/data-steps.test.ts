import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

// Data must not multiply the evaluator's work. It is counted in steps, which do not depend on the machine.

function scanned(files) {
  const scanner = new Scanner(memorySource(files));
  return { report: scanner.scan(), steps: scanner.flow.allSteps };
}

function withModels(count) {
  const models = Array.from({ length: count }, (_, index) => [
    `models/m${index}.js`,
    `module.exports = (sequelize) => sequelize.define('Table${index}', {});`,
  ]);
  return {
    ...Object.fromEntries(models),
    'models/index.js': `
      const { readdirSync } = require('fs');
      const { join } = require('path');
      const { Sequelize } = require('sequelize');
      const sequelize = new Sequelize('');
      const db = {};
      readdirSync(__dirname).forEach((file) => {
        const model = require(join(__dirname, file))(sequelize);
        db[model.name] = model;
      });
      module.exports = db;`,
    'worker.js': `
      const { Worker } = require('bullmq');
      const db = require('./models');
      new Worker('sweep', async (job) => {
        const row = await db.Table3.findOne({ where: { id: job.data.id } });
        await db.Table5.destroy({ where: { id: row.id } });
      });`,
  };
}

test('each model of a folder is kept under its own name', () => {
  const [few, many] = [scanned(withModels(8)), scanned(withModels(16))];
  assert.deepEqual(
    many.report.chains[0].effects.map(({ target }) => target),
    ['Table3', 'Table5'],
  );
  assert.ok(many.steps < 2.5 * few.steps, `${few.steps} and ${many.steps} steps`);
});

function withLoaders(count) {
  const loaders = Array.from({ length: count }, (_, index) => [
    `loaders/l${index}.ts`,
    `import { Order } from '../records';
    export const load${index} = (rows) => new Order().fill(rows.at(${index}));`,
  ]);
  return {
    ...Object.fromEntries(loaders),
    'records.ts': `
      import { Queue, Worker } from 'bullmq';
      import type { Row } from 'rows';
      class Stored {
        fill(row: Row) {
          this.id = row.id;
          for (const column of this.constructor.columns) this[column] = JSON.parse(row.get(column));
        }
      }
      export class Order extends Stored {
        static columns = ['shop'];
        later() { return new Queue('orders').add('check-' + this.id + this.shop, {}); }
      }
      new Worker('orders', async (job) => { await fetch(job.data.to); });`,
  };
}

test("the code that loads an application's own records is not asked what their fields hold", () => {
  const [few, many] = [scanned(withLoaders(2)), scanned(withLoaders(40))];
  assert.equal(many.report.chains[0].producers.length, 1);
  assert.ok((many.steps - few.steps) / 38 < 50, `${few.steps} and ${many.steps} steps`);
});
