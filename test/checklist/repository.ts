import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratch } from '../notes/scratch';

/** A git repository with these files committed on `main`. */
export function repository(t, files) {
  const root = scratch(t, files);
  const settings = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
    '-c',
    'protocol.file.allow=always',
    '-c',
    `core.hooksPath=${join(root, 'none')}`,
  ];
  const git = (...args) => execFileSync('git', ['-C', root, ...settings, ...args], { encoding: 'utf8' }).trim();
  const commit = () => git('add', '-f', '.') + git('commit', '-qm', 'change');
  git('init', '-qb', 'main');
  commit();
  return { root, git, commit };
}

export const LABEL_APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0" } }',
  'api/labels.ts': `import { Queue } from 'bullmq';
const labels = new Queue('labels');
export async function queueLabel(parcelId: number) {
  await labels.add('print', { parcelId }, { attempts: 2 });
}
`,
  'worker/label.ts': `import { Worker } from 'bullmq';
async function printLabel(job) {
  const weight = weigh(job.data.parcelId);
  return weight;
}
new Worker('labels', printLabel);
`,
};
