import { message } from '../model/message';
import { type Rule, jobName, relatedAt, relatedHandlers } from './rule';

export const requestContextInWorker: Rule = {
  id: 'request-context-in-worker',
  check: ({ chain }, { analysis }) =>
    analysis.requests
      .of(chain)
      .context.filter(({ isExcused }) => !isExcused)
      .map(({ state }) => ({
        at: state,
        severity: 'warning',
        subject: state.name,
        message: message('request.contextInWorker', { name: state.name, job: jobName(chain) }),
        related: [...relatedAt(state.writtenAt, message('request.related.filled')), ...relatedHandlers(chain)],
      })),
};
