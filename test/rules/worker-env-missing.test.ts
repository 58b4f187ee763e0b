import { test } from 'node:test';
import { application, assertFindings, compose } from '../worker/scan';

const check = (fixture: string) => assertFindings('worker-env-missing', fixture);

test('only the web process is given it', () => {
  check(application(`await fetch(process.env.API_URL); /*warning*/`, { files: compose('environment: { API_URL: x }', '') }));
});

test('the job does nothing without it', () => {
  check(
    application(
      `
    if (!process.env.API_URL) return; /*warning*/
    await fetch(process.env.API_URL, { method: 'POST' });`,
      { files: compose('environment: { API_URL: x }', '') },
    ),
  );
});

test('a client is made with it', () => {
  check(
    application(`await client.get('/a');`, {
      files: `import axios from 'axios';\nconst client = axios.create({ baseURL: process.env.API_URL }); /*warning*/${compose('environment: { API_URL: x }', '')}`,
    }),
  );
});

test('it has a default', () => {
  check(application(`await fetch(process.env.API_URL ?? 'http://localhost');`, { files: compose('environment: { API_URL: x }', '') }));
});

test('an env file that cannot be seen may give it', () => {
  check(application(`await fetch(process.env.API_URL);`, { files: compose('environment: { API_URL: x }', 'env_file: .env') }));
});

test('neither process is given it', () => {
  check(application(`await fetch(process.env.API_URL);`, { files: compose('', '') }));
});

test('a package is set up with it', () => {
  check(
    application(`await mail.send({});`, {
      files: `import mail from '@sendgrid/mail';
mail.setApiKey(process.env.MAIL_KEY); /*warning*/${compose('environment: { MAIL_KEY: x }', '')}`,
    }),
  );
});

test('only the web process has the env file', () => {
  const files = `${compose('env_file: .env', '')}//- .env.example\nAPI_URL=\n`;
  check(application(`await fetch(process.env.API_URL); /*warning*/`, { files }));
});

test('dotenv may find a file in the mounted project', () => {
  const files = `import 'dotenv/config';${compose('environment: { API_URL: x }', 'volumes: [".:/app"]')}`;
  check(application(`await fetch(process.env.API_URL);`, { files }));
});

test('a Kubernetes Secret shows its keys', () => {
  const pod = (name: string): string =>
    `{ kind: Deployment, metadata: { name: ${name} }, spec: { template: { spec: { containers: [{ image: app, command: [node, ${name}.js], envFrom: [{ secretRef: { name: ${name} } }] }] } } } }`;
  const secret = (name: string, key: string): string => `kind: Secret\nmetadata: { name: ${name} }\nstringData: { ${key}: x }`;
  const files = `\n//- k8s/app.yaml\n${[secret('web', 'API_URL'), secret('worker', 'OTHER'), pod('web'), pod('worker')].join('\n---\n')}`;
  check(application(`await fetch(process.env.API_URL); /*warning*/`, { files }));
});
