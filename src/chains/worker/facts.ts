import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type {
  ConfigRead,
  Effect,
  Exit,
  IdempotencySign,
  Omitted,
  ReadField,
  Throw,
  TimeLimit,
  UnfollowedCall,
  UnsharedState,
} from '../../model/worker';
import type { TraceStep } from './reach';
import type { ConfigStep } from './step';

/** An effect with what the rules need to know of it. */
export interface EffectFacts {
  effect: Effect;
  /** The outermost call on the way to it. */
  entry: Place;
  /** It goes out to a person, or takes money. */
  once?: 'message' | 'payment';
  /** It counts as a write only by its HTTP method. */
  mayOnlyRead?: boolean;
  /** A second time does no harm. */
  repeatable?: boolean;
  /** What keeps a retry from doing it again. */
  guard?: IdempotencySign;
  /** It runs only after something has failed. */
  onFailure: boolean;
  /** What can fail the job after it has happened: the next round of a loop, or later work. */
  repeatedBy?: Place & { name: string; loop: boolean };
  /** In a handler with Inngest steps: in one, before the last one, or after it. */
  step?: 'inside' | 'before' | 'after';
  /** The start of a file's path, where it is known. */
  path?: string;
}

/** A list that may have been cut, and how many items were left out. */
export interface Listed<T> {
  items: T[];
  omitted: number;
}

export interface FieldFacts {
  field: ReadField;
  /** The handler throws without it. */
  throws: boolean;
  /** A schema refuses the job without it, and the job completes with nothing done. */
  isDropped: boolean;
  /** Its value goes into one of the handler's effects. */
  feedsEffect: boolean;
  /** The members that the handler takes of it. */
  members: Named[];
  /** The handler nowhere converts or validates it. */
  isRaw: boolean;
}

/** A condition on variables under which the job throws or skips its effect. */
export interface Gate {
  place: Place;
  condition: string;
  env: readonly string[];
  throws: boolean;
  /** Config picks the implementation of `effect`, and the one that it picks does nothing. */
  isDriver?: boolean;
  /** The reads of the variables that pick an implementation. They are made at start-up, where the walk does not go. */
  reads?: readonly TraceStep<ConfigStep>[];
  /** The effect that does not happen. */
  effect: string;
  /** Whether the job stops here with these values; the other variables are unset. Undefined where it cannot be told. */
  closes(values: ReadonlyMap<string, string>): boolean | undefined;
}

export interface Named extends Place {
  name: string;
}

/** How a handler tells its library what became of the job. */
export interface Settling {
  /** Catches around the main work that end normally, each named after that work. */
  swallowed: Named[];
  /** Work that nothing waits for. `branchOf` is where the test starts of the `if` that the call is directly in. */
  dropped: (Named & { effect: string; isSideStep: boolean; branchOf?: number })[];
  /** The handler and its callback's name, with the end of a path that never calls it. */
  doneSkipped?: Named & { end: Place };
  /** Acknowledgements that come before the work. */
  earlyAcks: (Named & { work: Named })[];
  /** Failures that put the message back, with no count in sight. */
  requeues: Named[];
  /** The refusal that ends a failed message, where none puts one back, or the acknowledgement that comes before all the work. */
  discardedAt?: Chain['discardedAt'];
}

/** What one consumer's handler does for one job. It is worked out again only when a file that it rests on changes. */
export interface HandlerFacts extends Settling {
  config: ConfigRead[];
  effects: EffectFacts[];
  notFollowed: UnfollowedCall[];
  omitted: Required<Omitted>;
  throws: Throw[];
  timeLimits: TimeLimit[];
  exits: Exit[];
  gates: Gate[];
  fields: FieldFacts[];
  state: UnsharedState[];
  idempotency: IdempotencySign[];
  ranges: Record<string, [number, number][]>;
}
