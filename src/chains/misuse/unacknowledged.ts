import { enter, isNullish, leavesOf, returnsOf, targetsOf, type Flow, type Frame } from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import type { Acknowledgement } from '../../libraries/behaviour';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { nameOf, regionsOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAlong } from '../../syntax/public-names';
import type { Call, Expr, Operation, Region, Span } from '../../syntax/tree';
import { jobPartsIn } from '../handlers/job-parts';
import { oppositeOf } from '../worker/control';

// The paths on which a handler leaves a message with the broker.

/** A function that is handed the message acknowledges it within this many calls, or is taken not to. */
const NEAR = 3;

type Mark = Pick<Operation, 'start' | 'region'>;

/** Follows the paths of a function that must acknowledge or refuse its message. */
class AckPaths {
  constructor(
    private readonly flow: Flow,
    private readonly methods: readonly string[],
    private readonly waivedBy: string | undefined,
  ) {}

  /** Whether a call settles the message, or hands it to code that may. */
  private settles(call: Call, frame: Frame, depth: number): boolean {
    if (this.methods.includes(call.name)) return true;
    const holdsMessage = (arg: Expr): boolean => jobPartsIn(this.flow, [{ expr: arg, frame }]).some(({ path }) => path === '');
    if (isLogMethod(call.name) || call.name === 'stringify') return false;
    const isLocal = call.callee.kind === 'ref' && call.callee.binding?.topLevel === false;
    if (!isLocal && !call.args.flatMap(leavesOf).some(holdsMessage)) return false;
    return targetsOf(this.flow, call, frame).some(({ callee, args }) => {
      if (callee.kind !== 'function' || depth >= NEAR) return true;
      const run = enter(callee, args, { call, frame });
      return withNested(callee.fn).some(
        (fn) =>
          this.marksIn(run.descend(fn), depth + 1).length > 0 ||
          fn.module.writes.some((write) => write.fn === fn && nameOf(write.value) !== undefined),
      );
    });
  }

  private marksIn(frame: Frame, depth = 0): Mark[] {
    return frame.fn.calls.filter((call) => this.settles(call, frame, depth));
  }

  /** Whether a region runs only where there is no message to settle: the broker cancelled the consumer, or asks for no acknowledgement. */
  private hasNoMessage(region: Region, frame: Frame, holds = region.kind === 'if' && region.holds): boolean {
    if (region.kind !== 'if') return false;
    const isMessage = (expr: Expr): boolean =>
      jobPartsIn(this.flow, [{ expr, frame }]).some(({ path }) => path === '' || path === 'content');
    const isWaiver = (expr: Expr): boolean => this.waivedBy !== undefined && namesAlong(expr).at(-1) === this.waivedBy;
    const isMissing = (test: Expr, outcome: boolean): boolean => {
      if (test.kind === 'unary' && test.operator === '!') return isMissing(test.operand, !outcome);
      if (test.kind !== 'binary') return outcome ? isWaiver(test) : isMessage(test);
      if (test.operator === '&&' || test.operator === '||') return isMissing(test.left, outcome) && isMissing(test.right, outcome);
      return test.right.kind === 'literal' && isMessage(test.left) && test.operator.startsWith('=') === outcome;
    };
    return isMissing(region.test, holds);
  }

  /** Whether every path through a region meets a mark. */
  private meets(frame: Frame, region: Region | undefined, marks: readonly Mark[]): boolean {
    const { fn } = frame;
    if ((region && this.hasNoMessage(region, frame)) || marks.some((mark) => mark.region === region)) return true;
    const inner = fn.regions.filter(({ parent }) => parent === region);
    const all = (regions: readonly (Region | undefined)[]): boolean =>
      regions.every((one) => one !== undefined && this.meets(frame, one, marks));
    return inner.some((one) => {
      if (one.kind === 'if') return all(this.hasNoMessage(one, frame, !one.holds) ? [one] : [one, oppositeOf(fn, one)]);
      if (one.kind === 'case') return one.isDefault && all(inner.filter((other) => other.kind === 'case' && other.subject === one.subject));
      return one.kind === 'try' ? all(one.handler ? [one, one.handler] : [one]) : one.kind !== 'catch' && all([one]);
    });
  }

  /** Where a path ends with the message unsettled. A callback that settles it, or a function that is run at once, counts where it is written. */
  skipIn(frame: Frame): Span | undefined {
    const { fn } = frame;
    const callbacks = fn.children.filter((child) => withNested(child).some((inner) => this.marksIn(frame.descend(inner)).length > 0));
    const runAtOnce = callbacks.filter((child) => fn.calls.some(({ callee }) => callee === child));
    const inside = runAtOnce.map((child) => this.skipIn(frame.descend(child))).find(Boolean);
    if (inside) return inside;
    const stored = fn.module.writes.filter(
      (write) =>
        write.fn === fn && leavesOf(write.value).some((expr) => jobPartsIn(this.flow, [{ expr, frame }]).some(({ path }) => path === '')),
    );
    const marks: Mark[] = [
      ...this.marksIn(frame),
      ...stored,
      ...[...runAtOnce, ...callbacks.filter(({ passedTo }) => passedTo)].map(({ start, region }) => ({ start, region })),
    ];
    const isFinal = (mark: Mark): boolean => regionsOf(mark.region).some(({ kind }) => kind === 'finally');
    const exit = fn.returns.find(({ region, end }) => {
      const before = marks.filter((mark) => mark.start < end || isFinal(mark));
      return ![...regionsOf(region), undefined].some((around) => this.meets(frame, around, before));
    });
    if (exit ?? this.meets(frame, undefined, [...marks, ...fn.returns, ...fn.throws])) return exit;
    return (
      fn.regions.find((region) => region.kind === 'catch' && !marks.some((mark) => regionsOf(mark.region).includes(region))) ?? {
        start: fn.end - 1,
        end: fn.end,
      }
    );
  }
}

/** A handler that never settles some message: how it fails to, and the end of such a path. */
export const unacknowledgedIn = defineQuery(
  { onCycle: undefined },
  (flow: Flow, frame: Frame, acknowledgement: Acknowledgement, completion: string): Place | undefined =>
    flow.query(() => {
      const { fn } = frame;
      const returnsNothing = (): boolean => returnsOf(flow, frame).every(isNullish) && fn.throws.every(({ region }) => region);
      const skip =
        completion === 'never'
          ? new AckPaths(flow, [...acknowledgement.by, ...(acknowledgement.refusedBy ?? [])], acknowledgement.waivedBy).skipIn(frame)
          : completion === 'return a value' && returnsNothing()
            ? { start: fn.end - 1, end: fn.end }
            : undefined;
      return skip && placeOf(fn.module, skip);
    }),
);
