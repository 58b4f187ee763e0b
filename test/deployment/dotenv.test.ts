import assert from 'node:assert/strict';
import { test } from 'node:test';
import { committedValue } from '../../src/deployment/dotenv';
import { open } from '../workspace/open';

const namesWith = (files: Record<string, string | object>) => {
  const workspace = open({ '.env': 'STEM=bill\nTAGGED=sms#eu\nJOINED=${STEM}ing\nQUOTED="a#b" # note', ...files });
  return ['TAGGED', 'JOINED', 'QUOTED'].map((name) => committedValue(workspace, 'src/a.js', name)?.value);
};

test('dotenv cuts at # and expands nothing', () => {
  assert.deepEqual(namesWith({}), ['sms', '${STEM}ing', 'a#b']);
});

test('dotenv-expand expands', () => {
  assert.deepEqual(namesWith({ 'package.json': { dependencies: { 'dotenv-expand': '^12.0.0' } } }), ['sms', 'billing', 'a#b']);
});

test("a service's env_file is in Compose's dialect", () => {
  assert.deepEqual(namesWith({ 'compose.yaml': 'services:\n  jobs: { image: i, env_file: .env }' }), ['sms#eu', 'billing', 'a#b']);
});
