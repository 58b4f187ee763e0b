// Compiling Jobtrail and the parser is a fifth of a small scan, so the build leaves their bytecode beside them.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Module } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

const PARSER = './parser.js';

/** V8 turns down the bytecode of another version or other flags, but tells one source from another by its length alone. */
function bytecodeFor(path: string, print: Buffer): Buffer | undefined {
  const stored = existsSync(path) ? readFileSync(path) : undefined;
  return stored?.subarray(0, print.length).equals(print) ? stored.subarray(print.length) : undefined;
}

/** `require` for a bundle beside this one. With `JOBTRAIL_WRITE_BYTECODE`, what the run has compiled is kept for later ones. */
export function requireCompiled(name: string): unknown {
  const path = join(__dirname, name);
  const loaded = require.cache[path];
  if (loaded) return loaded.exports;
  const source = readFileSync(path);
  const print = createHash('sha1').update(source).digest();
  const script = new Script(`(function (exports, require, module, __filename, __dirname) {${source.toString()}\n})`, {
    filename: path,
    cachedData: bytecodeFor(`${path}.bin`, print),
  });
  if (process.env.JOBTRAIL_WRITE_BYTECODE)
    process.on('exit', () => writeFileSync(`${path}.bin`, Buffer.concat([print, script.createCachedData()])));
  const bundle = (require.cache[path] = new Module(path));
  const requireFrom = (other: string): unknown => (other === PARSER ? requireCompiled(other) : require(other));
  (script.runInThisContext() as (...args: unknown[]) => void)(bundle.exports, requireFrom, bundle, path, __dirname);
  return bundle.exports;
}
