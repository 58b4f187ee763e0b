import { config } from '../config';
import { loadOrder } from '../store/orders';

export async function bookShipment(data: { orderId: string }): Promise<void> {
  const order = await loadOrder(data.orderId);
  const response = await fetch(`${config.carrierUrl}/shipments`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'Idempotency-Key': `shipment-${order.id}` },
    body: JSON.stringify({ reference: order.id, postcode: order.postcode, grams: order.weightKg }),
  });
  if (!response.ok) throw new Error(`The carrier answered ${response.status}: ${await response.text()}`);
}
