import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Answer, Ledger } from '../../src/flow/ledger';

test('an answer that is asked for while its settled input is checked again is still whole afterwards', () => {
  const ledger = new Ledger(
    () => Infinity,
    (run) => run(),
  );
  const answers = new Map();
  let text = new Answer();
  let isEdited = false;
  const names = () =>
    ledger.settle(
      answers,
      'names',
      () => {
        ledger.read(text);
        if (isEdited) holder();
        return ['mail'];
      },
      [],
    );
  const holder = () => ledger.remember(answers, 'holder', () => [...names(), 'sms'], []);
  assert.deepEqual(holder(), ['mail', 'sms']);

  ledger.invalidate(text);
  [text, isEdited] = [new Answer(), true];
  assert.deepEqual(holder(), ['mail', 'sms']);
});
