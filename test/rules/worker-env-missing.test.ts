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
