import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { repository } from '../checklist/repository';
import { checkout } from '../editor/host/scratch';
import { scratch } from '../notes/scratch';
import { FAULTY_APP, jobtrailIn } from './command';

const sarifIn = (cwd, ...args) => JSON.parse(jobtrailIn(cwd, 'check', '--format', 'sarif', ...args).stdout);
const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));
const urisIn = (log) => [...new Set(JSON.stringify(log).match(/(?<="uri":")[^"]+/g))].sort();

test('SARIF is valid under the 2.1.0 schema, with findings, gaps and stale entries, in both languages', (t) => {
  // One pattern of the schema is no valid regular expression in Unicode mode.
  const validate = addFormats(new Ajv({ allErrors: true, strict: false, unicodeRegExp: false })).compile(schema);
  const config = '{ "rules": { "no-consumer": "eror" }, "exlude": [] }';
  const logs = [
    sarifIn(join(checkout, 'test/example')),
    sarifIn(scratch(t)),
    sarifIn(scratch(t, { ...under('后台 [a]', FAULTY_APP), '.jobtrail/config.json': config }), '--lang', 'zh-CN'),
    sarifIn(scratch(t, { ...FAULTY_APP, 'b.json': '{ "version": 1, "findings": ["gone"] }' }), '--baseline', 'b.json'),
  ];
  for (const log of logs) assert.ok(validate(log), JSON.stringify(validate.errors));
  assert.equal(validate({ ...logs[0], runs: [{ ...logs[0].runs[0], columnKind: 'bytes' }] }), false);
});

test("paths start at the repository's top, whichever folder is scanned and from wherever", (t) => {
  const { root } = repository(t, under('apps/my shop', { ...FAULTY_APP, 'chart.min.js': '' }));
  const expected = ['api.ts', 'chart.min.js', 'worker.ts'].map((file) => `apps/my%20shop/${file}`);
  assert.deepEqual(urisIn(sarifIn(root)), expected);
  assert.deepEqual(urisIn(sarifIn(root, 'apps/my shop')), expected);
  assert.deepEqual(urisIn(sarifIn(join(root, 'apps/my shop'))), expected);
});

test('outside a repository, paths start at the scanned folder', (t) => {
  assert.deepEqual(urisIn(sarifIn(scratch(t, under('shop', FAULTY_APP)), 'shop')), ['api.ts', 'worker.ts']);
});

test('every rule has a description of its own, and help that says how to accept a finding', (t) => {
  const { rules } = sarifIn(scratch(t, FAULTY_APP)).runs[0].tool.driver;
  assert.equal(new Set(rules.map(({ fullDescription }) => fullDescription.text)).size, rules.length);
  for (const { id, fullDescription, help } of rules) {
    assert.ok(help.text.startsWith(fullDescription.text) && help.markdown.includes(`// jobtrail-ignore ${id}`), id);
  }
});
