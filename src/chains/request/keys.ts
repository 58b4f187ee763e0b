import { slotsOf, stringOf, targetsOf, type ApiValue, type Flow, type Frame } from '../../flow';
import { drawsId, isFreshValue } from '../../heuristics/fresh-value';
import { hasWord } from '../../heuristics/words';
import type { Producer } from '../../model/chain';
import { assignedTo, childrenOf } from '../../syntax/expressions';
import { rootOf, withNested } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Binding, Call, Expr, Fn } from '../../syntax/tree';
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

function varyingIn(term: ApiValue, path: string, depth: number): string | undefined {
  if (term.values.length === 1 && term.isObject && depth < 3) {
    const stamps = term.values
      .flatMap((object) => slotsOf(term.flow, object))
      .filter(({ value }) => 'expr' in value && isFreshValue(value.expr));
    return term
      .entries()
      .filter(({ key, value }) => value.isObject || !stamps.some((slot) => stringOf(slot.key) === key.string))
      .map(({ key, value }) => varyingIn(value, key.string ?? path, depth + 1))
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

/** The payload's fields, by the variables that they are given. */
type Sent = ReadonlyMap<Binding | undefined, string>;

/** The public names that an expression is made from, through local variables and known arguments. A part that has none is `''`. */
function namesIn(expr: Expr, frame: Frame, sent: Sent, seen: readonly Expr[] = []): string[] {
  const inside = (parts: readonly Expr[], at = frame): string[] =>
    parts.flatMap((part) => (seen.includes(part) ? [] : namesIn(part, at, sent, [...seen, part])));
  switch (expr.kind) {
    case 'member':
      return [/^_?id$/.test(expr.name ?? '') ? `${namesAlong(expr.object).at(-1) ?? ''}.id` : (expr.name ?? '')];
    case 'call':
      if (expr.use === 'awaited') return [''];
      if (drawsId(expr)) return ['random()'];
      return [
        ...(expr.callee.kind === 'member' && rootOf(expr.callee) !== expr.callee.object ? inside([expr.callee.object]) : []),
        `${publicCallName(expr)}()`,
        ...inside(expr.args),
      ];
    case 'ref': {
      const field = sent.get(expr.binding);
      const sources = inside(assignedTo(expr));
      return field === undefined ? sources : [field, ...sources.filter(Boolean)];
    }
    case 'parameter': {
      const given = frame.of(expr.fn)?.args?.[expr.index];
      return given && 'expr' in given ? inside([given.expr], given.frame) : [''];
    }
    case 'element':
      return [''];
    default:
      return inside(childrenOf(expr));
  }
}

function partsOf({ flow, values }: ApiValue, option: string, payload: ApiValue | undefined): string[] {
  const fields = (payload?.values ?? []).flatMap((object) => (object.kind === 'object' ? object.node.properties : []));
  const sent: Sent = new Map(fields.flatMap(({ name, value }) => (name && value.kind === 'ref' ? [[value.binding, name] as const] : [])));
  return values
    .flatMap((object) => slotsOf(flow, object))
    .filter(({ key }) => stringOf(key) === option)
    .flatMap(({ value }) => ('expr' in value ? namesIn(value.expr, value.frame, sent) : []));
}

/** The key is drawn at random, but only once, when its file is loaded. */
function isDrawnOnce({ flow, values }: ApiValue, option: string): boolean {
  const slots = values.flatMap((object) => slotsOf(flow, object)).filter(({ key }) => stringOf(key) === option);
  return slots.some(({ value }) => 'expr' in value && !value.frame.fn.parent && isFreshValue(value.expr));
}

/** The function looks an earlier job up or removes it: by itself, or through a function that it waits for. */
function removesJob(flow: Flow, fn: Fn): boolean {
  const callsOf = (one: Fn): Call[] => withNested(one).flatMap(({ calls }) => calls);
  const callees = callsOf(fn)
    .filter((call) => call.use === 'awaited')
    .flatMap((call) => flow.withoutCallerSearch(() => targetsOf(flow, call, flow.open(call.fn))))
    .flatMap(({ callee }) => (callee.kind === 'function' ? [callee.fn] : []));
  return [fn, ...callees].flatMap(callsOf).some((call) => /^(getJob|remove|removeJobs?)$/.test(publicCallName(call)));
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
  const written = options ? partsOf(options, option, payload) : [];
  // `jobId: task.options.jobId` only hands on a key that is made elsewhere.
  const parts = written[0] === option && dedupeKey.value?.includes(`{${option}}`) === false ? [] : written;
  const records = parts.flatMap((part) => /([a-z]{3,}|[A-Z][a-z]+)[._]?(Id|id|ID)$/.exec(part)?.[1]?.toLowerCase() ?? []);
  // A key in SQL has a `*` where a part is added at run time.
  const isLiteral = dedupeKey.constant === true && !dedupeKey.value?.includes('*');
  const isFixed = isLiteral || (options !== undefined && end.calls.some(({ fn }) => fn.parent) && isDrawnOnce(options, option));
  const isFresh = ({ call }: Hop): boolean =>
    passesNewRecord(flow, call) || insertsBefore(flow, call).some((names) => records.some((record) => hasWord(names, [record])));
  return {
    shape: options && option === 'jobId' ? shapeOfOption(options, option) : undefined,
    method: site.handle.is(/FlowProducer/) ? 'flow' : site.method,
    blocks,
    outlivesJob: option === 'jobId' || option === 'setId' || options?.get('jobKeyMode').string === 'unsafe_dedupe',
    parts,
    fresh: ways.filter(({ hops }) => hops.some(isFresh)),
    isCleared: end.calls.some(({ fn }) => removesJob(flow, fn)),
    varying: isFixed && payload ? varyingIn(payload, 'data', 0) : undefined,
  };
}
