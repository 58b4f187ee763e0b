import { ApiCall, isOfPackage, lift, targetsOf, type ApiValue, type CallContext, type Flow, type Outcome } from '../flow';
import { filesImportingPackage } from '../index/module-graph';
import { filesCalling } from '../index/searches';
import { distinct } from '../model/lists';
import type { Call } from '../syntax/tree';

/** The calls of these names into a package, in the files that hold such a call. */
export function callsNamed(flow: Flow, packages: readonly string[], names: readonly string[]): Call[] {
  if (!packages.some((name) => filesImportingPackage(flow, name).length > 0)) return [];
  return distinct(names.flatMap((name) => filesCalling(flow, name)))
    .flatMap((file) => flow.module(file)?.calls.filter(({ name }) => names.includes(name)) ?? [])
    .filter((call) =>
      flow
        .query(() => targetsOf(flow, call, flow.open(call.fn)))
        .some(({ callee }) => callee.kind === 'external' && isOfPackage(callee.package, packages)),
    );
}

/** One reading of a call. `at` is the outermost call that it took to know the names. */
export interface CallReading<T> {
  found: T;
  at: Call;
  outcome: Outcome<unknown>;
}

/** Reads a call once for each caller that makes its `names` more definite. `from` goes on from an earlier reading. */
export function readCall<T extends { names: readonly ApiValue[] }>(
  flow: Flow,
  call: Call,
  read: (call: ApiCall) => readonly T[],
  from?: CallContext,
): CallReading<T>[] {
  const outcomes = flow.query(() =>
    lift(flow, call, {
      from,
      receiversFirst: true,
      limit: 'wrappers',
      read: (frame, context) =>
        targetsOf(flow, call, frame)
          .flatMap(({ callee, args }) => read(new ApiCall(flow, call, frame, callee, args, context.edges[0]?.call)))
          .map((found) => ({ found, fields: found.names.map(({ values }) => values) })),
    }),
  );
  return outcomes.map((outcome) => ({ found: outcome.reading.found, at: outcome.context.edges[0]?.call ?? call, outcome }));
}
