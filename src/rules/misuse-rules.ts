import { batchPartlyHandled } from './batch-partly-handled';
import { competingConsumers } from './competing-consumers';
import { enqueueResultIgnored } from './enqueue-result-ignored';
import { handlerSignatureMismatch } from './handler-signature-mismatch';
import { jobMovedByHandler } from './job-moved-by-handler';
import { neverAcknowledged } from './never-acknowledged';
import { noErrorListener } from './no-error-listener';
import { queueCannotStart } from './queue-cannot-start';
import { queueNotCreated } from './queue-not-created';
import { queuePerCall } from './queue-per-call';
import type { Rule } from './rule';
import { scheduleNotRemoved } from './schedule-not-removed';
import { stepMisused } from './step-misused';

/** The rules that hold the code against what its library asks of it. */
export const MISUSE_RULES: readonly Rule[] = [
  queueCannotStart,
  handlerSignatureMismatch,
  batchPartlyHandled,
  neverAcknowledged,
  jobMovedByHandler,
  queueNotCreated,
  queuePerCall,
  noErrorListener,
  enqueueResultIgnored,
  stepMisused,
  scheduleNotRemoved,
  competingConsumers,
];
