import {
  merged,
  type CloudFunction,
  type Infrastructure,
  type ManagedQueue,
  type ResourceVariable,
  type Subscription,
} from '../../deployment/infrastructure';
import { stacksOf } from '../../deployment/lambdas';
import { Stack } from '../../deployment/stack';
import { templateInfrastructure } from '../../deployment/template-wiring';
import { child } from '../../deployment/yaml';
import { ApiValue, union, type Flow, type Value, type Values } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import { distinct } from '../../model/lists';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import type { ConsumerSpec } from '../library';
import { byLibrary, setAt, waitsOf } from '../policy';
import { treeOf } from './constructs';
import { behindMiddleware } from './middy';
import { stackInfrastructure } from './stacks';
import { terraformInfrastructure } from './terraform';

/** A `serverless.ts` is the object that a `serverless.yml` would hold. */
function serverlessModules(flow: Flow): Stack[] {
  return flow.workspace
    .sourceFiles()
    .filter((file) => /(^|\/)serverless\.[cm]?[jt]s$/.test(file))
    .flatMap((file) => {
      const root = flow.query(() => treeOf(ApiValue.exportOf(flow, file, 'default'), { file, line: 1 }));
      return child(root, 'provider') ? [new Stack(flow.workspace, file, root, true)] : [];
    });
}

const writtenInfrastructure = defineQuery({ onCycle: merged([]) }, ({ workspace }: Flow) =>
  merged([templateInfrastructure(workspace, stacksOf(workspace)), terraformInfrastructure(workspace)]),
);

/** All that the workspace's templates, Terraform and stacks say. */
export const infrastructureOf = defineQuery({ onCycle: merged([]) }, (flow: Flow): Infrastructure =>
  merged([writtenInfrastructure(flow), templateInfrastructure(flow.workspace, serverlessModules(flow)), stackInfrastructure(flow)]),
);

export const subscriptionsTo = (flow: Flow, service: string): Subscription[] =>
  infrastructureOf(flow).subscriptions.filter(({ source }) => source.service === service);

export const managedQueue = (flow: Flow, service: string, name: string): ManagedQueue | undefined =>
  infrastructureOf(flow).queues.find((queue) => queue.service === service && queue.name === name);

/** One variable can mean another resource in each function, so the nearest functions that load the file decide. */
export const resourcesBehind = defineQuery(
  { onCycle: [], earlyCutoff: true },
  (flow: Flow, file: string, service: string, variable: string): string[] => {
    const giving = infrastructureOf(flow).variables.filter(
      ({ name, resource }) => name === variable && [service, '*'].includes(resource.service),
    );
    const namesIn = (variables: readonly ResourceVariable[]): string[] => distinct(variables.map(({ resource }) => resource.name));
    let files = [file];
    const seen = new Set(files);
    while (giving.length > 0 && files.length > 0) {
      const own = giving.filter(({ entry }) => entry !== undefined && files.includes(entry));
      if (own.length > 0) return namesIn(own);
      files = files.flatMap((inner) => filesImporting(flow, inner)).filter((outer) => !seen.has(outer) && seen.add(outer));
    }
    // No function loads the file. Another package's may use the same name for something else.
    const near = giving.filter(({ entry }) => entry === undefined || flow.workspace.packageOf(entry) === flow.workspace.packageOf(file));
    return namesIn(near).length === 1 ? namesIn(near) : [];
  },
);

/** `Queue.Mail.queueUrl` in SST 2, and `Resource.Mail.url` in 3. */
const LINKED = /^(?:Queue|Topic|EventBus|Resource)\.([\w$-]+)(\.\w+)?$/;

/** The resource that a URL, an ARN, a variable or an SST link names, as the code in `file` sees it. */
export function resourceNamed(reference: ApiValue, service: string, file: string): ApiValue {
  const { flow } = reference;
  const named = (value: Value): Values => {
    const linked =
      value.kind === 'external' && /^(sst|@serverless-stack\/node)(\/|$)/.test(value.package) ? LINKED.exec(value.path)?.[1] : undefined;
    const names = linked ? [linked] : (value.env ?? []).flatMap((variable) => resourcesBehind(flow, file, service, variable));
    return names.length > 0
      ? names.map((name) => ({ kind: 'constant', value: name, env: value.env, at: value.at, trail: value.trail }))
      : [value];
  };
  return new ApiValue(flow, () => union(reference.values.flatMap(named)), reference.source);
}

/** A function that infrastructure code attaches to a resource. */
export function consumerAttached(
  flow: Flow,
  { source, at, concurrency }: Subscription,
  { file, exportName, guess }: CloudFunction,
): ConsumerSpec {
  return {
    queue: ApiValue.of(flow, source.name),
    formerQueue: source.formerName,
    ...behindMiddleware(file ? ApiValue.exportOf(flow, file, exportName) : ApiValue.unknown(flow)),
    at,
    concurrency,
    guess,
    isAttached: true,
  };
}

export const timeoutOf = (fn: CloudFunction | undefined): Pick<RetryPolicy, 'timeoutMs'> =>
  fn?.timeoutSeconds ? { timeoutMs: { ...setAt(fn.timeoutSeconds, (seconds) => seconds * 1000), origin: 'consumer' } } : {};

/** Lambda runs an asynchronous event again after one minute, and once more after two. */
export function invocationPolicy({ fn, retries: own }: Subscription): RetryPolicy {
  const retries = own ?? fn?.retries;
  const attempts = retries ? { ...setAt(retries, (count) => count + 1), origin: 'consumer' as const } : byLibrary(3);
  // SST 2 retries by itself.
  if (own) return { attempts, ...timeoutOf(fn) };
  return {
    attempts,
    backoff: byLibrary({ type: 'linear', delayMs: 60_000 }),
    waits: waitsOf(attempts, (n) => n * 60_000),
    ...timeoutOf(fn),
  };
}
