import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { application, filesOf, scan, scanFiles } from '../worker/scan';
import { givenToWorker } from './given';

const template = (name: string, container: string) => `kind: Deployment
metadata:
  name: {{ include "shop.name" . }}-${name}
  labels:
    {{- include "library.labels" . | nindent 4 }}
spec:
  template:
    spec:
      containers:
        - name: {{ .Chart.Name }}
          image: "{{ .Values.image }}:{{ .Chart.AppVersion }}"
          command: [node, ${name}.js]
${container.replace(/^/gm, '          ')}
          resources:
            {{- include "library.resources" . | nindent 12 }}
`;

const CHART = {
  'chart/Chart.yaml': 'name: shop',
  'chart/values.yaml': 'env: { A: one }\njobs:\n  extraEnv: [{ name: B, value: two }]\nsms: false\nnone: []',
  'chart/templates/_parts.tpl': `{{/* Names and {{ variables }} */}}
{{- define "shop.name" -}}
{{- printf "%s-shop" .Release.Name | trunc 63 }}
{{- end }}
{{- define "shop.env" -}}
- name: A
  value: {{ .Values.env.A | quote }}
{{- end }}`,
  'chart/templates/settings.yaml': `kind: ConfigMap
metadata:
  name: {{ include "shop.name" . }}
data:
  {{- toYaml .Values.env | nindent 2 }}`,
};
const EXTRA = '  {{- with .Values.jobs.extraEnv }}\n  {{- toYaml . | nindent 12 }}\n  {{- end }}';
const RANGE = '  {{- range $name, $value := .Values.env }}\n  - name: {{ $name }}\n    value: {{ $value | quote }}\n  {{- end }}';
const given = (container: string, files = {}) =>
  givenToWorker({ ...CHART, 'chart/templates/jobs.yaml': template('jobs', container), ...files }, 'A', 'B', 'C');

for (const [what, container, expected] of [
  ['a map and a list of the values', `env:\n${RANGE}\n${EXTRA}`, 'one two no'],
  ['a loop over a list', 'env:\n{{- range .Values.jobs.extraEnv }}\n- name: {{ .name }}\n  value: {{ .value }}\n{{- end }}', 'no two no'],
  ['a named template', 'env: {{- include "shop.env" . | nindent 12 }}', 'one no no'],
  ['a ConfigMap of the chart', 'envFrom:\n  - configMapRef:\n      name: {{ include "shop.name" . }}', 'one no no'],
  ['a known condition', 'env:\n{{- if .Values.sms }}\n- name: A\n{{- else if not .Values.none }}\n- name: B\n{{- end }}', 'no yes no'],
  ['an unknown value', 'env:\n- name: A\n  value: {{ .Release.Name }}-x', 'yes no no'],
  ['an unknown name', 'env:\n- name: {{ upper "c" }}', 'unknown unknown unknown'],
  ['an unknown condition', `env:\n${RANGE}\n  {{- if .Release.IsInstall }}\n  - name: B\n  {{- end }}`, 'one unknown unknown'],
  ['a template of another chart', `env:\n${RANGE}\n  {{- include "library.env" . | nindent 12 }}`, 'one unknown unknown'],
  ['unknown lines that indent themselves', `env:\n${RANGE}\n  {{- include "library.env" . }}`, 'yes unknown unknown'],
  ['unknown settings of the container', '{{- include "library.container" . | nindent 10 }}', 'unknown unknown unknown'],
  ['values that the template changes', `{{- $_ := set .Values.env "C" "x" }}\nenv:\n${RANGE}`, 'yes unknown unknown'],
]) {
  test(`a chart with ${what}`, () => assert.deepEqual(given(container), [expected]));
}

test('what another values file changes is unknown', () => {
  assert.deepEqual(given(`env:\n${RANGE}\n${EXTRA}`, { 'chart/values-eu.yaml': 'env: { A: eu, C: eu }' }), ['yes two unknown']);
});

test('a template that includes itself is left out', () => {
  const loop = { 'chart/templates/_loop.tpl': '{{ define "loop" }}{{ include "loop" . }}{{ include "loop" . }}{{ end }}' };
  assert.deepEqual(given('{{ include "loop" . }}', loop), []);
});

test('a variable that the values give to the web process only is missing, and is shown in the values', () => {
  const files = Object.entries({
    'chart/Chart.yaml': 'name: shop',
    'chart/values.yaml': 'jobs:\n  extraEnv:\n    - { name: API_URL, value: x }',
    'chart/templates/web.yaml': template('web', `env:\n${EXTRA}`),
    'chart/templates/worker.yaml': template('worker', ''),
  }).map(([file, text]) => `\n//- ${file}\n${text}`);
  const { findings } = scan(application('await fetch(process.env.API_URL);', { files: files.join('') }));
  assert.deepEqual(
    findings.filter(({ rule }) => rule === 'worker-env-missing').map(({ related }) => related.map(({ file, line }) => `${file}:${line}`)),
    [['chart/values.yaml:3', 'chart/templates/worker.yaml:10']],
  );
});

test('a chart that was saved on Windows reads the same', () => {
  const files = Object.entries({ ...CHART, 'chart/templates/jobs.yaml': template('jobs', `env:\n${RANGE}\n${EXTRA}`) });
  assert.deepEqual(given('', Object.fromEntries(files.map(([file, text]) => [file, `\uFEFF${text.replaceAll('\n', '\r\n')}`]))), [
    'one two no',
  ]);
});

test('a chart is read again when its own files change, and holds while source files come and go', () => {
  const files = filesOf(application('await fetch(process.env.HOOK_URL);'));
  const chart = { ...CHART, 'chart/templates/worker.yaml': template('worker', `env:\n${RANGE}`) };
  const scanner = new Scanner(memorySource({ ...files, ...chart }));
  scanner.scan();
  const changes = { 'added.ts': 'export {};', 'chart/values.yaml': 'env: { HOOK_URL: there }' };
  const seen = Object.entries(changes).map(([file, text], index) => {
    scanner.setText(file, text);
    const edited = Object.fromEntries(Object.entries(changes).slice(0, index + 1));
    const { chains } = scanner.scan();
    assert.deepEqual(chains, scanFiles({ ...files, ...chart, ...edited }).chains);
    return chains[0].config;
  });
  assert.notDeepEqual(seen[0], seen[1]);
});
