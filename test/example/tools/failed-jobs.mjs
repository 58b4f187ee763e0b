// Prints the failed jobs of the orders queue as JSON.
import { Queue } from 'bullmq';

const connection = { host: process.env.REDIS_HOST ?? '127.0.0.1', port: Number(process.env.REDIS_PORT ?? 6379) };
const queue = new Queue('orders', { connection });
console.log(JSON.stringify(await queue.getFailed(), undefined, 2));
await queue.close();
