/** A route starts `issue`, which passes work to `push`. `sweep` stands alone. */
export const TICKET_APP = {
  'package.json': '{ "dependencies": { "bullmq": "^5.0.0", "express": "^4.0.0", "nodemailer": "^6.0.0" } }',
  'api/server.ts': `import { Queue } from 'bullmq';
import express from 'express';
const tickets = new Queue('tickets');
express().post('/bookings', async (request) => {
  await tickets.add('issue', { id: request.body.id }, { attempts: 4, backoff: { type: 'exponential', delay: 10_000 } });
});
await new Queue('sweep').add('sweep', {}, { repeat: { pattern: '0 3 * * *' } });
`,
  'worker/issue.ts': `import { Queue, Worker } from 'bullmq';
import nodemailer from 'nodemailer';
const wallet = new Queue('wallet');
async function issueTicket(job) {
  if (job.data.id < 0) throw new Error(\`There is no booking with the id \${job.data.id}\`);
  if (process.env.TICKET_MAIL !== 'smtp') return;
  await wallet.add('push', { id: job.data.id });
  await nodemailer.createTransport({}).sendMail({ to: job.data.id });
}
new Worker('tickets', async (job) => {
  if (job.name === 'issue') await issueTicket(job);
});
`,
  'worker/others.ts': `import { Worker } from 'bullmq';
new Worker('wallet', async function pushPass() {});
new Worker('sweep', async function sweep() {});
`,
};
