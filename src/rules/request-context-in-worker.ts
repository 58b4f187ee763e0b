import { message } from '../model/message';
import { type Rule, jobName, relatedAt, relatedHandlers } from './rule';

export const requestContextInWorker: Rule = {
  id: 'request-context-in-worker',
  side: 'consumer',
  check({ chain, linked }, { analysis }) {
    if (linked.behaviour.servesRequest) return [];
    const stores = analysis.requests.of(chain).context.flatMap(({ state, isExcused }) => (isExcused ? [] : [state]));
    const variables = (chain.state ?? []).filter(({ perRequest, possible }) => perRequest && !possible);
    return [...stores, ...variables].map((state) => ({
      at: state,
      severity: 'warning',
      subject: state.name,
      message: message('request.contextInWorker', { name: state.name, job: jobName(chain) }),
      related: [...relatedAt(state.writtenAt, message('request.related.filled')), ...relatedHandlers(chain)],
    }));
  },
};
