import { leavesOf, targetsOf, type Flow, type Frame } from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import { distinct, groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn } from '../../syntax/tree';
import type { Registration } from '../../libraries/behaviour';
import { jobPartsIn } from '../handlers/job-parts';
import type { ConsumerEndpoint } from '../join/join';
import { candidatesIn } from '../worker/live-operations';
import type { Reach } from '../worker/reach';

// How a handler, and the layers around it, use what the library passes.

/** One read of a part of the job. */
export interface JobUse {
  path: string;
  at: Place;
  /** It is given to another function, or a method of it is called. */
  isHandedOn: boolean;
}

/** The runs from the function that the library calls down to the handler. */
export const runsOfEnd = ({ work: { handler } }: ConsumerEndpoint): Frame[] => [...handler.wrappers, handler.frame];

export const registrationOfEnd = ({ site, around }: ConsumerEndpoint): Registration => ({
  spec: site.spec,
  method: site.run?.call.name,
  around,
});

const usesIn = defineQuery({ onCycle: [] }, (flow: Flow, run: Frame, next: Fn | undefined): JobUse[] =>
  withNested(run.fn).flatMap((fn) => {
    const frame = run.descend(fn);
    const isOnward = (call: Call): boolean =>
      next !== undefined && targetsOf(flow, call, frame).some(({ callee }) => callee.kind === 'function' && callee.fn === next);
    const pathOf = (expr: Expr): string | undefined => jobPartsIn(flow, [{ expr, frame }])[0]?.path;
    const { calls, reads } = candidatesIn(flow, frame);
    const takers = groupBy(
      calls.flatMap((call) => call.args.flatMap(leavesOf).map((arg) => ({ call, given: arg.kind === 'spread' ? arg.value : uncast(arg) }))),
      ({ given }) => given,
    );
    return reads.flatMap(({ expr, use }) => {
      const subject = use === 'called' && expr.kind === 'member' ? expr.object : expr;
      const path = pathOf(subject);
      const isHandedOn =
        path !== undefined &&
        (use === 'called' ||
          (takers.get(expr) ?? []).some(({ call }) => !isLogMethod(call.name) && call.name !== 'stringify' && !isOnward(call)));
      return path === undefined ? [] : [{ path, at: placeOf(fn.module, expr), isHandedOn }];
    });
  }),
);

export function jobUsesOf(end: ConsumerEndpoint): JobUse[] {
  const { flow } = end.around;
  const runs = runsOfEnd(end);
  return end.site.spec.fetches === undefined ? flow.query(() => runs.flatMap((run, index) => usesIn(flow, run, runs[index + 1]?.fn))) : [];
}

/** Whether the code asks if it was given a list, and so copes with either. */
export const asksIfList = (end: ConsumerEndpoint): boolean =>
  runsOfEnd(end).some(({ fn }) => withNested(fn).some(({ calls }) => calls.some(({ name }) => name === 'isArray' || name === 'castArray')));

/** Where the function that the library calls, calls its second parameter. */
export function callbackCallOf(end: ConsumerEndpoint): Call | undefined {
  const [{ fn }] = runsOfEnd(end) as [Frame];
  if (fn.parameters.length < 2) return undefined;
  const isSecond = ({ callee }: Call): boolean => {
    const source = callee.kind === 'ref' && callee.binding?.definitions.length === 1 ? callee.binding.definitions[0]?.value : undefined;
    return source?.kind === 'parameter' && source.fn === fn && source.index === 1;
  };
  const isRegistered = end.site.spec.handler.values.some((value) => value.kind === 'function' && value.fn === fn && !value.bound?.length);
  return isRegistered && end.site.run && end.site.spec.fetches === undefined && !end.site.run.call.decorates
    ? withNested(fn)
        .flatMap(({ calls }) => calls)
        .find((call) => isSecond(call) && !call.optional)
    : undefined;
}

const sureFrames = defineQuery({ onCycle: [] }, (_flow: Flow, reach: Reach): Frame[] =>
  distinct(reach.steps.filter(({ possible }) => !possible).map(({ step }) => step.frame)),
);

/** The calls of these methods on the handler's own job, wherever below the handler they are. */
export function callsOnJob(flow: Flow, start: Frame, reach: Reach, methods: readonly string[]): Call[] {
  const frames = distinct([start, ...sureFrames(flow, reach)]);
  const calls = frames.flatMap((frame) =>
    frame.fn.calls.filter(
      ({ name, callee }) =>
        methods.includes(name) &&
        callee.kind === 'member' &&
        jobPartsIn(flow, [{ expr: callee.object, frame }]).some(({ path }) => path === ''),
    ),
  );
  return distinct(calls);
}
