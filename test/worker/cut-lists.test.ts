import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

test('many ways to one write do not crowd a read out of the list', () => {
  const files = `async function note() { await fs.writeFile('/tmp/note', ''); }`;
  const body = `${'await note();'.repeat(70)} await fetch('https://a.test'); await fetch('https://b.test');`;
  const { effects, omitted } = chainIn(application(body, { files }));
  assert.equal(effects.filter(({ name }) => name === 'fetch').length, 2);
  assert.equal(omitted, undefined);
});
