import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { contributes } from '../../package.json';
import { checkout, scratchFolder } from '../editor/host/scratch';

// As much of each host language as matters here. Like VS Code's own, the env grammar takes a comment in one match.
const HOSTS = {
  'source.ts': [
    { name: 'comment.line', begin: '//', end: '$' },
    { name: 'comment.block', begin: '/\\*', end: '\\*/' },
    { name: 'string', begin: '"', end: '"' },
  ],
  'source.yaml': [{ name: 'comment.line', begin: '#', end: '$' }],
  'source.dotenv': [{ name: 'comment.line', match: '#.*$' }],
};

/** Each expectation is a line, a part of it, and the scope that the part has (or, after a minus, has not). */
function assertScopes(host, expectations) {
  const lines = expectations.flatMap(([line, part, scope]) => [
    `   ${line}`,
    `%%${' '.repeat(line.indexOf(part) + 1)}${'^'.repeat(part.length)} ${scope}`,
  ]);
  const injection = contributes.grammars.find(({ scopeName }) => scopeName === 'jobtrail.annotation');
  const cwd = scratchFolder({
    'package.json': JSON.stringify({
      contributes: {
        grammars: [
          { scopeName: host, path: 'host.json' },
          { ...injection, path: 'annotation.json' },
        ],
      },
    }),
    'host.json': JSON.stringify({ scopeName: host, patterns: HOSTS[host] }),
    'annotation.json': JSON.stringify(require(join(checkout, injection.path))),
    'sample.txt': [`%% SYNTAX TEST "${host}"`, ...lines, ''].join('\n'),
  });
  const { status, stdout, stderr } = spawnSync(process.execPath, [require.resolve('vscode-tmgrammar-test/dist/unit.js'), 'sample.txt'], {
    cwd,
  });
  assert.equal(status, 0, `${stdout}${stderr}`);
}

const TAG = 'storage.type.annotation.jobtrail';

test('annotations are coloured in comments of code', () =>
  assertScopes('source.ts', [
    ['// @worker-only SMTP_HOST behind the firewall', '@worker-only', TAG],
    ['// @worker-only SMTP_HOST behind the firewall', 'SMTP_HOST', 'variable.other.constant.jobtrail'],
    ['add(); // @enqueues mail/welcome', 'mail/welcome', 'entity.name.type.chain.jobtrail'],
    ['/** @consumes "my queue" */', '"my queue"', 'entity.name.type.chain.jobtrail'],
    ['// jobtrail-ignore no-consumer, no-producer later', 'no-consumer, no-producer', 'entity.name.type.rule.jobtrail'],
    ['/* @idempotent by key */ send();', '@idempotent', TAG],
    ['/* @idempotent by key */ send();', 'send', '- comment.block'],
  ]));

test('strings, prose and longer words are left alone', () =>
  assertScopes('source.ts', [
    ['"// @enqueues mail"', '@enqueues', `- ${TAG}`],
    ['// see @enqueues in the docs', '@enqueues', `- ${TAG}`],
    ['// @idempotently', '@idempotent', `- ${TAG}`],
  ]));

test('annotations are coloured in YAML and env files', () => {
  for (const host of ['source.yaml', 'source.dotenv']) assertScopes(host, [['# @worker-only SMTP_HOST why', '@worker-only', TAG]]);
});
