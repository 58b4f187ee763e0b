import { evaluate } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import { Term } from '../../flow/term';
import type { Library } from '../../libraries/library';
import { byLibrary } from '../../libraries/policy';
import type { Place } from '../../model/place';
import { withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Module } from '../../syntax/tree';
import { annotationsIn } from '../../workspace/annotations';
import { type ConsumerSite, consumerSites } from './consumers';
import { inHouseLibrary } from './in-house';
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
  return flow.search(kind, new RegExp(String.raw`@${kind}\b`)).flatMap((file) => {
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
  const steps = site?.run?.route.steps ?? [];
  const index = steps.findIndex(({ call }) => isAt(claim, call));
  if (site?.run) return { ...site.run, route: { ...site.run.route, steps: index < 0 ? [] : steps.slice(index) } };
  const call = claim.module.calls.findLast((candidate) => isAt(claim, candidate));
  return call && { call, frame: flow.open(call.fn), route: { steps: [], pins: new Map() } };
}

/** The function that starts on the line, or the last one that a call there is given. */
function handlerAt(flow: Flow, claim: Claim, call: Call | undefined): Term {
  const { module, line } = claim;
  const fn = withNested(module.main).find(
    (inner) => inner.parent && [inner, inner.head].some((span) => placeOf(module, span).line === line),
  );
  const valuesOf = (expr: Expr, parent = call?.fn): Term => new Term(flow, () => (parent ? evaluate(flow, expr, flow.open(parent)) : []));
  return fn
    ? valuesOf(fn, fn.parent)
    : (call?.args.map((arg) => valuesOf(arg)).findLast(({ isFunction }) => isFunction) ?? Term.unknown(flow));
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
  function namesIn({ name }: Claim, site?: { library: Library }): { library: Library; queue: Term; job?: Term } {
    const known = [...libraries.keys()]
      .filter((queue) => name === queue || name.startsWith(`${queue}/`))
      .sort((a, b) => b.length - a.length)[0];
    const queue = known ?? name.split('/')[0] ?? name;
    const job = name.slice(queue.length + 1);
    return {
      library: site?.library ?? libraries.get(queue) ?? inHouseLibrary('custom'),
      queue: Term.of(flow, queue),
      job: job ? Term.of(flow, job) : undefined,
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
    return flow.question(() => consumerSites(flow, { library, spec, run: site && run, annotation: claim.at }, claim.module.file));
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
