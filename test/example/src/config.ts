export const config = {
  redis: {
    host: process.env.REDIS_HOST ?? '127.0.0.1',
    port: Number(process.env.REDIS_PORT ?? 6379),
  },
  dataDir: process.env.DATA_DIR ?? './data',
  mailUrl: process.env.MAIL_URL,
  paymentsUrl: process.env.PAYMENTS_URL,
  carrierUrl: process.env.CARRIER_URL,
};
