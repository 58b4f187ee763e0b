import assert from 'node:assert/strict';
import { translator } from '../../src/model/translate';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { assertSteady } from '../disguise';

export const english = translator('en');

/** Splits one string into files at its `//- name` lines. */
export function filesOf(fixture) {
  const parts = fixture.split(/^\s*\/\/- (\S+)\n/m).slice(1);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 === 0 ? [[part, parts[index + 1].replace(/^ {4}/gm, '')]] : [])));
}

export const scan = (fixture) => new Scanner(memorySource(typeof fixture === 'string' ? filesOf(fixture) : fixture)).scan();

function markers(files, kind) {
  return Object.entries(files).flatMap(([file, text]) =>
    text
      .split('\n')
      .flatMap((line, index) =>
        [...line.matchAll(new RegExp(`/\\*${kind}:?([\\w,]*)\\*/`, 'g'))].flatMap((match) =>
          match[1].split(',').map((name) => ({ name, at: `${file}:${index + 1}` })),
        ),
      ),
  );
}

const isGuess = (producer, consumer) => Boolean(producer.guess ?? consumer.guess);

export const linksOf = (report, isWanted = (_producer, _consumer) => true) =>
  [
    ...new Set(
      report.chains.flatMap(({ producers, consumers }) =>
        producers.flatMap((producer) =>
          consumers
            .filter((consumer) => isWanted(producer, consumer))
            .map(({ handler }) => `${producer.file}:${producer.line} -> ${handler.file}:${handler.line}`),
        ),
      ),
    ),
  ].sort();

/**
 * The links must be exactly those between lines marked `producer:a` and `handler:a` in block comments, and the
 * unresolved sites exactly those marked `unresolved`. With `ids`, so must the chains.
 * All but guesses must also be the same where the fixture is commented, renamed or padded.
 */
export function assertLinks(fixture, ids?) {
  const files = filesOf(fixture);
  const report = scan(files);
  const expected = markers(files, 'producer').flatMap((producer) =>
    markers(files, 'handler')
      .filter(({ name }) => name === producer.name)
      .map((handler) => `${producer.at} -> ${handler.at}`),
  );
  // A site that a limit leaves unresolved is listed as that limit's cut too.
  const isUnresolved = ({ file, line }) => report.unresolved.some((site) => site.file === file && site.line === line);
  assert.deepEqual(
    report.skipped.filter((cut) => !isUnresolved(cut) || !/^links\.limit\.(choices|nameLength)$/.test(cut.reason.key)),
    [],
  );
  assert.deepEqual(linksOf(report), [...new Set(expected)].sort());
  assert.deepEqual(
    report.unresolved.map(({ file, line }) => `${file}:${line}`).sort(),
    markers(files, 'unresolved')
      .map(({ at }) => at)
      .sort(),
  );
  if (ids)
    assert.deepEqual(
      report.chains.map(({ id }) => id),
      ids,
    );
  const guessed = linksOf(report, isGuess);
  assertSteady(files, report, scan, (other) => ({
    links: linksOf(other).filter((link) => !guessed.includes(link)),
    unresolved: guessed.length > 0 ? [] : other.unresolved.map(({ file, line }) => `${file}:${line}`),
    skipped: other.skipped.map(({ file, line, reason }) => `${file}:${line} ${reason.key}`),
  }));
  return report;
}

export const chainOf = (report, id) =>
  report.chains.find((chain) => chain.id === id) ?? assert.fail(`no ${id} among ${report.chains.map((chain) => chain.id).join(', ')}`);
export const retryOf = (report, id) => chainOf(report, id).producers[0].retry;
export const waitsOf = (report, id) => retryOf(report, id).waits.map(({ minMs }) => minMs);
