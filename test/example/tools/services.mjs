// Stand-ins for the mail service, the payment service and the carrier, at the addresses of .env.example.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const DOZES_AFTER_MS = 3000;
let lastRefund = 0;

/** The payment service dozes off, and answers 503 to the call that wakes it. */
function refundStatus() {
  const wasAsleep = Date.now() - lastRefund > DOZES_AFTER_MS;
  lastRefund = Date.now();
  return wasAsleep ? 503 : 200;
}

function statusFor(path, body) {
  if (path === '/mail/messages') return 200;
  if (path === '/payments/refunds') return refundStatus();
  if (path === '/carrier/shipments') return Number.isInteger(body.grams) ? 200 : 422;
  return 404;
}

createServer(async (request, response) => {
  const body = await json(request).catch(() => ({}));
  const status = statusFor(request.url, body);
  console.log(status, request.url, JSON.stringify(body));
  response.writeHead(status).end();
}).listen(4010, '127.0.0.1');
