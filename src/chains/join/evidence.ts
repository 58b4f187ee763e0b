import { isSubstantial, patternOf, type ApiValue, type Trail } from '../../flow';
import type { ConsumerSpec, ProducerSpec } from '../../libraries/library';
import type { EvidenceStep } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import { placeOf } from '../../syntax/place';
import { placeKey } from '../order';
import { quoteOf } from '../quote';
import type { JobHandler } from '../sites/consumers';
import { placeAt, placeOfCall } from '../sites/placing';
import type { ProducerSite } from '../sites/producers';
import type { Found } from '../sites/sites';
import type { Endpoint } from './endpoints';

/** The steps from where a name is used to where it is written. */
function nameSteps(term: ApiValue | undefined, name: string, role: 'queue' | 'job'): EvidenceStep[] {
  const value = term?.values.find((candidate) => patternOf(candidate) === name) ?? term?.values.find(isSubstantial);
  if (!value) return [];
  const hops: Trail[] = [];
  for (let hop = value.trail; hop; hop = hop.before) if (hop.name !== hops.at(-1)?.name) hops.push(hop);
  const key = value.kind === 'env' ? 'links.evidence.variable' : role === 'queue' ? 'links.evidence.queue' : 'links.evidence.job';
  return [
    ...hops.map((hop) => ({ ...placeOf(hop.module, hop.span), text: message('links.evidence.through', { name: hop.name, role }) })),
    ...(value.at ? [{ ...placeAt(value.at), text: message(key, { name: value.kind === 'env' ? value.name : name }) }] : []),
  ];
}

/** Why a site has its names: the wrappers down to the library's call, then the way of each name. */
export function evidenceOf(
  { site, calls, library, queue, job }: Endpoint<Found<ProducerSpec | ConsumerSpec> & Pick<ProducerSite, 'relay'>>,
  jobTerm = site.spec.job,
): EvidenceStep[] {
  const steps = calls.map((call, index) => ({
    ...placeOfCall(call),
    text: message(
      call === site.relay ? 'links.evidence.relay' : index === calls.length - 1 ? 'links.evidence.library' : 'links.evidence.wrapper',
      {
        code: quoteOf(call.fn.module, call.callee, 60),
        library,
      },
    ),
  }));
  if (site.annotation)
    return [
      ...steps,
      { ...site.annotation, text: message('links.evidence.annotation', { name: job === null ? queue.text : `${queue.text}/${job}` }) },
    ];
  return [...steps, ...nameSteps(site.spec.queue, queue.text, 'queue'), ...(job === null ? [] : nameSteps(jobTerm, job, 'job'))];
}

/** Where a worker's dispatch spells the name of its branch's job. */
export function labelSteps({ job = '', labels = [] }: JobHandler): EvidenceStep[] {
  return uniqueBy(labels.map(placeAt), placeKey).map((place) => ({ ...place, text: message('links.evidence.job', { name: job }) }));
}
