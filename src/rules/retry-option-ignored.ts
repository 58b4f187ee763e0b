import { message } from '../model/message';
import { type Rule, relatedProducers } from './rule';

export const retryOptionIgnored: Rule = {
  id: 'retry-option-ignored',
  infoPer: 'queue',
  check: ({ chain }, { analysis }) =>
    analysis.requests.of(chain).ignored.map(({ at, option, why, instead, harmless }) => ({
      at,
      severity: harmless ? 'info' : 'warning',
      subject: option,
      message: message(`request.ignored.${why}`, { option, instead, library: chain.library, queue: chain.queue }),
      related: relatedProducers(chain),
    })),
};
