import { message } from '../model/message';
import { type Fault, type Rule, relatedAt } from './rule';

export const noFailurePath: Rule = {
  id: 'no-failure-path',
  infoPer: 'queue',
  check({ chain, linked }, { analysis }) {
    const { failures, queue } = analysis.requests.of(chain);
    const isHeard = queue.some((other) => other.chain.consumers.some(({ onFailure }) => onFailure?.length));
    if (isHeard || chain.edges.some(({ kind }) => kind === 'dead-letter')) return [];
    const removal = chain.producers.map(({ retry }) => retry.keepFailed).find((setting) => setting?.value?.keep === 'never');
    const removedAt =
      removal?.file !== undefined && removal.line !== undefined
        ? { file: removal.file, line: removal.line, column: removal.column }
        : undefined;
    return chain.consumers.flatMap((consumer, index): Fault[] => {
      const facts = failures[index];
      if (!facts || facts.reports || facts.mayBeHeard) return [];
      const fault = { at: consumer, subject: chain.queue };
      if (removal || facts.discards) {
        return [
          {
            ...fault,
            severity: 'warning',
            message: message('request.noFailurePath', { queue: chain.queue }),
            related: relatedAt(removedAt, message('request.related.removal')),
          },
        ];
      }
      return linked.behaviour.failsQuietly && chain.producers.length > 0 && !facts.isWatched
        ? [{ ...fault, severity: 'info', message: message('request.noFailurePath.kept', { queue: chain.queue }) }]
        : [];
    });
  },
};
