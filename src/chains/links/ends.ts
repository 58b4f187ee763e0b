import type { Flow } from '../../flow/flow';
import type { Term } from '../../flow/term';
import { type Value, isSubstantial } from '../../flow/value';
import type { ConsumerSpec, Destination, Library, Name, ProducerSpec, Setup, Surroundings } from '../../libraries/library';
import { type Message, message } from '../../model/message';
import type { Place } from '../../model/place';
import { functionName } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { quoteOf } from '../quote';
import { UNKNOWN_NAME, keyOf, namesOf } from './names';
import type { Found, Sites } from './sites';

/** A site at one destination. */
export interface End<Site> extends Destination {
  site: Site;
  library: string;
  place: Place;
  /** From the reported call down to the library's. */
  calls: readonly Call[];
  around: Surroundings;
}

function sharedLength(a: string, b: string): number {
  const [left, right] = [a.split('/'), b.split('/')];
  const index = left.findIndex((part, at) => part !== right[at]);
  return index < 0 ? left.length : index;
}

function setupsFor(flow: Flow, library: Library, all: Sites['setups'], kind: string, name: Name | undefined): readonly Setup[] {
  const isFor = (setup: Setup): boolean =>
    !name ||
    namesOf(flow, setup.name.values, setup.place.file).some(
      (other) => keyOf(other) === keyOf(name) || (kind === 'failure' && setup.name.string === '*'),
    );
  const found = (): Setup[] => flow.question(() => all(library).filter((setup) => setup.kind === kind && isFor(setup)));
  return flow.settle('set-ups for', `${library.packages.join()} ${kind} ${name ? `=${keyOf(name)}` : ''}`, found, []);
}

export function surroundingsOf(flow: Flow, library: Library, setups: Sites['setups'], file: string, libraryFile: string): Surroundings {
  const [first = ''] = library.packages;
  return {
    flow,
    file,
    version: flow.workspace.versionOf(libraryFile, first) ?? flow.workspace.versionOf(file, first),
    namesOf: (term) => namesOf(flow, term.values, file),
    setups: (kind, name) =>
      setupsFor(flow, library, setups, kind, name).toSorted((a, b) => sharedLength(b.place.file, file) - sharedLength(a.place.file, file)),
  };
}

/** The destinations that a site names, after the library's own routing. */
export function destinationsOf(around: Surroundings, spec: ProducerSpec | ConsumerSpec, job: Term | undefined): Destination[] {
  const queues = around.namesOf(spec.queue);
  const jobs = job?.isGiven ? around.namesOf(job).map(({ text }) => text) : [null];
  const found = (queues.length > 0 ? queues : [UNKNOWN_NAME]).flatMap((queue) => jobs.map((name) => ({ queue, job: name })));
  return found.flatMap((destination) => spec.route?.(around, destination) ?? [destination]);
}

/** Why a name is not known, in terms of the code that would have to say it. */
export function reasonFor(term: Term, role: 'queue' | 'job' | 'handler', { run }: Found<unknown>): Message {
  const value =
    term.values.find((candidate) => !isSubstantial(candidate) && candidate.kind === 'unknown') ?? term.values.find(isSubstantial);
  const hole = value?.kind === 'text' ? value.parts.find((part) => typeof part !== 'string') : value;
  const at = hole?.at ?? term.source;
  const code = at ? quoteOf(at.module, at.span, 50) : '…';
  const why = hole?.kind === 'unknown' ? hole.why : 'runtime';
  const isCutShort = (part: Value | string): boolean =>
    typeof part !== 'string' && (part.kind === 'text' ? part.parts.some(isCutShort) : part.kind === 'unknown' && part.why === 'limit');
  if (term.values.some(isCutShort)) return message('links.unresolved.limit', { role });
  if (why === 'import') return message('links.unresolved.import', { role, code });
  if (/\b(req|request|ctx|body|params|query|input)\b\??\./.test(code)) return message('links.unresolved.request', { role, code });
  const need = hole?.needs?.find(({ fn }) => run?.frame.of(fn));
  const name = functionName(need?.fn);
  return name ? message('links.unresolved.callers', { role, code, name }) : message('links.unresolved.runtime', { role, code });
}
