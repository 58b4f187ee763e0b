import type { Consumer } from '../model/chain';
import type { JobRecord } from '../model/job-record';
import type { ValueType } from '../model/worker';
import type { Call } from '../syntax/tree';
import type { IgnoredOption, OptionScene, OptionSite } from './ignored-options';
import type { ConsumerSpec, ModelContext, Name } from './library';
import type { Pitfalls } from './pitfalls';

/** A consumer's registration, for what depends on how it was made. `method` is the library's call. */
export interface Registration {
  spec: ConsumerSpec;
  method: string | undefined;
  around: ModelContext;
}

/** How a handler says that a message is dealt with. */
export interface Acknowledgement {
  /** The methods and commands that say so. */
  by: readonly string[];
  /** The methods by which it gives a message back, or up. */
  refusedBy?: readonly string[];
  /** Where the name alone is not enough. `from` is the package of the callee, if that is known. */
  confirm?(call: Call, from: string | undefined): boolean;
  /** Returning acknowledges as well, even in a handler that makes these calls. */
  optional?: boolean;
  /** Each message waits for its own acknowledgement, whenever the handler returns. */
  outlivesHandler?: boolean;
  /** What a handler with none of these calls must do to complete its job. By default it only has to return. */
  completion?(registration: Registration): 'return' | 'return a value' | 'never';
  /** The consumer's option that has the broker forget a message as it delivers it. */
  waivedBy?: string;
}

/** What becomes of a message that its handler fails on. */
export interface Redelivery {
  /** The broker brings it back, whoever sent it. */
  always?: boolean;
  /** How a handler puts it back by itself: it refuses it (`nack`), or seeks back to it. */
  by?: 'refusal' | 'seek';
  /** There is no way to wait between deliveries. */
  atOnce?: boolean;
  /** Whether the broker stops after a number of deliveries. */
  isLimited?(registration: Registration): boolean;
  /** The refusals that some versions of the broker do not count towards that number. */
  mayNotCount?: RegExp;
}

/** How a reproduction calls a handler. */
export interface ReproductionShape {
  /**
   * Code for the list of arguments that the library gives. It may use `payload`, `body` (its JSON), `id`, `attempt`, `QUEUE` and `JOB`.
   * Where a function gives undefined, the handler gets the payload alone.
   */
  arguments?: string | ((registration: { code: string; consumer: Consumer; version: string | undefined }) => string | undefined);
  /** Code for a function that throws where the handler's result says that it failed. */
  check?: string;
  /** The job goes through the library itself: code that makes a `queue` and a `worker` of `library`, `name`, `connection` and `run`. */
  throughRedis?: string;
  /** The job's options take its time limit. */
  passesTimeout?: boolean;
}

/** What a library does with a job between its two ends, and after. Every field may be left out. */
export interface Behaviour extends Pitfalls {
  /** It only calls a function on time: there is no job to store, acknowledge or try again. */
  isTimer?: boolean;
  /** The library's own tool builds and runs the handlers. A process of the application that imports one does not run it. */
  isHosted?: boolean;
  /** What a job's name is, where it is more than a label for the queue's workers: the broker routes by it, or it names a registered function. */
  jobIs?: 'routing key' | 'function';
  /** The name that it stores for a job that has none. A handler that names no job then takes only those. */
  unnamedJob?: string;
  /** The library itself sends to the queues whose names start so. */
  ownQueues?: string;
  /** The options and methods by which code waits for a job's event without being its consumer. */
  awaitedBy?: readonly string[];
  /** Infrastructure code may make its queues, and hand them to the application in variables. */
  isProvisioned?: boolean;
  /** A consumer gets jobs only once it is listed in a `serve` call. */
  mustBeServed?: boolean;

  /** What its encoding keeps that JSON does not. */
  keeps?: readonly ValueType[];
  /** A producer may be handed a whole message, with the payload in one field beside a key and others. */
  message?: { payload: string; key: string; others: readonly string[] };
  /** The producer's call that only builds a job, and the method that then sends it. */
  builder?: { from: string; commit: string };
  /** Whether a producer's call gives no promise to wait for. */
  sendsAtOnce?(call: Call): boolean;
  /** A job can be part of the application's transaction: through an option, also as SQL, or through any argument. */
  joinsTransaction?: 'by option' | 'as SQL' | 'by argument';
  /** Whether a dedupe key keeps other jobs out. By default it does. */
  keyBlocks?(site: OptionSite, queue: Name): boolean;
  /** The option whose value it refuses in some forms. */
  checksIds?: string;
  /** A dedupe option that it throws on from some version, and what has taken its place. */
  retiredKey?: { option: string; from: string; instead: string };
  /** The options that it accepts without a word and does not act on. */
  ignoredOptions?(scene: OptionScene): IgnoredOption[];

  acknowledgement?: Acknowledgement;
  /** A handler with a second parameter ends by calling it. With `orPromise`, a promise that it returns ends it too. */
  done?: { exactlyTwoParameters?: boolean; orPromise?: boolean };
  redelivery?: Redelivery;
  /** A handler serves a request of the carrier's, and fails by its answer's status. */
  servesRequest?: boolean;
  /** What this handler returns can fail its job, so a catch need not throw. */
  failsByResult?(registration: Registration): boolean;
  /** A handler may get several messages at once, which succeed or fail together. */
  batches?: boolean;
  /** The call by which a consumer sets the wait before a message comes back, and the field of its request that holds the wait. */
  setsWait?: { call: RegExp; seconds: string };
  /** A handler is replayed, and only what it does inside a step is remembered. */
  steps?: boolean;

  /** A worker that is made with this `option` set to false takes no job until its `method` is called. */
  laterStart?: { option: string; method: string };
  /** It stores a failed job and says nothing. Others log it, or show it in a dashboard of their own. */
  failsQuietly?: boolean;
  /** A schedule is stored, and outlives the code that made it. */
  storesSchedules?: boolean;
  /** By method, where the id that tells one stored schedule from another may be: an argument (-1 is the last), then keys. The first given counts. */
  scheduleIds?: Record<string, readonly (readonly [argument: number, ...keys: string[]])[]>;
  /**
   * It keeps finished jobs until code removes them: by a job's own `remove()`, by one of these `methods` of its handle, or in a file that
   * holds all the words of one of the `signs`.
   */
  cleanUp?: { methods?: readonly string[]; signs?: readonly (readonly string[])[]; oneStore?: boolean };

  /** Reads a stored job or message, by its fields in lower case. */
  record?(fields: Map<string, unknown>): JobRecord | undefined;
  reproduction?: ReproductionShape;
}

/** Whether a consumer takes its messages without acknowledging them. */
export const isWaived = ({ acknowledgement }: Behaviour, { options }: ConsumerSpec): boolean =>
  acknowledgement?.waivedBy !== undefined && options?.get(acknowledgement.waivedBy).literal === true;
