// Usage: npm run agreement -- [--seed N] [--edits N] DIR...
// Edits each folder at random, in memory, and tells whether the last scan equals a cold one. See docs/performance.md.
import { resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { Scanner } from '../../src/scan/scanner';
import { diskSource } from '../../src/workspace/disk-source';

const EDITS: readonly ((text: string) => string)[] = [
  (): string => 'export {};',
  (text): string => text.replace(/\bawait /g, ''),
  (text): string => text.replace(/env\.([A-Z])/g, 'env.X$1').replace(/attempts: \d+/, 'attempts: 9'),
  (text): string => `\n\n${text}`,
  (text): string => text,
];

function picker(seed: number): <T>(items: readonly T[]) => T | undefined {
  let state = seed;
  return (items) => items[((state = (Math.imul(state, 48_271) + 11) >>> 0) >>> 8) % items.length];
}

function agrees(folder: string, seed: number, edits: number): boolean {
  const source = diskSource([folder]);
  const scanner = new Scanner(source);
  let report = scanner.scan();
  const files = [...new Set(Array.from(JSON.stringify(report.chains).matchAll(/"file":"([^"]+\.[jt]s)"/g), ([, file = '']) => file))];
  const pick = picker(seed);
  const texts = new Map<string, string>();
  for (let count = 0; count < edits; count += 1) {
    const [file, edit] = [pick(files), pick(EDITS)];
    const original = file && source.read(file);
    if (!file || !edit || typeof original !== 'string') continue;
    texts.set(file, edit(original));
    scanner.setText(file, texts.get(file));
    report = scanner.scan();
  }
  if (texts.size === 0) throw new Error(`${folder} has no chain whose files could be edited`);
  const cold = new Scanner(diskSource([folder]));
  for (const [file, text] of texts) cold.setText(file, text);
  return isDeepStrictEqual(report, cold.scan());
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string', default: '1' }, edits: { type: 'string', default: '40' } },
});
for (const folder of positionals) {
  const isEqual = agrees(resolve(folder), Number(values.seed), Number(values.edits));
  console.log(`${isEqual ? 'equal  ' : 'DIFFERS'} ${folder}`);
  if (!isEqual) process.exitCode = 1;
}
