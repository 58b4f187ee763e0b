import type { Flow, Reading, Values } from '../../flow';
import { guessHandleByName } from '../../heuristics/library-handle';
import { LIBRARIES, returnsHandle } from '../../libraries';
import type { ConsumerSpec, Library, ProducerSpec, RequestedUrl, Setup, SetupSpec } from '../../libraries/library';
import { groupBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import type { Call } from '../../syntax/tree';
import { withAnnotatedSites } from './annotated';
import { consumersAt, consumerSites, type ConsumerSite } from './consumers';
import { isUsed, librarySites, type LibrarySite } from './discovery';
import { inHouseCalls, withInHouseSites } from './in-house';
import { namesOf, withoutShards } from './names';
import { withOwnQueueJobs } from './own-queue';
import { placeOfCall, siteFile } from './placing';
import { producersWithoutPackage } from './plain-calls';
import { dispatchedField, payloadKeys, producersAt, producersInText, type PayloadKeys, type ProducerSite } from './producers';
import { withRelayedJobs } from './relays';
import { liftSite, memoryOf, readerOf, type Found, type Sites, type SpecReader } from './sites';

const sitesOf = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, library: Library): readonly LibrarySite[] =>
  isUsed(flow, library) ? librarySites(flow, library) : [],
);

const placedSetup = defineQuery({ onCycle: [] }, (_flow: Flow, spec: SetupSpec, call: Call): Setup[] => [
  { ...spec, place: placeOfCall(call) },
]);

function setupsRead(flow: Flow, call: Call, read: SpecReader<SetupSpec>): Setup[] {
  const reading = (spec: SetupSpec): Reading & { spec: SetupSpec } => ({
    spec,
    fields: [spec.name, ...(spec.names ?? [])].map(({ values }) => withoutShards(values)),
  });
  const outcomes = liftSite(flow, call, read, reading, { receiversFirst: true, memory: memoryOf(flow, read) });
  return outcomes.flatMap(({ reading: { spec } }) => placedSetup(flow, spec, call));
}

const setupsAt = defineQuery({ onCycle: [] }, (flow: Flow, site: LibrarySite, library: Library): Setup[] => {
  const read = readerOf<SetupSpec>(flow, library, 'setups', site);
  return read ? setupsRead(flow, site.call, read) : [];
});

/** All that is said of a library's queues beside their two ends. */
export const setupsOf = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, library: Library): readonly Setup[] =>
  LIBRARIES.some((builtIn) => builtIn === library)
    ? sitesOf(flow, library).flatMap((site) => setupsAt(flow, site, library))
    : inHouseCalls<SetupSpec>(flow, 'setups').flatMap((site) => (site.library === library ? setupsRead(flow, site.call, site.read) : [])),
);

const withGuess = <Site extends Found<unknown>>(sites: Site[], { guess }: LibrarySite): Site[] =>
  guess ? sites.map((site) => ({ ...site, guess })) : sites;

const consumersOfSite = defineQuery({ onCycle: [] }, (flow: Flow, site: LibrarySite, library: Library): ConsumerSite[] => {
  const read = readerOf<ConsumerSpec>(flow, library, 'consumers', site);
  return read ? withGuess(consumersAt(flow, library, site.call, read), site) : [];
});

const producersOfSite = defineQuery(
  { onCycle: [] },
  (flow: Flow, site: LibrarySite, library: Library, keys: PayloadKeys): ProducerSite[] => {
    const read = readerOf<ProducerSpec>(flow, library, 'producers', site);
    return read ? withGuess(producersAt(flow, library, site.call, read, keys), site) : [];
  },
);

const declaredConsumers = defineQuery({ onCycle: [] }, (flow: Flow, spec: ConsumerSpec, library: Library): ConsumerSite[] =>
  flow.query(() => consumerSites(flow, { library, spec }, siteFile({ spec }))),
);

function requestedUrls(flow: Flow, producers: readonly ProducerSite[]): RequestedUrl[] {
  return producers.flatMap((site) => {
    const { request, queue } = site.spec;
    const file = siteFile(site);
    const paths = request
      ? flow.query(() => namesOf(flow, queue.values, file)).map(({ text }) => text.replace(/^\w+:\/\/[^/]*|\?.*/g, ''))
      : [];
    return request ? paths.filter((path) => path.startsWith('/')).map((path) => ({ path, file, request })) : [];
  });
}

/** Consumers come first: what they dispatch on decides what names a producer's job. Only where they are routes do the producers say which. */
function collectFrom(flow: Flow, library: Library): Sites {
  const sites = sitesOf(flow, library);
  const declared = library.declared?.(flow) ?? {};
  const producersBy = (keys: PayloadKeys): ProducerSite[] => [
    ...sites.flatMap((site) => producersOfSite(flow, site, library, keys)),
    ...producersInText(flow, library, keys),
    ...producersWithoutPackage(flow, library, keys),
    ...(declared.producers ?? []).map((spec) => ({
      library,
      spec,
      receivers: 1,
      variants: [],
      dispatched: dispatchedField(flow, spec, siteFile({ spec }), keys),
    })),
  ];
  const routes = library.served?.(flow, requestedUrls(flow, producersBy(payloadKeys(flow, [])))) ?? [];
  const consumers = [
    ...sites.flatMap((site) => consumersOfSite(flow, site, library)),
    ...[...(declared.consumers ?? []), ...routes].flatMap((spec) => declaredConsumers(flow, spec, library)),
  ];
  const keys = payloadKeys(flow, consumers);
  return { producers: withOwnQueueJobs(flow, library, producersBy(keys), consumers, keys), consumers };
}

const IMPLYING = groupBy(LIBRARIES, ({ implies }) => implies?.name);

/** The handles that a variable is taken for where nothing but its name is known. */
function handlesImpliedBy(flow: Flow, name: string): Values {
  return (IMPLYING.get(name) ?? []).flatMap((library): Values => {
    const {
      implies,
      packages: [from = ''],
    } = library;
    if (!implies || !isUsed(flow, library)) return [];
    return [
      { kind: 'external', package: from, path: implies.path, last: { path: implies.path }, guess: guessHandleByName(name, library.name) },
    ];
  });
}

export function collectSites(flow: Flow): Sites {
  flow.implied = (name) => handlesImpliedBy(flow, name);
  flow.returnsHandle = returnsHandle;
  flow.provided = new Map(LIBRARIES.flatMap((library) => [...(library.provided?.(flow)?.handles ?? [])]));
  const found = LIBRARIES.map((library) => collectFrom(flow, library));
  const sites = { producers: found.flatMap(({ producers }) => producers), consumers: found.flatMap(({ consumers }) => consumers) };
  return withAnnotatedSites(flow, withRelayedJobs(flow, withInHouseSites(flow, sites)));
}
