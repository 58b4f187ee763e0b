import { slotsOf, stringOf, type ApiValue, type Flow, type Frame } from '../../flow';
import type { Producer } from '../../model/chain';
import { nameOf, withNested } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import type { Call, Expr, Fn } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { shapeOfOption, type IdShape } from './id-shape';
import type { Hop } from './incoming-calls';
import { insertsBefore, passesNewRecord } from './new-record';
import { optionSite } from './options';
import type { TriggerFacts } from './triggers';

/** What the rules need to know of a producer's dedupe key. */
export interface KeyFacts {
  shape: IdShape;
  /** The library's method. */
  method: string;
  /** The key keeps other jobs out, or replaces them. */
  blocks: boolean;
  /** It does so for as long as the finished job is stored. */
  outlivesJob: boolean;
  /** The names that it is made from. */
  parts: string[];
  /** The earlier job is looked up and removed first. */
  isCleared: boolean;
  /** The ways on which it is made from a record that has only just been inserted. */
  fresh: readonly TriggerFacts[];
  /** Where the key is the same each time, a field of the payload that is not. */
  varying?: string;
}

/** A time or a random id tells nothing of what a job is about. */
export const IS_FRESH = /\b(Date|now|dayjs|moment)\(\)|(uuid\w*|random\w*|nanoid|\bc?uid|ulid|\bv[47]|createId|generateId)\(|timestamp/i;

function varyingIn(term: ApiValue, path: string, depth: number): string | undefined {
  if (term.values.length === 1 && term.isObject && depth < 3) {
    return term
      .entries()
      .map(({ key, value, at }) => {
        const isStamp = at !== undefined && !value.isObject && IS_FRESH.test(codeOf(at.module, at.span, 200));
        return isStamp ? undefined : varyingIn(value, key.string ?? path, depth + 1);
      })
      .find((name) => name !== undefined);
  }
  if (term.isList && depth < 3)
    return term
      .items()
      .map((item) => varyingIn(item, path, depth + 1))
      .find((name) => name !== undefined);
  const isFixed = term.values.length <= 1 && term.values.every(({ kind }) => kind === 'constant' || kind === 'env');
  return isFixed ? undefined : path;
}

/** The names that an expression is made from, through local variables and known arguments. */
function namesIn(flow: Flow, expr: Expr, frame: Frame, depth = 0): string[] {
  const inside = (...parts: Expr[]): string[] => (depth < 8 ? parts.flatMap((part) => namesIn(flow, part, frame, depth + 1)) : []);
  switch (expr.kind) {
    case 'template':
      return inside(...expr.parts);
    case 'object':
      return inside(...expr.properties.map(({ value }) => value));
    case 'binary':
      return inside(expr.left, expr.right);
    case 'cast':
    case 'default':
      return inside(expr.value);
    case 'member':
      return [/^_?id$/.test(expr.name ?? '') ? `${nameOf(expr.object) ?? ''}.id` : (expr.name ?? '')];
    case 'call':
      return expr.use === 'awaited'
        ? []
        : [...(expr.callee.kind === 'member' ? inside(expr.callee.object) : []), `${expr.name}()`, ...inside(...expr.args)];
    case 'ref':
      return [expr.name, ...inside(...(expr.binding?.definitions.map(({ value }) => value) ?? []))];
    case 'parameter': {
      const given = frame.of(expr.fn)?.args?.[expr.index];
      return given && 'expr' in given ? namesIn(flow, given.expr, given.frame, depth + 1) : [];
    }
    default:
      return [];
  }
}

function partsOf({ flow, values }: ApiValue, option: string): string[] {
  return values
    .flatMap((object) => slotsOf(flow, object))
    .filter(({ key }) => stringOf(key) === option)
    .flatMap(({ value }) => ('expr' in value ? namesIn(flow, value.expr, value.frame) : []));
}

/** The key is drawn at random, but only once, when its file is loaded. */
function isDrawnOnce({ flow, values }: ApiValue, option: string): boolean {
  const slots = values.flatMap((object) => slotsOf(flow, object)).filter(({ key }) => stringOf(key) === option);
  return slots.some(
    ({ value }) => 'expr' in value && !value.frame.fn.parent && IS_FRESH.test(codeOf(value.frame.fn.module, value.expr, 200)),
  );
}

/** The function looks an earlier job up or removes it, by itself or through a function of its file. */
function removesJob(fn: Fn): boolean {
  const callsOf = (one: Fn): Call[] => withNested(one).flatMap(({ calls }) => calls);
  const names = new Set(callsOf(fn).map(({ name }) => name));
  const helpers = withNested(fn.module.main).filter(({ home }) => home !== undefined && names.has(home.name));
  return [fn, ...helpers]
    .flatMap(callsOf)
    .some(({ name }) => /^(getJob|remove|removeJobs?)$|^(remove|clear|evict)[A-Z]\w*Jobs?$/.test(name));
}

export function keyFactsOf(
  flow: Flow,
  end: ProducerEndpoint,
  { retry: { dedupeKey } }: Producer,
  ways: readonly TriggerFacts[],
): KeyFacts | undefined {
  if (!dedupeKey) return undefined;
  const { options, payload } = end.site.spec;
  const { option } = dedupeKey;
  const site = optionSite(flow, end);
  const blocks = end.behaviour.keyBlocks?.(site, end.queue) ?? true;
  const parts = options ? partsOf(options, option) : [];
  const records = parts.flatMap((part) => /([a-z]{3,}|[A-Z][a-z]+)[._]?(Id|id|ID)$/.exec(part)?.[1]?.toLowerCase() ?? []);
  // A key in SQL has a `*` where a part is added at run time.
  const isLiteral = dedupeKey.constant === true && !dedupeKey.value?.includes('*');
  const isFixed = isLiteral || (options !== undefined && end.calls.some(({ fn }) => fn.parent) && isDrawnOnce(options, option));
  const isFresh = ({ call }: Hop): boolean =>
    flow.remember('passes a new record', call, () => passesNewRecord(call), false) ||
    flow
      .remember('inserts before', call, () => insertsBefore(call), [])
      .some((code) => records.some((record) => code.toLowerCase().includes(record)));
  return {
    shape: options && option === 'jobId' ? shapeOfOption(options, option) : undefined,
    method: site.handle.is(/FlowProducer/) ? 'flow' : site.method,
    blocks,
    outlivesJob: option === 'jobId' || option === 'setId' || options?.get('jobKeyMode').string === 'unsafe_dedupe',
    parts,
    fresh: ways.filter(({ hops }) => hops.some(isFresh)),
    isCleared: end.calls.some(({ fn }) => removesJob(fn)),
    varying: isFixed && payload ? varyingIn(payload, 'data', 0) : undefined,
  };
}
