import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const files = 'class Late extends Error {} class VeryLate extends Late {} class Broken extends Error {}';

function outcomeWith(handling: string) {
  const body = `try {
    if (job.data.late) throw new VeryLate();
    if (job.data.broken) throw new Broken();
    await pool.query('delete from holds');
  } catch (error) { ${handling} }`;
  const { throws = [], exits = [] } = chainIn(application(body, { files }));
  return [throws.map(({ name }) => name), exits.filter(({ kind }) => kind === 'return').map(({ condition }) => condition)];
}

test('a throw that a catch keeps by its class is an exit', () => {
  assert.deepEqual(outcomeWith('if (error instanceof Late) return; throw error;'), [['Broken'], ['job.data.late']]);
  assert.deepEqual(outcomeWith('if (!(error instanceof Broken)) throw error;'), [['VeryLate'], ['job.data.broken']]);
});

test('it stays a throw where the class alone does not decide', () => {
  assert.deepEqual(outcomeWith('if (error instanceof Late && job.data.quiet) return; throw error;'), [['VeryLate', 'Broken'], []]);
});
