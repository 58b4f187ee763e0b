import { isOfPackage, targetsOf, type Flow } from '../flow';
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
