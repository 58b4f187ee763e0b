import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

function consumerOf(start: string, other = 'node worker.js stock') {
  const { chains } = scan(`
//- worker.ts
import { Queue, Worker } from 'bullmq';
new Queue('mail').add('run', {});
${start.replace('START', `new Worker('mail', async () => {})`)}
//- Procfile
first: node worker.js mail
second: ${other}
`);
  return chains.find(({ consumers }) => consumers.length > 0)?.consumers[0];
}
const names = (consumer) => consumer.processes.map(({ name }) => name);

for (const start of [
  `const kind = process.argv[2]; if (kind === 'mail') START;`,
  `const [kind] = process.argv.slice(2); switch (kind) { case 'mail': START; }`,
  `if (process.argv.includes('mail')) START;`,
  `const starters = { mail: () => START, stock: () => {} }; starters[process.argv[2]]();`,
])
  test(`only the process whose argument picks the worker runs it: ${start}`, () => {
    const consumer = consumerOf(start);
    assert.deepEqual([names(consumer), consumer?.guards?.length], [['first'], 1]);
  });

test('a process whose argument is not written out may run it', () => {
  assert.deepEqual(names(consumerOf(`if (process.argv[2] === 'mail') START;`, 'node worker.js $KIND')), ['first', 'second']);
});
