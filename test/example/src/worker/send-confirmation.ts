import { config } from '../config';
import { loadOrder } from '../store/orders';

export async function sendConfirmation(data: { orderId: string }): Promise<void> {
  const order = await loadOrder(data.orderId);
  const response = await fetch(`${config.mailUrl}/messages`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'Idempotency-Key': `confirmation-${order.id}` },
    body: JSON.stringify({ to: order.email, subject: 'The kettle is on: we have your order' }),
  });
  if (!response.ok) throw new Error(`The mail service answered ${response.status}`);
}
