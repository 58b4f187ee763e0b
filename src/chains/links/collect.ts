import type { Flow } from '../../flow/flow';
import type { Value } from '../../flow/value';
import { LIBRARIES } from '../../libraries';
import type { Library, Setup } from '../../libraries/library';
import { placeOf } from '../../syntax/place';
import { withAnnotatedSites } from './annotated';
import { consumerSites, consumersAt } from './consumers';
import { type LibrarySite, isUsed, librarySites } from './discovery';
import { withInHouseSites } from './in-house';
import { withoutShards } from './names';
import { siteFile } from './placing';
import { dispatchedField, payloadKeys, producersAt, producersInText } from './producers';
import { type Sites, liftSite, specReader } from './sites';

function setupsAt(flow: Flow, library: Library, site: LibrarySite): Setup[] {
  const read = specReader(flow, library, library.setups ?? [], site);
  const { call } = site;
  const outcomes = read
    ? liftSite(
        flow,
        call,
        read,
        (spec) => ({ spec, fields: [spec.name, ...(spec.names ?? [])].map(({ values }) => withoutShards(values)) }),
        { selvesFirst: true },
      )
    : [];
  return outcomes.map(({ reading }) => ({ ...reading.spec, place: placeOf(call.fn.module, call) }));
}

/** Consumers come first: what they dispatch on decides what names a producer's job. */
function collectFrom(flow: Flow, library: Library, into: Sites): void {
  const topic = library.packages.join();
  const sites = isUsed(flow, library) ? librarySites(flow, library) : [];
  const declared = library.declared?.(flow) ?? {};
  const consumers = [
    ...sites.flatMap((site) =>
      flow.remember(
        `consumers ${topic}`,
        site.call,
        () => {
          const read = specReader(flow, library, library.consumers, site);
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
        `producers ${topic} ${JSON.stringify([...keys])}`,
        site.call,
        () => {
          const read = specReader(flow, library, library.producers, site);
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
  into.setups.set(
    library,
    sites.flatMap((site) => flow.remember(`setups ${topic}`, site.call, () => setupsAt(flow, library, site), [])),
  );
}

export function collectSites(flow: Flow): Sites {
  flow.implied = (name) =>
    LIBRARIES.flatMap((library): Value[] => {
      const {
        implies,
        packages: [from = ''],
      } = library;
      return implies?.name === name && isUsed(flow, library)
        ? [{ kind: 'external', package: from, path: implies.path, last: { path: implies.path } }]
        : [];
    });
  const sites: Sites = { producers: [], consumers: [], setups: new Map() };
  for (const library of LIBRARIES) collectFrom(flow, library, sites);
  return withAnnotatedSites(flow, withInHouseSites(flow, sites));
}
