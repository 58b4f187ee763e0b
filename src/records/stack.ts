import type { Chain } from '../model/chain';
import type { NamedPlace, Place } from '../model/place';
import type { Effect, Throw } from '../model/worker';
import { nameOf } from '../workspace/paths';

/** A frame of a stack trace, in a workspace file. */
export interface Frame extends NamedPlace {
  /** The trace names build output, so the line is not the source's. */
  compiled?: boolean;
}

const MOST_FRAMES = 50;
const BUILD_FOLDERS = /^(dist|build|out|lib|src)$/;

const stemOf = (path: string): string => nameOf(path).replace(/\.[cm]?[jt]sx?$/, '');

function sharedTail(a: readonly string[], b: readonly string[]): number {
  let count = 0;
  while (count < a.length && count < b.length && a.at(-1 - count) === b.at(-1 - count)) count += 1;
  return count;
}

export function isUnder({ reach = {}, consumers }: Chain, file: string): boolean {
  return Object.hasOwn(reach, file) || consumers.some(({ body }) => body.file === file);
}

/** Finds workspace files by the end of their path, since the worker ran in another folder, container or system. */
export class StackMap {
  private readonly byStem = new Map<string, string[]>();

  constructor(files: readonly string[]) {
    for (const file of files) this.byStem.set(stemOf(file), [...(this.byStem.get(stemOf(file)) ?? []), file]);
  }

  /** Innermost first. Frames in packages, in Node.js and in files that cannot be told apart are left out. */
  frames(stack: string | undefined, chain?: Chain): Frame[] {
    return (stack ?? '').split('\n', MOST_FRAMES).flatMap((text): Frame[] => {
      const [, name, location = '', line, column] =
        /^\s*at (?:async )?(?:(.+?) \()?(.+):(\d{1,9}):(\d{1,9})\)?\s*$/.exec(text.slice(0, 1000)) ?? [];
      const path = unescaped(location).replaceAll('\\', '/');
      const file = /^node:|(^|\/)node_modules\//.test(path) ? undefined : this.fileAt(path, chain);
      if (file === undefined) return [];
      const compiled = nameOf(file) !== nameOf(path) || (/\/(dist|build)\/.*js$/.test(path) && !/(^|\/)(dist|build)\//.test(file));
      return [compiled ? { file, line: 1, name, compiled } : { file, line: Number(line), column: Number(column), name }];
    });
  }

  private fileAt(path: string, chain: Chain | undefined): string | undefined {
    const folders = (of: string): string[] =>
      of
        .split('/')
        .slice(0, -1)
        .filter((folder) => !BUILD_FOLDERS.test(folder));
    const ranked = (this.byStem.get(stemOf(path)) ?? [])
      .flatMap((file) => {
        const shared = sharedTail(folders(file), folders(path));
        const isReached = chain !== undefined && isUnder(chain, file);
        const isPlausible = shared > 0 || folders(file).length === 0 || isReached;
        return isPlausible ? [{ file, rank: shared * 4 + Number(isReached) * 2 + Number(nameOf(file) === nameOf(path)) }] : [];
      })
      .sort((a, b) => b.rank - a.rank);
    return ranked[0]?.rank === ranked[1]?.rank ? undefined : ranked[0]?.file;
  }
}

function unescaped(location: string): string {
  try {
    return location.startsWith('file:') ? decodeURIComponent(location) : location;
  } catch {
    return location;
  }
}

export function holds({ file, line, endLine = line }: Place, frame: Frame): boolean {
  return !frame.compiled && file === frame.file && line <= frame.line && frame.line <= endLine;
}

/** The effect in which the error arose. */
export function effectAt(chain: Chain, frames: readonly Frame[]): Effect | undefined {
  return frames
    .slice(0, 1)
    .flatMap((frame) => chain.effects.filter((effect) => holds(effect, frame)))
    .sort((a, b) => a.order - b.order)[0];
}

/** The line on which the function around a frame starts. */
function startOf({ reach = {}, consumers }: Chain, frame: Frame): number | undefined {
  const bodies = consumers.filter(({ body }) => holds(body, frame)).map(({ body }) => body.line);
  const ranges = Object.hasOwn(reach, frame.file) ? (reach[frame.file] ?? []) : [];
  const starts = [...bodies, ...ranges.filter(([first, last]) => first <= frame.line && frame.line <= last).map(([first]) => first)];
  return frame.compiled || starts.length === 0 ? undefined : Math.max(...starts);
}

/** The effects that come before an error, in their order. Undefined where its place among them cannot be told. */
export function effectsBefore(chain: Chain, frames: readonly Frame[], error: string): Effect[] | undefined {
  const effects = chain.effects.filter((effect) => !effect.possible).sort((a, b) => a.order - b.order);
  const step = throwAt(chain, frames, '') ?? effectAt(chain, frames) ?? throwAt(chain, [], error);
  if (step) return effects.filter(({ order }) => order < step.order);

  const functions = frames.flatMap((frame) => {
    const start = startOf(chain, frame);
    return start === undefined ? [] : [{ frame, start }];
  });
  if (functions.length === 0) return undefined;
  const isEarlier = ({ file, line, endLine = line }: Place): boolean =>
    functions.some(({ frame, start }) => file === frame.file && start <= line && endLine < frame.line);
  return effects.filter((effect) => [...effect.path, effect].some(isEarlier));
}

/** The throws whose fixed text an error's text holds. */
export function thrownWith({ throws = [] }: Chain, error: string): Throw[] {
  return throws.filter(({ name }) => {
    const [text = ''] = name
      .replace(/^(new )?\w+(: |\(["'`]?)/, '')
      .split(/[*…{$"'`)]/)
      .sort((a, b) => b.length - a.length);
    return text.trim().length >= 12 && error.includes(text.trim());
  });
}

/** The throw at which an error arose. Without usable lines, the one whose fixed text the error holds. */
export function throwAt(chain: Chain, [innermost]: readonly Frame[], error: string): Throw | undefined {
  const [only, other] = thrownWith(chain, error);
  return (innermost && chain.throws?.find((thrown) => holds(thrown, innermost))) ?? (other ? undefined : only);
}
