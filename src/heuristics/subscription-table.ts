import type { Guess } from '../model/guess';
import { message } from '../model/message';

// `{ topic: 'paid', subscription: 'mail-paid' }`, in a table that some tool is given, is taken to say whose that subscription is.

export const TOPIC_KEYS = ['topic', 'topicName', 'topicId'];
export const SUBSCRIPTION_KEYS = ['subscription', 'subscriptionName', 'subscriptionId'];

export const guessSubscription = (subscription: string, topic: string): Guess => ({
  id: 'subscription-table',
  reason: message('links.guess.subscription', { subscription, topic }),
});
