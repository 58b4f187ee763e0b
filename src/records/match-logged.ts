import type { Chain } from '../model/chain';
import type { JobRecord } from '../model/job-record';
import { wholeError } from './record';
import { holds, isUnder, thrownWith, type Frame, type StackMap } from './stack';
import { timeLimitWith } from './time-limit';

function runsLine({ reach = {}, consumers }: Chain, { file, line }: Frame): boolean {
  const bodies = consumers.filter(({ body }) => body.file === file).map(({ body }) => [body.line, body.endLine ?? body.line] as const);
  return [...bodies, ...(Object.hasOwn(reach, file) ? (reach[file] ?? []) : [])].some(([first, last]) => first <= line && line <= last);
}

/** A log has no queue or job field. The chains that fit best run its frames, throw its text, or are named in it. */
export function chainsForLogged({ failures: [failure] }: JobRecord, chains: readonly Chain[], stacks: StackMap): Chain[] {
  if (!failure) return [];
  const error = wholeError(failure);
  const words = new Set(error.split(/[^\p{L}\p{N}_.-]+/u).map((word) => word.replace(/\.+$/, '')));
  // Many a queue is named by a plain word, such as `email`, which an error may hold by chance.
  const isNamed = (name: string | null): boolean =>
    name !== null && words.has(name) && (/[\d_.-]|.[A-Z]/.test(name) || /\b(job|queue|task|worker)\b/i.test(error));
  const scores = chains.map((chain) => {
    const frames = [failure, ...(failure.causes ?? [])].flatMap(({ stack }) => stacks.frames(stack, chain));
    const run = frames.filter((frame) => !frame.compiled && runsLine(chain, frame)).length;
    // The jobs of one dispatcher all run its lines, and only one has the branch.
    const own = frames.filter((frame) => chain.consumers.some(({ body }) => holds(body, frame))).length;
    const near = frames.filter(({ file }) => isUnder(chain, file)).length;
    const hasText = thrownWith(chain, error).length > 0 || timeLimitWith(chain, error) !== undefined;
    return 2 * run + own + near + 3 * Number(hasText) + 2 * Number(isNamed(chain.job)) + Number(isNamed(chain.queue));
  });
  const top = scores.reduce((most, score) => Math.max(most, score), 1);
  return chains.filter((_, index) => scores[index] === top);
}
