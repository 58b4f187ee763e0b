import { message } from '../model/message';
import { nesting } from './fixes';
import { relatedProducers, type Rule } from './rule';

export const retryOptionIgnored: Rule = {
  id: 'retry-option-ignored',
  infoPer: 'queue',
  check: ({ chain }, { analysis, flow }) =>
    analysis.requests.of(chain).ignored.map(({ at, option, why, instead, harmless, nestsInPlace }) => ({
      at,
      severity: harmless ? 'info' : 'warning',
      subject: option,
      fix: nestsInPlace ? nesting(flow, at, instead) : undefined,
      message: message(`request.ignored.${why}`, { option, instead, library: chain.library, queue: chain.queue }),
      related: relatedProducers(chain),
    })),
};
