import { message } from '../model/message';
import { type Rule, relatedAt } from './rule';

export const workerOnlyInRequest: Rule = {
  id: 'worker-only-in-request',
  check: ({ chain }, { analysis }) =>
    analysis.requests.workerOnlyReads.flatMap(({ mark, at, route }) => {
      // A finding belongs to a chain: those whose workers read the name, or else the first.
      const reading = analysis.chains.filter((other) => other.chain.config.some(({ name }) => name === mark.name));
      if (!(reading.length > 0 ? reading : analysis.chains.slice(0, 1)).some((other) => other.chain === chain)) return [];
      return [
        {
          at,
          severity: 'warning' as const,
          subject: mark.name,
          message: message('request.workerOnlyInRequest', { name: mark.name, route: route.name }),
          related: [
            ...relatedAt(route.place, message('request.related.trigger', { name: route.name })),
            ...relatedAt(mark, message('request.related.annotation')),
          ],
        },
      ];
    }),
};
