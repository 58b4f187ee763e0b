import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { application, compose, filesOf } from '../worker/scan';
import { givenToWorker } from './given';

const project = (settings = '') => `services:\n  jobs: { build: ., command: node jobs.js, ${settings} }`;
const DOTENV = { 'jobs.js': "require('dotenv').config();" };

test('a file that could stand alone may also be a second -f', () => {
  const files = { 'compose.yaml': project('environment: { A: dev, B: dev }'), 'compose.live.yaml': project('environment: { A: live }') };
  assert.deepEqual(givenToWorker(files, 'A', 'B', 'C'), ['live unknown no', 'dev dev no']);
});

test('an included file is no deployment of its own', () => {
  const files = {
    'compose.yaml': 'include: [{ path: [docker/jobs.yml, docker/more.yml] }]',
    'docker/jobs.yml': 'services:\n  jobs: { build: .., command: node jobs.js }',
    'docker/more.yml': 'services:\n  jobs: { environment: { A: on } }',
  };
  assert.deepEqual(givenToWorker(files, 'A', 'B'), ['on no']);
});

test('an ignored override may change anything, where there is one', () => {
  const files = { '.gitignore': 'compose.override.yaml', 'compose.yaml': project('environment: { A: base }') };
  const override = { 'compose.override.yaml': 'services:\n  jobs: { environment: { A: mine, B: mine } }' };
  assert.deepEqual([givenToWorker({ ...files, ...override }, 'A', 'B'), givenToWorker(files, 'A', 'B')], [['yes unknown'], ['base no']]);
});

test('a default is unknown where an ignored .env sets the variable', () => {
  const files = { '.gitignore': '.env', '.env': 'A=mine', 'compose.yaml': project("environment: { A: '${A:-off}', B: '${B:-off}' }") };
  assert.deepEqual(givenToWorker(files, 'A', 'B'), ['yes off']);
});

test('a bare name in an env file is passed on from the shell', () => {
  assert.deepEqual(givenToWorker({ 'jobs.env': 'A\r\nB=1', 'compose.yaml': project('env_file: jobs.env') }, 'A', 'B', 'C'), ['yes 1 no']);
});

for (const volume of ['{ type: bind, source: ., target: /srv }', "'${PWD}:/srv'"]) {
  test(`dotenv may find a file through the volume ${volume}`, () => {
    const files = { 'compose.yaml': project(`volumes: [${volume}]`) };
    assert.deepEqual([givenToWorker({ ...files, ...DOTENV }, 'A'), givenToWorker(files, 'A')], [['unknown'], ['no']]);
  });
}

test('a secret may be an env file', () => {
  const given = (secret: string) => givenToWorker({ 'compose.yaml': project(`secrets: [${secret}]`) }, 'A');
  assert.deepEqual([given('{ source: s, target: /srv/.env }'), given('certificate')], [['unknown'], ['no']]);
});

for (const [why, expected, more] of [
  ['dotenv loads it', 'unknown no', DOTENV],
  ['Node loads it', 'unknown no', { 'jobs.js': 'process.loadEnvFile();' }],
  [
    'it comes through a stage',
    'unknown no',
    { ...DOTENV, Dockerfile: 'FROM node AS b\nWORKDIR /b\nCOPY . .\nFROM node\nCOPY --from=b /b .' },
  ],
  ['nothing loads it', 'no no', {}],
  ['.dockerignore leaves it out', 'no no', { ...DOTENV, '.dockerignore': 'node_modules\r\n.env*\r\n' }],
  ['only the code is copied', 'no no', { ...DOTENV, Dockerfile: 'FROM node\nCOPY *.js ./' }],
] as const) {
  test(`an env file in the image, where ${why}`, () => {
    const files = {
      Dockerfile: 'FROM node\nCOPY --chown=node . .',
      '.env': 'A=1',
      '.env.example': 'B=',
      'compose.yaml': project(),
      ...more,
    };
    assert.deepEqual(givenToWorker(files, 'A', 'B'), [expected]);
  });
}

test('an edit that loads dotenv counts in the next scan', () => {
  const deployment = compose('environment: { API_URL: x }', "volumes: ['.:/srv']");
  const files = { ...filesOf(application('await fetch(process.env.API_URL);', { files: deployment })), 'boot.ts': '' };
  const scanner = new Scanner(memorySource(files));
  const missingWith = (text: string) => {
    scanner.setText('boot.ts', text);
    return scanner.scan().findings.filter(({ rule }) => rule === 'worker-env-missing').length;
  };
  assert.deepEqual(['', "import 'dotenv/config';", ''].map(missingWith), [1, 0, 1]);
});
