import { dedupeKeyConstant } from './dedupe-key-constant';
import { enqueueInTransaction } from './enqueue-in-transaction';
import { enqueueNotAwaited } from './enqueue-not-awaited';
import { invalidJobId } from './invalid-job-id';
import { jobIdRetained } from './job-id-retained';
import { noConsumer } from './no-consumer';
import { noFailurePath } from './no-failure-path';
import { noProducer } from './no-producer';
import { prefixMismatch } from './prefix-mismatch';
import { requestContextInWorker } from './request-context-in-worker';
import { retryOptionIgnored } from './retry-option-ignored';
import type { Rule } from './rule';
import { unboundedRetention } from './unbounded-retention';
import { unhandledJobName } from './unhandled-job-name';
import { workerOnlyInRequest } from './worker-only-in-request';

/** The rules that rest on the links, the enqueue and the request path. */
export const REQUEST_RULES: readonly Rule[] = [
  noConsumer,
  noProducer,
  unhandledJobName,
  prefixMismatch,
  invalidJobId,
  dedupeKeyConstant,
  jobIdRetained,
  enqueueInTransaction,
  enqueueNotAwaited,
  requestContextInWorker,
  workerOnlyInRequest,
  retryOptionIgnored,
  noFailurePath,
  unboundedRetention,
];
