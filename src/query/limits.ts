/**
 * The bounds of the search for links. Where one cuts, the report's `skipped` names the line. docs/accuracy.md lists them for users.
 */
export const LIMITS = {
  /** Evaluation steps for one query. */
  steps: 2_000_000,
  /** Evaluations inside one another. Deeper ones would overflow the stack. */
  nesting: 350,
  /** Calls inside one another whose results make up one value. */
  callDepth: 24,
  /** What one expression can be, and the elements of one list. */
  values: 5_000,
  /** Pairs of operands of one operator or template, and the spellings of a topic's regular expression. */
  combinations: 400,
  /** The characters of a text that is put together. */
  textLength: 10_000,
  /** The parts of such a text that are known only at run time. */
  textHoles: 32,
  /** A longer text is a statement or a page. It is not spelled out in many variants, nor held against a regular expression. */
  nameLength: 200,
  /** The elements that `reduce` is run on. Of a longer list, only the entries that it gathers are known. */
  folded: 16,
  /** The length of an `Array.from({ length })` whose indexes are known. */
  spelled: 256,
  /** Writes to one variable or field. With more it holds a record and no client, and what is awaited for it is not followed. */
  makings: 3,
  /** Call contexts in which one call is read. */
  contexts: 20_000,
  /** Evaluation steps for all of those together. It is above one query's, so that one costly context leaves room for the others. */
  contextSteps: 3_000_000,
  /** Wrappers between a library's call and the caller that knows the names. */
  wrappers: 10,
  /** Functions in a row that pass on a handle, a function or an object as an argument. */
  passers: 5,
  /** Functions in a row between the code that stores a value and the caller that knows it. */
  writers: 4,
  /** Loops and branches that are fixed at one time, to keep one run's queue apart from another's handler. */
  caseSplits: 6,
  /** Files that call a method, or fill a field, of one name, and show no tie to its owner. */
  namesakes: 150,
  /** Calls that a job is followed through, from the library to its handler or its dispatch. */
  handOffs: 12,
  /** Bindings in a row: a topic that feeds a bus that feeds a queue. */
  bindings: 4,
  /** The queues or jobs that a key known only at run time picks from. Among more, each link would be a guess. */
  choices: 4,
  /** The queues that a name with a run-time part is guessed to be. One that fits more says too little. */
  fittingQueues: 8,
  /** The levels of children under the root of a flow. */
  flowLevels: 12,
  /** Calls in a row under a handler. */
  walk: 64,
  /** Functions that one call under a handler may run. Following more would say nothing of any, so the call is listed as not followed. */
  targets: 16,
  /** Evaluation steps for what one call under a handler runs, or one read there gives. */
  summarySteps: 20_000,
  /** Imported entries of a table that are parsed for a key known only at run time, outside the search for links. */
  entries: 100,
} as const;

export type Limit = keyof typeof LIMITS;

/** Callers in a row that are asked for a better name where a usable one is known, such as one with a record's id in it. */
export const REFINING_CALLERS = 6;

/** Callers in a row that are asked for a job's number of tries, above the one that names it. Past them the number is shown as unknown. */
export const TRIES_CALLERS = 3;

/** A function that hands work to others shows that within this many calls. Below them, one that is `async` counts as work. */
export const WORK_DEPTH = 3;

/** Once a scan has spent this many steps on what it then gave up, each budget shrinks to a share, so that the scan still ends soon. */
export const WASTE = { steps: 3_000_000, share: 1 / 100 } as const;

/** The lengths of a chain's lists. Where one is cut, the chain's `omitted` says by how many. */
export const LISTED = { effects: 60, throws: 20, exits: 12, reads: 60, notFollowed: 30 } as const;

/** The conditions that are listed for one step or enqueue. Where a step has more, its `moreConditions` says so. */
export const LISTED_CONDITIONS = 5;

/** The effects that are listed for one wrapper or listener. */
export const LISTED_OUTER_EFFECTS = 12;

/** Evaluation steps for deciding one condition. Past them both of its branches count, so nothing is lost and nothing is reported. */
export const CONDITION_STEPS = 8_000;

/** Evaluation steps for whether an export holds a library's handle. Past them it is taken to, which only has more files looked at. */
export const CARRIER_STEPS = 50_000;

/** Within those small budgets a file counts as this many steps, whether or not it has been parsed before. */
export const STEPS_PER_FILE = 100;

/** The calls and reads of one walk under a handler. A cut is reported as one of `walk`. */
export const WALK_STEPS = 40_000;
