import type { ConsumerEndpoint } from '../chains/join/join';
import { asksIfList, callbackCallOf, jobUsesOf, registrationOfEnd, type JobUse } from '../chains/misuse/job-uses';
import { placeOfCall } from '../chains/sites/placing';
import { message } from '../model/message';
import { jobName, type Fault, type Rule } from './rule';

/** What a list has of its own. Any other member is a job's. */
const OF_A_LIST = /^(\*|\d+|length)?(\.|$)/;

function faultsOf(end: ConsumerEndpoint, job: string): Fault[] {
  const { behaviour } = end;
  const passed = behaviour.passes && !asksIfList(end) ? end.around.flow.query(() => behaviour.passes?.(registrationOfEnd(end))) : undefined;
  const isWrong = ({ path }: JobUse): boolean => (passed === 'list' ? !OF_A_LIST.test(path) : /^0(\.|$)/.test(path));
  const use = passed && jobUsesOf(end).find(isWrong);
  const callback = end.site.library.hasNoCallback ? callbackCallOf(end) : undefined;
  const faults: Fault[] = [];
  if (use) faults.push({ at: use.at, severity: 'error', subject: passed, message: message('misuse.signature', { job, passed }) });
  if (callback)
    faults.push({
      at: placeOfCall(callback),
      severity: 'error',
      subject: 'callback',
      message: message('misuse.signature.callback', { job, name: callback.name }),
    });
  return faults;
}

export const handlerSignatureMismatch: Rule = {
  id: 'handler-signature-mismatch',
  side: 'consumer',
  check: ({ chain, linked }) => linked.consumers.flatMap((end) => faultsOf(end, jobName(chain))),
};
