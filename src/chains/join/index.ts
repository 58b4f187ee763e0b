import picomatch from 'picomatch';
import { className, type ApiValue, type Flow, type FunctionValue } from '../../flow';
import type { Behaviour } from '../../libraries/behaviour';
import type { ConsumerSpec, ProducerSpec } from '../../libraries/library';
import type { Chain, Consumer, Edge, Producer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Skipped, Unresolved } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import { identityOf } from '../../query/fingerprint';
import { Generations } from '../../query/generations';
import { calledName, functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { comparePlaces, compareText, placeKey } from '../order';
import { collectSites } from '../sites/collect';
import type { ConsumerSite } from '../sites/consumers';
import { lostImports } from '../sites/lost-imports';
import { placeOfCall } from '../sites/placing';
import { accessOf, landingOf } from './describe-consumer';
import { consumerGuess, producerGuess, routingGuess } from './doubt';
import type { Endpoint } from './endpoints';
import { callOptions } from './call-options';
import { evidenceOf, labelSteps } from './evidence';
import { formerIdsOf } from './former-ids';
import { join, type Channel, type ConsumerEndpoint, type ProducerEndpoint } from './join';
import { flagsOf } from './start-flags';
import { poolsOf, rateLimitOf } from './throughput';

export type { ConsumerEndpoint, ProducerEndpoint };

/** A chain of the report, with what the evaluator knows of each of its ends. The lists run parallel to the chain's. */
export interface LinkedChain {
  chain: Chain;
  behaviour: Behaviour;
  producers: ProducerEndpoint[];
  consumers: ConsumerEndpoint[];
  /** The class that would handle its jobs, if a module provided it. */
  unprovided?: NamedPlace;
}

export interface Links {
  chains: LinkedChain[];
  unresolved: Unresolved[];
  /** What a limit of the join has cut, and the imports that hide producers. */
  skipped: Skipped[];
}

function prefixOf({ site, around, queue }: Endpoint<{ spec: ProducerSpec | ConsumerSpec }>): string | undefined {
  const { prefix } = site.spec;
  const term: ApiValue | undefined = typeof prefix === 'function' ? prefix(around, queue) : prefix;
  return term?.values.every(({ kind }) => kind === 'constant') ? term.string : undefined;
}

/** Where callers pass in different numbers of tries, the site has no one number. */
function policyOf({ site, around, queue }: ProducerEndpoint, consumers: readonly ConsumerEndpoint[]): RetryPolicy {
  const specs = consumers.map(({ site: { spec }, bound }) => (bound?.retry ? { ...spec, retry: () => bound.retry as RetryPolicy } : spec));
  const own = site.spec.retry(around, queue, specs);
  const [first, ...others] = site.variants.map((variant) => variant.retry(around, queue, specs));
  if (!first) return own;
  if (others.some(({ attempts }) => attempts.value !== first.attempts.value))
    return { ...own, attempts: { ...own.attempts, value: null }, waits: undefined };
  const agreed = <K extends keyof RetryPolicy>(key: K): RetryPolicy[K] =>
    others.every((other) => JSON.stringify(other[key]) === JSON.stringify(first[key])) ? first[key] : own[key];
  return {
    ...own,
    attempts: first.attempts,
    backoff: agreed('backoff'),
    waits: agreed('waits'),
    delayMs: agreed('delayMs'),
    dedupeKey: agreed('dedupeKey'),
    keepCompleted: agreed('keepCompleted'),
    keepFailed: agreed('keepFailed'),
    timeoutMs: agreed('timeoutMs'),
  };
}

/** The called name, and the argument that is the name of the job or queue. */
function anchorsOf({ calls: [call], place, site, job, queue }: ProducerEndpoint): Place[] {
  if (!call || site.spec.at) return call && place.file === call.fn.module.file ? [placeOf(call.fn.module, calledName(call))] : [place];
  const { module } = call.fn;
  const sources = [site.dispatched, site.spec.job, site.spec.queue]
    .flatMap((term) => term?.values ?? [])
    .flatMap(({ at }) => (at?.module === module ? [at.span] : []));
  const literals = sources.filter(
    ({ start, end }) =>
      start >= call.start &&
      end <= call.end &&
      [job, queue.text].some((name) => name && module.text.slice(start, end).includes(name.split('*')[0] ?? '')),
  );
  const argument = site.spec.job?.source ?? (site.spec.job ? undefined : site.spec.queue.source);
  const named = call.args.filter(
    (arg) =>
      arg === argument?.span ||
      (arg === call.args[0] &&
        site.run?.call !== call &&
        (arg.kind === 'member' || arg.kind === 'template') &&
        /^[\s\w.]*\.[A-Z]|`/.test(module.text.slice(arg.start, arg.end))),
  );
  const spans = named
    .filter(({ kind }) => kind !== 'object' && kind !== 'array' && kind !== 'call')
    .map((arg) => (arg.kind === 'member' ? arg.key : arg));
  return uniqueBy(
    [calledName(call), ...literals, ...spans].map((span) => placeOf(module, span)),
    placeKey,
  );
}

function producerOf(end: ProducerEndpoint, consumers: readonly ConsumerEndpoint[]): Producer {
  const {
    site: { spec, dispatched },
    calls,
    place,
  } = end;
  return {
    ...place,
    kind: spec.schedule ? 'schedule' : 'enqueue',
    name: functionName(calls[0]?.fn),
    anchors: anchorsOf(end),
    via: [...calls.slice(1).map(placeOfCall), ...(spec.via ?? [])],
    retry: policyOf(end, consumers),
    schedule: spec.schedule,
    options: callOptions(spec.options),
    prefix: prefixOf(end),
    evidence: evidenceOf(end, dispatched),
    guess: producerGuess(end.site) ?? routingGuess(end) ?? end.guess,
  };
}

/** The functions that are told when one of this consumer's jobs fails. */
export function failureListeners({ site, around, queue }: ConsumerEndpoint): { place: Place; listener?: FunctionValue }[] {
  const listenerIn = (term: ApiValue | undefined): FunctionValue | undefined => term?.values.find((value) => value.kind === 'function');
  const own = (site.spec.onFailure ?? [])
    .flatMap((term) => listenerIn(term) ?? [])
    .map((listener) => ({ listener, place: placeOf(listener.fn.module, listener.fn.head) }));
  return [...own, ...around.setups('failure', queue).map(({ place, handler }) => ({ place, listener: listenerIn(handler) }))];
}

function consumerOf(flow: Flow, end: ConsumerEndpoint): Consumer {
  const { site, place, work } = end;
  const onFailure = uniqueBy(
    failureListeners(end).map((listener) => listener.place),
    placeKey,
  );
  return {
    ...place,
    ...landingOf(flow, work, site.library),
    ...(site.spec.landsAtRegistration && work.handler.wrappers.length === 0 && { handler: place }),
    access: accessOf(flow, work),
    dispatch: work === site.whole ? undefined : (site.dispatch?.path ?? site.shape.name),
    furtherDispatch: work === site.whole ? undefined : site.dispatch?.further,
    group: end.group ?? site.spec.group,
    concurrency: site.spec.concurrency,
    keyedConcurrency: site.spec.keyedConcurrency,
    rateLimit: rateLimitOf(site.spec),
    prefix: prefixOf(end),
    flags: flagsOf(flow, site),
    onFailure: onFailure.length > 0 ? onFailure : undefined,
    evidence: [...evidenceOf(end), ...labelSteps(work)],
    guess: consumerGuess(site, work) ?? end.bound?.guess,
  };
}

function unprovidedFor({ library, queue, job }: Channel, unlisted: readonly ConsumerSite[]): NamedPlace | undefined {
  const takesIt = ({ library: own, spec }: ConsumerSite): boolean =>
    own.name === library && spec.queue.string === queue.text && (!spec.job?.isGiven || spec.job.string === job);
  const owner = unlisted.find(takesIt)?.spec.listed?.values.find((value) => value.kind === 'class')?.node;
  return owner && { ...placeOf(owner.module, owner.head), name: className(owner) };
}

function elsewhereOf(flow: Flow, { queue, job, producers, consumers }: Channel): Chain['elsewhere'] {
  const config = flow.workspace.configOf((producers[0] ?? consumers[0])?.place.file ?? '');
  const isListed = (patterns: readonly string[]): boolean =>
    patterns.some((pattern) =>
      [queue.text, `${queue.text}/${job ?? ''}`].some(
        (name) =>
          name === pattern || picomatch.isMatch(name, pattern, { bash: true, dot: true, nobrace: true, nobracket: true, noext: true }),
      ),
    );
  return isListed(config.servedElsewhere) ? 'served' : isListed(config.fedElsewhere) ? 'fed' : undefined;
}

function deadLetterEdges(channel: Channel, channels: readonly Channel[]): Edge[] {
  const ends = [...channel.consumers, ...channel.producers];
  const targets = uniqueBy(
    ends.map((end) => end.bound?.to ?? end),
    ({ site, queue }) => `${identityOf(site.library)} ${queue.text}`,
  ).flatMap((end) =>
    (
      end.site.library.deadLetters?.(
        end.around,
        end,
        ends.map(({ site }) => site.spec),
      ) ?? []
    ).map((target) => ({ library: end.library, ...target })),
  );
  return uniqueBy(
    targets.flatMap(({ library, queue, job, place }) => {
      const receiving = channels.filter(
        (other) =>
          other.library === library &&
          other.queue.text === queue &&
          (job === undefined || other.job === job || other.consumers.some((end) => end.accepts?.(other.queue, job))),
      );
      const ids = receiving.length > 0 ? receiving.map(({ id }) => id) : [`${library}:${queue}${job ? `/${job}` : ''}`];
      return ids.map((chain) => ({ ...place, kind: 'dead-letter' as const, chain }));
    }),
    ({ chain }) => chain,
  );
}

const endKey = ({ site, library, queue, job, group }: Endpoint<object>): string =>
  JSON.stringify([identityOf(site), library, queue, job, group]);

function rememberedProducer(flow: Flow, end: ProducerEndpoint, takers: readonly ConsumerEndpoint[]): Producer {
  const consumers = end.site.library.retriesSetByProducer ? [] : takers;
  const key = [endKey(end), end.calls.length, JSON.stringify(end.guess), ...consumers.map(({ site }) => identityOf(site.spec))].join();
  return flow.db.memo(producerAnswers(flow), key, () => flow.query(() => producerOf(end, consumers)), undefined) as Producer;
}

/** A handler with no name of its own goes by its job. */
const namedAfter = (consumer: Consumer, job: string): Consumer => ({
  ...consumer,
  handler: { ...consumer.handler, name: consumer.handler.name ?? job },
});

const producerAnswers = (flow: Flow): Generations => flow.keep('producers', () => new Generations());

/** Every chain with its producers, consumers and retry policies. The worker side is still empty. */
export function findLinks(flow: Flow): Links {
  const sites = collectSites(flow);
  const unlisted = sites.consumers.filter(({ isUnlisted }) => isUnlisted);
  const { channels, unresolved, skipped } = join(flow, { ...sites, consumers: sites.consumers.filter(({ isUnlisted }) => !isUnlisted) });
  const consumerEnds = [...new Set(channels.flatMap(({ consumers }) => consumers))];
  const descriptions = flow.rememberEach(
    'consumers',
    consumerEnds,
    (end) => `${endKey(end)} ${identityOf(end.work)} ${placeKey(end.place)}`,
    (end) => flow.query(() => consumerOf(flow, end)),
  );
  const pools = flow.query(() => poolsOf(flow, consumerEnds));
  const described = new Map(consumerEnds.map((end, index) => [end, { ...descriptions[index], pool: pools.get(end) }]));
  const describe = (end: ConsumerEndpoint): Consumer => described.get(end) as Consumer;
  const ids = new Set(channels.map(({ id }) => id));
  const chains = channels
    .sort((a, b) => compareText(a.id, b.id))
    .map((channel): LinkedChain => {
      const { id, library, queue, job } = channel;
      const producers = uniqueBy(channel.producers, ({ place }) => placeKey(place)).sort((a, b) => comparePlaces(a.place, b.place));
      const consumers = uniqueBy(channel.consumers, (end) => `${placeKey(end.place)} ${placeKey(describe(end).handler)}`).sort((a, b) =>
        comparePlaces(a.place, b.place),
      );
      const env = [...new Set([...producers, ...consumers].flatMap((end) => end.queue.env ?? []))].sort();
      const chain: Chain = {
        id,
        formerIds: formerIdsOf(channel, ids),
        library,
        queue: queue.text,
        job,
        version: (producers[0] ?? consumers[0])?.around.version,
        queueEnv: env.length > 0 ? env : undefined,
        elsewhere: elsewhereOf(flow, channel),
        producers: producers.map((end) => rememberedProducer(flow, end, consumers)),
        consumers: consumers.map((end) => namedAfter(describe(end), job === null || !/\w/.test(job) ? queue.text : job)),
        edges: flow.query(() => deadLetterEdges(channel, channels)),
        config: [],
        effects: [],
      };
      return {
        chain,
        unprovided: consumers.length === 0 ? unprovidedFor(channel, unlisted) : undefined,
        behaviour: (consumers[0] ?? producers[0])?.behaviour ?? {},
        producers,
        consumers,
      };
    });
  const deadLetters = chains.flatMap(({ chain: { queue, edges } }) => edges.map((edge) => ({ from: queue, to: edge.chain })));
  for (const { chain } of chains) {
    const feeding = chain.producers.length === 0 ? deadLetters.flatMap(({ from, to }) => (to === chain.id ? [from] : [])) : [];
    if (feeding.length > 0) chain.deadLettersOf = distinct(feeding);
  }
  producerAnswers(flow).sweep();
  return {
    chains,
    unresolved: uniqueBy(unresolved, (site) => `${placeKey(site)} ${site.role}`).sort(comparePlaces),
    skipped: uniqueBy([...skipped, ...lostImports(flow, sites.producers)], ({ file, line }) => `${line} ${file}`),
  };
}
