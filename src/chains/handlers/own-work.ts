import {
  decideRegion,
  directCall,
  enter,
  isRuledOut,
  leavesOf,
  runs as runsAt,
  targetsOf,
  type Flow,
  type Frame,
  type Source,
} from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import type { JobShape } from '../../libraries/library';
import { uniqueBy } from '../../model/lists';
import { regionsOf } from '../../syntax/names';
import type { Call, Fn, Region } from '../../syntax/tree';
import { contains, isStatement, isWaitedFor, mainCalls } from '../../syntax/uses';
import type { WorkTest } from './does-work';
import { jobPartsIn } from './job-parts';
import { isAtOrUnder } from './job-tracker';
import { roundsOf, type Run } from './picked';

// A dispatch need not spell its jobs out: `table[job.name.toLowerCase()]`, `if (job.name.startsWith('mail:'))`. Such a handler is
// evaluated twice, for a job that is sent and for a stranger, whose name is no job's. What only the first gets to is that job's own.

/** The functions that are picked for one job, or else its branch. */
export type OwnWork = { runs: Run[] } | { branch: Source };

/** The runs of one function for the job and for the stranger. */
type Pair = readonly [own: Frame, stranger: Frame];

const inside = ([own, stranger]: Pair, fn: Fn): Pair => [own.descend(fn), stranger.descend(fn)];

class Comparison {
  private readonly entered = new Set<Fn>();

  constructor(
    private readonly flow: Flow,
    private readonly shape: JobShape,
    private readonly doesWork: WorkTest,
  ) {}

  private runsOf(call: Call, outer: Frame): Run[] {
    const rounds = roundsOf(this.flow, call, outer);
    const runs = rounds
      .filter((frame) => rounds.length === 1 || runsAt(this.flow, call.region, frame).holds !== false)
      .flatMap((frame) =>
        targetsOf(this.flow, call, frame).flatMap(({ callee, args }) =>
          callee.kind === 'function' ? [{ callee, frame: enter(callee, args, { call, frame }) }] : [],
        ),
      );
    return uniqueBy(runs, ({ callee }) => callee.fn);
  }

  private getsPayload(call: Call, frame: Frame): boolean {
    const args = call.args.flatMap(leavesOf).map((expr) => ({ expr, frame }));
    return jobPartsIn(this.flow, args).some(({ path }) => this.shape.payload.some((payload) => isAtOrUnder(payload, path)));
  }

  /** The branch around a call that the job takes and the stranger does not. */
  private ownRegion({ region }: Call, [own, stranger]: Pair): Region | undefined {
    const isOwn = (around: Region): boolean =>
      (around.kind === 'case' || (around.kind === 'if' && around.holds && !around.afterExit)) &&
      decideRegion(this.flow, around, own).holds === true &&
      decideRegion(this.flow, around, stranger).holds === false;
    return regionsOf(region).findLast(isOwn);
  }

  find(pair: Pair, depth: number): OwnWork | undefined {
    const { flow } = this;
    const [run] = pair;
    this.entered.add(run.fn);
    const calls = mainCalls(run.fn)
      .map((call) => directCall(flow, call, run.descend(call.fn)) ?? call)
      .filter((call) => !isLogMethod(call.name) && isStatement(call) && !isRuledOut(flow, call.region, run.descend(call.fn)));
    const working = calls.filter((call) => isWaitedFor(call) && this.getsPayload(call, run.descend(call.fn)));
    for (const call of calls) {
      const [own, stranger] = inside(pair, call.fn);
      const region = this.ownRegion(call, [own, stranger]);
      // Where the payload goes on to other work, what only this job does is a step on the way.
      const isLast = working.every((other) => other.start <= call.start || contains(region ?? call, other));
      const isInLoop = regionsOf(region).some(({ kind }) => kind === 'loop');
      if (region && !isInLoop && isLast && this.doesWork(call, own)) return { branch: own.at(region) };
      if (call.args.length === 0 && call.callee.kind === 'member' && call.callee.name !== undefined) continue;
      const [runs, others] = [this.runsOf(call, own), this.runsOf(call, stranger)];
      const picked = runs.filter(({ callee }) => !callee.ambiguous && others.every((other) => other.callee.fn !== callee.fn));
      if (picked.length > 0 && isLast) return { runs: picked };
      const [next, other] = [runs[0], others[0]];
      if (!next || !other || runs.length + others.length > 2 || this.entered.has(next.callee.fn) || !this.getsPayload(call, own)) continue;
      const found = flow.allows('handOffs', depth + 1, own.at(call)) ? this.find([next.frame, other.frame], depth + 1) : undefined;
      if (found) return found;
    }
    return undefined;
  }
}

export const ownWorkIn = (flow: Flow, pair: Pair, shape: JobShape, doesWork: WorkTest): OwnWork | undefined =>
  new Comparison(flow, shape, doesWork).find(pair, 0);
