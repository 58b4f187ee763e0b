import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { config } from '../config';

export interface Order {
  id: string;
  email: string;
  postcode: string;
  currency: string;
  totalCents: number;
  weightKg: number;
}

export async function folder(name: string): Promise<string> {
  const path = join(config.dataDir, name);
  await mkdir(path, { recursive: true });
  return path;
}

export async function saveOrder(order: Order): Promise<void> {
  await writeFile(join(await folder('orders'), `${order.id}.json`), JSON.stringify(order));
}

export async function loadOrder(id: string): Promise<Order> {
  return JSON.parse(await readFile(join(config.dataDir, 'orders', `${basename(id)}.json`), 'utf8'));
}
