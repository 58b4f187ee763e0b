import { escapeWord } from '../../workspace/patterns';
import { argumentsOf } from '../calls';
import { evaluate } from '../evaluate';
import type { Flow } from '../flow';
import type { Lazy } from '../value';

/** The files that import a package or a path inside it. */
export function filesImportingPackage(flow: Flow, name: string): readonly string[] {
  return flow.search(
    name,
    new RegExp(String.raw`(from|require\s*\(|import\s*\(?)\s*['"\`](npm:)?${escapeWord(name)}(@[^'"\`]*|/[^'"\`]*)?['"\`]`),
  );
}

/** The calls of a package's functions with these names, anywhere in the workspace. */
export function callsOfPackage(flow: Flow, name: string, functions: readonly string[]): { name: string; args: readonly Lazy[] }[] {
  const importing = filesImportingPackage(flow, name);
  return [...new Set(functions.flatMap((word) => flow.search(word)))]
    .filter((file) => importing.includes(file))
    .flatMap((file) => flow.module(file)?.calls.filter((call) => functions.includes(call.name)) ?? [])
    .filter((call) =>
      evaluate(flow, call.callee, flow.open(call.fn)).some((callee) => callee.kind === 'external' && callee.package === name),
    )
    .map((call) => ({ name: call.name, args: argumentsOf(flow, call.args, flow.open(call.fn)) }));
}
