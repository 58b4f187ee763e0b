import { message } from '../model/message';
import { type Rule, jobName, relatedAt, relatedHandlers } from './rule';

/** A module's variable that stands for whoever is being served. */
const OF_A_REQUEST = /^_?(current|active)(Tenant|User|Org\w*|Account|Request|Session|Context|Locale)(Id)?$|^request(Context|User)$/;

export const requestContextInWorker: Rule = {
  id: 'request-context-in-worker',
  check({ chain }, { analysis }) {
    const stores = analysis.requests.of(chain).context.flatMap(({ state, isExcused }) => (isExcused ? [] : [state]));
    const variables = (chain.state ?? []).filter(
      ({ kind, name, writtenAt, possible }) => kind === 'memory' && writtenAt && !possible && OF_A_REQUEST.test(name),
    );
    return [...stores, ...variables].map((state) => ({
      at: state,
      severity: 'warning',
      subject: state.name,
      message: message('request.contextInWorker', { name: state.name, job: jobName(chain) }),
      related: [...relatedAt(state.writtenAt, message('request.related.filled')), ...relatedHandlers(chain)],
    }));
  },
};
