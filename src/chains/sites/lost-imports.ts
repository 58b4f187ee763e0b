import { isBuiltin } from 'node:module';
import { holdersOf, isOfPackage, type Flow } from '../../flow';
import { loadsOf } from '../../index/imports';
import { filesNaming } from '../../index/searches';
import { LIBRARIES } from '../../libraries';
import { distinct, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Skipped } from '../../model/report';
import { defineQuery } from '../../query/define';
import { assignedTo } from '../../syntax/expressions';
import { stemOf, withNested } from '../../syntax/names';
import type { Call, Expr, Module } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { splitSpecifier } from '../../workspace/packages';
import { handlesOf, isUsed } from './discovery';
import type { ProducerSite } from './producers';

// An alias that cannot be read makes a file of the workspace look like a package, and what is enqueued through it would be missed
// in silence. So such an import is reported where it takes a name under which the workspace exports a queue or a sender.

interface Export {
  file: string;
  name: string;
}

const exportsOf = ({ exports, assigned }: Module): (readonly [string, Expr])[] => [
  ...exports,
  ...assigned.map((expr) => ['default', expr] as const),
  ...assigned.flatMap((expr) => (expr.kind === 'object' ? expr.properties.map(({ name = '', value }) => [name, value] as const) : [])),
];

const exportedHandles = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow): readonly Export[] =>
  LIBRARIES.filter((library) => isUsed(flow, library)).flatMap((library) => holdersOf(flow, handlesOf(flow, library)).exports),
);

/** The exports that hold a call: a function, a class, or an object of that class. */
function exportsAround(call: Call): Export[] {
  const { module } = call.fn;
  const holdsIt = (expr: Expr): boolean =>
    [expr, ...assignedTo(expr)].some((made) =>
      (made.kind === 'call' && made.isNew ? assignedTo(made.callee) : [made]).some((code) => contains(code, call)),
    );
  return exportsOf(module).flatMap(([name, expr]) => (holdsIt(expr) ? [{ file: module.file, name }] : []));
}

/** The imports of a file that are not relative, and are neither of a file nor of a package that it has. */
const lostImportsIn = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, file: string) => {
  const { workspace } = flow;
  flow.track(file);
  return loadsOf(workspace, file).imports.filter(({ specifier, typeOnly }) => {
    if (typeOnly || /^\.|^\w+:/.test(specifier) || isBuiltin(specifier)) return false;
    const resolved = workspace.resolve(file, specifier);
    if (!resolved || 'file' in resolved) return !resolved;
    return (
      workspace.isUndeclared(file, splitSpecifier(specifier)[0]) && !LIBRARIES.some(({ packages }) => isOfPackage(specifier, packages))
    );
  });
});

/** Whether a file reads a member of what it imports as a whole. */
function readsMember(module: Module | undefined, specifier: string, name: string): boolean {
  const isImport = (expr: Expr): boolean =>
    expr.kind === 'import' ? expr.specifier === specifier : expr.kind === 'member' && expr.name === 'default' && isImport(expr.object);
  const isIt = (expr: Expr): boolean =>
    expr.kind === 'member' && ((expr.name === name && [expr.object, ...assignedTo(expr.object)].some(isImport)) || isIt(expr.object));
  return module !== undefined && withNested(module.main).some(({ reads }) => reads.some(({ expr }) => isIt(expr)));
}

const importsLost = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, home: string, name: string): readonly Skipped[] =>
  filesNaming(flow, name === 'default' ? stemOf(home) : name).flatMap((file) =>
    lostImportsIn(flow, file)
      .filter(({ specifier, takes }) =>
        name === 'default'
          ? takes === 'all' && specifier !== stemOf(home) && stemOf(specifier).replace(/^\W+/, '') === stemOf(home)
          : takes === 'all'
            ? readsMember(flow.module(file), specifier, name)
            : takes !== 'star' && takes.includes(name),
      )
      .map(({ line, specifier }) => ({ file, line, reason: message('links.skipped.import', { specifier, file: home }) })),
  ),
);

/** The imports that lead nowhere, and through which jobs may be sent. */
export function lostImports(flow: Flow, producers: readonly ProducerSite[]): Skipped[] {
  // A function that knows its own names is the producer, whoever calls it.
  const inWrappers = producers.flatMap(({ run }) => run?.context.edges.map((_, index, all) => all[index + 1]?.call ?? run.call) ?? []);
  const exported = [...exportedHandles(flow), ...distinct(inWrappers).flatMap(exportsAround)];
  return uniqueBy(exported, ({ file, name }) => `${name} ${file}`).flatMap(({ file, name }) => importsLost(flow, file, name));
}
