import type { ApiCall, ApiValue, Flow, Source, Values } from '../flow';
import type { Guess } from '../model/guess';
import type { Place } from '../model/place';
import type { RetryPolicy, Schedule } from '../model/retry';
import type { Call } from '../syntax/tree';
import type { Behaviour } from './behaviour';
import type { Option } from './policy';

/** A queue's or job's name as it was found. `variable` is set where it is nothing but an environment variable, or a variable of the code whose value cannot be followed. */
export interface Name {
  text: string;
  variable?: string;
  env?: readonly string[];
  /** The package whose own queue it is, where several have one that cannot be told. */
  service?: string;
}

/** Where jobs go to or come from, in the report's terms. */
export interface Destination {
  queue: Name;
  job: string | null;
  /** For a consumer with a wildcard or a binding: whether it gets what is sent there. */
  accepts?: (queue: Name, job: string | null) => boolean;
  /** For a consumer behind a filter: whether what this producer sends may pass. */
  admits?: (sent: ProducerSpec) => boolean;
  group?: string;
  /** The report's library, where a framework's transport decides it. */
  library?: string;
  /** The consumer could get jobs here, but the place is not worth a chain unless something sends to it. */
  onlyIfFed?: boolean;
}

/** Something said of a queue that is neither end: its options, a binding, a listener. */
export interface SetupSpec {
  kind: string;
  name: ApiValue;
  /** Further names that must stay together with `name`. */
  names?: readonly ApiValue[];
  options?: ApiValue;
  /** The function of a `failure` or `completion` listener. */
  handler?: ApiValue;
}

export interface Setup extends SetupSpec {
  place: Place;
}

/** What a declaration may consult once all sites are known. */
export interface ModelContext {
  flow: Flow;
  /** The file of the site. */
  file: string;
  version: string | undefined;
  /** The nearest first. With `name`, only those said of it, and the listeners for every queue. */
  setups(kind: string, name?: Name): Setup[];
  namesOf(term: ApiValue): Name[];
}

/** Consumers of `to` also get what is sent to `from`: a subscription, a rule's target, a binding of an exchange. */
export interface QueueBinding {
  from: Pick<Destination, 'queue' | 'job' | 'accepts' | 'admits'> & { library: string };
  to: { library: string; queue: Name };
  /** The consumer's own registration says more than the binding's place does. */
  keepsPlace?: boolean;
  /** What `to` does with a message that fails, where its consumers do not say. */
  retry?: RetryPolicy;
  place: Place;
  /** Set where a name told what it binds. */
  guess?: Guess;
}

interface EndSpec {
  queue: ApiValue;
  /** What earlier releases called the queue. */
  formerQueue?: string;
  /** The same for its job. */
  formerJob?: string | null;
  job?: ApiValue;
  prefix?: ApiValue | ((around: ModelContext, queue: Name) => ApiValue | undefined);
  /** Further names that must be known at the site, and stay together with these. */
  names?: readonly ApiValue[];
  /** The site's place, where it is not the call's own. */
  at?: Source | Place;
  /** What a queue is called where it is deployed, if the site has only its address. */
  deployedAs?(flow: Flow, file: string, queue: Name): Name[];
  /** Turns the names at the site into destinations, where a broker routes in between. */
  route?(around: ModelContext, found: Destination): Destination[];
  /** Set where a name told what the call's arguments are. */
  guess?: Guess;
  /** The option objects given at the site. */
  options?: ApiValue;
}

export interface ProducerSpec extends EndSpec {
  payload?: ApiValue;
  /** What is sent beside the payload, such as attributes. A worker may dispatch on these too. */
  headers?: ApiValue;
  schedule?: Schedule;
  /** A field of the message, as a subscription's filter sees it. */
  field?(path: string): ApiValue;
  /** The carrier calls this URL, whose path is the queue. */
  request?: { method: string; url: ApiValue };
  via?: Place[];
  /** It is placed at `at` also where callers hand it in, as a line of a crontab is. */
  staysAt?: boolean;
  /** The id of the one consumer that it is meant for, where its queue may have others. */
  target?: string;
  /** The value that decides the number of tries. Where callers pass it in, they are asked. */
  attempts?: ApiValue;
  retry(around: ModelContext, queue: Name, consumers: readonly ConsumerSpec[]): RetryPolicy;
}

export interface ConsumerSpec extends EndSpec {
  /** The exchanges that its queue is bound to, under whose names its producers go. */
  sources?: readonly ApiValue[];
  handler: ApiValue;
  /** With no `job`: every job (the default), only those with no name, or those that no other consumer names. */
  takes?: 'all' | 'unnamed' | 'rest';
  /** Where the call returns the jobs, their path in its result, with `*` for each element. `handler` is then the function around the call. */
  fetches?: string;
  /** The queue's handle, where a job holds it under the `handle` of its shape. */
  handle?: ApiValue;
  /** Where it differs from the library's. */
  shape?: JobShape;
  group?: string;
  concurrency?: number;
  /** A limit that holds for each value of a key, and not for all its jobs together. */
  keyedConcurrency?: { limit: number; key: string };
  /** The slots that it adds to a pool, where every registration `on` one handle may use them all. `slots` is absent where it is not known. */
  pool?: { on: object | undefined; slots: number | undefined };
  /** The option that limits how many jobs start in a time, with its `max` and its `duration` in milliseconds. */
  limiter?: Option;
  /** What a producer's `target` calls it. */
  id?: string;
  /** Its registration is infrastructure code, which its own process never runs. */
  isAttached?: boolean;
  /** It gets events that the platform itself sends. */
  isFedByPlatform?: boolean;
  /** A factory made the handler from what the registration gives it, so the registration is where a jump lands. */
  landsAtRegistration?: boolean;
  /** Whether a function's event source reads the `batchItemFailures` that it returns. */
  reportsBatchFailures?: boolean;
  /** How many messages its event source hands to a function at once. */
  batchSize?: number;
  /** Settings of its function that count only for asynchronous invocations, which this event source does not make. */
  unusedSettings?: readonly { name: string; at: Place }[];
  /** A class that a module must list for this to be a consumer. */
  listed?: ApiValue;
  /** Its own policy, where it has one: that of its function, or of the queue that a binding fills for it. */
  retry?(around: ModelContext): RetryPolicy;
  /** Its listeners for failed jobs. */
  onFailure?: readonly ApiValue[];
  /** Its hooks that run for each job before the handler, as a wrapper does, and after it has completed. */
  hooks?: Partial<Record<'wrapper' | 'completion', readonly ApiValue[]>>;
}

/** Paths in the handler's first parameter; `*` is an element of a batch, and `''` the parameter itself. */
export interface JobShape {
  name?: string;
  /** Where a handler of several queues is told which one this is. */
  queue?: string;
  /** Where it finds the handle of the job's queue. */
  handle?: string;
  /** Where it is told the routing key that the message was sent with. */
  key?: string;
  payload: readonly string[];
  /** Where it finds what was sent beside the payload: a producer's `headers`. */
  headers?: readonly string[];
  /** The handler's second parameter holds its environment variables. */
  getsEnvironment?: boolean;
}

/** A URL that a producer in `file` has called. */
export interface RequestedUrl {
  path: string;
  file: string;
  request: NonNullable<ProducerSpec['request']>;
}

/** A file that a library loads by its path, and the line that has it do so. */
export interface LibraryLoad {
  file: string;
  line: number;
  target: string;
}

/** A call that reaches a library's service without its package. `guess` is set where a name told that it does. */
export interface PlainCall {
  call: Call;
  guess?: Guess;
}

export interface SiteRule<Spec> {
  /**
   * The access path from the package's import to what is called. `()` is a call or a `new`, `<0>` a callback's first
   * parameter, `{a,b}` a choice, `*` one name and `**` anything.
   */
  at: string;
  /** Which of the library's packages, where paths alone would be ambiguous. */
  from?: string;
  /** The method's name is so much the library's own that a call counts even where its receiver cannot be followed. */
  byName?: boolean;
  read(call: ApiCall): Spec | readonly Spec[] | undefined;
}

export interface Library extends Behaviour {
  /** The name in the report. Several declarations may share one. */
  name: string;
  /** The first is the one whose version counts. */
  packages: readonly string[];
  /** Words in the names of its handles. A call on such a name is looked at even where nothing else ties it to the library, and is a guess. */
  receivers?: readonly string[];
  /** A receiver whose name ends in this word is guessed to be the library's where it cannot be followed at all. */
  assumes?: string;
  /** These methods of a receiver with this word in its name are guessed to be the library's, whatever the receiver seems to be. */
  spelled?: { receiver: string; methods: readonly string[] };
  /** A variable of exactly this name that cannot be followed is guessed to be the handle at this path, as if it had been given that type. */
  implies?: { name: string; path: string };
  /** The methods of its handles that hand back the handle. */
  returnsHandle?: readonly string[];
  shape: JobShape;
  /** Consumers have no say in the retry policy, so it is not worked out again when they change. */
  retriesSetByProducer?: boolean;
  /** False where a job already has its name, so that branches on the payload are only branches. `loosely` where it is normal to ignore some messages. */
  dispatchesOnPayload?: boolean | 'loosely';
  /** A queue that is not known still links, by the job's name. With `if met`, an end that this links to nothing stays unresolved. */
  matchesByJob?: boolean | 'if met';
  producers: readonly SiteRule<ProducerSpec>[];
  consumers: readonly SiteRule<ConsumerSpec>[];
  setups?: readonly SiteRule<SetupSpec>[];
  /** Producers in the text of a call's first argument, whatever is called: SQL. */
  inText?: { words: readonly string[]; read(call: ApiCall): ProducerSpec[] };
  /** Producers that use another client, as a request to the service's HTTP API does. */
  withoutPackage?: { calls(flow: Flow): PlainCall[]; read(call: ApiCall): ProducerSpec[] };
  /** Sites that are not calls: SQL, a crontab, a folder of tasks, a template. Each has `at`. */
  declared?(flow: Flow): { producers?: ProducerSpec[]; consumers?: ConsumerSpec[] };
  /** The files that it loads with no import, such as a folder of tasks. */
  loads?(flow: Flow): LibraryLoad[];
  /** For a carrier that calls URLs: the consumers at those that its producers name. */
  served?(flow: Flow, calls: readonly RequestedUrl[]): ConsumerSpec[];
  /** Handles that the platform gives the code under a name, with no import: `env.MAIL_QUEUE`. `files` are those that may use one. */
  provided?(flow: Flow): { handles: ReadonlyMap<string, (file: string) => Values>; files: readonly string[] } | undefined;
  /** What passes jobs on from one queue to another, also of another library. */
  bindings?(around: ModelContext): QueueBinding[];
  /** The queues that the library moves this queue's dead jobs to. */
  deadLetters?(
    around: ModelContext,
    destination: Destination,
    ends: readonly EndSpec[],
  ): { library?: string; queue: string; job?: string | null; place: Place }[];
}
