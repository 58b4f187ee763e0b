import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { driftBetween, grant } from '../../src/chains/processes/drift';
import { Processes } from '../../src/chains/processes/processes';
import { Flow } from '../../src/flow/flow';
import { ModuleCache } from '../../src/scan/modules';
import { diskSource } from '../../src/workspace/disk-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { open } from '../workspace/open';

const CODE = { 'src/web.ts': "import type {} from './jobs';", 'src/main.ts': "\nimport './jobs';", 'src/jobs.ts': '', 'src/orphan.ts': '' };
const processesIn = (workspace: OpenWorkspace) => new Processes(new Flow(workspace, new ModuleCache(workspace)));
const processes = (files: Record<string, string | object>) => processesIn(open({ ...CODE, 'package.json': {}, ...files }));
const sidesOf = (files: Record<string, string | object>) => processes(files).sides(['src/jobs.ts'], ['src/web.ts']);

for (const command of [
  'node -r dotenv/config dist/main.js',
  'cross-env A=1 tsx watch src/main.ts | pino-pretty',
  'nodemon --watch src --exec "ts-node src/main.ts"',
  'nest start --watch',
  'concurrently -n a,b "npm:build:*" "tsc -w"',
  'yarn build:run',
  'pm2-runtime start ecosystem.config.js',
  'sh ./go.sh',
]) {
  test(`the script "${command}" starts its entry`, () => {
    const found = processes({
      'package.json': { scripts: { worker: command, 'build:run': 'node dist/main' } },
      'ecosystem.config.js': "module.exports = { apps: [{ name: 'a', script: './dist/main.js' }] }",
      'go.sh': '#!/bin/sh\ncd dist\nexec node main.js',
    }).processesLoading('src/jobs.ts');
    assert.deepEqual(
      found?.map(({ name, entry, imports }) => [name, entry, imports]),
      [['worker', 'src/main.ts', [{ file: 'src/main.ts', line: 2 }]]],
    );
  });
}

test('"nothing loads it" is said only where it can be told', () => {
  const Procfile = 'worker: node dist/main.js';
  assert.deepEqual(processes({ Procfile }).processesLoading('src/orphan.ts'), []);
  assert.equal(processes({}).processesLoading('src/orphan.ts'), undefined);
  assert.equal(processes({ Procfile, 'src/jobs.ts': 'require(name)' }).processesLoading('src/orphan.ts'), undefined);
});

test('Compose layers its image, env files, anchors, extends and override', () => {
  const [sides] = sidesOf({
    Dockerfile: 'FROM node AS base\nENV TZ=UTC \\\n A=1\nWORKDIR /app\nFROM base\nUSER node\nCMD ["node", "/app/dist/web.js"]',
    'shared.yml': "services:\n  base: { environment: ['PREVIEWS=${PREVIEWS:-false}'] }",
    'web.env': 'SMTP_URL=smtp://mail',
    'compose.yml': `x-app: &app { build: . }
services:
  web: { <<: *app, env_file: web.env, environment: { PREVIEWS: true }, volumes: ['files:/srv/files'] }
  worker: { <<: *app, extends: { file: shared.yml, service: base }, command: node dist/main.js }`,
    'compose.override.yml': 'services:\n  worker: { user: root, environment: { TZ: Asia/Tokyo } }',
  });
  const drift = driftBetween(
    sides,
    new Map([
      ['SMTP_URL', false],
      ['PREVIEWS', true],
      ['A', true],
    ]),
  );
  assert.deepEqual(
    drift.map(({ kind, name, web, worker }) => [kind, name, web.value ?? web.given, worker.value ?? worker.given]),
    [
      ['variable', 'SMTP_URL', 'yes', 'no'],
      ['variable', 'PREVIEWS', 'true', 'false'],
      ['mount', '/srv/files', 'yes', 'no'],
      ['user', '', 'node', 'root'],
      ['timeZone', '', 'UTC', 'Asia/Tokyo'],
    ],
  );
});

test('Kubernetes reads ConfigMaps, and a secret makes the rest unknown', () => {
  const workload = (name: string, entry: string, source: string) => `kind: Deployment\nmetadata: { name: ${name} }
spec: { template: { spec: { containers: [{ image: shop, command: [node, dist/${entry}.js], envFrom: [${source}] }] } } }`;
  const [
    {
      webs: [web],
      workers: [worker],
    },
  ] = sidesOf({
    'k8s/web/app.yaml': `${workload('web', 'web', '{ configMapRef: { name: c } }')}\n---\nkind: ConfigMap\nmetadata: { name: c }\ndata: { MODE: live }`,
    'k8s/worker/app.yaml': workload('worker', 'main', '{ secretRef: { name: s } }'),
  });
  assert.deepEqual(
    [grant(web, 'MODE', true).value, grant(web, 'X', false).given, grant(worker, 'MODE', true).given],
    ['live', 'no', 'unknown'],
  );
});

test('the example gives its mail service to the web process only', () => {
  const found = processesIn(new OpenWorkspace(diskSource([join(__dirname, '../example')])));
  const [sides] = found.sides(['src/worker/main.ts'], ['src/api/orders.ts']);
  const drift = driftBetween(
    sides,
    new Map([
      ['MAIL_URL', false],
      ['CARRIER_URL', false],
    ]),
  );
  assert.deepEqual(
    drift.map(({ name, worker }) => [name, worker.given]),
    [['MAIL_URL', 'no']],
  );
});

for (const build of ['babel ./server --out-dir made', 'rimraf made && swc -d made server']) {
  test(`the output of "${build}" stands for its source`, () => {
    const found = processes({
      'package.json': { scripts: { build, start: 'node made/bin/serve' } },
      'server/bin/serve.js': "import '../../src/jobs';",
    }).processesLoading('src/jobs.ts');
    assert.deepEqual(
      found?.map(({ entry }) => entry),
      ['server/bin/serve.js'],
    );
  });
}

test('a runner that imports by name loads the package that its command names', () => {
  const found = processes({
    'package.json': { workspaces: ['lanes/*'], scripts: { mail: 'node run.js mail-lane', bills: 'node run.js bill-lane' } },
    'run.js': 'import(process.argv[2]);',
    'lanes/mail/package.json': { name: 'mail-lane', main: 'index.js' },
    'lanes/mail/index.js': '',
    'lanes/bills/package.json': { name: 'bill-lane', main: 'index.js' },
    'lanes/bills/index.js': '',
  }).processesLoading('lanes/mail/index.js');
  assert.deepEqual(
    found?.map(({ name }) => name),
    ['mail'],
  );
});
