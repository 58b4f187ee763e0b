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

test("the request's own authorization", () => {
  check(application(``, { payload: `{ auth: input.headers.authorization }`, mark: `/*warning*/` }));
});

test('a token inside a sum', () => {
  check(
    application(``, {
      before: `const { access_token: value } = await input.load();`,
      payload: `{ header: 'Bearer ' + value }`,
      mark: `/*warning*/`,
    }),
  );
});

test('a password that was just made', () => {
  check(application(``, { before: `const made = input.bytes().toString('hex');`, payload: `{ tempPassword: made }`, mark: `/*warning*/` }));
});

test('a spread of typed input', () => {
  check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    interface SignUpDto { email: string; password: string }
    export const whole = (dto: SignUpDto) => new Queue('work').add('run', { ...dto }); /*warning*/
    export const part = ({ password, ...rest }: SignUpDto) => new Queue('work').add('run', { ...rest });
    new Worker('work', async () => {});`);
});

test('the handler shows what a whole record holds', () => {
  check(
    application(`await fetch('/a', { body: job.data.account.refreshToken });`, {
      payload: '{ account: await input.load() }',
      mark: '/*warning*/',
    }),
  );
  check(application(`await fetch('/a', { body: job.data.account.pageToken });`, { payload: '{ account: await input.load() }' }));
});

test('a caller of the enqueue sends it', () => {
  check(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const enqueue = (data) => new Queue('work').add('run', data);
    export const sync = (session) => enqueue({ token: session.accessToken }); /*warning*/
    new Worker('work', async () => {});`);
});
