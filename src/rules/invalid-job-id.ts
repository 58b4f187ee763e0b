import type { ProducerFacts } from '../chains/request';
import { isFromVersion } from '../libraries/pitfalls';
import { message } from '../model/message';
import type { Rule } from './rule';

/** A run-time part under such a name may bring colons of its own. */
const MAY_HOLD_COLONS = /key|url|uri|urn|arn|path|prefix|time|date|slot|host|address|…/i;

function faultOf({ producer, key }: ProducerFacts, version: string | undefined): 'zero' | 'number' | 'digits' | 'colon' | undefined {
  const id = producer.retry.dedupeKey?.value ?? '';
  if (key?.method === 'add' && (id === '0' || id.startsWith('0:')) && key.shape !== 'number') return 'zero';
  if (key?.shape === 'number') return key.method === 'add' ? 'number' : undefined;
  // A repeatable job gets an id of the library's own.
  if (producer.kind === 'schedule') return undefined;
  if (key?.shape === 'digits') return isFromVersion(version, '5.0.0') ? 'digits' : undefined;
  const holes = id.match(/\{[^}]*\}/g) ?? [];
  const times = holes.filter((hole) => /toISOString|toJSON/.test(hole));
  const colons = id.replace(/\{[^}]*\}/g, '').split(':').length - 1 + times.length * 2;
  const isCounted = colons > 2 || !holes.some((hole) => !times.includes(hole) && MAY_HOLD_COLONS.test(hole));
  return isCounted && colons > 0 && colons !== 2 && isFromVersion(version, '5.58.7') ? 'colon' : undefined;
}

export const invalidJobId: Rule = {
  id: 'invalid-job-id',
  side: 'producer',
  check: ({ chain, linked }, { analysis }) =>
    analysis.requests.of(chain).producers.flatMap((facts) => {
      const { dedupeKey } = facts.producer.retry;
      const { retiredKey } = linked.behaviour;
      if (retiredKey && dedupeKey?.option === retiredKey.option && chain.version && isFromVersion(chain.version, retiredKey.from))
        return [
          {
            at: facts.producer,
            severity: 'error' as const,
            message: message('request.retiredKey', { ...retiredKey, library: chain.library }),
          },
        ];
      const fault = dedupeKey && dedupeKey.option === linked.behaviour.checksIds ? faultOf(facts, chain.version) : undefined;
      return fault
        ? [
            {
              at: facts.producer,
              severity: 'error' as const,
              message: message('request.invalidJobId', { fault, id: dedupeKey?.value ?? '…' }),
            },
          ]
        : [];
    }),
};
