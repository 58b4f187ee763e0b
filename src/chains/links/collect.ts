import type { Flow } from '../../flow/flow';
import type { Value } from '../../flow/value';
import { LIBRARIES } from '../../libraries';
import type { ConsumerSpec, Library, ProducerSpec, Setup, SetupSpec } from '../../libraries/library';
import { placeOf } from '../../syntax/place';
import { withAnnotatedSites } from './annotated';
import { consumerSites, consumersAt } from './consumers';
import { type LibrarySite, isUsed, librarySites } from './discovery';
import { withInHouseSites } from './in-house';
import { withoutShards } from './names';
import { siteFile } from './placing';
import { dispatchedField, payloadKeys, producersAt, producersInText } from './producers';
import { type Sites, liftSite, memoryOf, readerOf } from './sites';

function setupsAt(flow: Flow, library: Library, site: LibrarySite): Setup[] {
  const read = readerOf<SetupSpec>(flow, library, 'setups', site);
  const { call } = site;
  const outcomes = read
    ? liftSite(
        flow,
        call,
        read,
        (spec) => ({ spec, fields: [spec.name, ...(spec.names ?? [])].map(({ values }) => withoutShards(values)) }),
        { selvesFirst: true, memory: memoryOf(flow, read) },
      )
    : [];
  return outcomes.flatMap(({ reading: { spec } }) =>
    flow.remember<Setup[]>('set-up at', spec, () => [{ ...spec, place: placeOf(call.fn.module, call) }], []),
  );
}

function sitesOf(flow: Flow, library: Library): readonly LibrarySite[] {
  return flow.settle('sites', library, () => (isUsed(flow, library) ? librarySites(flow, library) : []), []);
}

function setupsOf(flow: Flow, library: Library): readonly Setup[] {
  const at = (site: LibrarySite): Setup[] => flow.remember('set-ups at', site, () => setupsAt(flow, library, site), []);
  return flow.settle('set-ups', library, () => sitesOf(flow, library).flatMap(at), []);
}

/** Consumers come first: what they dispatch on decides what names a producer's job. */
function collectFrom(flow: Flow, library: Library, into: Sites): void {
  const sites = sitesOf(flow, library);
  const declared = library.declared?.(flow) ?? {};
  const consumers = [
    ...sites.flatMap((site) =>
      flow.remember(
        'consumers',
        site,
        () => {
          const read = readerOf<ConsumerSpec>(flow, library, 'consumers', site);
          return read ? consumersAt(flow, library, site.call, read) : [];
        },
        [],
      ),
    ),
    ...(declared.consumers ?? []).flatMap((spec) => flow.question(() => consumerSites(flow, { library, spec }, siteFile({ spec })))),
  ];
  const keys = payloadKeys(flow, consumers);
  into.consumers.push(...consumers);
  into.producers.push(
    ...sites.flatMap((site) =>
      flow.remember(
        `producers ${JSON.stringify([...keys])}`,
        site,
        () => {
          const read = readerOf<ProducerSpec>(flow, library, 'producers', site);
          return read ? producersAt(flow, library, site.call, read, keys) : [];
        },
        [],
      ),
    ),
    ...producersInText(flow, library, keys),
    ...(declared.producers ?? []).map((spec) => ({
      library,
      spec,
      receivers: 1,
      variants: [],
      dispatched: dispatchedField(flow, spec, siteFile({ spec }), keys),
    })),
  );
}

export function collectSites(flow: Flow): Sites {
  flow.implied = (name) =>
    LIBRARIES.filter((library) => library.implies?.name === name && isUsed(flow, library)).map(
      ({ implies: { path = '' } = {}, packages: [from = ''] }): Value => ({ kind: 'external', package: from, path, last: { path } }),
    );
  const sites: Sites = { producers: [], consumers: [], setups: (library) => setupsOf(flow, library) };
  for (const library of LIBRARIES) collectFrom(flow, library, sites);
  return withAnnotatedSites(flow, withInHouseSites(flow, sites));
}
