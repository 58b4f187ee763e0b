import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { checkout } from '../editor/host/scratch';

export const CLI = join(checkout, 'dist/cli.js');

/** Runs the built command in a folder, with no cache. */
export function jobtrailIn(cwd, ...args) {
  return spawnSync(process.execPath, [CLI, ...args, '--no-cache'], { cwd, encoding: 'utf8' });
}

/** One chain with one error: the worker needs `parcel`, which is not sent. */
export const FAULTY_APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0" } }',
  'api.ts': "import { Queue } from 'bullmq';\nexport const ship = () => new Queue('labels').add('print', { id: 1 });\n",
  'worker.ts': "import { Worker } from 'bullmq';\nnew Worker('labels', async (job) => job.data.parcel.grams);\n",
};
