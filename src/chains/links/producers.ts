import { argumentsOf } from '../../flow/calls';
import type { Flow } from '../../flow/flow';
import { PackageCall } from '../../flow/package-call';
import type { Term } from '../../flow/term';
import { unknown } from '../../flow/value';
import type { Library, ProducerSpec } from '../../libraries/library';
import type { Call } from '../../syntax/tree';
import type { ConsumerSite } from './consumers';
import { keyOf, namesOf, withoutShards } from './names';
import { siteFile } from './placing';
import { type Found, type SpecReader, liftSite, memoryOf } from './sites';

/** For each queue whose workers dispatch on a payload field, that field's path in the payload. */
export type PayloadKeys = ReadonlyMap<string, string>;

export interface ProducerSite extends Found<ProducerSpec> {
  /** The payload field that the queue's workers dispatch on. */
  dispatched?: Term;
  /** How many queues the call's receiver can be. */
  receivers: number;
  /** The same site as each caller runs it, where callers pass in the options that decide the tries. */
  variants: readonly ProducerSpec[];
}

export function payloadKeys(flow: Flow, consumers: readonly ConsumerSite[]): PayloadKeys {
  return new Map(
    consumers.flatMap((site) => {
      const path = site.dispatch?.path;
      const payload = site.shape.payload.find(
        (prefix) => path !== site.shape.name && path !== site.shape.key && (prefix === '' || path?.startsWith(`${prefix}.`)),
      );
      if (path === undefined || payload === undefined) return [];
      return namesOf(flow, site.spec.queue.values, siteFile(site)).map(
        (name) => [keyOf(name), payload ? path.slice(payload.length + 1) : path] as const,
      );
    }),
  );
}

export function dispatchedField(flow: Flow, spec: ProducerSpec, file: string, keys: PayloadKeys): Term | undefined {
  // A message that a broker routes by its key goes by that key.
  const [path] =
    keys.size > 0 && !(spec.route && spec.job) ? namesOf(flow, spec.queue.values, file).flatMap((name) => keys.get(keyOf(name)) ?? []) : [];
  return path === undefined ? undefined : spec.payload?.get(path);
}

export function producersAt(flow: Flow, library: Library, call: Call, read: SpecReader<ProducerSpec>, keys: PayloadKeys): ProducerSite[] {
  const { file } = call.fn.module;
  const outcomes = liftSite(
    flow,
    call,
    read,
    (spec) => {
      const dispatched = dispatchedField(flow, spec, file, keys);
      return { spec, dispatched, fields: [withoutShards(spec.queue.values), (dispatched?.isGiven ? dispatched : spec.job)?.values ?? []] };
    },
    { forNames: true, memory: memoryOf(flow, read, JSON.stringify([...keys])) },
  );
  return outcomes.flatMap(({ route, frame, reading: { spec, dispatched } }) => {
    const sameNames = (other: ProducerSpec): boolean =>
      other.queue.patterns.join() === spec.queue.patterns.join() && other.job?.patterns.join() === spec.job?.patterns.join();
    const variants = (): ProducerSpec[] =>
      spec.attempts?.isOpen
        ? liftSite(flow, call, read, (other) => ({ spec: other, fields: [other.attempts?.values ?? []] }), {
            from: route,
            maxSteps: route.steps.length + 3,
          })
            .map(({ reading }) => reading.spec)
            .filter(sameNames)
        : [];
    const receivers = new Set(
      outcomes.filter((other) => other.route.steps === route.steps).flatMap(({ reading }) => reading.spec.queue.patterns),
    ).size;
    const site = (): ProducerSite[] => [{ library, spec, dispatched, receivers, variants: variants(), run: { call, route, frame } }];
    return flow.remember(`producer site ${receivers}`, spec, site, []);
  });
}

/** The calls whose first argument spells a library's word, such as a query with `add_job`. */
export function producersInText(flow: Flow, library: Library, keys: PayloadKeys): ProducerSite[] {
  const { inText } = library;
  if (!inText) return [];
  return flow
    .search(inText.word, new RegExp(String.raw`\b${inText.word}s?\s*\(`))
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .flatMap((call) => {
      const [first] = call.args;
      const written = first?.kind === 'ref' ? first.binding?.definitions[0]?.value : first;
      const isText =
        written?.kind === 'literal' || written?.kind === 'template' || written?.kind === 'binary' || written?.kind === 'object';
      if (!isText || !call.fn.module.text.slice(written.start, written.end).includes(inText.word)) return [];
      const read: SpecReader<ProducerSpec> = (frame) => ({
        specs: inText.read(new PackageCall(flow, call, frame, unknown(), argumentsOf(flow, call.args, frame))),
        receivers: 1,
      });
      return producersAt(flow, library, call, read, keys);
    });
}
