import { filesImportingPackage } from '../../index/module-graph';
import { filesCalling } from '../../index/searches';
import type { Place } from '../../model/place';
import { calledName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { isOfPackage } from '../contexts/taint';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';

/** The calls of a package's functions with these names, anywhere in the workspace. */
export function callsOfPackage(flow: Flow, name: string, functions: readonly string[]): Call[] {
  const importing = filesImportingPackage(flow, name);
  return [...new Set(functions.flatMap((word) => filesCalling(flow, word)))]
    .filter((file) => importing.includes(file))
    .flatMap((file) => flow.module(file)?.calls.filter((call) => functions.includes(call.name)) ?? [])
    .filter((call) =>
      evaluate(flow, call.callee, flow.open(call.fn)).some((callee) => callee.kind === 'external' && isOfPackage(callee.package, [name])),
    );
}

/** The calls that start on the lines of a place. */
export function callsAt(flow: Flow, { file, line, endLine = line }: Place): Call[] {
  const module = flow.module(file);
  const isThere = (at: number): boolean => at >= line && at <= endLine;
  return module?.calls.filter((call) => isThere(placeOf(module, call).line) || isThere(placeOf(module, calledName(call)).line)) ?? [];
}
