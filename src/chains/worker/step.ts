import type { ApiNode, Frame, FunctionValue, Lazy, Source } from '../../flow';
import type { EffectMatch } from '../../libraries/effects';
import type { Guess } from '../../model/guess';
import type { Message } from '../../model/message';
import type { Place } from '../../model/place';
import type { ValueType } from '../../model/worker';
import type { Call, Definition, Operation, Primitive, Region } from '../../syntax/tree';

/** What one call settles about the branches of its function. The function's summary is shared, so the walk applies it. */
export interface Decided {
  /** These branches are not taken. */
  ruledOut?: ReadonlySet<Region>;
  /** The tests of these hold. */
  ruledIn?: ReadonlySet<Region>;
}

/** A function that a call runs: its target, or a callback that it is given. */
export interface Run extends Decided {
  frame: Frame;
  possible: boolean;
  isCallback: boolean;
  /** Only its name says that the call runs it. */
  guess?: Guess;
  /** What is called, and with what. `frame` may be one that all callers share, and know none of it. */
  target?: { callee: FunctionValue; args: readonly Lazy[] };
}

export interface CallStep {
  kind: 'call';
  op: Call;
  frame: Frame;
  runs: readonly Run[];
  /** What it calls in a package or the global scope. */
  external?: ApiNode;
  /** The same method of the other clients that it may be called on. */
  others?: readonly ApiNode[];
  effect?: EffectMatch;
  /** It only logs or measures, and is not followed. */
  logs?: boolean;
  /** It is one of the durable steps that a library offers its handlers. */
  isDurable?: boolean;
  /** The job sleeps here, or waits for an event. */
  waits?: boolean;
  /** Why what it does is not known. */
  unfollowed?: { package?: string; reason: Message };
  /** The same step where a caller waits for what its function returns: `const list = () => client.send(command)`. */
  whenAwaited?: CallStep;
}

export interface ConfigStep {
  kind: 'config';
  op: Operation;
  frame: Frame;
  name: string;
  /** Where the variable is named, if that is in the set-up of a client and not at `op`. */
  at?: Source;
  /** The same, for a connection that is set up at the process's start, perhaps in a file that is no code. */
  place?: Place;
  /** What is read is the variable itself, with no default. */
  bare: boolean;
  /** Something throws where it is unset: a schema, or the function that reads it. */
  demanded?: boolean;
  /** The top of a file does, when it is loaded. */
  checkedAtLoad?: boolean;
  /** The code copes with its absence here. */
  tested: boolean;
  /** What is read while the variable is unset, where that is one literal. */
  fallback?: Primitive;
  /** What makes that literal. */
  fallbackAt?: Source;
  isFlag?: boolean;
  guess?: Guess;
  /** It chooses which implementation a call runs. */
  picksDriver?: boolean;
  /** The client of the call at `op` was made with it. */
  ofClient?: boolean;
  /** It sets up the database's or the cache's client. */
  shared?: boolean;
}

export interface FieldStep {
  kind: 'field';
  op: Operation;
  frame: Frame;
  /** Its path in the job. */
  path: string;
  /** `opened`: a member of it is taken, which throws if it is missing. `bound`: it only gets a name, or is logged or passed on. */
  use: 'value' | 'opened' | 'optional' | 'bound';
  /** A schema asks for it. */
  validated?: boolean;
  type?: ValueType;
  /** The member that is taken of it. */
  method?: string;
}

export interface ThrowStep {
  kind: 'throw';
  op: Definition;
  frame: Frame;
}

/** One thing that a run of a function does. */
export type Step = CallStep | ConfigStep | FieldStep | ThrowStep;
