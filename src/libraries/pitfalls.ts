import type { ApiValue } from '../flow';
import type { Place } from '../model/place';
import type { Primitive } from '../syntax/tree';
import type { Registration } from './behaviour';
import type { ConsumerSpec, ModelContext, Name } from './library';

/** One queue of a library, with the ends that use it. */
export interface QueueScene {
  queue: Name;
  around: ModelContext;
  consumers: readonly { spec: ConsumerSpec; place: Place }[];
}

/** Why a library throws as a queue or worker is made. */
export interface Refusal {
  at: Place;
  why: 'colon' | 'retries' | 'keyPrefix';
}

/** A call that removes a schedule, with the fields of the schedule's key that it gives. */
export interface ScheduleRemoval {
  at: Place;
  job: string | undefined;
  key: ScheduleKey;
}

/** Each field that is given, with its value where that is known. */
export type ScheduleKey = ReadonlyMap<string, Primitive>;

/** The ways in which a library is easy to use wrongly. The rules hold each against the code. */
export interface Pitfalls {
  refusals?(scene: QueueScene): Refusal[];
  /** What the handler's first parameter is: a list of jobs, or one. */
  passes?(registration: Registration): 'list' | 'one' | undefined;
  /** It gives a handler no callback to end by. */
  hasNoCallback?: boolean;
  /** Where a handler gets several jobs at once: the path of their list, and how many they can be. */
  batch?(registration: Registration): { list: string; size: number } | undefined;
  /** The methods by which a handler takes its own job from the worker, each with the error that it must then throw, if any helps. */
  movesJob?: Readonly<Record<string, string | null>>;
  /** Whether jobs are dropped since nothing creates this queue. */
  isUncreated?(scene: QueueScene): boolean;
  /** Whether a handle that is made by this call opens a connection of its own. */
  connects?(handle: ApiValue): boolean;
  /** The instances whose `error` event ends the process, since nothing listens to it. */
  unheardErrors?(around: ModelContext): Place[];
  /** The field of a send's result that lists the entries which it refused. */
  refusedEntries?(method: string): readonly string[] | undefined;
  /** The access paths of the waits of which a run can be in only one at a time. */
  exclusiveWaits?: RegExp;
  scheduleKeys?: { of(options: ApiValue): ScheduleKey | undefined; removals(scene: QueueScene): ScheduleRemoval[] };
  /**
   * Each job goes to one of the consumers of its `queue`, or of its `group`. With `byService`, all that one process registers are one consumer.
   */
  competition?: { within: 'queue' | 'group'; byService?: boolean };
}

export const isFromVersion = (version: string | undefined, edge: string): boolean =>
  version !== undefined && version.localeCompare(edge, 'en', { numeric: true }) >= 0;
