import { test } from 'node:test';
import { application, assertFindings, compose } from '../worker/scan';

const check = (fixture: string) => assertFindings('worker-volume-missing', fixture);

test('only the web process mounts the path', () => {
  check(application(`await fs.readFile('/data/in/' + job.data.name); /*warning*/`, { files: compose('volumes: ["files:/data"]', '') }));
});

test('the path is the default of a variable, and is read in another function', () => {
  check(
    application(`await load((process.env.DIR ?? '/data') + '/' + job.data.name);`, {
      files: `async function load(file) { return fs.readFile(file); } /*warning*/${compose('volumes: ["files:/data"]', '')}`,
    }),
  );
});

test('the producer sends the path', () => {
  check(
    application(`await fs.readFile(job.data.file); /*warning*/`, {
      payload: `{ file: '/data/' + input.name }`,
      files: compose('volumes: ["files:/data"]', ''),
    }),
  );
});

test('the producer sends the path of an upload', () => {
  const before = `multer({ dest: '/data/uploads' });`;
  check(
    application(`await fs.readFile(job.data.file); /*warning*/`, {
      before,
      payload: '{ file: input.file.path }',
      files: compose('volumes: ["files:/data"]', ''),
    }),
  );
});

test('both mount it', () => {
  check(application(`await fs.readFile('/data/a');`, { files: compose('volumes: ["files:/data"]', 'volumes: ["files:/data:ro"]') }));
});

test('another path', () => {
  check(application(`await fs.readFile('/database/a');`, { files: compose('volumes: ["files:/data"]', '') }));
});

test('the deployment gives the folder', () => {
  const given = 'environment: { UPLOADS: /data/in }';
  const files = compose(`${given}, volumes: ['files:/data']`, given);
  check(application(`await fs.readFile(process.env.UPLOADS + '/' + job.data.name); /*warning*/`, { files }));
});

test('a package or a program opens the file', () => {
  const files = `import sharp from 'sharp'; import { execFileSync } from 'node:child_process';${compose(`volumes: ['files:/data']`, '')}`;
  check(application(`await sharp('/data/' + job.data.name).toBuffer(); /*warning*/`, { files }));
  check(application(`execFileSync('convert', ['-quiet', '/data/' + job.data.name]); /*warning*/`, { files }));
});
