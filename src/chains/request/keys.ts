import type { Flow } from '../../flow/flow';
import type { Term } from '../../flow/term';
import { singletonBlocks } from '../../libraries/ignored-options';
import type { Producer } from '../../model/chain';
import { withNested } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import type { ProducerEnd } from '../links';
import { type IdShape, shapeOfOption } from './id-shape';
import { optionSite } from './options';

/** What the rules need to know of a producer's dedupe key. */
export interface KeyFacts {
  shape: IdShape;
  /** The library's method. */
  method: string;
  /** The key keeps other jobs out, or replaces them. */
  blocks: boolean;
  /** It does so for as long as the finished job is stored. */
  outlivesJob: boolean;
  /** The code of its run-time parts. */
  parts: string[];
  /** The earlier job is looked up and removed first. */
  isCleared: boolean;
  /** A field of the payload that is not the same each time. */
  varying?: string;
}

/** A time or a random id tells nothing of what a job is about. */
export const IS_FRESH = /\bDate\b|\bnow\b|uuid|random|nanoid|\bc?uid\b|ulid|\bv[47]\(|timestamp|dayjs|moment/i;

function varyingIn(term: Term, path: string, depth: number): string | undefined {
  if (term.values.length === 1 && term.isObject && depth < 3) {
    return term.entries().map(({ key, value, at }) => {
      const isStamp = at !== undefined && !value.isObject && IS_FRESH.test(codeOf(at.module, at.span, 200));
      return isStamp ? undefined : varyingIn(value, key.string ?? path, depth + 1);
    }).find((name) => name !== undefined);
  }
  if (term.isList && depth < 3) return term.items().map((item) => varyingIn(item, path, depth + 1)).find((name) => name !== undefined);
  const isFixed = term.values.length <= 1 && term.values.every(({ kind }) => kind === 'constant' || kind === 'env');
  return isFixed ? undefined : path;
}

function partsOf(key: Term): string[] {
  return key.values.flatMap((value) => (value.kind === 'text' ? value.parts : [value])).flatMap((part) => {
    if (typeof part === 'string' || part.kind === 'constant' || part.kind === 'env') return [];
    return [`${part.kind === 'job' ? part.path : ''} ${part.at ? codeOf(part.at.module, part.at.span, 120) : ''}`.trim()];
  });
}

export function keyFactsOf(flow: Flow, end: ProducerEnd, { retry: { dedupeKey } }: Producer): KeyFacts | undefined {
  if (!dedupeKey) return undefined;
  const { options, payload } = end.site.spec;
  const { option } = dedupeKey;
  const site = optionSite(flow, end);
  const blocks = end.library === 'pg-boss' ? singletonBlocks(site, end.queue) : site.method !== 'signalWithStart';
  return {
    shape: options && option === 'jobId' ? shapeOfOption(options, option) : undefined,
    method: site.handle.is(/FlowProducer/) ? 'flow' : site.method,
    blocks,
    outlivesJob: option === 'jobId' || option === 'setId' || options?.get('jobKeyMode').string === 'unsafe_dedupe',
    parts: options ? partsOf(options.get(option)) : [],
    isCleared: end.calls.some(({ fn }) => withNested(fn).some(({ calls }) => calls.some(({ name }) => /^(getJob|remove|removeJobs?)$/.test(name)))),
    varying: dedupeKey.constant && payload ? varyingIn(payload, 'data', 0) : undefined,
  };
}
