import { test } from 'node:test';
import { MAIL, assertFindings } from '../request/scan';

const RULE = 'worker-only-in-request';

test('a route reads it, directly or through a config object', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    import { config } from './config';
    const sign = () => config.signing.key.trim(); // !warning
    app.get('/preview', () => sign());
    app.get('/debug', () => process.env.SIGNING_KEY); // !warning
    app.get('/name', () => config.name);
    //- config.ts
    // @worker-only SIGNING_KEY kept off the web process
    export const config = { name: 'shop', signing: { key: process.env.SIGNING_KEY } };
  ` + MAIL,
  );
});

test('the handler and start-up may read it', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    // @worker-only SIGNING_KEY kept off the web process
    const sign = () => process.env.SIGNING_KEY;
    new Worker('mail', async () => sign());
    app.post('/mail', () => new Queue('mail').add('send', {}));
    console.log(Boolean(sign()));
  `,
  );
});

test('a client that was made with it', () => {
  assertFindings(
    RULE,
    `
    import Stripe from 'stripe';
    // @worker-only PAYOUT_KEY
    const payouts = new Stripe(process.env.PAYOUT_KEY);
    app.get('/balance', () => payouts.balance.retrieve()); // !warning
  ` + MAIL,
  );
});
