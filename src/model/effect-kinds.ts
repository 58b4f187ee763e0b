/** Apart from the schemas, so that the command line can list them without loading any. */
export const EFFECT_KINDS = [
  'database',
  'file',
  'cache',
  'email',
  'http',
  'payment',
  'storage',
  'process',
  'privilege',
  'enqueue',
  // The job sleeps, or waits for an event, while the library keeps its place.
  'wait',
] as const;
