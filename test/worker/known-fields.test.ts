// A way to an effect whose conditions contradict each other is no way.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const effectsOf = (close: string) =>
  chainIn(
    application('await new Copy().close();', {
      files: `class Copy {
        constructor() { this.file = null; this.pending = null; }
        download() { if (this.pending) return this.pending; return (this.pending = fetch('https://files.test/a')); }
        path() { if (this.file) return Promise.resolve(this.file); return this.download(); }
        keep(file) { this.file = file; }
        async close() { ${close} await fs.unlink(await this.path()); }
      }`,
    }),
  ).effects.map(({ name }) => name);

test('a method does not take the branch that its caller has just ruled out', () => {
  assert.deepEqual(effectsOf('if (!this.file && !this.pending) return;'), ['fs.unlink']);
});

test('the branch stays where the test leaves it open, or the field may have changed', () => {
  for (const close of [
    'if (!this.file && !this.name) return;',
    'if (!this.file) return; this.file = null;',
    'if (!this.file) return; this.keep(null);',
    'if (!this.file) return; await this.turn;',
  ])
    assert.deepEqual(effectsOf(close), ['fetch', 'fs.unlink'], close);
});
