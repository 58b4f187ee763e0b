// A small application with two jobs, whose handler and payload a test fills in.
import assert from 'node:assert/strict';
import { reviewOf } from './reviews';

export type Files = Record<string, string>;

export const PACKAGE = '{ "dependencies": { "bullmq": "5.0.0", "nodemailer": "6.0.0", "@prisma/client": "5.0.0", "axios": "1.0.0" } }';
export const HEAD = `import { Worker } from 'bullmq';
import axios from 'axios';
import nodemailer from 'nodemailer';
import { PrismaClient } from '@prisma/client';
import { labels } from './api';
const mailer = nodemailer.createTransport({});
const db = new PrismaClient();
`;
export const SAVE = 'await db.pot.update({ where: { id: job.data.id } });';

export const app = (work: string, payload = '{ id }', more: Files = {}): Files => ({
  'package.json': PACKAGE,
  'api.ts': `import { Queue } from 'bullmq';
export const kiln = new Queue('kiln');
export const labels = new Queue('labels');
export async function load(id, glaze) {
  await kiln.add('fire', ${payload}, { attempts: 3 });
}
`,
  'worker.ts': `${HEAD}new Worker('kiln', async (job) => {\n${work}\n});\n`,
  'labels.ts': `${HEAD}new Worker('labels', async () => {\nawait mailer.sendMail({ to: 'shop' });\n});\n`,
  ...more,
});

export function review(before: Files, after: Files): string {
  assert.doesNotMatch(reviewOf(before, after, 'zh-CN').replace(/`.*?`/g, ''), /[{}]|\bthe\b/);
  return reviewOf(before, after);
}
