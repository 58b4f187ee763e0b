import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { checkout } from '../editor/host/scratch';

const versionOf = (name) => JSON.parse(readFileSync(join(checkout, 'node_modules', name, 'package.json'), 'utf8')).version;

/** A `package.json` that asks for the very version that is installed. */
export function manifestFor(...libraries) {
  return JSON.stringify({ name: 'app', dependencies: Object.fromEntries(libraries.map((name) => [name, versionOf(name)])) });
}

/** One text is both scanned and run, so that prediction and observation cannot be of different options. `installed` is the alias of another major. */
export function program(library, text, installed = library) {
  const manifest = JSON.stringify({ dependencies: { [library]: versionOf(installed) } });
  const { chains } = new Scanner(memorySource({ 'package.json': manifest, 'app.ts': text })).scan();
  const producers = chains.flatMap((chain) => chain.producers);
  assert.equal(producers.length, 1);
  const module = { exports: {} };
  new Function('module', 'require', transformSync(text, { loader: 'ts', format: 'cjs' }).code)(module, (name) =>
    require(name === library ? installed : name),
  );
  return { predicted: producers[0].retry, enqueue: module.exports.enqueue };
}

/** An observed wait is the range that the stored value allows, which is one number where the library stores the delay itself. */
export function assertPredicted(predicted, observed) {
  assert.equal(predicted.attempts.value, observed.tries);
  assert.equal(predicted.waits.length, observed.waits.length);
  observed.waits.forEach(([least, most], index) => {
    const { minMs, maxMs } = predicted.waits[index];
    assert.ok(least <= maxMs && minMs <= most, `wait ${index + 1}: predicted ${minMs} to ${maxMs} ms, observed ${least} to ${most} ms`);
  });
}
