// A ceiling on a thread's heap decides how soon V8 collects: by the time that half of the room under it is used up, and at the latest
// when the heap has doubled. With none, or one of 2 GB or more, it waits until the heap has grown fourfold.

/** What a thread starts with, before the files are counted. */
export const FIRST_CEILING = { megabytes: 512, mostFiles: 5000 } as const;

/** Past those files, it leaves about half as much again as a scan keeps. */
const LARGE = { megabytes: 700, filesPerMegabyte: 16, mostMegabytes: 2047 } as const;

/** In megabytes, for a workspace that has outgrown the first. Undefined for one so large that no ceiling would help. */
export function ceilingFor(sourceFiles: number): number | undefined {
  const megabytes = LARGE.megabytes + Math.ceil(sourceFiles / LARGE.filesPerMegabyte);
  return megabytes <= LARGE.mostMegabytes ? megabytes : undefined;
}
