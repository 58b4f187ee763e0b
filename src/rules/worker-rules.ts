import { ackBeforeWork } from './ack-before-work';
import { doneNeverCalled } from './done-never-called';
import { effectOutsideStep } from './effect-outside-step';
import { errorSwallowed } from './error-swallowed';
import { payloadFieldMissing } from './payload-field-missing';
import { payloadNotSerializable } from './payload-not-serializable';
import { poisonMessageLoop } from './poison-message-loop';
import { retryWithoutBackoff } from './retry-without-backoff';
import { retryWithoutIdempotency } from './retry-without-idempotency';
import type { Rule } from './rule';
import { secretInPayload } from './secret-in-payload';
import { unawaitedWork } from './unawaited-work';
import { workerEnvMissing } from './worker-env-missing';
import { workerSwitchedOff } from './worker-switched-off';
import { workerVolumeMissing } from './worker-volume-missing';

export const WORKER_RULES: readonly Rule[] = [
  payloadFieldMissing,
  payloadNotSerializable,
  secretInPayload,
  workerEnvMissing,
  workerSwitchedOff,
  workerVolumeMissing,
  retryWithoutIdempotency,
  effectOutsideStep,
  retryWithoutBackoff,
  errorSwallowed,
  unawaitedWork,
  doneNeverCalled,
  ackBeforeWork,
  poisonMessageLoop,
];
