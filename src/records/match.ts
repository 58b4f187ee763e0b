import { compareText } from '../chains/order';
import { libraryNamed } from '../libraries';
import { fitsWildcard } from '../libraries/policy';
import { fitsTopic } from '../libraries/queues/amqp-routing';
import type { Chain } from '../model/chain';
import type { JobRecord } from '../model/job-record';
import { distinct, groupBy } from '../model/lists';
import { remember } from '../workspace/remember';
import { objectionTo, unsentFields, valueAt } from './payload';
import { isUnder, type StackMap } from './stack';

/** 2 for the very name, 1 for a pattern, 0 where either side has none. */
function nameFit(pattern: string | null, name: string | undefined): number | undefined {
  if (name === undefined || pattern === null || pattern === '*') return 0;
  return pattern === name ? 2 : fitsWildcard(pattern, name) ? 1 : undefined;
}

/** The value that a dispatch on a payload field would see. Its path starts at the job, so the library's own part is dropped. */
function valueOfField(payload: unknown, path: string): string | undefined {
  const keys = path.split('.');
  const values = keys.map((_, index) => valueAt(payload, keys.slice(index).join('.')));
  const [value] = values.flatMap((held) => (held !== 'unknown' && ['string', 'number'].includes(typeof held.value) ? [held.value] : []));
  return value === undefined ? undefined : String(value);
}

function dispatchedOn(payload: unknown, paths: readonly string[]): string | undefined {
  const values = paths.map((path) => valueOfField(payload, path));
  return values.includes(undefined) ? undefined : values.join('.');
}

/** The payload's fields that a chain's workers dispatch on. */
export function payloadDispatch({ consumers }: Chain): string[] | undefined {
  const found = consumers.find(({ dispatch }) => dispatch !== undefined && dispatch !== 'name' && dispatch !== 'topic');
  return found && [found.dispatch, found.furtherDispatch].flatMap((path) => path ?? []);
}

/** The chains of one queue, so that a record is held only against those that its job's name can fit. */
interface QueueIndex {
  chains: readonly Chain[];
  /** The payload's fields that its workers dispatch on. */
  path: readonly string[] | undefined;
  byJob: ReadonlyMap<string | null, readonly Chain[]>;
  /** Those whose job is no plain name. */
  open: readonly Chain[];
}

const indexes = new WeakMap<readonly Chain[], Map<string, ReadonlyMap<string, QueueIndex>>>();

function queuesOf(all: readonly Chain[], libraries: readonly string[]): ReadonlyMap<string, QueueIndex> {
  const indexOf = (chains: readonly Chain[]): QueueIndex => ({
    chains,
    path: chains.map(payloadDispatch).find(Boolean),
    byJob: groupBy(chains, ({ job }) => job),
    open: chains.filter(({ job }) => job === null || /[*#]/.test(job)),
  });
  return remember(
    remember(indexes, all, () => new Map()),
    libraries.join(),
    () => {
      const queues = groupBy(
        all.filter(({ library }) => libraries.includes(library)),
        ({ queue }) => queue,
      );
      return new Map([...queues].map(([queue, chains]) => [queue, indexOf(chains)]));
    },
  );
}

function candidatesIn({ chains, path, byJob, open }: QueueIndex, record: JobRecord): readonly Chain[] {
  const job = path !== undefined && record.payload !== undefined ? (dispatchedOn(record.payload, path) ?? record.job ?? '') : record.job;
  return job === undefined ? chains : distinct([...(byJob.get(job) ?? []), ...open]);
}

function jobFit(record: JobRecord, chain: Chain, path: QueueIndex['path']): number | undefined {
  if (path !== undefined && record.payload !== undefined) return nameFit(chain.job, dispatchedOn(record.payload, path) ?? record.job ?? '');
  const { unnamedJob, jobIs } = libraryNamed(chain.library);
  if (record.job !== undefined && record.job === unnamedJob && chain.job === null) return 2;
  const isBound = jobIs === 'routing key' && chain.job !== null && record.job !== undefined && fitsTopic(chain.job, record.job);
  return nameFit(chain.job, record.job) ?? (isBound ? 1 : undefined);
}

function best(chains: Chain[], score: (chain: Chain) => number): Chain[] {
  if (chains.length < 2) return chains;
  const scores = chains.map(score);
  const top = Math.max(...scores);
  return chains.filter((_, index) => scores[index] === top);
}

/** 2 where a producer sends just these fields, 1 where one may, 0 where none can. */
function payloadFit({ producers }: Chain, payload: unknown): number {
  const able = producers.filter((producer) => !objectionTo(producer, payload));
  if (able.some((producer) => producer.payload?.fields.length && unsentFields(producer, payload).length === 0)) return 2;
  return able.length > 0 || producers.length === 0 ? 1 : 0;
}

/** The chains that a record fits best: by its names, then by its stack trace, then by its payload. */
export function chainsFor(record: JobRecord, chains: readonly Chain[], stacks: StackMap): Chain[] {
  const fits = new Map<Chain, number>();
  for (const [name, index] of queuesOf(chains, record.libraries)) {
    const queue = nameFit(name, record.queue);
    if (queue === undefined) continue;
    for (const chain of candidatesIn(index, record)) {
      const job = jobFit(record, chain, index.path);
      if (job !== undefined) fits.set(chain, queue * 3 + job);
    }
  }
  const traced = (chain: Chain): number =>
    Number(stacks.frames(record.failures.at(-1)?.stack, chain).some(({ file }) => isUnder(chain, file)));
  // Where no name speaks for a chain, something else must.
  const plausible = [...fits]
    .filter(([chain, fit]) => fit > 0 || traced(chain) > 0 || payloadFit(chain, record.payload) > (record.queue === undefined ? 0 : 1))
    .map(([chain]) => chain)
    .sort((a, b) => compareText(a.id, b.id));
  const named = best(plausible, (chain) => fits.get(chain) ?? 0);
  return best(best(named, traced), (chain) => payloadFit(chain, record.payload));
}
