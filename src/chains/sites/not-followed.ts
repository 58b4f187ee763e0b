import { isOfPackage, type Flow } from '../../flow';
import { importsOfPackage } from '../../index/module-graph';
import { ONLY_FOR_JOBS, UNKNOWN_LIBRARIES } from '../../libraries/unknown';
import type { UnknownLibrary } from '../../model/report';
import { defineQuery } from '../../query/define';
import { inHouseLibraries } from './in-house';

function imported(flow: Flow, name: string): UnknownLibrary[] {
  const imports = importsOfPackage(flow, name).filter(
    ({ file, specifier, typeOnly }) => !typeOnly && !('file' in (flow.workspace.resolve(file, specifier) ?? {})),
  );
  const [first] = imports;
  return first ? [{ file: first.file, line: first.line, package: name, files: imports.length }] : [];
}

/** The job libraries that the code imports, and that neither Jobtrail nor the config declares. */
export const unknownLibraries = defineQuery({ onCycle: [] }, (flow: Flow): UnknownLibrary[] => {
  const declared = inHouseLibraries(flow).flatMap(({ packages }) => packages);
  return UNKNOWN_LIBRARIES.filter((name) => !declared.some((module) => isOfPackage(module, [name])))
    .toSorted()
    .flatMap((name) => imported(flow, name));
});

/** For a workspace where no site was found: the known libraries that it imports all the same, as it does to hand a client to a package. */
export const idleLibraries = defineQuery({ onCycle: [] }, (flow: Flow): UnknownLibrary[] =>
  ONLY_FOR_JOBS.flatMap((name) => imported(flow, name)).map((library) => ({ ...library, known: true })),
);
