import { test } from 'node:test';
import { application, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('secret-in-payload', fixture);

test('a secret variable', () => {
  check(application(``, { payload: '{ key: process.env.CRM_API_KEY }', mark: '/*warning*/' }));
});

test('a decrypted value', () => {
  check(application(``, { before: 'const token = await decrypt(input.sealed);', payload: '{ auth: { token } }', mark: '/*warning*/' }));
});

test('a password under another name', () => {
  check(application(``, { before: 'const { password: word } = input;', payload: '{ word }', mark: '/*warning*/' }));
});

test('cursors, one-time tokens, hashes and sealed values are no credentials', () => {
  check(
    application(``, {
      before: 'const accessToken = encrypt(input.accessToken);',
      payload: '{ pageToken: input.next, resetToken: input.token, password: input.passwordHash, accessToken, secretId: input.id }',
    }),
  );
});
