import { ApiValue, evaluate, type Flow } from '../../flow';
import { annotationsIn } from '../../index/annotations';
import { filesAnnotated } from '../../index/searches';
import { inHouseLibrary } from '../../libraries';
import type { Library } from '../../libraries/library';
import { byLibrary } from '../../libraries/policy';
import type { Place } from '../../model/place';
import { withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Module } from '../../syntax/tree';
import { consumerSites, type ConsumerSite } from './consumers';
import { namesOf } from './names';
import { callsOf, siteFile } from './placing';
import type { ProducerSite } from './producers';
import type { Sites } from './sites';

/** An `@enqueues` or `@consumes` comment. `line` is the line of code that it speaks of. */
interface Claim {
  module: Module;
  line: number;
  at: Place;
  name: string;
}

/** API documentation has a `@consumes` tag of its own. */
const MEDIA_TYPE = /^(application|multipart|text|image|audio|video|\*)\//;

function claimsOf(flow: Flow, kind: 'enqueues' | 'consumes'): Claim[] {
  return filesAnnotated(flow, kind).flatMap((file) => {
    const module = flow.module(file);
    const annotations = module
      ? annotationsIn(module.text, file).filter((found) => found.kind === kind && found.argument && !MEDIA_TYPE.test(found.argument))
      : [];
    return annotations.flatMap(({ argument, line, column, target }) =>
      module ? [{ module, line: target, at: { file, line, column }, name: argument }] : [],
    );
  });
}

const isAt = ({ module, line }: Claim, call: Call): boolean => call.fn.module === module && placeOf(module, call).line === line;
const sitesAt = <Site extends ProducerSite | ConsumerSite>(claim: Claim, sites: readonly Site[]): Site[] =>
  sites.filter((site) => callsOf(site).some((call) => isAt(claim, call)));

/** Cuts a route short at the annotated call, which is where the names now become known. */
function runFrom(flow: Flow, claim: Claim, site: ProducerSite | ConsumerSite | undefined): ProducerSite['run'] {
  const edges = site?.run?.context.edges ?? [];
  const index = edges.findIndex(({ call }) => isAt(claim, call));
  if (site?.run) return { ...site.run, context: { ...site.run.context, edges: index < 0 ? [] : edges.slice(index) } };
  const call = claim.module.calls.findLast((candidate) => isAt(claim, candidate));
  return call && { call, frame: flow.open(call.fn), context: { edges: [], assumptions: new Map() } };
}

/** The function that starts on the line, or the last one that a call there is given. */
function handlerAt(flow: Flow, claim: Claim, call: Call | undefined): ApiValue {
  const { module, line } = claim;
  const fn = withNested(module.main).find(
    (inner) => inner.parent && [inner, inner.head].some((span) => placeOf(module, span).line === line),
  );
  const valuesOf = (expr: Expr, parent = call?.fn): ApiValue =>
    new ApiValue(flow, () => (parent ? evaluate(flow, expr, flow.open(parent)) : []));
  return fn
    ? valuesOf(fn, fn.parent)
    : (call?.args.map((arg) => valuesOf(arg)).findLast(({ isFunction }) => isFunction) ?? ApiValue.unknown(flow));
}

/** Settles the sites that a comment names, in place of what the evaluation found there. */
export function withAnnotatedSites(flow: Flow, sites: Sites): Sites {
  const [enqueues, consumes] = [claimsOf(flow, 'enqueues'), claimsOf(flow, 'consumes')];
  if (enqueues.length + consumes.length === 0) return sites;
  const libraries = new Map<string, Library>(
    [...sites.producers, ...sites.consumers].flatMap((site) =>
      namesOf(flow, site.spec.queue.values, siteFile(site)).map(({ text }) => [text, site.library] as const),
    ),
  );

  // A queue's name may hold a slash, so the known queues decide where the job's name starts.
  function namesIn({ name }: Claim, site?: { library: Library }): { library: Library; queue: ApiValue; job?: ApiValue } {
    const known = [...libraries.keys()]
      .filter((queue) => name === queue || name.startsWith(`${queue}/`))
      .sort((a, b) => b.length - a.length)[0];
    const queue = known ?? name.split('/')[0] ?? name;
    const job = name.slice(queue.length + 1);
    return {
      library: site?.library ?? libraries.get(queue) ?? inHouseLibrary(),
      queue: ApiValue.of(flow, queue),
      job: job ? ApiValue.of(flow, job) : undefined,
    };
  }

  const producers = enqueues.map((claim): ProducerSite => {
    const [site] = sitesAt(claim, sites.producers);
    const { library, ...names } = namesIn(claim, site);
    const run = runFrom(flow, claim, site);
    const spec = {
      retry: () => ({ attempts: byLibrary<number>(null) }),
      ...site?.spec,
      ...names,
      route: undefined,
      at: run ? site?.spec.at : { ...claim.at, line: claim.line },
    };
    return { library, spec, run, receivers: 1, variants: [], annotation: claim.at };
  });
  const consumers = consumes.flatMap((claim) => {
    const site = sitesAt(claim, sites.consumers).find(({ whole }) => whole) ?? sitesAt(claim, sites.consumers)[0];
    const { library, ...names } = namesIn(claim, site);
    const run = runFrom(flow, claim, site);
    const handler = site?.whole ? site.spec.handler : handlerAt(flow, claim, run?.call);
    const spec = { ...site?.spec, ...names, handler, route: undefined, at: site ? site.spec.at : { ...claim.at, line: claim.line } };
    return flow.query(() => consumerSites(flow, { library, spec, run: site && run, annotation: claim.at }, claim.module.file));
  });
  const without = <Site extends ProducerSite | ConsumerSite>(all: Site[], claims: Claim[]): Site[] => {
    const settled = new Set(claims.flatMap((claim) => sitesAt(claim, all)));
    return all.filter((site) => !settled.has(site));
  };
  return {
    ...sites,
    producers: [...without(sites.producers, enqueues), ...producers],
    consumers: [...without(sites.consumers, consumes), ...consumers],
  };
}
