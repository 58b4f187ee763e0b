import type { Library } from './library';
import { bull } from './queues/bull';
import { bullmq } from './queues/bullmq';

export const LIBRARIES: readonly Library[] = [bullmq, bull];
