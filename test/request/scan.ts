import assert from 'node:assert/strict';
import { LANGUAGES } from '../../src/model/message';
import { translator } from '../../src/model/translate';
import { assertSteady } from '../disguise';
import { findingsOf, scanFiles, sideFacts } from '../worker/scan';

/** Each file of a fixture starts at a line `//- name`. What comes before the first is `app.ts`. */
export function filesOf(fixture: string) {
  const [first = '', ...rest] = fixture.split(/^\s*\/\/- (\S+)\n/m);
  const files: Record<string, string> = { 'app.ts': first };
  for (let index = 0; index < rest.length; index += 2) files[rest[index] ?? ''] = rest[index + 1] ?? '';
  return files;
}

/** The report, which must say the same of both sides in each disguise. */
export function scan(fixture: string) {
  const report = scanFiles(filesOf(fixture));
  assertSteady(filesOf(fixture), report, scanFiles, sideFacts);
  return report;
}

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
  const report = scanFiles(filesOf(fixture));
  assert.notEqual(report.chains.length, 0, 'the fixture has no chain');
  const findings = report.findings.filter((finding) => finding.rule === rule);
  assert.deepEqual(findingsOf(rule)(report), expected.sort());
  assertSteady(filesOf(fixture), report, scanFiles, findingsOf(rule));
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
