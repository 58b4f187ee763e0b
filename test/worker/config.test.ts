import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn, compose, scan } from './scan';

const configOf = (body: string, files = '') => chainIn(application(body, { files })).config;
const namesOf = (body: string, files = '') =>
  configOf(body, files)
    .map(({ name }) => name)
    .sort();

test('one field of a config object counts that field only', () => {
  const files = `import { config } from './config';\n//- config.ts\nexport const config = { url: process.env.API_URL, other: process.env.OTHER };`;
  assert.deepEqual(namesOf('await fetch(config.url);', files), ['API_URL']);
});

test('so does one field of what a config function returns', () => {
  const files = 'function getConfig() { return { url: process.env.API_URL, other: process.env.OTHER }; }';
  assert.deepEqual(namesOf('const { url } = getConfig(); await fetch(url);', files), ['API_URL']);
});

test('a config object that can be overridden later', () => {
  const files = `let config; export function merge(changes) { config = { ...config, ...changes }; }
    function getConfig() { config = { url: process.env.API_URL, other: process.env.OTHER }; return config; } const { url } = getConfig();`;
  assert.deepEqual(namesOf('await fetch(url);', files), ['API_URL']);
});

test('a helper that is given the name, and a constant that was parsed from a variable', () => {
  const files = `function need(name: string) { return process.env[name]; }\nimport { parse } from 'some-parser'; const LIMIT = parse(process.env.ROW_LIMIT, 5);`;
  assert.deepEqual(namesOf(`await fetch(need('A_URL') + need('B_URL') + LIMIT);`, files), ['A_URL', 'B_URL', 'ROW_LIMIT']);
});

test('a ConfigService, and a feature flag', () => {
  const files = `import { ConfigService } from '@nestjs/config'; import { initialize } from 'unleash-client';
    const settings = new ConfigService(); const flags = initialize({});`;
  const config = configOf(`if (flags.isEnabled('new-mail')) await fetch(settings.getOrThrow('API_URL'));`, files);
  assert.deepEqual(
    config.map(({ name, kind }) => [name, kind]),
    [
      ['new-mail', 'flag'],
      ['API_URL', 'variable'],
    ],
  );
});

test('functions that are not called, and loggers, add nothing', () => {
  const files =
    'const logger = { info() { return process.env.LOG_FORMAT; } }; class Api { static a() { return process.env.A; } static b() { return process.env.B; } }';
  assert.deepEqual(namesOf('logger.info(); Api.a();', files), ['A']);
});

test('missing ones come first, then switches with their defaults, and shared set-up last', () => {
  const files = `const db = new pg.Pool({ host: process.env.A_HOST });
    const env = z.object({ PREVIEW: z.enum(['on', 'off']).default('off'), B_SIZE: z.string().default('1'), Z_API_KEY: z.string() }).parse(process.env);
    ${compose('environment: { Z_API_KEY: x }', 'environment: { A_HOST: db, PREVIEW: "on" }')}`;
  const config = configOf(
    `await db.query('select 1'); await fetch(env.B_SIZE, { body: env.Z_API_KEY, cache: env.PREVIEW === 'on' });`,
    files,
  );
  assert.deepEqual(
    config.map(({ name, kind, required, missing, shared, default: fallback }) => [name, kind, required, missing, shared, fallback]),
    [
      ['Z_API_KEY', 'credential', true, true, undefined, undefined],
      ['PREVIEW', 'switch', false, undefined, undefined, 'off'],
      ['B_SIZE', 'variable', false, undefined, undefined, undefined],
      ['A_HOST', 'variable', true, undefined, true, undefined],
    ],
  );
  assert.equal(config[1]?.deployments?.[0]?.value, 'on');
});

test('no value but that of a switch gets into the report', () => {
  const files = `${compose('environment: { API_TOKEN: hunter2 }', 'environment: { REGION_NAME: atlantis }')}//- .env.example\nAPI_TOKEN=hunter2`;
  const report = scan(
    application(`await fetch(process.env.REGION_NAME, process.env.API_TOKEN ?? 'hunter2');`, { payload: `{ password: 'hunter2' }`, files }),
  );
  assert.deepEqual(
    report.chains[0]?.drift?.map(({ name }) => name),
    ['API_TOKEN', 'REGION_NAME'],
  );
  assert.doesNotMatch(JSON.stringify(report), /hunter2|atlantis/);
});

test('a worker-only comment in an env file marks the name, and lists its reads', () => {
  const report = scan(
    application('await fetch(process.env.SIGNER);', { files: '\n//- .env.example\n# @worker-only SIGNER holds the key\nSIGNER=' }),
  );
  assert.deepEqual(
    report.workerOnly.map(({ name, reason, reads }) => [name, reason, reads.map(({ file, line }) => `${file}:${line}`)]),
    [['SIGNER', 'holds the key', ['worker.ts:3']]],
  );
  assert.equal(report.chains[0]?.config[0]?.workerOnly?.reason, 'holds the key');
});

test('a variable that is declared as optional is missing only where the web process has it', () => {
  const schema = `const env = z.object({ PROXY_URL: z.string().optional(), API_URL: z.string() }).parse(process.env);`;
  const missing = (web: string): string[] =>
    chainIn(application(`await fetch(env.API_URL, { proxy: env.PROXY_URL });`, { files: schema + compose(web, '') }))
      .config.filter((read) => read.missing)
      .map(({ name }) => name);
  assert.deepEqual(missing(''), ['API_URL']);
  assert.deepEqual(missing('environment: { PROXY_URL: x }'), ['API_URL', 'PROXY_URL']);
});
