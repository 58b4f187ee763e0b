import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Memo, QueryDatabase } from '../../src/query/database';

test('an answer that is asked for while its settled input is checked again is still whole afterwards', () => {
  const ledger = new QueryDatabase(
    () => Infinity,
    (run) => run(),
  );
  const answers = new Map();
  let text = new Memo();
  let isEdited = false;
  const names = () =>
    ledger.memoWithCutoff(
      answers,
      'names',
      () => {
        ledger.read(text);
        if (isEdited) holder();
        return ['mail'];
      },
      [],
    );
  const holder = () => ledger.memo(answers, 'holder', () => [...names(), 'sms'], []);
  assert.deepEqual(holder(), ['mail', 'sms']);

  ledger.invalidate(text);
  [text, isEdited] = [new Memo(), true];
  assert.deepEqual(holder(), ['mail', 'sms']);
});
