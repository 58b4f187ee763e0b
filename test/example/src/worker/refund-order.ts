import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { config } from '../config';
import { folder, loadOrder } from '../store/orders';

export async function refundOrder(data: { orderId: string }): Promise<void> {
  const order = await loadOrder(data.orderId);
  const creditNote = join(await folder('credit-notes'), `${order.id}.txt`);
  await writeFile(creditNote, `Credit note for order ${order.id}\n`, { flag: 'wx' });

  const response = await fetch(`${config.paymentsUrl}/refunds`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ orderId: order.id, cents: order.totalCents }),
  });
  if (!response.ok) throw new Error(`The payment service answered ${response.status}`);
}
