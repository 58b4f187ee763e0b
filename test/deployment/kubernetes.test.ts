import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from '../worker/scan';
import { givenToWorker } from './given';

const pod = (settings: string) => `{ template: { spec: { containers: [{ name: main, ${settings} }] } } }`;
const RUNS = 'image: i, command: [node, jobs.js]';
const workload = (settings: string, metadata = '') => `kind: Deployment\nmetadata: { name: jobs, ${metadata} }\nspec: ${pod(settings)}\n`;
const settings = (data: string, metadata = '') => `kind: ConfigMap\nmetadata: { name: settings, ${metadata} }\ndata: { ${data} }\n`;
const READS = `${RUNS}, envFrom: [{ configMapRef: { name: settings } }]`;
const block = (text: string) => `|-\n${text.replace(/^/gm, '      ')}`;
const CONTAINER = '/spec/template/spec/containers/0';

const overlay = (kustomization: string, files: Record<string, string> = {}) =>
  givenToWorker(
    {
      'k8s/base/kustomization.yaml': 'resources: [all.yaml]',
      'k8s/base/all.yaml': `${workload(`${READS}, env: [{ name: A, value: base }]`, 'labels: { tier: back }')}---\n${settings('B: base')}`,
      'k8s/eu/kustomization.yaml': `resources: [../base]\n${kustomization}`,
      ...files,
    },
    'A',
    'B',
    'C',
  );
const ADD = block(`- { op: add, path: ${CONTAINER}/env/-, value: { name: C, value: eu } }`);

for (const [what, kustomization, expected, files] of [
  ['nothing', '', 'base base no'],
  ['a JSON 6902 patch', `patches:\n  - target: { kind: Deployment, name: 'j.*' }\n    patch: ${ADD}`, 'base base eu'],
  ['a patch by label', `patches:\n  - target: { kind: Deployment, labelSelector: tier=back }\n    patch: ${ADD}`, 'base base eu'],
  ['a patch for another label', `patches:\n  - target: { labelSelector: tier=front, kind: Deployment }\n    patch: ${ADD}`, 'base base no'],
  ['a patch for another name', `patches:\n  - target: { name: site }\n    patch: ${ADD}`, 'base base no'],
  ['a selector that is not read', `patches:\n  - target: { labelSelector: tier in (back) }\n    patch: ${ADD}`, 'yes yes unknown'],
  [
    'a removal',
    'patchesJson6902: [{ target: { name: jobs }, path: p.json }]',
    'no base no',
    { 'k8s/eu/p.json': `[{ "op": "remove", "path": "${CONTAINER}/env/0" }]` },
  ],
  ['an inline patch', `patches:\n  - patch: ${block(workload('env: [{ name: C, value: eu }]'))}`, 'base base eu'],
  [
    'a patch that sets the image',
    'patches: [{ path: p.yaml }]',
    'eu base no',
    { 'k8s/eu/p.yaml': workload('image: j, env: [{ name: A, value: eu }]') },
  ],
  [
    'a patch that deletes',
    'patchesStrategicMerge: [p.yaml]',
    'no base no',
    { 'k8s/eu/p.yaml': workload('env: [{ name: A, $patch: delete }]') },
  ],
  ['a patch that is not there', 'patches: [{ path: p.yaml }]', 'yes yes unknown'],
  ['a merging generator', 'configMapGenerator: [{ name: settings, behavior: merge, literals: [C="eu"] }]', 'base base eu'],
  [
    'a replacing generator',
    'configMapGenerator: [{ name: settings, behavior: replace, envs: [eu.env] }]',
    'base no eu',
    { 'k8s/eu/eu.env': 'C=eu' },
  ],
  ['a generator without its file', 'configMapGenerator: [{ name: settings, behavior: merge, envs: [eu.env] }]', 'base base unknown'],
  [
    'a component',
    'components: [../sms]',
    'base base eu',
    { 'k8s/sms/kustomization.yaml': `kind: Component\npatches:\n  - target: { name: jobs }\n    patch: ${ADD}` },
  ],
] as [string, string, string, Record<string, string>?][]) {
  test(`an overlay with ${what}`, () => assert.deepEqual(overlay(kustomization, files), [expected]));
}

test('each overlay is a deployment', () => {
  const other = { 'k8s/us/kustomization.yaml': 'resources: [../base]' };
  assert.deepEqual(overlay(`patches:\n  - target: { name: jobs }\n    patch: ${ADD}`, other), ['base base eu', 'base base no']);
});

test('an overlay is named by its kustomization', () => {
  const files = `//- k8s/base/jobs.yaml\n${workload('image: i, command: [node, worker.js]')}
//- k8s/base/kustomization.yaml\nresources: [jobs.yaml]
//- k8s/eu/kustomization.yaml\nresources: [../base]
//- k8s/us/kustomization.yaml\nresources: [../base]`;
  const [read] = chainIn(application('await fetch(process.env.API_URL);', { files })).config;
  assert.deepEqual(
    read.deployments.map(({ deployment }) => deployment),
    ['k8s/eu/kustomization.yaml', 'k8s/us/kustomization.yaml'],
  );
});

test('a pod reads the ConfigMap of its own namespace', () => {
  const given = (...objects: string[]) => givenToWorker({ 'k8s/all.yaml': objects.join('---\n') }, 'A', 'B');
  const [north, south] = [settings('A: north', 'namespace: north'), settings('B: south', 'namespace: south')];
  assert.deepEqual(given(north, south, workload(READS, 'namespace: south')), ['no south']);
  assert.deepEqual(given(north, workload(READS, 'namespace: south')), ['unknown unknown']);
});

test('a KEDA ScaledJob is a process', () => {
  const job = `kind: ScaledJob\nmetadata: { name: jobs }\nspec: { jobTargetRef: ${pod(`${RUNS}, env: [{ name: A, value: on }]`)} }`;
  assert.deepEqual(givenToWorker({ 'k8s/jobs.yaml': job }, 'A', 'B'), ['on no']);
});
