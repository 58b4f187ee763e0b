import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { flatMap } from '../../src/scan/engine';

test("our flatMap gives what the engine's gives, with holes and nested arrays too", () => {
  const list = (item) => fc.sparseArray(item, { maxLength: 6 });
  const item = fc.oneof(fc.constantFrom(undefined, null, 0, 'text', { length: 1, 0: 'like an array' }), list(list(fc.nat())));
  function map(value, index, all) {
    return index % 3 === 2 ? [this, all.length] : value;
  }
  fc.assert(
    fc.property(list(item), (items) => assert.deepEqual(flatMap.call(items, map, 'self'), items.flatMap(map, 'self'))),
    { seed: 7, numRuns: 500 },
  );
});
