import { randomUUID } from 'node:crypto';
import { JobName } from '../jobs/names';
import { enqueue } from '../jobs/queues';
import { loadOrder, saveOrder, type Order } from '../store/orders';

export async function placeOrder(basket: Omit<Order, 'id'>): Promise<Order> {
  const order = { ...basket, id: randomUUID() };
  await saveOrder(order);
  await enqueue(JobName.WriteInvoice, { orderId: order.id, currency: order.currency });
  await enqueue(JobName.SendConfirmation, { orderId: order.id }, { attempts: 4 });
  return order;
}

export async function reissueInvoice(orderId: string): Promise<void> {
  const order = await loadOrder(orderId);
  await enqueue(JobName.WriteInvoice, { orderId: order.id });
}

export async function markPacked(orderId: string): Promise<void> {
  await enqueue(JobName.BookShipment, { orderId });
}

export async function cancelOrder(orderId: string): Promise<void> {
  await enqueue(JobName.RefundOrder, { orderId });
}
