import {
  ApiCall,
  ApiValue,
  argumentsOf,
  elementsOf,
  evaluate,
  leavesOf,
  onlyString,
  parameterBehind,
  unknown,
  writesTo,
  type CallContext,
  type CallSite,
  type Flow,
  type Frame,
  type Outcome,
} from '../../flow';
import { guessQueuePattern } from '../../heuristics/queue-pattern';
import { filesNaming } from '../../index/searches';
import type { ConsumerSpec, Library, Name, ProducerSpec } from '../../libraries/library';
import { fitsWildcard } from '../../libraries/policy';
import { distinct, groupBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { TRIES_CALLERS } from '../../query/limits';
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import type { ConsumerSite } from './consumers';
import { callerField, forwardsJob, onlyHandsOn } from './forwarders';
import { keyOf, namesOf, withoutIds, withoutShards } from './names';
import { siteFile } from './placing';
import { liftSite, memoryOf, type Found, type SpecReader } from './sites';

/** For each queue whose workers dispatch on a payload field, or on a header: which of the two, and the paths there. */
export type PayloadKeys = ReadonlyMap<string, PayloadKey>;
type PayloadKey = readonly ['payload' | 'headers', string, ...string[]];

export interface ProducerSite extends Found<ProducerSpec> {
  /** The payload field that the queue's workers dispatch on. */
  dispatched?: ApiValue;
  /** How many queues the call's receiver can be. */
  receivers: number;
  /** The same site as each caller runs it, where callers pass in the options that decide the tries. */
  variants: readonly ProducerSpec[];
  /** How its call is read. A site that is no call has none. */
  read?: SpecReader<ProducerSpec>;
  /** Where the job travels inside another: the call by which that one's worker passes it on. */
  relay?: Call;
  /** For a schedule that a loop sets up, or a job that is sent with others: the call that put it into their list. */
  addedBy?: Call;
  /** Its callers go through all of its names. */
  isForEach?: boolean;
}

/** The names that an end's queue goes by, at the site and where it is deployed. */
const queueNames = (flow: Flow, spec: ProducerSpec | ConsumerSpec, file: string): Name[] =>
  namesOf(flow, spec.queue.values, file).flatMap((name) => [name, ...(spec.deployedAs?.(flow, file, name) ?? [])]);

export function payloadKeys(flow: Flow, consumers: readonly ConsumerSite[]): PayloadKeys {
  const entries = consumers.flatMap((site) => {
    const { path, further } = site.dispatch ?? {};
    if (path === undefined || path === site.shape.name || path === site.shape.key) return [];
    const [key] = (['headers', 'payload'] as const).flatMap((part): PayloadKey[] => {
      const prefix = site.shape[part]?.find((outer) => outer === '' || path.startsWith(`${outer}.`));
      const inside = (whole: string): string => (prefix ? whole.slice(prefix.length + 1) : whole);
      return prefix === undefined ? [] : [[part, inside(path), ...(further === undefined ? [] : [inside(further)])]];
    });
    if (!key) return [];
    const file = siteFile(site);
    const exchanges = (site.spec.sources ?? []).flatMap(({ values }) => namesOf(flow, values, file));
    return [...queueNames(flow, site.spec, file), ...exchanges].map((name) => [keyOf(name), key] as const);
  });
  return keysSpelled(flow, JSON.stringify(entries));
}

/** The same keys are one object in every scan, so that what was read with them can be remembered. */
const keysSpelled = defineQuery(
  { onCycle: new Map() },
  (_flow: Flow, json: string): PayloadKeys => new Map(JSON.parse(json) as [string, PayloadKey][]),
);

/** Where one of two names has a run-time part, a queue has the key of those that fit it, if they agree. */
function keyOfFitting(keys: PayloadKeys, { text }: Name): PayloadKey | undefined {
  const fits = (pattern: string, name: string): boolean =>
    pattern.includes('*') && fitsWildcard(pattern, name) && guessQueuePattern(pattern, name) !== undefined;
  const fitting = [...keys].filter(([queue]) => fits(text, queue) || fits(queue, text));
  return new Set(fitting.map(([, key]) => key.join())).size === 1 ? fitting[0]?.[1] : undefined;
}

/** What a wrapper writes into the payload that it was given, before it hands that on: `data.kind = kind`. */
function stampedField(flow: Flow, call: Call, frame: Frame, field: string): ApiValue | undefined {
  const handed = subexpressionsOf(...call.args).filter((arg) => assignedTo(arg)[0]?.kind === 'parameter');
  const stamp = handed
    .flatMap((arg) => (arg.kind === 'ref' ? writesTo(call.fn.module, arg.name) : []))
    .findLast(
      ({ fn, key, how, end }) =>
        how === 'property' && fn === call.fn && end <= call.start && key?.kind === 'literal' && key.value === field,
    );
  if (stamp) return new ApiValue(flow, () => evaluate(flow, stamp.value, frame), frame.at(stamp.value));
  return handed.length > 0 && frame.call && frame.caller ? stampedField(flow, frame.call, frame.caller, field) : undefined;
}

export function dispatchedField(flow: Flow, spec: ProducerSpec, file: string, keys: PayloadKeys, site?: CallSite): ApiValue | undefined {
  const names = keys.size > 0 ? queueNames(flow, spec, file) : [];
  const key = names.map((name) => keys.get(keyOf(name)) ?? keyOfFitting(keys, name)).find(Boolean);
  if (!key) return undefined;
  const [part, ...paths] = key;
  const fields = paths.flatMap((written) => {
    // Lambda hands an attribute's `StringValue` on as `stringValue`.
    const path = part === 'headers' ? written.replace(/\.stringValue$/, '.StringValue') : written;
    return ((site && stampedField(flow, site.call, site.frame, path)) ?? spec[part]?.decoded().get(path))?.spelledOut() ?? [];
  });
  const field = fields.length > 1 ? fields[0]?.joined(fields, '.') : fields[0];
  // A message that a broker routes by its key goes by that key, so the field counts only where it holds the same.
  const isRouted = spec.route && spec.job && spec.job.string !== '';
  return isRouted && (field?.string === undefined || field.string !== spec.job?.string) ? undefined : field;
}

/** `add(data.userId, data)`. A script that takes such an id from its environment knows no more of the name than any other caller. */
function isNamedByField({ args: [name, payload] }: Call): boolean {
  return name?.kind === 'member' && name.object.kind === 'ref' && payload?.kind === 'ref' && name.object.binding === payload.binding;
}

const NO_CALLERS: CallContext = { edges: [], assumptions: new Map() };

export function producersAt(flow: Flow, library: Library, call: Call, read: SpecReader<ProducerSpec>, keys: PayloadKeys): ProducerSite[] {
  const { file } = call.fn.module;
  const isById = isNamedByField(call);
  const isForwarded =
    onlyHandsOn(call) && flow.query(() => read(flow.open(call.fn), NO_CALLERS).specs.some((spec) => forwardsJob(call, spec)));
  const outcomes = liftSite(
    flow,
    call,
    read,
    (spec, frame, context) => {
      const dispatched = dispatchedField(flow, spec, file, keys, { call, frame });
      const named = (dispatched?.isGiven ? dispatched : spec.job)?.values ?? [];
      const jobs = isById ? named.map((job) => (job.env ? unknown() : job)) : named;
      const fields = [withoutShards(spec.queue.values), spec.route ? jobs : jobs.map(withoutIds)];
      return { spec, dispatched, fields: isForwarded ? [...fields, callerField(call, context)] : fields };
    },
    { forNames: true, memory: memoryOf(flow, read, keys) },
  );
  const own = givenItsQueue(flow, call, read, outcomes);
  if (own) return siteOfRun(flow, own, library, call, read, 1);
  const queuesByEdges = new Map(
    [...groupBy(outcomes, ({ context }) => context.edges)].map(([edges, group]) => [
      edges,
      new Set(group.flatMap(({ reading }) => reading.spec.queue.patterns)).size,
    ]),
  );
  return outcomes.flatMap((outcome) => siteOfRun(flow, outcome, library, call, read, queuesByEdges.get(outcome.context.edges) ?? 1));
}

type ProducerRun = Outcome<{ spec: ProducerSpec; dispatched: ApiValue | undefined }>;

/** `deps.mail`, `deps.openMail()`, a field of `this`, or a parameter of a function that does more than enqueue. One that does no more is a wrapper. */
function isHandedIn(receiver: Expr, { fn }: Call): boolean {
  const source = uncast(assignedTo(uncast(receiver))[0] ?? receiver);
  if (source.kind === 'parameter') return source.fn !== fn || fn.calls.length > 2;
  if (source.kind === 'call') return source.args.length === 0 && source.callee.kind === 'member' && !!parameterBehind(source.callee);
  return source.kind === 'member' && (source.object.kind === 'this' || parameterBehind(source) !== undefined);
}

/** A job's one name, which may have run-time parts, as `sync-*` has. */
const writtenName = ({ job }: ProducerSpec): string | undefined =>
  job?.patterns.length === 1 ? job.patterns.find((pattern) => /[^*]/.test(pattern)) : undefined;

/** A call that names its job is the producer itself where every caller injects the same queue, as into a constructor. */
function givenItsQueue(flow: Flow, call: Call, read: SpecReader<ProducerSpec>, outcomes: readonly ProducerRun[]): ProducerRun | undefined {
  const [first] = outcomes;
  if (call.callee.kind !== 'member' || !isHandedIn(call.callee.object, call)) return undefined;
  const spelling = ({ reading: { spec, dispatched } }: ProducerRun): string =>
    JSON.stringify([spec.queue, spec.job, dispatched, spec.attempts].map((term) => term?.patterns));
  const isLifted = ({ context }: ProducerRun): boolean => context.edges.length > 0;
  const job = first && writtenName(first.reading.spec);
  if (!job || !outcomes.every((other) => isLifted(other) && spelling(other) === spelling(first))) return undefined;
  // The join tells one run from another by its list of edges, so each needs a list of its own.
  const [context, frame] = [{ edges: [], assumptions: new Map() }, flow.open(call.fn)];
  const [inside] = flow.query(() => read(frame, context).specs);
  const isNamedHere =
    inside !== undefined &&
    writtenName(inside) === job &&
    !inside.queue.isText &&
    (!first.reading.dispatched ||
      first.reading.dispatched.values.every(({ at }) => at?.module === call.fn.module && contains(call.fn, at.span)));
  return isNamedHere
    ? { context, frame, reading: { ...first.reading, spec: { ...first.reading.spec, payload: inside.payload } } }
    : undefined;
}

/** The call that has added the element of a list from which a call takes its receiver or an argument. */
function adderOf(flow: Flow, call: Call, frame: Frame): Call | undefined {
  const isElement = ({ kind }: Expr): boolean => kind === 'element' || (kind === 'parameter' && call.fn.passedTo?.call.name === 'forEach');
  const roots = [call.callee, ...call.args.flatMap(leavesOf)].map(rootOf).filter((root) => assignedTo(root).some(isElement));
  const elements = roots.flatMap((root) => flow.query(() => evaluate(flow, root, frame)));
  const [only, ...others] = distinct(elements.map((value) => (value.kind === 'object' ? value.addedBy : undefined)));
  return others.length === 0 ? only : undefined;
}

/** The call that has put a job into a list that is sent later, where that call gives the job its name: `batch.add('receipt', data)`. */
function bufferedBy(flow: Flow, call: Call, frame: Frame, { job }: ProducerSpec): Call | undefined {
  const [list] = call.args;
  if (list?.kind !== 'member' || job?.string === undefined || job.source?.span !== list) return undefined;
  const adders = flow.query(() =>
    evaluate(flow, list, frame)
      .flatMap((value) => (value.kind === 'array' ? elementsOf(flow, value, frame) : []))
      .flatMap((value) => (value.kind === 'object' ? (value.addedBy ?? []) : [])),
  );
  const namesIt = ({ args, fn }: Call): boolean =>
    args.flatMap(leavesOf).some((arg) => onlyString(flow.query(() => evaluate(flow, arg, flow.open(fn)))) === job.string);
  const [only, ...others] = distinct(adders).filter(namesIt);
  return others.length === 0 ? only : undefined;
}

const siteOfRun = defineQuery(
  { onCycle: [] },
  (flow: Flow, outcome: ProducerRun, library: Library, call: Call, read: SpecReader<ProducerSpec>, receivers: number): ProducerSite[] => {
    const {
      context,
      frame,
      reading: { spec, dispatched },
    } = outcome;
    const sameNames = (other: ProducerSpec): boolean =>
      other.queue.patterns.join() === spec.queue.patterns.join() && other.job?.patterns.join() === spec.job?.patterns.join();
    const byCallers = spec.attempts?.isOpen
      ? liftSite(flow, call, read, (other) => ({ spec: other, fields: [other.attempts?.values ?? []] }), {
          from: context,
          maxEdges: context.edges.length + TRIES_CALLERS,
        })
      : [];
    const variants = byCallers.map(({ reading }) => reading.spec).filter(sameNames);
    const addedBy = spec.schedule ? adderOf(flow, call, frame) : bufferedBy(flow, call, frame, spec);
    return [{ library, spec, dispatched, receivers, variants, read, addedBy, isForEach: outcome.isForEach, run: { call, context, frame } }];
  },
);

/** The calls whose first argument spells a library's word, such as a query with `add_job`. */
export function producersInText(flow: Flow, library: Library, keys: PayloadKeys): ProducerSite[] {
  const { inText } = library;
  if (!inText) return [];
  return [...new Set(inText.words.flatMap((word) => filesNaming(flow, word)))]
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .flatMap((call) => {
      const [first] = call.args;
      const written = first?.kind === 'ref' ? first.binding?.definitions[0]?.value : first;
      const isText =
        written?.kind === 'literal' || written?.kind === 'template' || written?.kind === 'binary' || written?.kind === 'object';
      if (!isText || !inText.words.some((word) => call.fn.module.text.slice(written.start, written.end).includes(word))) return [];
      const read: SpecReader<ProducerSpec> = (frame) => ({
        specs: inText.read(new ApiCall(flow, call, frame, unknown(), argumentsOf(flow, call.args, frame))),
        receivers: 1,
      });
      return producersAt(flow, library, call, read, keys);
    });
}
