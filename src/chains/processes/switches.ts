import { isDockerfile } from '../../deployment/dockerfile';
import type { Service } from '../../deployment/service';
import type { Flow } from '../../flow';
import type { Consumer } from '../../model/chain';
import type { Grant } from '../../model/process';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { isSwitchedOff } from '../join/start-flags';
import { grant } from './drift';
import { withLoadedVariables } from './processes';

/** Tells whether a process may start a consumer, by what its deployment gives the consumer's switches. */
export function startsIn(flow: Flow, { flags = [] }: Consumer, end: ConsumerEndpoint | undefined): (service: Service) => boolean {
  const verdicts = new Map<string, boolean>();
  return (declared) => {
    if (!end || flags.length === 0) return true;
    const service = withLoadedVariables(flow, declared);
    const grants = flags.map(({ name }) => ({ name, ...grant(service, name, true) }));
    // An image's own value is only a default, which whoever runs it may replace.
    const isFirm = ({ at }: Grant): boolean => !service.hasUnseenVariables || !isDockerfile(at?.file ?? '');
    const values = new Map(grants.flatMap((one) => (one.value !== undefined && isFirm(one) ? [[one.name, one.value] as const] : [])));
    const unset = new Set(grants.filter(({ given }) => given === 'no').map(({ name }) => name));
    if (values.size + unset.size === 0) return true;
    return remember(verdicts, JSON.stringify([...values, ...unset]), () => !flow.query(() => isSwitchedOff(flow, end.site, values, unset)));
  };
}
