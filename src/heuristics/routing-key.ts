import type { Guess } from '../model/guess';
import { message } from '../model/message';

// Two ends that use one routing key are taken to use one exchange, where neither's exchange is known.

export const guessByRoutingKey = (key: string): Guess => ({ id: 'routing-key', reason: message('links.guess.routingKey', { key }) });
