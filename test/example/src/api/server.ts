import express from 'express';
import { cancelOrder, markPacked, placeOrder, reissueInvoice } from './orders';

const app = express();
app.use(express.json());

app.post('/orders', async (request, response) => {
  response.status(201).json(await placeOrder(request.body));
});

app.post('/orders/:id/invoice', async (request, response) => {
  await reissueInvoice(request.params.id);
  response.sendStatus(202);
});

app.post('/orders/:id/packed', async (request, response) => {
  await markPacked(request.params.id);
  response.sendStatus(202);
});

app.post('/orders/:id/cancel', async (request, response) => {
  await cancelOrder(request.params.id);
  response.sendStatus(202);
});

app.listen(3000);
