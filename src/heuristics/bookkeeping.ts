import { hasWord, wordsOf } from './words';

// A call that is waited for and cannot be followed counts as the job's work, unless its public name says that it only talks to the queue,
// waits, reads a response, or opens or closes a connection.

const VERBS =
  'ack nack reject done heartbeat commit rollback progress touch log sleep delay wait json text blob release end close connect disconnect quit flush parse'.split(
    ' ',
  );
const METHODS = ['resolveOffset', 'updateProgress', 'reportProgress', 'setTimeout', 'arrayBuffer', 'deleteMessage', 'deleteMessageBatch'];

export const isBookkeeping = (name: string): boolean => METHODS.includes(name) || VERBS.includes(wordsOf(name)[0] ?? '');

const OF_MACHINERY = 'transaction connection client lock message offset async sync progress job all if necessary ms for'.split(' ');

/** The whole name says so, and not only its verb: `commitOffsets`, but not `commitOrder`. Any other is listed if it cannot be followed. */
export const isOnlyBookkeeping = (name: string): boolean =>
  METHODS.includes(name) ||
  (isBookkeeping(name) &&
    wordsOf(name)
      .slice(1)
      .every((word) => hasWord(word, OF_MACHINERY)));

const DATA_METHODS =
  /^(set|delete|clear|append|fill|copy|assign|pipe|write|destroy|abort|on|once|off|(add|remove)\w*Listeners?|set(UTC)?(Date|Hours|Minutes|Seconds|Milliseconds|Month|FullYear|Time)|inc|dec|observe|setAttributes?|setStatus|recordException|addEvent)$/;

/** A lost call of this name, whose result is dropped, is taken to change a collection, a stream, a date or a metric in memory. */
export const changesData = (name: string): boolean => DATA_METHODS.test(name);

/** A call of this name, whose result is dropped, may put something on a connection that the process keeps open. */
export const mayTransmit = (name: string): boolean => /^(write|send|emit|broadcast|publish|postMessage)([A-Z]\w*)?$/.test(name);

/** In a `catch`, a call of this name hands the failure on. */
export const reportsFailure = (name: string): boolean =>
  ['nack', 'Nack', 'reject', 'moveToFailed', 'moveToDelayed', 'fail', 'retry', 'exit', 'rateLimit', 'pause', 'seek'].includes(name) ||
  ['throw', 'rethrow'].includes(wordsOf(name)[0] ?? '');

const PROGRESS = ['running', 'processing', 'started', 'progress', 'done', 'complete', 'completed', 'finished', 'ready', 'sent'];

/** A write of this field, with a value that has these names or strings, only notes how far the job has come. */
export const notesProgress = (field: string, values: readonly string[]): boolean =>
  hasWord(field, ['sent', 'emailed', 'notified']) ||
  (['status', 'state'].includes(field) && values.some((value) => hasWord(value, PROGRESS)));

/** A test of something with these public names counts deliveries. */
export const countsDeliveries = (names: readonly string[]): boolean =>
  names.some((name) =>
    hasWord(name, [
      'redelivered',
      'redelivery',
      'count',
      'attempt',
      'retry',
      'retries',
      'tries',
      'death',
      'deliveries',
      'max',
      'limit',
      'exhausted',
    ]),
  );
