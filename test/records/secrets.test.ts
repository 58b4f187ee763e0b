import assert from 'node:assert/strict';
import { test } from 'node:test';
import { switchValue } from '../../src/deployment/secrets';
import { looksSecret, maskCode, maskSecrets } from '../../src/model/secrets';
import { maskRecord } from '../../src/records/mask';

const recordOf = (payload, error = '') => maskRecord({ libraries: ['bullmq'], state: 'failed', payload, failures: [{ error }] });

for (const name of [
  'pwd',
  'auth',
  'sessionId',
  'X-Api-Key',
  'DB_PASS',
  'PGPASS',
  'stripeKey',
  'client_secret',
  'Cookie',
  'otp',
  'S3_KEY',
]) {
  test(`${name} is a secret in a deployment, a record, a note and code`, () => {
    assert.equal(switchValue(name, 'plover'), undefined);
    assert.deepEqual(recordOf({ [name]: 'plover' }).payload, { [name]: '***' });
    assert.equal(maskSecrets(`  ${name}: plover`), `  ${name}: ***`);
    assert.equal(maskCode(`call({ '${name}': 'plover' })`), `call({ '${name}': '***' })`);
  });
}

for (const name of ['author', 'fileKey', 'routingKey', 'tokenType', 'bypass', 'AUTH_PROVIDER', 'PASSWORD_RESET_QUEUE', 'SESSION_STORE']) {
  test(`${name} is a secret nowhere`, () => {
    assert.equal(switchValue(name, 'plover'), 'plover');
    assert.deepEqual(recordOf({ [name]: 'plover' }).masked, []);
    assert.equal(maskSecrets(`${name}=plover`), `${name}=plover`);
    assert.equal(maskCode(`${name} === 'plover'`), `${name} === 'plover'`);
  });
}

const TEXTS = {
  'https://files.test/a.pdf?X-Amz-Expires=60&X-Amz-Signature=plover&v=2':
    'https://files.test/a.pdf?X-Amz-Expires=60&X-Amz-Signature=***&v=2',
  'https://maps.test/find?key=ploverplover': 'https://maps.test/find?key=***',
  'postgres://app:plo/ver@db:5432/shop': 'postgres://app:***@db:5432/shop',
  'amqp://app:12/p@lover@a,amqp://app:plover@b': 'amqp://app:***@a,amqp://app:***@b',
  'https://ploverploverplover@errors.test/4': 'https://***@errors.test/4',
  'Error: sent Authorization: token plover and got 401': 'Error: sent Authorization: token *** and got 401',
  'sent authorization: Digest user=a, response=plover': 'sent authorization: Digest ***',
  'sent Cookie: theme=dark; login=plover today': 'sent Cookie: *** today',
  'Error: password: plover, user: ada': 'Error: password: ***, user: ada',
  'body was {\\"pwd\\":\\"plo ver\\",\\"n\\":1}': 'body was {\\"pwd\\":***,\\"n\\":1}',
  '[{"name":"X-Api-Key","value":"plover"},{"name":"Accept","value":"a"}]':
    '[{"name":"X-Api-Key","value":***},{"name":"Accept","value":"a"}]',
  '- name: DB_PASSWORD\n  value: plover\n- name: MODE\n  value: fast': '- name: DB_PASSWORD\n  value: ***\n- name: MODE\n  value: fast',
  'SMTP_PASS=golden plover # for mail': 'SMTP_PASS=*** # for mail',
  'Command failed: backup --password plover --to disk': 'Command failed: backup --password *** --to disk',
};

for (const [text, shown] of Object.entries(TEXTS)) {
  test(`${JSON.stringify(shown)} is masked wherever it stands`, () => {
    assert.equal(maskSecrets(text), shown);
    assert.equal(maskSecrets(shown), shown);
    const { payload, failures } = recordOf({ text }, text);
    assert.deepEqual([payload.text, failures[0].error], [shown, shown]);
    assert.ok(looksSecret('SETTING', text));
  });
}

test('addresses, ids, references and the names of errors stay readable', () => {
  for (const text of [
    'http://web:8080/users/@ada?mail=ada@example.com',
    'order 5f2c41d7a9b3e8c0d1f4a6b2 of 785bae6a-b03e-41b2-8a33-61419845f0f6',
    'API_TOKEN: ${API_TOKEN}\nAUTH=false\nsecrets:\n  - mail',
    'TokenExpiredError: jwt expired',
    'disk-usage-report-for-task-runner',
  ]) {
    assert.equal(maskSecrets(text), text);
  }
  const code = 'post({ password: input.password, authorization: `Bearer ${token}` })';
  assert.equal(maskCode(code), code);
});

test('a record hides the value of a pair whose name is a secret, also where an error quotes it', () => {
  const { payload, failures } = recordOf(
    {
      listed: [
        { name: 'X-Api-Key', value: 'plover' },
        { name: 'Accept', value: 'text/csv' },
      ],
      paired: [['Authorization', 'token sandpiper']],
      key: 'uploads/7.png',
    },
    'neither plover nor sandpiper is known',
  );
  assert.deepEqual(payload, {
    listed: [
      { name: 'X-Api-Key', value: '***' },
      { name: 'Accept', value: 'text/csv' },
    ],
    paired: [['Authorization', '***']],
    key: 'uploads/7.png',
  });
  assert.equal(failures[0].error, 'neither *** nor *** is known');
});

test('a megabyte of near misses is masked without a stall', { timeout: 60_000 }, () => {
  for (const piece of ['a', 'a=', '://a:', 'name: ', ' ', 'token="', 'token=[', 'token=\\"', '--a ', 'eyJ', 'Cookie: a ']) {
    const text = `${piece.repeat(1e6 / piece.length)}\n pwd=plover`;
    assert.ok(maskSecrets(text).endsWith('pwd=***'), piece);
  }
});
