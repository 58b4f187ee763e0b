import type { Entry } from '../../deployment/projects';
import type { Flow } from '../../flow';
import { filesLoadedBy, loadsFrom } from '../../index/loads';
import { LIBRARIES } from '../../libraries';
import type { LibraryLoad } from '../../libraries/library';
import { groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { remember } from '../../workspace/remember';

/** Each loaded file with the one that first imports it; null for a file that the process starts with. */
export type Loaded = ReadonlyMap<string, string | null>;

const libraryLoads = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow): LibraryLoad[] =>
  LIBRARIES.flatMap((library) => library.loads?.(flow) ?? []),
);

/** Without their lines, which most edits move. */
const filesLibrariesLoad = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow): Omit<LibraryLoad, 'line'>[] =>
  libraryLoads(flow).map(({ file, target }) => ({ file, target })),
);

/** Breadth first, so each trail is a shortest one. Many services start the same files, so they go by name: one on each line. */
const loadedFrom = defineQuery({ onCycle: new Map() }, (flow: Flow, starts: string): Loaded => {
  const loaded = new Map<string, string | null>(starts.split('\n').map((start) => [start, null]));
  const byLibraries = groupBy(filesLibrariesLoad(flow), ({ file }) => file);
  const targetsOf = (from: string): string[] => [
    ...filesLoadedBy(flow, from),
    ...(byLibraries.get(from) ?? []).map(({ target }) => target),
  ];
  for (const from of loaded.keys()) for (const target of targetsOf(from)) if (!loaded.has(target)) loaded.set(target, from);
  return loaded;
});

const startsOf = new WeakMap<Entry, string>();

export const loadedBy = (flow: Flow, entry: Entry): Loaded =>
  loadedFrom(
    flow,
    remember(startsOf, entry, () => [entry.file, ...entry.beside].join('\n')),
  );

/** The imports from the start of the process to a file. */
export function trailTo(flow: Flow, loaded: Loaded, file: string): Place[] {
  const from = loaded.get(file);
  if (!from) return [];
  const load =
    loadsFrom(flow, from).find(({ target }) => target === file) ??
    libraryLoads(flow).find((one) => one.file === from && one.target === file);
  return [...trailTo(flow, loaded, from), { file: from, line: load?.line ?? 1 }];
}
