import { targetsOf, type Flow } from '../../flow';
import type { Place } from '../../model/place';
import { assignedTo, parameterAt } from '../../syntax/expressions';
import { nameOf, regionsOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Expr, Fn, Region, Span } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { chainEnd } from './call-steps';
import { chainedOn, oppositeOf, within } from './control';
import type { Settling } from './facts';

type Mark = Span & { region?: Region | undefined };

/** What is thrown is an Error in all but theory. */
const asksIfError = (test: Expr): boolean => test.kind === 'binary' && test.operator === 'instanceof' && nameOf(test.right) === 'Error';

/** Follows the paths of a function that must end in a call of `done`. Handing `done` to other code counts as calling it. */
class DonePaths {
  constructor(
    private readonly name: string,
    private readonly asyncThrowsHang: boolean,
  ) {}

  private usesIn({ reads }: Fn): Mark[] {
    return reads.filter(({ expr }) => {
      const root = expr.kind === 'member' ? expr.object : expr;
      return root.kind === 'ref' && root.name === this.name;
    });
  }

  private mentions(fn: Fn): boolean {
    return withNested(fn).some((inner) => this.usesIn(inner).length > 0);
  }

  /** Whether every path through a region meets one of the marks. */
  private meets(fn: Fn, region: Region | undefined, marks: readonly Mark[]): boolean {
    const inner = fn.regions.filter(({ parent }) => parent === region);
    const all = (regions: readonly (Region | undefined)[]): boolean =>
      regions.every((one) => one !== undefined && this.meets(fn, one, marks));
    return (
      marks.some((mark) => mark.region === region) ||
      inner.some((one) => {
        if (one.kind === 'if') return all(one.holds && asksIfError(one.test) ? [one] : [one, oppositeOf(fn, one)]);
        if (one.kind === 'case')
          return one.isDefault && all(inner.filter((other) => other.kind === 'case' && other.subject === one.subject));
        return one.kind === 'try' ? all(one.handler ? [one, one.handler] : [one]) : one.kind !== 'catch' && all([one]);
      })
    );
  }

  /** A chain that calls back when it is fulfilled, and not when it is rejected. */
  private skippedByRejection(fn: Fn): Span | undefined {
    const has = (span: Span | undefined): boolean =>
      span !== undefined && withNested(fn).some((inner) => this.usesIn(inner).some((use) => within(use, span)));
    const fulfilled = fn.calls.find(
      (call) =>
        call.name === 'then' &&
        has(call.args[0]) &&
        !has(call.args[1]) &&
        chainEnd(call).use !== 'awaited' &&
        !chainedOn(call).some(({ args }) => args.some(has)) &&
        !(call.callee.kind === 'member' && call.callee.object.kind === 'call' && call.callee.object.name === 'catch'),
    );
    return fulfilled && (chainedOn(fulfilled).find(({ name }) => name === 'catch') ?? fulfilled).args[0];
  }

  /** Where a path ends without calling back. */
  skipIn(fn: Fn): Span | undefined {
    const callbacks = fn.children.filter((child) => this.mentions(child));
    const marks: Mark[] = [...this.usesIn(fn), ...callbacks];
    const isFinal = (mark: Mark): boolean => regionsOf(mark.region).some(({ kind }) => kind === 'finally');
    const hanging =
      fn.isAsync && this.asyncThrowsHang
        ? fn.throws.filter(({ region }) => !regionsOf(region).some((around) => around.kind === 'try' && around.handler))
        : [];
    const exit = [...fn.returns, ...hanging].find(({ region, end }) => {
      const before = marks.filter(
        (mark) => mark.start < end || isFinal(mark) || callbacks.some((callback) => callback === mark && !callback.passedTo),
      );
      return ![...regionsOf(region), undefined].some((around) => this.meets(fn, around, before));
    });
    if (exit) return exit;
    if (!this.meets(fn, undefined, [...marks, ...fn.returns, ...fn.throws]))
      return (
        fn.regions.find((region) => region.kind === 'catch' && !marks.some((mark) => within(mark, region))) ?? {
          start: fn.end - 1,
          end: fn.end,
        }
      );
    // Listeners and the callbacks of loops run many times, and only one of those runs has to call back.
    const runsOnce = ({ passedTo }: Fn): boolean =>
      passedTo?.path.length === 0 && !/^(on|once|addListener|forEach|map|each\w*|setInterval|Promise)$/.test(passedTo.call.name);
    const sole = callbacks.filter(
      (callback) =>
        runsOnce(callback) &&
        marks.every(
          (mark) =>
            mark === callback ||
            mark.region !== callback.region ||
            (callback.passedTo?.call.name === 'then' &&
              chainedOn(callback.passedTo.call).some((call) => call.name === 'catch' && within(mark, call))),
        ),
    );
    return this.skippedByRejection(fn) ?? sole.map((callback) => this.skipIn(callback)).find(Boolean);
  }
}

const hasDefault = (fn: Fn, index: number): boolean =>
  withNested(fn).some(({ reads }) =>
    reads.some(({ expr }) => parameterAt(expr)?.fn === fn && parameterAt(expr)?.index === index && assignedTo(expr)[0]?.kind === 'default'),
  ) ||
  (fn.parameters[index]?.optional === true && fn.parameters[index].type === undefined);

/** The function that the library calls, if it is one that ends by calling back. The libraries go by its number of parameters. */
function callbackStyleHandler({ behaviour, work: { handler } }: ConsumerEndpoint): Fn | undefined {
  const { fn } = handler.wrappers[0] ?? handler.frame;
  const [, done] = fn.parameters;
  const isCounted = done !== undefined && !done.rest && !hasDefault(fn, 1) && done.name !== '' && done.decorators.length === 0;
  return isCounted && behaviour.done && (!behaviour.done.exactlyTwoParameters || fn.parameters.length === 2) ? fn : undefined;
}

/** Where the only use of `done` is to hand it to a function of the application: a path there that does not call it. */
function skipInHelper(flow: Flow, fn: Fn, name: string): Place | undefined {
  const isDone = (expr: Expr): boolean => expr.kind === 'ref' && expr.name === name;
  const uses = withNested(fn).flatMap(({ reads }) => reads.filter(({ expr }) => isDone(expr)));
  const call = uses.length === 1 ? fn.calls.find(({ args }) => args.some(isDone)) : undefined;
  const [target, other] = call ? flow.withoutCallerSearch(() => targetsOf(flow, call, flow.open(fn))) : [];
  if (!call || target?.callee.kind !== 'function' || other) return undefined;
  const helper = target.callee.fn;
  const parameter = helper.parameters[call.args.findIndex(isDone)];
  const skip = parameter?.name && !parameter.rest ? new DonePaths(parameter.name, false).skipIn(helper) : undefined;
  return skip && placeOf(helper.module, skip);
}

export function doneSkippedIn(end: ConsumerEndpoint): Settling['doneSkipped'] {
  const fn = callbackStyleHandler(end);
  const name = fn?.parameters[1]?.name;
  if (!fn || !name) return undefined;
  const skip = new DonePaths(name, end.behaviour.done?.orPromise === true).skipIn(fn);
  const pathEnd = skip ? placeOf(fn.module, skip) : skipInHelper(end.around.flow, fn, name);
  return pathEnd && { ...placeOf(fn.module, fn.head), name, end: pathEnd };
}
