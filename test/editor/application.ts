import { join } from 'node:path';
import { scratchFolder } from './host/scratch';

const manifest = (name) => JSON.stringify({ name, dependencies: { bullmq: '^5.0.0' } });

const FILES = {
  'api/package.json': manifest('api'),
  'api/queues.ts': `import { Queue } from 'bullmq';

export const mail = new Queue('mail', { defaultJobOptions: { attempts: 3, backoff: { type: 'exponential', delay: 1000 } } });
`,
  'api/signup.ts': `import { mail } from './queues';

export async function queueWelcome(userId: string) {
  await mail.add('welcome', { userId });
}

export async function signUp(userId: string) {
  await queueWelcome(userId);
}
`,
  'api/admin.ts': `import { Queue } from 'bullmq';

export async function replay(request: Request) {
  const { queue } = await request.json();
  await new Queue(queue).add('replay', {});
}
`,
  'worker/package.json': manifest('worker'),
  'worker/main.ts': `import { Worker } from 'bullmq';
import { sendWelcome } from './welcome';

new Worker('mail', sendWelcome);
`,
  'worker/welcome.ts': `import type { Job } from 'bullmq';

export async function sendWelcome(job: Job) {
  const to = job.data.address.trim();
  await fetch(process.env.MAIL_URL!, { method: 'POST', body: to });
}
`,
  'worker/.env': 'MAIL_URL=\n',
};

// With these, TypeScript has its own definition of `add`.
const INSTALLED_TYPES = {
  'api/node_modules/bullmq/package.json': JSON.stringify({ name: 'bullmq', version: '5.0.0', types: 'index.d.ts' }),
  'api/node_modules/bullmq/index.d.ts': `export class Queue {
  constructor(name: string, options?: object);
  add(name: string, data: object): Promise<void>;
}
`,
};

/** A small application in two folders, whose one job is enqueued in the first and handled in the second. */
export function application({ installed = false } = {}) {
  const top = scratchFolder({ ...FILES, ...(installed ? INSTALLED_TYPES : {}) });
  return { top, folders: [join(top, 'api'), join(top, 'worker')] };
}
