import { isDockerfile } from '../../deployment/dockerfile';
import type { Service } from '../../deployment/service';
import { decideRegion, type Flow } from '../../flow';
import type { Consumer } from '../../model/chain';
import type { Grant } from '../../model/process';
import { defineQuery } from '../../query/define';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { isSwitchedOff } from '../join/start-flags';
import { conditionsOf, startBranches, type Branch } from '../worker/conditions';
import { grant } from './drift';
import { withLoadedVariables } from './processes';

const branchesOver = defineQuery({ onCycle: [] }, (flow: Flow, { calls }: ConsumerEndpoint): readonly Branch[] =>
  flow.query(() => startBranches(flow, calls.some(({ decorates }) => decorates) ? [] : calls)),
);

/** The links know the switches that stand near a registration. These stand further up, past methods and constructors. */
const furtherBranches = (flow: Flow, { flags = [] }: Consumer, end: ConsumerEndpoint | undefined): Branch[] =>
  (end ? branchesOver(flow, end) : []).filter(({ env }) => !flags.some(({ name }) => env.includes(name)));

export const furtherConditions = (flow: Flow, consumer: Consumer, end: ConsumerEndpoint | undefined): Consumer['conditions'] =>
  conditionsOf(furtherBranches(flow, consumer, end));

function isClosed(flow: Flow, { fn, region, env }: Branch, values: ReadonlyMap<string, string>): boolean {
  if (!env.every((name) => values.has(name))) return false;
  const other = flow.assuming(values);
  return other.query(() => decideRegion(other, region, other.open(fn))).holds === false;
}

/** Tells whether a process may start a consumer, by what its deployment gives the consumer's switches. */
export function startsIn(flow: Flow, consumer: Consumer, end: ConsumerEndpoint | undefined): (service: Service) => boolean {
  const branches = furtherBranches(flow, consumer, end);
  const names = [...(consumer.flags ?? []).map(({ name }) => name), ...branches.flatMap(({ env }) => env)];
  const verdicts = new Map<string, boolean>();
  return (declared) => {
    if (!end || names.length === 0) return true;
    const service = withLoadedVariables(flow, declared);
    const grants = names.map((name) => ({ name, ...grant(service, name, true) }));
    // An image's own value is only a default, which whoever runs it may replace.
    const isFirm = ({ at }: Grant): boolean => !service.hasUnseenVariables || !isDockerfile(at?.file ?? '');
    const values = new Map(grants.flatMap((one) => (one.value !== undefined && isFirm(one) ? [[one.name, one.value] as const] : [])));
    const unset = new Set(grants.filter(({ given }) => given === 'no').map(({ name }) => name));
    if (values.size + unset.size === 0) return true;
    const isOff = (): boolean => isSwitchedOff(flow, end.site, values, unset) || branches.some((branch) => isClosed(flow, branch, values));
    return remember(verdicts, JSON.stringify([...values, ...unset]), () => !flow.query(isOff));
  };
}
