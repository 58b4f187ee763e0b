import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Job } from 'bullmq';
import { folder } from '../store/orders';

export async function dailyReport(): Promise<void> {
  const orders = await readdir(await folder('orders'));
  const day = new Date().toISOString().slice(0, 10);
  await writeFile(join(await folder('reports'), `${day}.txt`), `${orders.length} orders so far\n`);
}

export async function recordFailure(job: Job<{ name: string; id: string; reason: string }>): Promise<void> {
  await writeFile(join(await folder('failures'), `${job.data.name}-${job.data.id}.txt`), `${job.data.reason}\n`);
}
