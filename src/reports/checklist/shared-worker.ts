// Workers whose code the scan could not split by job.
import type { Chain } from '../../model/chain';
import type { Report } from '../../model/report';

const workerOf = ({ library, queue, consumers, reach }: Chain): string =>
  JSON.stringify([library, queue, consumers.map(({ file, line }) => [file, line]), reach]);

/** The queue's other jobs that have the same worker with the same functions under it. Which job runs one of those is not known. */
export function unsplitFrom(chain: Chain, { chains }: Report): Chain[] {
  const siblings = chain.reach ? chains.filter(({ id, queue }) => id !== chain.id && queue === chain.queue) : [];
  return siblings.filter((other) => workerOf(other) === workerOf(chain));
}

/** The job has a branch of its own, and yet its steps hold those of another job's branch. */
export function mixesBranches(chain: Chain, report: Report): boolean {
  const [own] = chain.consumers;
  if (!own?.dispatch) return false;
  const starts = chain.effects.map((effect) => effect.path[0] ?? effect).filter(({ file }) => file === own.body.file);
  const others = unsplitFrom(chain, report).flatMap(({ consumers }) => consumers.map(({ body }) => body.line));
  // Two branches that fall through to the same code have all their steps after both labels.
  const liesBetween = (a: number, b: number): boolean => starts.some(({ line }) => Math.min(a, b) <= line && line < Math.max(a, b));
  return others.some((line) => liesBetween(line, own.body.line));
}
