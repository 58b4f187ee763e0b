import assert from 'node:assert/strict';
import { LANGUAGES } from '../../src/model/message';
import { translator } from '../../src/model/translate';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';

/** Each file of a fixture starts at a line `//- name`. What comes before the first is `app.ts`. */
export function filesOf(fixture: string) {
  const [first = '', ...rest] = fixture.split(/^\s*\/\/- (\S+)\n/m);
  const files: Record<string, string> = { 'app.ts': first };
  for (let index = 0; index < rest.length; index += 2) files[rest[index] ?? ''] = rest[index + 1] ?? '';
  return files;
}

export const scan = (fixture: string) => new Scanner(memorySource(filesOf(fixture))).scan();

export const manifest = (name: string, version: string) => `\n//- package.json\n${JSON.stringify({ dependencies: { [name]: version } })}\n`;

/** The rule fires on the lines that hold a comment such as `!warning`, with that severity, and nowhere else. */
export function assertFindings(rule: string, fixture: string) {
  const expected = Object.entries(filesOf(fixture)).flatMap(([file, text]) =>
    text
      .split('\n')
      .flatMap((line, index) =>
        [...line.matchAll(/\/[/*] ?!(error|warning|info)/g)].map(([, severity]) => `${file}:${index + 1} ${severity}`),
      ),
  );
  const report = scan(fixture);
  assert.notEqual(report.chains.length, 0, 'the fixture has no chain');
  const findings = report.findings.filter((finding) => finding.rule === rule);
  assert.deepEqual(findings.map(({ file, line, severity }) => `${file}:${line} ${severity}`).sort(), expected.sort());
  for (const language of LANGUAGES)
    for (const { message } of findings) assert.doesNotMatch(translator(language)(message), /undefined|, select,/);
  return findings.map(({ message }) => translator('en')(message));
}

/** A BullMQ queue `mail` with a worker, for fixtures that are about the other end. */
export const MAIL = `
  //- queue.ts
  import { Queue, Worker } from 'bullmq';
  export const mail = new Queue('mail');
  new Worker('mail', async () => {});
`;
