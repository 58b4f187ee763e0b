import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { folder, loadOrder } from '../store/orders';

export async function writeInvoice(data: { orderId: string; currency: string }): Promise<void> {
  const order = await loadOrder(data.orderId);
  const total = `${(order.totalCents / 100).toFixed(2)} ${data.currency.toUpperCase()}`;
  await writeFile(join(await folder('invoices'), `${order.id}.txt`), `Invoice for order ${order.id}\nTotal: ${total}\n`);
}
