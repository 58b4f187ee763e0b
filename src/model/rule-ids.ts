/** Most severe first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const RULE_IDS = [
  'no-consumer',
  'no-producer',
  'unhandled-job-name',
  'prefix-mismatch',
  'invalid-job-id',
  'dedupe-key-constant',
  'job-id-retained',
  'enqueue-in-transaction',
  'enqueue-not-awaited',
  'payload-field-missing',
  'payload-not-serializable',
  'secret-in-payload',
  'worker-env-missing',
  'worker-switched-off',
  'worker-volume-missing',
  'request-context-in-worker',
  'worker-only-in-request',
  'retry-without-idempotency',
  'effect-outside-step',
  'retry-without-backoff',
  'retry-option-ignored',
  'error-swallowed',
  'unawaited-work',
  'done-never-called',
  'ack-before-work',
  'poison-message-loop',
  'no-failure-path',
  'unbounded-retention',
] as const;
export type RuleId = (typeof RULE_IDS)[number];
