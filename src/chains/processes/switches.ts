import { isDockerfile } from '../../deployment/dockerfile';
import type { Entry } from '../../deployment/projects';
import type { Service } from '../../deployment/service';
import { decideRegion, targetsOf, type Flow } from '../../flow';
import type { Condition, Consumer } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Grant } from '../../model/process';
import { defineQuery } from '../../query/define';
import { regionsOf } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { isSwitchedOff } from '../join/start-flags';
import { branchesAround, conditionsOf, listsAround, startLine, type Branch } from '../worker/conditions';
import { oppositeOf } from '../worker/control';
import { argumentPicks, isKeptOut } from './arguments';
import { grant } from './drift';
import { withLoadedVariables } from './processes';

/** The one call in a worker's own file that starts it, where it is made not to start by itself. */
function laterStartOf(flow: Flow, { calls, behaviour: { laterStart }, site }: ConsumerEndpoint): Call[] {
  const making = calls.at(-1);
  if (!making || !laterStart || site.spec.options?.get(laterStart.option).literal !== false) return [];
  const isOnIt = (call: Call): boolean =>
    targetsOf(flow, call, flow.open(call.fn)).some(({ callee }) => callee.kind === 'external' && callee.last?.call === making);
  const starts = making.fn.module.calls.filter((call) => call.name === laterStart.method && isOnIt(call));
  return starts.length === 1 ? starts : [];
}

const lineOf = defineQuery({ onCycle: [] }, (flow: Flow, end: ConsumerEndpoint): readonly Call[] =>
  flow.query(() =>
    distinct([
      ...startLine(flow, end.calls.some(({ decorates }) => decorates) ? [] : end.calls),
      ...startLine(flow, laterStartOf(flow, end)),
    ]),
  ),
);

const branchesOver = defineQuery({ onCycle: [] }, (flow: Flow, end: ConsumerEndpoint): readonly Branch[] =>
  flow.query(() => lineOf(flow, end).flatMap((call) => branchesAround(flow, call, true))),
);

/** Any of several variables lets it pass, so no one of them is needed. */
const isEitherOr = ({ region, env }: Branch): boolean =>
  env.length > 1 && region.kind === 'if' && region.test.kind === 'binary' && region.test.operator === (region.holds ? '||' : '&&');

/** `wanted.includes('mail')` asks for one value of a variable, and not whether it is set. */
const asksList = ({ region, env }: Branch): boolean =>
  env.length > 0 && region.kind === 'if' && region.test.kind === 'call' && region.test.name === 'includes';

/** The links know the switches that stand near a registration. These stand further up, past methods and constructors, or need their whole test. */
const furtherBranches = (flow: Flow, { flags = [] }: Consumer, end: ConsumerEndpoint | undefined): Branch[] =>
  (end ? branchesOver(flow, end) : []).filter(
    (branch) => isEitherOr(branch) || asksList(branch) || (branch.env.length > 0 && !flags.some(({ name }) => branch.env.includes(name))),
  );

/** What else must hold for a consumer to start: `conditions` where variables decide, and `guards` where something else does. */
export function furtherConditions(
  flow: Flow,
  consumer: Consumer,
  end: ConsumerEndpoint | undefined,
): Pick<Consumer, 'conditions' | 'guards'> {
  if (!end) return {};
  const isNews = ({ env = [] }: Condition): boolean => !consumer.flags?.some(({ name }) => env.includes(name));
  const lists = flow.query(() => lineOf(flow, end).flatMap((call) => listsAround(flow, call))).filter(isNews);
  const conditions = [...(conditionsOf(furtherBranches(flow, consumer, end)) ?? []), ...lists];
  // Where a function makes the same call in another branch, the consumer starts either way.
  const isAvoidable = ({ fn, region }: Branch): boolean =>
    !lineOf(flow, end).some((call) =>
      fn.calls.some((other) => other.name === call.name && regionsOf(other.region).some((one) => one === oppositeOf(fn, region))),
    );
  const tests = conditionsOf(branchesOver(flow, end).filter((branch) => branch.env.length === 0 && isAvoidable(branch)));
  const guards = [...argumentPicks(lineOf(flow, end)), ...(tests ?? [])];
  return { conditions: conditions.length > 0 ? conditions : undefined, guards: guards.length > 0 ? guards : undefined };
}

function isClosed(flow: Flow, { fn, region, env }: Branch, values: ReadonlyMap<string, string>): boolean {
  if (!env.every((name) => values.has(name))) return false;
  const other = flow.assuming(values);
  return other.query(() => decideRegion(other, region, other.open(fn))).holds === false;
}

/** Whether a command may start a consumer, by the arguments that it gives the program. */
export const startsWith = (flow: Flow, end: ConsumerEndpoint | undefined, entry: Entry): boolean =>
  !end || !flow.query(() => isKeptOut(flow, lineOf(flow, end), entry));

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
