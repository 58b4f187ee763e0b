import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { deploymentsOf } from '../../src/deployment/deployments';
import { diskSource } from '../../src/workspace/disk-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { onPath } from '../editor/host/programs';
import { scratchFolder } from '../editor/host/scratch';

const compose = process.env.JOBTRAIL_DOCKER_COMPOSE ?? onPath('docker-compose');
const skip = !compose && 'needs docker-compose, on the PATH or named by JOBTRAIL_DOCKER_COMPOSE';

// A project with a `compose.live.yaml` is loaded with that as its second `-f`.
const PROJECTS: Record<string, Record<string, string>> = {
  'defaults, anchors and names without a value': {
    '.env': 'SET=one\nEMPTY=\nCHAINED=${SET}-two',
    'compose.yaml': `x-shared: &shared { A: '\${SET:-no}', B: '\${EMPTY:-yes}', C: '\${EMPTY-no}', D: '\${NONE:-\${SET}}' }
services:
  site: { image: i, environment: { <<: *shared, E: '\${SET:+on}', F: $CHAINED, SET: null, G: false } }
  jobs: { image: i, environment: [SET, H=3, 'I=\${NONE-}'] }`,
  },
  'env files in order, under environment': {
    '.env': 'MODE=live\nPASSED=on\nBOTH=project',
    'a.env': "A=1\nB=1\nPASSED\nexport C = spaced # note\r\nD='quoted'\nE=${MODE:-test}\nF=${A}-x\nBOTH=file\nG=${BOTH}\nH: colon",
    'b.env': 'B=2\nI=${A:-none}\nJ=${OWN:-none}',
    'compose.yaml': 'services:\n  jobs: { image: i, env_file: [a.env, { path: b.env }], environment: { D: own, OWN: mine } }',
  },
  'extends, with the paths of its file and the variables of the project': {
    '.env': 'MODE=live',
    'ops/.env': 'MODE=wrong',
    'ops/base.env': 'A=1',
    'ops/base.yml': "services:\n  base: { image: i, env_file: base.env, environment: { B: '${MODE:-test}', C: base } }",
    'compose.yaml': `services:
  site: { extends: { file: ops/base.yml, service: base }, environment: { C: site } }
  jobs: { extends: site, environment: [D=4] }`,
  },
  'an override that resets and replaces': {
    'a.env': 'A=file',
    'compose.yaml': `services:
  key: { image: i, env_file: a.env, environment: { A: 1, B: 2, C: 3 } }
  all: { image: i, environment: { A: 1 } }
  replaced: { image: i, environment: { A: 1 } }
  whole: { image: i, environment: { A: 1 } }
  gone: { image: i }`,
    'compose.override.yaml': `services:
  key: { environment: { A: !reset null, B: !reset null } }
  all: { environment: !reset {} }
  replaced: { environment: !override { B: 2 } }
  whole: !override { image: j, environment: { C: 3 } }
  gone: !reset null`,
  },
  'a second file': {
    'compose.yaml': 'services:\n  jobs: { image: i, environment: { A: 1, B: 1 } }',
    'compose.override.yaml': 'services:\n  jobs: { environment: { C: 1 } }',
    'compose.live.yaml': 'services:\n  jobs: { environment: [B=2] }',
  },
  'includes, with their own folders and variables': {
    '.env': 'MODE=live',
    'one/.env': 'MODE=wrong\nOWN=one',
    'one/a.env': 'C=3',
    'one/compose.yaml': "services:\n  site: { image: i, environment: { A: '${MODE}', B: '${OWN}' } }",
    'one/jobs.yml': 'services:\n  jobs: { image: i, environment: { A: 1 } }',
    'two/more.yml': "services:\n  jobs: { env_file: a.env, environment: { B: '${OWN:-none}' } }",
    'two/named.env': 'OWN=two',
    'compose.yaml': 'include:\n  - one/compose.yaml\n  - { path: [one/jobs.yml, two/more.yml], env_file: two/named.env }',
    'compose.override.yaml': 'services:\n  site: { environment: { D: 4 } }',
  },
};

for (const [name, files] of Object.entries(PROJECTS)) {
  test(`as docker-compose config: ${name}`, { skip }, () => {
    const folder = scratchFolder(files);
    const file = 'compose.live.yaml' in files ? 'compose.live.yaml' : 'compose.yaml';
    const flags = file === 'compose.yaml' ? [] : ['-f', 'compose.yaml', '-f', file];
    const output = execFileSync(compose, ['-p', 'sample', ...flags, 'config', '--format', 'json'], {
      cwd: folder,
      env: { HOME: folder },
      encoding: 'utf8',
    });
    const real = Object.entries<{ environment?: object }>(JSON.parse(output).services).map(([service, { environment = {} }]) => [
      service,
      environment,
    ]);
    const { services } = deploymentsOf(new OpenWorkspace(diskSource([folder]))).deployments.find((one) => one.file === file);
    const read = services.map(({ name, variables }) => [name, Object.fromEntries([...variables].map(([key, { value }]) => [key, value]))]);
    assert.deepEqual(Object.fromEntries(read), Object.fromEntries(real));
    assert.ok(services.every(({ hasUnseenVariables }) => !hasUnseenVariables));
  });
}
